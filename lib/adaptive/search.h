/* The exact search, in double, for exits that the links may have missed. */
#ifndef EMST_ADAPTIVE_SEARCH_H
#define EMST_ADAPTIVE_SEARCH_H

#include "adaptive/components.h"

typedef struct emst_pending_pair {
    double squared_gap;
    uint32_t own, other; /* nodes */
} emst_pending_pair;

/* One thread's state. */
typedef struct emst_exit_search {
    _Alignas(64) const emst_components *components;
    emst_kernels kernels;
    emst_pending_node *nodes; /* the index's depth + 2 */
    emst_pending_pair *pairs; /* twice as many */
    uint64_t searches, nodes_visited, distances;
} emst_exit_search;

/* Offers the exits of the tile's points, wherever their bounds leave it open that one is the first
 * of its component, and raises those bounds. The nodes must be labelled. */
void emst_search_tile(emst_exit_search *search, size_t tile);

#endif

/* The hierarchy of spanning forests that Boruvka's algorithm passes through.
 *
 * In each round, every component takes its first outgoing edge. The forests after rounds 0, 1, 2...
 * nest, and there are at most ceil(log2 count) rounds. They are not single-linkage cuts: a long
 * edge may join before a short one. The hierarchy depends on the sorted tree alone, so it is the
 * same whichever method or device made the tree.
 *
 * Both calls take the edges of a tree, or of a forest, on the vertices 0 to count - 1. Lengths must
 * not decrease, and among equal lengths the earlier edge comes first. Either end may be the lower.
 *
 * Errors: EMST_ERROR_ARGUMENT, naming the edge, for an end out of range, a decreasing length or a
 * cycle; EMST_ERROR_NOT_FINITE for a NaN; EMST_ERROR_LIMIT past EMST_MAX_POINTS vertices;
 * EMST_ERROR_MEMORY.
 *
 * Cost: about O(count) time on the calling thread, and at most 17 bytes a vertex. */
#ifndef EMST_FOREST_H
#define EMST_FOREST_H

#include <emst/emst.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Writes to `rounds`, for each edge, the round in which it joined, counting from 1, and to
 * `round_count` the number of rounds, which is 0 without edges. Either may be NULL. */
EMST_API emst_status emst_forest_rounds(const emst_edge *edges, size_t edge_count, size_t count,
                                        uint8_t *rounds, uint32_t *round_count, emst_error *error);

/* Writes to `labels`, for each vertex, its component after `round` rounds. Components are numbered
 * from 0 in the order of their lowest vertices. Round 0 leaves every vertex alone, and any round
 * past the last gives the whole forest. `component_count` may be NULL. */
EMST_API emst_status emst_forest_labels(const emst_edge *edges, size_t edge_count, size_t count,
                                        uint32_t round, uint32_t *labels, size_t *component_count,
                                        emst_error *error);

#ifdef __cplusplus
}
#endif
#endif

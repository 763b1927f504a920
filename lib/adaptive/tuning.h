/* The engine's measured choices. None of them changes the tree. */
#ifndef EMST_ADAPTIVE_TUNING_H
#define EMST_ADAPTIVE_TUNING_H

#include "adaptive/neighbours.h"

static inline uint32_t emst_tuned_leaf_size(uint32_t dimensions) {
    return (void)dimensions, 48;
}

/* Within a second-level cache, and small enough that every thread gets several. */
static inline uint32_t emst_tuned_tile_size(uint32_t count, uint32_t threads) {
    uint32_t share = threads > 1 ? count / (8 * threads) : count;
    return EMST_MIN(EMST_MAX(share, 512), 16384);
}

static inline uint32_t emst_tuned_neighbours(uint32_t dimensions, size_t min_samples) {
    (void)dimensions;
    return emst_neighbour_count(min_samples > 1   ? min_samples + 6
                                : dimensions <= 2 ? 12
                                : dimensions == 3 ? 10
                                                  : 8);
}

static inline uint32_t emst_tuned_dominators(uint32_t dimensions) {
    (void)dimensions;
    return 5;
}

#endif

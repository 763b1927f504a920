/* The engine's measured choices. None of them changes the tree. */
#ifndef EMST_ADAPTIVE_TUNING_H
#define EMST_ADAPTIVE_TUNING_H

#include "adaptive/neighbours.h"

enum { EMST_LEAF_SIZE = EMST_MAX_LEAF_SIZE };

/* How many of a point's nearest neighbours are tried as a way round its longer edges. */
enum { EMST_DOMINATORS = 7 };

/* Above this dimension a sample decides between the tree and Prim, which is faster once a point's
 * search measures more than this share of all points. */
enum { EMST_TREE_ALWAYS_PAYS_UP_TO = 12, EMST_MOST_SAMPLED_LEAVES = 16 };
#define EMST_BREAK_EVEN_SHARE 0.7

/* A thread must have a few hundred microseconds of work to be worth starting. */
static inline uint32_t emst_tuned_threads(size_t count, size_t dimensions, uint32_t allowed) {
    return (uint32_t)EMST_MIN(allowed, 1 + count * dimensions / 4096);
}

/* Within a second-level cache, and several for each thread, which also keeps a thread's workspace
 * small beside the input. A cancellation waits for a tile, so they are smaller where each point is
 * dear. */
static inline uint32_t emst_tuned_tile_size(const emst_job *job, uint32_t count) {
    uint32_t threads = job->team->threads, share = count / (12 * threads);
    bool dear = job->points.dimensions > 8 || job->options.min_samples > 1000;
    uint32_t most = dear ? 1024 : 16384;
    return EMST_MIN(EMST_MAX(share, threads > 1 ? 512 : 4096), most);
}

/* Enough that few points have an unlisted edge short enough to be in the tree. That takes fewer as
 * the dimension grows and a lower mean degree connects a graph, until distances grow so alike
 * that searches are many and dear. */
static inline uint32_t emst_tuned_neighbours(uint32_t dimensions, size_t min_samples) {
    size_t plain = dimensions <= 2 ? 12 : dimensions == 3 ? 10 : dimensions <= 12 ? 8 : 24;
    return emst_neighbour_count(EMST_MAX(plain, min_samples + min_samples / 2));
}

/* Room for the links that outlast their tile. In many dimensions that is most of them. */
static inline size_t emst_tuned_pool_size(const emst_index *index, uint32_t neighbours) {
    uint32_t for_two_points = index->dimensions <= 3   ? index->dimensions
                              : index->dimensions <= 6 ? neighbours
                                                       : 2 * neighbours;
    return (size_t)index->count * for_two_points / 2 + 1024;
}

#endif

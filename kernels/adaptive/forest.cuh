/* The state of Boruvka's rounds over the sites. An edge is foreign while its ends are in different
 * components, and "reach" is its squared reachability: without core distances, its squared length.
 *
 * No kernel's choices depend on the order in which its threads run, so the work counters are the
 * same on every device. */
#ifndef EMST_ADAPTIVE_FOREST_CUH
#define EMST_ADAPTIVE_FOREST_CUH

#include "adaptive/neighbours.cuh"
#include "adaptive/oriented.cuh"
#include "shared/edge_order.h"

namespace emst_cuda::adaptive {

/* A list that kernels append to. Its length stays on the device. */
struct work_list {
    array<uint32_t> items, length;

    /* Returns the item's place. */
    EMST_KERNEL uint32_t append(uint32_t item) const {
        uint32_t place = atomic_increment(length[0]);
        items[place] = item;
        return place;
    }
};

template <class Body>
struct listed_items {
    work_list list;
    uint32_t threads;
    Body body;

    EMST_KERNEL void operator()(uint32_t thread) const {
        for (uint32_t i = thread, length = list.length[0]; i < length; i += threads)
            body(list.items[i]);
    }
};

/* Runs body(item) for each item of a list of at most `capacity`, which the body must not add to. */
template <class Body>
void for_each_listed(session &gpu, work_list list, uint32_t capacity, const Body &body) {
    uint32_t threads = EMST_MIN(capacity, 1U << 20);
    gpu.for_each(threads, listed_items<Body>{list, threads, body});
}

template <uint32_t D>
struct forest {
    site_tree<D> tree;
    candidates listed;
    uint32_t component_count;
    tally work;

    /* By site. Its choice is the other end of the best foreign edge that it knows, or EMST_NONE.
     * Its floor is at most the reach of any better one, so infinity says that there is none. */
    array<uint32_t> labels, choices;
    array<double> reaches, floors;
    work_list choosers; /* the sites that have a choice */

    /* By component: the bits of the least reach of a foreign edge yet seen in this round. */
    array<uint64_t> bounds;

    /* By node: at most the reach of any foreign edge from a group. */
    array<double> group_floors;
    oriented_boxes<D> oriented;

    EMST_KERNEL emst_edge_rank rank(uint32_t a, uint32_t b) const {
        double squared = squared_length(tree.positions[a], tree.positions[b]);
        return {emst_squared_reach(squared, tree.core(a), tree.core(b)), squared,
                emst_edge_ends(tree.rows[a], tree.rows[b])};
    }

    EMST_KERNEL double bound(uint32_t label) const {
        return emst_bits_double(bounds[label]);
    }

    EMST_KERNEL void offer(uint32_t label, double reach) const {
        atomic_lower(bounds[label], emst_double_bits(reach));
    }
};

/* The edges of the tree as session::finish_edges takes them. */
struct edge_output {
    array<uint64_t> ends, reaches;
};

/* Searches the tree from the sites whose floors do not exceed their components' bounds. After it,
 * each component's best edge is some site's choice, and its reach is the component's bound. */
template <uint32_t D>
void settle_doubts(session &gpu, const forest<D> &state);

/* Writes the site_count - 1 edges between sites. */
template <uint32_t D>
void run_rounds(session &gpu, const site_tree<D> &tree, candidates listed, edge_output edges);

} // namespace emst_cuda::adaptive
#endif

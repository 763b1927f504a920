/* The one traversal that every search uses. It starts at the query's own node and climbs, searching
 * each sibling nearer side first, until nothing outside can matter. It follows parent links and has
 * no stack, so the depth of the tree costs no memory.
 *
 * A visitor has:
 *   bounds            the query's box, which lies within that of the starting node
 *   enters(node)      whether to look inside a node
 *   stops_at(gap)     whether nothing at this squared distance or more can matter
 *   scan(begin, end)  takes the sites of a leaf that it entered */
#ifndef EMST_ADAPTIVE_WALK_CUH
#define EMST_ADAPTIVE_WALK_CUH

#include "adaptive/tree.cuh"

namespace emst_cuda::adaptive {

template <class Real, uint32_t D>
class walk {
  public:
    EMST_KERNEL walk(array<node_links> all_links, array<box<Real, D>> all_boxes, uint32_t start)
        : links(all_links), boxes(all_boxes), done(start), top(start) {}

    /* Visits everything outside the starting node, and returns how many nodes that took. Finding a
     * leaf and scanning it are separate loops, so that the threads of a warp scan together. */
    template <class Visitor>
    EMST_KERNEL_INLINE uint32_t run(Visitor &visitor) {
        while (next_leaf(visitor))
            visitor.scan(links[done].left, links[done].right);
        return visits;
    }

  private:
    template <class Visitor>
    EMST_KERNEL_INLINE bool next_leaf(Visitor &visitor) {
        for (;;) {
            uint32_t node = next_subtree(visitor);
            if (node == EMST_NONE)
                return false;
            for (; visits++, visitor.enters(node); node = nearer_child(node, visitor.bounds))
                if (is_leaf(node)) {
                    done = node;
                    return true;
                }
            done = node;
        }
    }

    template <class Visitor>
    EMST_KERNEL_INLINE uint32_t next_subtree(Visitor &visitor) {
        while (done != top) {
            uint32_t parent = links[done].parent;
            if (parent != top && done == nearer_child(parent, visitor.bounds))
                return other_child(parent, done);
            done = parent;
        }
        node_links own = links[top];
        visits++;
        if (own.parent == EMST_NONE || visitor.stops_at(gap_to_outside(own, visitor.bounds)))
            return EMST_NONE;
        top = own.parent;
        return other_child(top, done);
    }

    EMST_KERNEL uint32_t other_child(uint32_t parent, uint32_t child) const {
        return links[parent].left ^ links[parent].right ^ child;
    }

    /* A guess, but the same one on the way back up. */
    EMST_KERNEL uint32_t nearer_child(uint32_t node, const box<Real, D> &query) const {
        node_links own = links[node];
        Real query_at = query.low.at[0];
        for (uint32_t axis = 1; axis < D; axis++)
            query_at = axis == own.axis ? query.low.at[axis] : query_at;
        Real low = boxes[node].low.at[own.axis], high = boxes[node].high.at[own.axis];
        return query_at + query_at < low + high ? own.left : own.right;
    }

    /* Rounding is monotonic, so no site outside `top` has a lesser computed squared distance. */
    EMST_KERNEL Real gap_to_outside(node_links own, const box<Real, D> &query) const {
        box<Real, D> inside = boxes[top];
        Real least = INFINITY;
        for (uint32_t axis = 0; axis < D; axis++) {
            if (own.inner_faces & 1U << 2 * axis)
                least = EMST_MIN(least, query.low.at[axis] - inside.low.at[axis]);
            if (own.inner_faces & 2U << 2 * axis)
                least = EMST_MIN(least, inside.high.at[axis] - query.high.at[axis]);
        }
        return least * least;
    }

    array<node_links> links;
    array<box<Real, D>> boxes;
    uint32_t done; /* the subtree last dealt with */
    uint32_t top;  /* the start's ancestor that is being searched */
    uint32_t visits = 0;
};

} // namespace emst_cuda::adaptive
#endif

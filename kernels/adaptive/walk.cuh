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
    EMST_KERNEL walk(array<node_links> all_links, array<box<Real, D>> all_boxes,
                     array<box<Real, D>> all_cells, uint32_t start)
        : links(all_links), boxes(all_boxes), cells(all_cells), done(start), root(start),
          top(start) {}

    /* Makes it search these subtrees alone, in place of climbing. */
    EMST_KERNEL void confine_to(const uint32_t *subtrees, uint32_t count) {
        listed = subtrees;
        listed_count = count;
    }

    /* Visits everything outside the starting node, and returns how many nodes that took. Finding a
     * leaf and scanning it are separate loops, so that the threads of a warp scan together. */
    template <class Visitor>
    EMST_KERNEL_INLINE uint32_t run(Visitor &visitor) {
        while (next_leaf(visitor))
            visitor.scan(links[done].left, links[done].right);
        return visits;
    }

  private:
    static constexpr Real FAR_OFF_CENTRE = 5; /* in half widths */

    template <class Visitor>
    EMST_KERNEL_INLINE bool next_leaf(Visitor &visitor) {
        for (;;) {
            uint32_t node = next_subtree(visitor);
            if (node == EMST_NONE)
                return false;
            for (; visits++, visitor.enters(node); node = nearer_child(node, visitor.bounds.low))
                if (is_leaf(node)) {
                    done = node;
                    return true;
                }
            done = node;
        }
    }

    template <class Visitor>
    EMST_KERNEL_INLINE uint32_t next_subtree(Visitor &visitor) {
        while (done != root) {
            uint32_t parent = links[done].parent;
            if (done == nearer_child(parent, visitor.bounds.low))
                return other_child(parent, done);
            done = parent;
        }
        if (listed)
            return root = listed_count > 0 ? listed[--listed_count] : EMST_NONE;
        uint32_t parent = links[top].parent;
        visits++;
        if (parent == EMST_NONE || visitor.stops_at(gap_to_outside(visitor.bounds)))
            return EMST_NONE;
        root = other_child(parent, top);
        top = parent;
        return root;
    }

    EMST_KERNEL uint32_t other_child(uint32_t parent, uint32_t child) const {
        return links[parent].left ^ links[parent].right ^ child;
    }

    /* A guess, but the same one on the way back up. The query comes by value, or nvcc would index
     * it by the axis, and so move the whole visitor from registers to local memory. */
    EMST_KERNEL uint32_t nearer_child(uint32_t node, position<Real, D> query) const {
        node_links own = links[node];
        Real x = query.at[0], y = query.at[1], last = query.at[D - 1];
        Real query_at = own.axis == 0 ? x : own.axis == 1 ? y : last;
        Real low = boxes[node].low.at[own.axis], high = boxes[node].high.at[own.axis];
        Real off_centre = (query_at - low) + (query_at - high);
        bool is_left = fabs(off_centre) <= FAR_OFF_CENTRE * (high - low)
                           ? off_centre < 0
                           : is_centre_nearer(own.left, own.right, query);
        return is_left ? own.left : own.right;
    }

    /* From afar the side of the split says little. It would lead a search along a slanted line from
     * the wrong end, where every leaf improves on the one before. */
    EMST_KERNEL bool is_centre_nearer(uint32_t node, uint32_t other, position<Real, D> to) const {
        Real excess = 0;
        for (uint32_t axis = 0; axis < D; axis++) {
            Real own = boxes[node].low.at[axis] + boxes[node].high.at[axis];
            Real others = boxes[other].low.at[axis] + boxes[other].high.at[axis];
            excess += (own - others) * (own + others - 4 * to.at[axis]);
        }
        return excess < 0;
    }

    /* Rounding is monotonic, so no site outside `top` has a lesser computed squared distance. */
    EMST_KERNEL Real gap_to_outside(const box<Real, D> &query) const {
        box<Real, D> cell = cells[top];
        Real least = INFINITY;
        for (uint32_t axis = 0; axis < D; axis++)
            least = fmin(least, fmin(query.low.at[axis] - cell.low.at[axis],
                                     cell.high.at[axis] - query.high.at[axis]));
        return least * least;
    }

    array<node_links> links;
    array<box<Real, D>> boxes, cells;
    uint32_t done; /* the subtree last dealt with */
    uint32_t root; /* of the sibling, or listed subtree, that is being searched */
    uint32_t top;  /* the start's ancestor that has been climbed to */
    const uint32_t *listed = nullptr;
    uint32_t listed_count = 0, visits = 0;
};

template <uint32_t D>
EMST_KERNEL_INLINE walk<double, D> walk_from(const site_tree<D> &tree, uint32_t start) {
    return {tree.links, tree.boxes, tree.cells, start};
}

} // namespace emst_cuda::adaptive
#endif

/* The adaptive engine's index: a binary radix tree over the sites in Morton order. A site is a
 * place where one or more points lie, and D is 2 or 3: points on a line get a second axis of zeros.
 *
 * Every split is an axis-parallel plane. So around a subtree's box there is a wider one, its cell,
 * and every other site lies on or beyond a face of that. */
#ifndef EMST_ADAPTIVE_TREE_CUH
#define EMST_ADAPTIVE_TREE_CUH

#include "cuda/session.cuh"

namespace emst_cuda::adaptive {

constexpr uint32_t LEAF_SITES = 12;
constexpr uint32_t GROUP_SITES = 48;

/* Aligned so that it takes the widest loads. */
template <class Real, uint32_t D>
struct alignas(D == 2              ? 2 * sizeof(Real)
               : sizeof(Real) == 4 ? 16
                                   : 8) position {
    Real at[D];
};

template <class Real, uint32_t D>
struct alignas(16) box {
    position<Real, D> low, high;
};

/* Nodes are numbered from left to right, so leaves are even and the others odd. */
struct alignas(16) node_links {
    uint32_t parent;      /* EMST_NONE at the root */
    uint32_t left, right; /* the children; of a leaf, its first site and the one past its last */
    uint32_t axis;        /* of the split */
};

struct node_sites {
    uint32_t begin, end;
    uint32_t lowest; /* the site with the lowest row */
};

EMST_KERNEL_INLINE bool is_leaf(uint32_t node) {
    return node % 2 == 0;
}

/* The input rows in Morton order, with twins side by side and in the order of their rows. */
struct morton_order {
    /* A cut says where two neighbours in the order part: the lesser, the nearer the root. Its low
     * bits hold the axis. */
    enum : uint32_t { AXIS_BITS = 2, TWINS = EMST_NONE };
    array<uint32_t> rows, cuts; /* cuts[i] is between places i and i + 1 */
};

template <uint32_t D>
struct site_tree {
    uint32_t site_count, node_count;
    array<uint32_t> root; /* one word */
    array<uint32_t> site_of_place;

    /* By site. Its points are those from first_place[site] up to first_place[site + 1]. */
    array<position<double, D>> positions;
    array<uint32_t> first_place, rows; /* the row is its lowest */
    array<uint32_t> leaf_of, group_of; /* a group is a largest subtree of at most GROUP_SITES */
    array<double> cores;               /* squared core distances, or empty */

    /* By node. */
    array<node_links> links;
    array<box<double, D>> boxes, cells; /* a face with no site beyond it is at infinity */
    array<node_sites> spans;
    array<uint64_t> least_cores; /* as bits, or empty */

    EMST_KERNEL double core(uint32_t site) const {
        return cores ? cores[site] : 0.0;
    }

    EMST_KERNEL double least_core(uint32_t node) const {
        return cores ? emst_bits_double(least_cores[node]) : 0.0;
    }

    EMST_KERNEL uint32_t point_count(uint32_t first_site, uint32_t end_site) const {
        return first_place[end_site] - first_place[first_site];
    }
};

template <uint32_t D>
EMST_KERNEL_INLINE position<double, D> position_of_row(const emst_point_view &points,
                                                       uint32_t row) {
    position<double, D> found;
    for (uint32_t axis = 0; axis < D; axis++)
        found.at[axis] = axis < points.dimensions ? emst_coordinate(&points, row, axis) : 0.0;
    return found;
}

template <uint32_t D>
EMST_KERNEL_INLINE double squared_length(position<double, D> a, position<double, D> b) {
    return emst_squared_length(a.at, b.at, D);
}

template <uint32_t D>
EMST_KERNEL_INLINE double squared_gap(box<double, D> a, box<double, D> b) {
    return emst_squared_gap(a.low.at, a.high.at, b.low.at, b.high.at, D);
}

template <uint32_t D>
morton_order sort_points(session &gpu);

/* Leaves `cores` and `least_cores` empty. */
template <uint32_t D>
site_tree<D> build_tree(session &gpu, morton_order order);

/* Fills them. */
template <uint32_t D>
void find_cores(session &gpu, site_tree<D> &tree);

} // namespace emst_cuda::adaptive
#endif

/* Oriented boxes, which hug a slanted curve or surface where upright ones stick out of it. Between
 * two that run side by side, such as concentric circles, upright boxes leave each site in reach of
 * about the square root of all leaves, and these leave a few on each level.
 *
 * Rounding. A frame is orthonormal to within 2^-47, and a projection on it is off by less than
 * 2^-50 of the offset from the origin, which is at most the node's span plus the distance to it.
 * Extents are widened by ORIENTED_ALLOWANCE times the span, and a squared gap is lessened by that
 * share of itself, which also covers the contract's own rounding. */
#ifndef EMST_ADAPTIVE_ORIENTED_CUH
#define EMST_ADAPTIVE_ORIENTED_CUH

#include "adaptive/tree.cuh"

namespace emst_cuda::adaptive {

constexpr double ORIENTED_ALLOWANCE = 0x1p-43;
constexpr double LEAST_ORIENTED_SQUARE = 0x1p-900; /* far above underflow */

struct interval {
    double low, high;

    /* Each number of this plus `factor` times each of the other. */
    EMST_KERNEL interval plus(double factor, interval other) const {
        double a = factor * other.low, b = factor * other.high;
        return {low + fmin(a, b), high + fmax(a, b)};
    }
};

template <uint32_t D>
EMST_KERNEL_INLINE double dot(position<double, D> a, position<double, D> b) {
    double sum = 0;
    for (uint32_t axis = 0; axis < D; axis++)
        sum += a.at[axis] * b.at[axis];
    return sum;
}

template <uint32_t D>
EMST_KERNEL_INLINE position<double, D> difference(position<double, D> a, position<double, D> b) {
    for (uint32_t axis = 0; axis < D; axis++)
        a.at[axis] -= b.at[axis];
    return a;
}

EMST_KERNEL_INLINE position<double, 3> cross(position<double, 3> a, position<double, 3> b) {
    return {{a.at[1] * b.at[2] - a.at[2] * b.at[1], a.at[2] * b.at[0] - a.at[0] * b.at[2],
             a.at[0] * b.at[1] - a.at[1] * b.at[0]}};
}

template <uint32_t D>
struct alignas(16) oriented_box {
    position<double, D> directions[D - 1]; /* the last follows from these */
    interval extents[D];

    EMST_KERNEL position<double, D> direction(uint32_t index) const {
        if (index < D - 1)
            return directions[index];
        if constexpr (D == 2)
            return {{-directions[0].at[1], directions[0].at[0]}};
        else
            return cross(directions[0], directions[1]);
    }
};

/* An oriented box with its origin, which is the low corner of the node's upright box. */
template <uint32_t D>
struct placed_box {
    position<double, D> origin;
    const oriented_box<D> &shape;
};

/* These three give the projections on `direction` of a shape's offsets from `origin`. */
template <uint32_t D>
EMST_KERNEL_INLINE interval project(position<double, D> point, position<double, D> origin,
                                    position<double, D> direction) {
    double along = dot(difference(point, origin), direction);
    return {along, along};
}

template <uint32_t D>
EMST_KERNEL_INLINE interval project(const box<double, D> &upright, position<double, D> origin,
                                    position<double, D> direction) {
    position<double, D> low = difference(upright.low, origin);
    position<double, D> high = difference(upright.high, origin);
    interval sum{0, 0};
    for (uint32_t axis = 0; axis < D; axis++)
        sum = sum.plus(direction.at[axis], {low.at[axis], high.at[axis]});
    return sum;
}

template <uint32_t D>
EMST_KERNEL_INLINE interval project(const placed_box<D> &placed, position<double, D> origin,
                                    position<double, D> direction) {
    interval sum = project(placed.origin, origin, direction);
#pragma unroll 1
    for (uint32_t index = 0; index < D; index++)
        sum = sum.plus(dot(placed.shape.direction(index), direction), placed.shape.extents[index]);
    return sum;
}

/* Never above the computed squared length between a site of the one and a point of the other. */
template <uint32_t D, class Shape>
EMST_KERNEL_INLINE double oriented_gap(const placed_box<D> &placed, const Shape &other) {
    double sum = 0;
#pragma unroll
    for (uint32_t index = 0; index < D; index++) {
        interval own = placed.shape.extents[index];
        interval others = project(other, placed.origin, placed.shape.direction(index));
        double gap = fmax(fmax(own.low - others.high, others.low - own.high), 0.0);
        sum += gap * gap;
    }
    return sum < LEAST_ORIENTED_SQUARE ? 0 : sum * (1 - ORIENTED_ALLOWANCE);
}

/* One for each inner node. Most solves never need them, so they are built on demand. */
template <uint32_t D>
struct oriented_boxes {
    array<oriented_box<D>> boxes;
    array<uint32_t> arrivals;  /* of children, while they are built */
    array<uint32_t> are_built; /* one word */

    EMST_KERNEL bool has(uint32_t node) const {
        return !is_leaf(node) && are_built[0];
    }

    EMST_KERNEL oriented_box<D> &of(uint32_t node) const {
        return boxes[node / 2];
    }

    EMST_KERNEL placed_box<D> placed(const site_tree<D> &tree, uint32_t node) const {
        return {tree.boxes[node].low, of(node)};
    }
};

template <uint32_t D>
oriented_boxes<D> reserve_oriented_boxes(session &gpu, const site_tree<D> &tree);

/* Builds them if that has not been done and the word `demand` is at least `least_demand`. */
template <uint32_t D>
void build_oriented_boxes(session &gpu, const site_tree<D> &tree, oriented_boxes<D> oriented,
                          array<uint32_t> demand, uint32_t least_demand);

} // namespace emst_cuda::adaptive
#endif

/* The slices around a point p. Another point's slice is given by the signs of its offsets from p
 * and by the axis of the greatest one: 2 slices on a line, 8 in the plane and 24 in space.
 *
 * The lemma. Let q and r share a slice, with |pq| < |pr|. Their angle at p is at most 60 degrees,
 * so
 *
 *     |qr|^2 <= |pr|^2 - |pq| (|pr| - |pq|) < |pr|^2.
 *
 * Hence pr is the last edge of a triangle, and is in no minimum spanning tree. If q is in p's
 * component and r is not, qr is an outgoing edge that precedes pr, whatever the components are. The
 * nearest such q is the slice's witness, and nothing beyond it need be seen.
 *
 * Rounding. The order is that of computed squares, each within 2^-50 of the truth, relatively.
 * Computed offsets have the true signs and are within 2^-53, so a true angle in a slice exceeds 60
 * degrees by less than 2^-50. The lemma thus holds for computed squares if, with t = |pq| / |pr|,
 * t (1 - t) > 2^-47. Two rules make it at least 2^-41:
 *  - A witness reaches EMST_WITNESS_REACH times its squared length, and only what lies beyond that
 *    is passed over. This keeps ties, and the equilateral triangles that fit in a slice in space.
 *  - A near twin, closer than 2^-40 of the bounding diagonal, is no witness. Nor is a point so
 * close that underflow could matter. */
#ifndef EMST_PAPER_SLICES_H
#define EMST_PAPER_SLICES_H

#include "paper/cells.h"

enum { EMST_MOST_SLICES = EMST_CELL_AXES << EMST_CELL_AXES };

#define EMST_WITNESS_REACH (1 + 0x1p-20)
/* Above every squared length, and finite even at its reach. */
#define EMST_NO_WITNESS 0x1p1020

EMST_SHARED_HOT double emst_least_witness(const emst_cells *cells) {
    return EMST_MAX(cells->squared_diagonal * 0x1p-80, 0x1p-900);
}

EMST_SHARED_HOT uint32_t emst_slice_count(uint32_t dimensions) {
    return dimensions << dimensions;
}

/* Of a set that is not empty. */
EMST_SHARED_HOT uint32_t emst_lowest_bit(uint32_t slices) {
#ifdef __CUDA_ARCH__
    return (uint32_t)__ffs((int)slices) - 1;
#else
    return (uint32_t)__builtin_ctz(slices);
#endif
}

/* The number is the main axis, above a bit for each axis on which the offset is negative. */
EMST_SHARED_HOT uint32_t emst_slice_of(const double *offset, uint32_t dimensions) {
    uint32_t signs = offset[0] < 0, main_axis = 0;
    double greatest = fabs(offset[0]);
    for (uint32_t axis = 1; axis < dimensions; axis++) {
        double size = fabs(offset[axis]);
        uint32_t claim = axis * (size > greatest);
        signs |= (uint32_t)(offset[axis] < 0) << axis;
        main_axis = EMST_MAX(main_axis, claim);
        greatest = EMST_MAX(greatest, size);
    }
    return main_axis << dimensions | signs;
}

/* A bit for each slice that has this main axis. */
EMST_SHARED_HOT uint32_t emst_slices_along(uint32_t axis, uint32_t dimensions) {
    return ((1U << (1U << dimensions)) - 1) << (axis << dimensions);
}

/* A bit for each slice whose offset on this axis is negative; bits past the last may be set. */
EMST_SHARED_HOT uint32_t emst_slices_below(uint32_t axis) {
    return axis == 0 ? 0xaaaaaa : axis == 1 ? 0xcccccc : 0xf0f0f0;
}

/* A slice spills past the diagonal cells: its points in ring k may lie as few as k - spill cells
 * along its main axis. That is one less than k, or two if rounding at a cell's wall adds to it. */
EMST_SHARED_HOT int32_t emst_slice_spill(const emst_place *place) {
    return place->margin > EMST_CELL_SLACK ? 1 : 2;
}

/* A bit for each slice that has no point in `ring` or beyond, as it has left the grid. */
EMST_SHARED_HOT uint32_t emst_slices_outside(const emst_cells *cells, const emst_place *place,
                                             int32_t ring, uint32_t dimensions) {
    if (ring > place->last_ring)
        return UINT32_MAX;
    uint32_t outside = 0;
    int32_t least_offset = ring - emst_slice_spill(place);
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        uint32_t along = emst_slices_along(axis, dimensions), below = emst_slices_below(axis);
        if (least_offset > place->cell[axis])
            outside |= along & below;
        if (least_offset >= cells->along[axis] - place->cell[axis])
            outside |= along & ~below;
        if (cells->flat_axes >> axis & 1)
            outside |= below;
    }
    return outside;
}

#endif

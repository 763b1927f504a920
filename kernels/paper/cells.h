/* The geometry of the Elias cells: congruent cubes over the bounding box, numbered with the first
 * axis fastest. Ring k of a cell is the cells whose greatest offset from it, on any axis, is k. */
#ifndef EMST_PAPER_CELLS_H
#define EMST_PAPER_CELLS_H

#include "shared/portable.h"

enum { EMST_CELL_AXES = 3 };

/* Rounding. A position, counted in cells, is below 2^30 and comes from three rounded operations, so
 * it is within 2^-21 of the truth. Each operation is monotonic, so no point of the box falls
 * outside the grid and the order of cells never contradicts the order of coordinates. This slack
 * covers the error of two positions, and that of the few operations in emst_ring_gap, twice over.
 */
#define EMST_CELL_SLACK 0x1p-18

/* Keeps the inverse of the width finite. */
#define EMST_NARROWEST_CELL 0x1p-500

typedef struct emst_cells {
    double low[EMST_CELL_AXES];
    double width, inverse_width;
    double squared_diagonal;       /* of the bounding box */
    int32_t along[EMST_CELL_AXES]; /* cells on each axis; 1 on an axis that the points lack */
    uint32_t count;
    uint32_t flat_axes; /* a bit for each axis on which all points agree */
} emst_cells;

EMST_SHARED_HOT double emst_cell_position(const emst_cells *cells, double coordinate,
                                          uint32_t axis) {
    return (coordinate - cells->low[axis]) * cells->inverse_width;
}

EMST_SHARED_HOT uint32_t emst_cell_number(const emst_cells *cells, int32_t x, int32_t y,
                                          int32_t z) {
    return (uint32_t)(x + cells->along[0] * (y + cells->along[1] * z));
}

/* Where a point of the bounding box lies. */
typedef struct emst_place {
    int32_t cell[EMST_CELL_AXES];
    int32_t last_ring; /* the last that meets the grid */
    double margin;     /* in cells, to the nearest wall on an axis that has several cells */
} emst_place;

EMST_SHARED_HOT emst_place emst_place_of(const emst_cells *cells, const double *point,
                                         uint32_t dimensions) {
    emst_place place = {{0, 0, 0}, 0, 0.5};
    for (uint32_t axis = 0; axis < dimensions; axis++) {
        double position = emst_cell_position(cells, point[axis], axis);
        int32_t cell = (int32_t)position, above = cells->along[axis] - 1 - cell;
        double within = position - cell, to_wall = EMST_MIN(within, 1 - within);
        place.cell[axis] = cell;
        place.last_ring = EMST_MAX(place.last_ring, EMST_MAX(cell, above));
        if (cells->along[axis] > 1)
            place.margin = EMST_MIN(place.margin, to_wall);
    }
    return place;
}

EMST_SHARED uint32_t emst_cell_of(const emst_cells *cells, const double *point,
                                  uint32_t dimensions) {
    emst_place place = emst_place_of(cells, point, dimensions);
    return emst_cell_number(cells, place.cell[0], place.cell[1], place.cell[2]);
}

/* Never above the computed squared length from a point with this margin to any point in `ring` or
 * beyond. Such a point differs by at least `gap` on some axis, and subtracting, squaring and
 * summing all round monotonically, underflow included. */
EMST_SHARED_HOT double emst_ring_gap(const emst_cells *cells, double margin, int32_t ring) {
    double gap = (ring - 1 + (margin - EMST_CELL_SLACK)) * cells->width;
    return gap > 0 ? gap * gap : 0;
}

#endif

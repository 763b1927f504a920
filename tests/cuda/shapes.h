/* Copies of a curve or surface side by side, so that nearly every point ties for the edges that
 * join them. Free of cmocka, so that the GPU check can use them. */
#ifndef EMST_TESTS_CUDA_SHAPES_H
#define EMST_TESTS_CUDA_SHAPES_H

#include "support/point_sets.h"

typedef enum shape {
    SHAPE_ROWS,
    SHAPE_SLANTED_LINES,
    SHAPE_DOTTED_LINES, /* slanted, at even steps */
    SHAPE_RINGS,
    SHAPE_HUB,     /* rings, of which the first is a small disc at the centre */
    SHAPE_PLANES,  /* slanted; below 3 dimensions, this and the next are their shadows */
    SHAPE_SPHERES, /* concentric */
    SHAPES
} shape;

const char *shape_name(shape kind);

/* In 1 to 3 dimensions. The caller frees the coordinates. */
point_set make_shape(shape kind, size_t count, size_t dimensions, size_t copies);

#endif

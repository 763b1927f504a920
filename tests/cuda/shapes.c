#include "shapes.h"

typedef struct place {
    double at[3];
} place;

const char *shape_name(shape kind) {
    static const char *const names[SHAPES] = {"rows", "slanted lines", "dotted lines", "rings",
                                              "hub",  "planes",        "spheres"};
    return names[kind];
}

static place on_circle(double radius, double turn, double height) {
    return (place){{radius * cos(2 * M_PI * turn), radius * sin(2 * M_PI * turn), height}};
}

/* All four numbers are from 0 to 1: which copy, which of its even steps, and two random ones. */
static place place_on(shape kind, double copy, double step, double t, double u) {
    switch (kind) {
    case SHAPE_ROWS:
        return (place){{t, copy, 0}};
    case SHAPE_SLANTED_LINES:
        return (place){{0.8 * t - 0.6 * copy, 0.6 * t + 0.8 * copy, 0.5 * t}};
    case SHAPE_DOTTED_LINES:
        return (place){{copy + step, copy - step, step}};
    case SHAPE_RINGS:
        return on_circle(1 + copy, t, 0);
    case SHAPE_HUB:
        return on_circle(copy > 0 ? 1 + copy : 1e-3 * sqrt(u), t, 0);
    case SHAPE_PLANES:
        return (place){{copy + t, copy + u, copy - 0.6 * t - 0.8 * u}};
    default:
        return on_circle((1 + copy) * 2 * sqrt(u - u * u), t, (1 + copy) * (2 * u - 1));
    }
}

point_set make_shape(shape kind, size_t count, size_t dimensions, size_t copies) {
    point_set set = {must_allocate(count * dimensions, sizeof(double)), count, dimensions};
    uint64_t random = 1;
    for (size_t i = 0; i < count; i++) {
        size_t copy = i % copies;
        double t = random_unit(&random), u = random_unit(&random);
        place point =
            place_on(kind, (double)copy / (double)copies, (double)(i - copy) / (double)count, t, u);
        memcpy(set.coordinates + i * dimensions, point.at, dimensions * sizeof(double));
    }
    return set;
}

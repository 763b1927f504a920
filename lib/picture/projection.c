#include "picture/projection.h"

enum { SAMPLE_VALUES = 1 << 15, LEAST_SAMPLE = 16, POWER_ITERATIONS = 40 };

typedef struct position {
    double x, y;
} position;

/* The points as offsets from the first, in units of the greatest offset, so nothing overflows. */
typedef struct cloud {
    const double *coordinates;
    size_t count, dimensions;
    double unit;
} cloud;

static double offset(const cloud *points, size_t row, size_t axis) {
    double value = points->coordinates[row * points->dimensions + axis];
    return (value / 2 - points->coordinates[axis] / 2) / points->unit;
}

static cloud cloud_of(const emst_point_file *file) {
    cloud points = {file->coordinates, file->count, file->dimensions, 1};
    double greatest = 0;
    for (size_t row = 0; row < points.count; row++)
        for (size_t axis = 0; axis < points.dimensions; axis++)
            greatest = EMST_MAX(greatest, fabs(offset(&points, row, axis)));
    points.unit = greatest > 0 ? greatest : 1;
    return points;
}

static double along(const cloud *points, size_t row, const double *direction) {
    double sum = 0;
    for (size_t axis = 0; axis < points->dimensions; axis++)
        sum += offset(points, row, axis) * direction[axis];
    return sum;
}

static double dot(const double *a, const double *b, size_t dimensions) {
    double sum = 0;
    for (size_t axis = 0; axis < dimensions; axis++)
        sum += a[axis] * b[axis];
    return sum;
}

/* Multiplies `direction` by the covariance of a sample, up to a factor. */
static void apply_covariance(const cloud *points, const double *direction, double *product) {
    size_t sample = EMST_MAX(SAMPLE_VALUES / points->dimensions, (size_t)LEAST_SAMPLE);
    size_t step = points->count / sample + 1;
    double mean = 0, taken = 0;
    for (size_t row = 0; row < points->count; row += step)
        mean += (along(points, row, direction) - mean) / ++taken;
    memset(product, 0, points->dimensions * sizeof *product);
    for (size_t row = 0; row < points->count; row += step) {
        double deviation = along(points, row, direction) - mean;
        for (size_t axis = 0; axis < points->dimensions; axis++)
            product[axis] += deviation * offset(points, row, axis);
    }
}

/* By power iteration, at right angles to `other`: a unit vector, or zeros. Where the sample has no
 * spread left, the starting direction stays. */
static void find_principal_axis(const cloud *points, const double *other, double phase,
                                double *direction, double *next) {
    size_t dimensions = points->dimensions;
    for (size_t axis = 0; axis < dimensions; axis++)
        next[axis] = sin(phase * (double)(axis + 1));
    for (int iteration = 0; iteration < POWER_ITERATIONS; iteration++) {
        double before = sqrt(dot(next, next, dimensions)), overlap = dot(next, other, dimensions);
        for (size_t axis = 0; axis < dimensions; axis++)
            next[axis] -= overlap * other[axis];
        double length = sqrt(dot(next, next, dimensions));
        if (length <= 1e-6 * before)
            return;
        for (size_t axis = 0; axis < dimensions; axis++)
            direction[axis] = next[axis] / length;
        apply_covariance(points, direction, next);
    }
}

/* `axes` has room for three vectors. */
static void place_in_space(const emst_point_file *file, double *axes, position *positions) {
    cloud points = cloud_of(file);
    double *across = axes, *up = across + points.dimensions, *scratch = up + points.dimensions;
    memset(axes, 0, 2 * points.dimensions * sizeof *axes);
    if (points.dimensions > 2) {
        find_principal_axis(&points, up, 1, across, scratch);
        find_principal_axis(&points, across, 2, up, scratch);
    } else {
        across[0] = 1;
        up[points.dimensions - 1] = points.dimensions == 2;
    }
    for (size_t row = 0; row < points.count; row++)
        positions[row] = (position){along(&points, row, across), along(&points, row, up)};
}

/* Equirectangular, true to scale at the middle latitude. The seam is the date line, unless that
 * would split a region that the prime meridian does not. Returns the period. */
static double place_on_map(const emst_point_file *file, position *positions) {
    double south = 90, north = -90, nearest_to_meridian = 180, furthest = 0;
    for (size_t row = 0; row < file->count; row++) {
        position degrees = {remainder(file->degrees[2 * row + 1], 360), file->degrees[2 * row]};
        positions[row] = degrees;
        south = fmin(south, degrees.y);
        north = fmax(north, degrees.y);
        nearest_to_meridian = fmin(nearest_to_meridian, fabs(degrees.x));
        furthest = fmax(furthest, fabs(degrees.x));
    }
    bool seam_at_meridian = nearest_to_meridian > 180 - furthest + 10;
    double squeeze = fmax(cos((south + north) / 2 * M_PI / 180), 0.1);
    for (size_t row = 0; row < file->count; row++) {
        double longitude = positions[row].x;
        positions[row].x =
            squeeze * (seam_at_meridian && longitude < 0 ? longitude + 360 : longitude);
    }
    return 360 * squeeze;
}

static void fit(const position *positions, size_t count, emst_projection *projection) {
    position low = positions[0], high = low;
    for (size_t row = 1; row < count; row++) {
        low = (position){EMST_MIN(low.x, positions[row].x), EMST_MIN(low.y, positions[row].y)};
        high = (position){EMST_MAX(high.x, positions[row].x), EMST_MAX(high.y, positions[row].y)};
    }
    double side = fmax(high.x - low.x, high.y - low.y);
    side = side > 0 ? side : 1;
    for (size_t row = 0; row < count; row++)
        projection->places[row] = (emst_place){(float)((positions[row].x - low.x) / side),
                                               (float)((high.y - positions[row].y) / side)};
    projection->width = (high.x - low.x) / side;
    projection->height = (high.y - low.y) / side;
    projection->period /= side;
}

emst_projection emst_project(const emst_point_file *points, emst_arena *arena) {
    emst_projection projection = {.period = INFINITY, .view = ""};
    projection.places = EMST_ALLOCATE(arena, emst_place, points->count);
    emst_arena_mark mark = arena->top;
    position *positions = EMST_ALLOCATE(arena, position, points->count);
    double *axes = EMST_ALLOCATE(arena, double, 3 * points->dimensions);
    if (arena->failed || points->count == 0)
        return projection;
    if (points->degrees) {
        projection.period = place_on_map(points, positions);
        projection.view = ", by longitude and latitude";
    } else {
        place_in_space(points, axes, positions);
        projection.view = points->dimensions > 2 ? ", seen along two principal axes" : "";
    }
    fit(positions, points->count, &projection);
    emst_arena_release(arena, mark);
    return projection;
}

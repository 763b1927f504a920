/* The distance functions as TSPLIB95 defines them, operation for operation. */
#include "io/tsplib.h"

#define TSPLIB_PI 3.141592

static double radians(double coordinate) {
    double degrees = trunc(coordinate);
    return TSPLIB_PI * (degrees + 5 * (coordinate - degrees) / 3) / 180;
}

double emst_tsplib_degrees(double coordinate) {
    return radians(coordinate) * (180 / M_PI);
}

static double geographical_distance(const double *a, const double *b) {
    double across = cos(radians(a[1]) - radians(b[1]));
    double difference = cos(radians(a[0]) - radians(b[0]));
    double sum = cos(radians(a[0]) + radians(b[0]));
    double cosine = 0.5 * ((1 + across) * difference - (1 - across) * sum);
    return trunc(EMST_TSPLIB_EARTH_RADIUS * acos(fmax(-1, fmin(cosine, 1))) + 1);
}

double emst_tsplib_distance(emst_weight_type type, const double *a, const double *b) {
    if (type == EMST_WEIGHT_GEO)
        return geographical_distance(a, b);
    double x = a[0] - b[0], y = a[1] - b[1], z = type == EMST_WEIGHT_EUC_3D ? a[2] - b[2] : 0;
    double square = x * x + y * y + z * z;
    double length = isinf(square) ? hypot(hypot(x, y), z) : sqrt(square);
    if (type == EMST_WEIGHT_ATT)
        return ceil(isinf(square) ? length / sqrt(10) : sqrt(square / 10));
    return type == EMST_WEIGHT_CEIL_2D ? ceil(length) : floor(length + 0.5);
}

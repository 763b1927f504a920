#include "io/sphere.h"

#include <emst/io.h>

const char *emst_degrees_fault(size_t axis, double degrees) {
    if (axis == 0 && fabs(degrees) > 90)
        return "not a latitude from -90 to 90; if longitude comes first, --columns 2,1 swaps them";
    return fabs(degrees) > 360 ? "not a longitude from -360 to 360" : NULL;
}

/* Reducing in degrees is exact, as it would not be in radians. */
static void sine_and_cosine(double degrees, double *sine, double *cosine) {
    int quarters;
    double radians = remquo(degrees, 90, &quarters) * (M_PI / 180);
    double cycle[4] = {sin(radians), cos(radians), -sin(radians), -cos(radians)};
    *sine = cycle[(unsigned)quarters % 4];
    *cosine = cycle[((unsigned)quarters + 1) % 4];
}

void emst_unit_vector(double latitude, double longitude, double vector[3]) {
    double from_axis;
    sine_and_cosine(latitude, &vector[2], &from_axis);
    sine_and_cosine(longitude, &vector[1], &vector[0]);
    vector[0] *= from_axis;
    vector[1] *= from_axis;
}

double emst_arc_length(const emst_point_file *points, double chord) {
    return points && points->radius > 0 ? points->radius * (2 * asin(fmin(chord / 2, 1))) : chord;
}

double emst_chord_length(const emst_point_file *points, double arc) {
    if (!points || !(points->radius > 0))
        return arc;
    /* Past half a turn the result goes on rising, so that it exceeds every rounded chord. */
    double angle = arc / points->radius;
    return angle >= M_PI ? 2 * (angle / M_PI) : 2 * sin(angle / 2);
}

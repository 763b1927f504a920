#include "support/point_sets.h"

#include <stdlib.h>

void *must_allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    if (!memory)
        abort();
    return memory;
}

uint64_t random_bits(uint64_t *state) {
    uint64_t bits = *state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

size_t random_below(uint64_t *state, size_t limit) {
    return (size_t)(random_bits(state) % limit);
}

double random_unit(uint64_t *state) {
    return (double)(random_bits(state) >> 11) * 0x1p-53;
}

/* Draws from `group` are the same for every point of a group, and those from `own` are not. */
static void draw_point(set_kind kind, double *point, size_t dimensions, size_t side, uint64_t group,
                       uint64_t *own) {
    double width = pow(10, -6 * random_unit(&group)), along = random_unit(own);
    size_t parity = 0;
    for (size_t axis = 0; axis < dimensions; axis++) {
        double centre = random_unit(&group), unit = random_unit(own);
        size_t cell = random_below(own, side);
        switch (kind) {
        case SET_SMALL_INTEGERS:
            point[axis] = cell ? (double)cell : copysign(0, unit - 0.5);
            break;
        case SET_NEAR_TWINS:
            point[axis] = centre + floor(3 * unit) * 0x1p-53;
            break;
        case SET_MIXED_CLUMPS:
            point[axis] = centre + width * (unit - random_unit(own));
            break;
        case SET_FAR_CLUSTERS:
            point[axis] = 1e4 * centre + unit;
            break;
        case SET_MANY_SCALES:
            point[axis] = ldexp(unit - 0.5, (int)(400 * along) - 200);
            break;
        case SET_LINE:
            point[axis] = along * (double)(axis + 1);
            break;
        case SET_CIRCLE:
            point[axis] = sin(2 * M_PI * along + (double)axis * M_PI / 2);
            break;
        case SET_NEAR_TIES:
            point[axis] = 0.1 * (double)cell + ldexp(unit, -20 - (int)(30 * along));
            break;
        case SET_EQUILATERAL:
            parity += cell;
            point[axis] = (double)(cell + (axis + 1 == dimensions ? parity % 2 : 0));
            break;
        case SET_FAR_FROM_ORIGIN:
            point[axis] = 1e15 + 4 * (double)side * unit;
            break;
        default:
            point[axis] = unit;
        }
    }
}

point_set make_point_set(set_kind kind, size_t count, size_t dimensions, uint64_t seed) {
    point_set set = {must_allocate(count * dimensions, sizeof(double)), count, dimensions};
    double cells = (double)count * (0.2 + 2 * random_unit(&seed));
    size_t side = 2 + (size_t)pow(cells, 1 / (double)dimensions);
    size_t groups = 2 + (kind == SET_NEAR_TWINS ? count / 4 : count / 200 % 100);
    uint64_t first_group = random_bits(&seed);
    for (size_t i = 0; i < count; i++)
        draw_point(kind, set.coordinates + i * dimensions, dimensions, side,
                   first_group + random_below(&seed, groups), &seed);
    if (kind == SET_OUTLIER && count > 0)
        set.coordinates[random_below(&seed, count * dimensions)] = 1e13;
    return set;
}

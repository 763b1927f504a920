#include "support/hard_cases.h"

static void place_two_piles(size_t i, double *point) {
    point[0] = i < 200 ? 0 : 3;
    point[1] = i < 200 ? 0 : 4;
}

static void place_one_pile(size_t i, double *point) {
    (void)i;
    point[0] = point[1] = 1;
}

static void place_on_lattice(size_t cell, size_t side, double *point) {
    size_t row = cell / side;
    point[0] = (double)(cell % side);
    point[1] = (double)row;
}

static void place_shuffled_lattice(size_t i, double *point) {
    place_on_lattice(i * 7919 % 10201, 101, point);
}

static void place_consecutive_doubles(size_t i, double *point) {
    point[0] = 1 + (double)i * 0x1p-52;
}

static void place_two_lattices(size_t i, double *point) {
    place_on_lattice(i % 25, 5, point);
    point[0] += i < 25 ? 0 : 100;
}

static void place_lattice_and_outlier(size_t i, double *point) {
    if (i < 1000000)
        place_on_lattice(i, 1000, point);
    else
        point[0] = 1e12;
}

static void place_growing_steps(size_t i, double *point) {
    point[0] = (double)i * (double)(i + 1) / 2;
}

static void place_unit_steps(size_t i, double *point) {
    point[0] = (double)i;
}

#define POINTS(...) .coordinates = ((const double[]){__VA_ARGS__})
#define EDGES(...) .edges = ((const emst_edge[]){__VA_ARGS__})

const hard_case hard_cases[] = {
    {"no points", 0, 2, POINTS(0)},
    {"one point", 1, 2, POINTS(1, 2)},
    {"two points", 2, 2, POINTS(0, 0, 3, 4), .total = 5, EDGES({0, 1, 5})},
    {"three points", 3, 2, POINTS(0, 0, 3, 4, 3, 16), .total = 17, EDGES({0, 1, 5}, {1, 2, 12})},
    {"zero length is an edge", 3, 2, POINTS(0, 0, 0, 0, 3, 4), .total = 5, .zero_edges = 1,
     EDGES({0, 1, 0}, {0, 2, 5})},
    {"signed zeros are twins", 3, 2, POINTS(0.0, 1, 2, 1, -0.0, 1), .total = 2, .zero_edges = 1,
     EDGES({0, 2, 0}, {0, 1, 2})},
    {"more twins than neighbours", 400, 2, .place = place_two_piles, .total = 5, .zero_edges = 398},
    {"more twins than min_samples", 400, 2, .place = place_two_piles, .min_samples = 5, .total = 5,
     .zero_edges = 398},
    {"empty bounding box", 1000000, 2, .place = place_one_pile, .traits = CASE_HUGE,
     .zero_edges = 999999},
    {"ties", 4, 2, POINTS(0, 0, 1, 0, 0, 1, 1, 1), .total = 3,
     EDGES({0, 1, 1}, {0, 2, 1}, {1, 3, 1})},
    {"all ties", 10201, 2, .place = place_shuffled_lattice, .total = 10200},
    {"near twins", 3, 2, POINTS(0.3, 0, 0.30000000000000004, 0, 1000, 1),
     .total = 999.7005001499199, EDGES({0, 1, 0x1p-54}, {0, 2, 999.7005001499199})},
    {"one ulp apart", 100, 2, .place = place_consecutive_doubles, .total = 99 * 0x1p-52},
    {"far from the origin", 3, 1, POINTS(1e8, 1e8 + 1, 1e8 + 3), .total = 3,
     EDGES({0, 1, 1}, {1, 2, 2})},
    {"squares overflow", 3, 2, POINTS(0, 0, 3e200, 4e200, 9e200, 12e200), .total = 15e200,
     EDGES({0, 1, 5e200}, {1, 2, 1e201})},
    {"squares underflow", 3, 1, POINTS(0, 1e-200, 3e-200), .total = 3e-200,
     EDGES({0, 1, 1e-200}, {1, 2, 2e-200})},
    {"subnormal coordinates", 3, 1, POINTS(0, 0x3p-1074, 0x1p-1074), .total = 0x3p-1074,
     EDGES({0, 2, 0x1p-1074}, {1, 2, 0x2p-1074})},
    {"some squares underflow", 4, 1, POINTS(1, 3e-200, 1e-200, 0), .total = 1,
     EDGES({2, 3, 1e-200}, {1, 2, 2e-200}, {0, 1, 1})},
    {"neighbour graph falls apart", 50, 2, .place = place_two_lattices, .total = 144},
    {"an outlier flattens the index", 1000001, 2, .place = place_lattice_and_outlier,
     .traits = CASE_HUGE | CASE_CROWDS_GRID, .total = 1e12 + 999000},
    {"deep hierarchy", 1000000, 2, .place = place_growing_steps, .traits = CASE_HUGE,
     .total = 499999500000},
    {"32-bit products", 65537, 2, .place = place_unit_steps, .traits = CASE_LARGE, .total = 65536},
    {"min_samples counts the point", 5, 1, POINTS(7, 0, 3, 1, 15), .min_samples = 3, .total = 24},
};
const size_t hard_case_count = COUNT_OF(hard_cases);

point_set hard_case_points(const hard_case *test) {
    size_t values = test->count * test->dimensions;
    point_set set = {must_allocate(values, sizeof(double)), test->count, test->dimensions};
    if (test->coordinates)
        memcpy(set.coordinates, test->coordinates, values * sizeof(double));
    else
        for (size_t i = 0; i < test->count; i++)
            test->place(i, set.coordinates + i * test->dimensions);
    return set;
}

/* The expected values are decimal literals, themselves rounded. */
static bool is_close(double value, double expected) {
    return fabs(value - expected) <= 1e-15 * expected;
}

const char *hard_case_fault(const hard_case *test, const emst_edge *edges) {
    size_t edge_count = test->count ? test->count - 1 : 0, zero_edges = 0;
    for (size_t i = 0; i < edge_count; i++) {
        const emst_edge *edge = &edges[i], *expected = test->edges ? &test->edges[i] : edge;
        if (edge->u >= edge->v || edge->v >= test->count)
            return "an edge's ends are out of order or range";
        if (i > 0 && edge->length < edges[i - 1].length)
            return "the edges are not sorted";
        if (edge->u != expected->u || edge->v != expected->v ||
            !is_close(edge->length, expected->length))
            return "an edge is not the expected one";
        zero_edges += edge->length == 0;
    }
    if (zero_edges != test->zero_edges)
        return "the number of zero-length edges is wrong";
    return is_close(emst_total_length(edges, edge_count), test->total) ? NULL
                                                                       : "the total is wrong";
}

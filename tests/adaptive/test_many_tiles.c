/* Inputs large enough for threaded sorts, many tiles and several rounds. */
#include "support/solver_suite.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

static emst_options cpu_options(emst_method method, uint32_t threads, size_t min_samples) {
    emst_options options = EMST_OPTIONS_INIT;
    options.method = method;
    options.device = EMST_DEVICE_CPU;
    options.threads = threads;
    options.min_samples = min_samples;
    return options;
}

/* Holds the tree and core distances on 2 and 7 threads, and every instruction set, against those
 * of `method` on one thread. Frees the set. */
static void check_against(emst_method method, point_set set, size_t min_samples, int kind) {
    emst_options options = cpu_options(method, 1, min_samples);
    double *cores = options.core_distances = must_allocate(2 * set.count, sizeof *cores);
    emst_edge *expected = solve_or_fail(set, &options);
    for (emst_isa isa = EMST_ISA_PORTABLE; emst_isa_name(isa); isa++) {
        if (!emst_isa_available(isa))
            continue;
        options = cpu_options(EMST_METHOD_ADAPTIVE, isa == EMST_ISA_PORTABLE ? 2 : 7, min_samples);
        options.isa = isa;
        options.core_distances = cores + set.count;
        char label[96];
        snprintf(label, sizeof label, "kind %d, %zuD, min_samples %zu, %s", kind, set.dimensions,
                 min_samples, emst_isa_name(isa));
        emst_edge *found = solve_or_fail(set, &options);
        assert_memory_equal(cores, options.core_distances, set.count * sizeof *cores);
        assert_same_tree(found, expected, set.count, label);
        free(found);
    }
    free(expected);
    free(cores);
    free(set.coordinates);
}

static void matches_brute(void **state) {
    (void)state;
    static const size_t dimensions[] = {1, 2, 3, 6}, min_samples[] = {2, 10, 32, 33, 200};
    for (set_kind kind = 0; kind < SET_KINDS; kind++)
        for (size_t d = 0; d < COUNT_OF(dimensions); d++) {
            if (!takes_next_case())
                continue;
            check_against(EMST_METHOD_BRUTE, make_point_set(kind, 9000, dimensions[d], d), 0,
                          (int)kind);
            check_against(EMST_METHOD_BRUTE, make_point_set(kind, 4500, dimensions[d], d),
                          min_samples[(kind + d) % COUNT_OF(min_samples)], (int)kind);
        }
}

static void keeps_the_tree_in_high_dimensions_where_it_pays(void **state) {
    (void)state;
    emst_statistics statistics = EMST_STATISTICS_INIT;
    emst_options options = cpu_options(EMST_METHOD_AUTO, 2, 0);
    options.statistics = &statistics;
    static const set_kind kinds[] = {SET_UNIFORM, SET_MIXED_CLUMPS, SET_CIRCLE, SET_FAR_CLUSTERS};
    for (size_t i = 0; i < COUNT_OF(kinds); i += CASE_STRIDE) {
        point_set set = make_point_set(kinds[i], 3000, 30, 1);
        free(solve_or_fail(set, &options));
        assert_int_equal(statistics.neighbour_distances > 0, kinds[i] != SET_UNIFORM);
        check_against(EMST_METHOD_BRUTE, set, i % 2 ? 5 : 0, (int)kinds[i]);
    }
}

static void is_the_same_however_it_is_tiled(void **state) {
    (void)state;
    for (set_kind kind = 0; kind < SET_KINDS; kind++)
        if (takes_next_case())
            check_against(EMST_METHOD_ADAPTIVE, make_point_set(kind, 60000, 2 + kind % 2, 5),
                          kind % 3 ? 0 : 4, (int)kind);
}

/* Every point has its own binary order of magnitude, which makes the tree as deep as it can be. */
static void follows_a_thousand_scales(void **state) {
    (void)state;
    for (size_t dimensions = 1; dimensions <= 3; dimensions += CASE_STRIDE) {
        point_set set = make_point_set(SET_UNIFORM, 9500, dimensions, 3);
        for (size_t i = 0; i < set.count * dimensions; i++)
            set.coordinates[i] = ldexp(1 + set.coordinates[i], 400 - (int)(i / dimensions % 950));
        check_against(EMST_METHOD_BRUTE, set, 0, -1);
    }
}

/* Planar sets whose last edges are nearly tied with a great many others, or whose detail is finer
 * than float32 resolves. */
enum { RINGS, EVEN_RINGS, SLANTED_LINES, DOT_IN_RING, TIGHT_GROUPS, SHAPES };

static point_set make_shape(int shape, size_t count) {
    point_set set = make_point_set(SET_UNIFORM, count, 2, 11);
    for (size_t i = count; i-- > 0;) {
        double *point = set.coordinates + 2 * i, along = point[0], side = (double)(i % 2);
        const double *leader = set.coordinates + 2 * (i - i % 20);
        if (shape == SLANTED_LINES) {
            point[0] = along + side;
            point[1] = 0.7 * along;
        } else if (shape == TIGHT_GROUPS) {
            point[0] = leader[0] + 1e-12 * point[0];
            point[1] = leader[1] + 1e-12 * point[1];
        } else {
            double turn = shape == EVEN_RINGS ? ((double)i - side) / (double)count : along;
            double radius = shape == DOT_IN_RING && side == 0 ? 1e-9 * point[1] : 1 + side;
            point[0] = radius * cos(2 * M_PI * turn);
            point[1] = radius * sin(2 * M_PI * turn);
        }
    }
    return set;
}

static void settles_near_ties_between_distant_curves(void **state) {
    (void)state;
    for (int shape = 0; shape < SHAPES; shape += CASE_STRIDE)
        check_against(EMST_METHOD_BRUTE, make_shape(shape, 8000), shape % 2 ? 0 : 3,
                      SET_KINDS + shape);
}

/* Frees the set. */
static double work_per_point(point_set set) {
    emst_statistics statistics = EMST_STATISTICS_INIT;
    emst_options options = cpu_options(EMST_METHOD_ADAPTIVE, 1, 0);
    options.statistics = &statistics;
    free(solve_or_fail(set, &options));
    free(set.coordinates);
    /* A node costs about as much as a vector of candidates from each of a few leaves. */
    uint64_t work = statistics.neighbour_distances + 32 * statistics.neighbour_cells_visited;
    for (uint32_t i = 0; i < statistics.rounds; i++)
        work += statistics.round[i].distances + 32 * statistics.round[i].cells_visited;
    return (double)work / (double)set.count;
}

static void works_little_more_on_any_planar_set_than_on_a_uniform_one(void **state) {
    (void)state;
    enum { COUNT = 200000 };
    double uniform = work_per_point(make_point_set(SET_UNIFORM, COUNT / 10, 2, 9));
    for (int kind = 0; kind < SET_KINDS + SHAPES; kind += CASE_STRIDE) {
        double work = work_per_point(kind < SET_KINDS ? make_point_set((set_kind)kind, COUNT, 2, 9)
                                                      : make_shape(kind - SET_KINDS, COUNT));
        /* The counted work is under a third of a uniform solve, so this keeps a solve within 3. */
        if (work > (kind == SET_UNIFORM ? 1.2 : 7) * uniform)
            fail_msg("kind %d works %.0f a point, against %.0f", kind, work, uniform);
    }
}

static void stays_within_its_memory(void **state) {
    (void)state;
    static const struct {
        size_t count, min_samples;
        uint64_t bytes_per_point;
    } runs[] = {{400000, 0, 100}, {20000, 1000, 400}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        point_set set = make_point_set(SET_UNIFORM, runs[i].count, 2, 4);
        emst_statistics statistics = EMST_STATISTICS_INIT;
        emst_options options = cpu_options(EMST_METHOD_ADAPTIVE, 2, runs[i].min_samples);
        options.statistics = &statistics;
        free(solve_or_fail(set, &options));
        assert_in_range(statistics.host_bytes / set.count, 16, runs[i].bytes_per_point);
        free(set.coordinates);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(matches_brute),
        cmocka_unit_test(keeps_the_tree_in_high_dimensions_where_it_pays),
        cmocka_unit_test(is_the_same_however_it_is_tiled),
        cmocka_unit_test(follows_a_thousand_scales),
        cmocka_unit_test(settles_near_ties_between_distant_curves),
        cmocka_unit_test(works_little_more_on_any_planar_set_than_on_a_uniform_one),
        cmocka_unit_test(stays_within_its_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The adaptive engine's work on the device. It does not depend on how threads interleave, so the
 * host system counts what a GPU would. */
#include "cuda/host/faults.h"
#include "helpers.h"

enum { COUNT = 50000 };

typedef struct work {
    double nodes, distances; /* for each point */
} work;

/* Frees the set. */
static work work_on(point_set set, size_t min_samples) {
    emst_statistics statistics = EMST_STATISTICS_INIT;
    emst_options options = options_for(EMST_DEVICE_CUDA);
    options.statistics = &statistics;
    options.min_samples = min_samples;
    size_t allocations = emst_hostcuda_calls(EMST_HOSTCUDA_ALLOCATION);
    free(solve_or_fail(set, &options));
    free(set.coordinates);
    assert_int_equal(emst_hostcuda_calls(EMST_HOSTCUDA_ALLOCATION) - allocations, 1);
    uint64_t nodes = statistics.neighbour_cells_visited, distances = statistics.neighbour_distances;
    for (uint32_t round = 0; round < statistics.rounds; round++) {
        nodes += statistics.round[round].cells_visited;
        distances += statistics.round[round].distances;
    }
    assert_true(nodes > 0 && distances > 0);
    return (work){(double)nodes / (double)set.count, (double)distances / (double)set.count};
}

static void assert_within(work found, double factor, work base, const char *name,
                          size_t dimensions) {
    if (found.nodes > factor * base.nodes || found.distances > factor * base.distances)
        fail_msg("%s, %zuD: %.1f nodes and %.1f distances a point, against %.1f and %.1f", name,
                 dimensions, found.nodes, found.distances, base.nodes, base.distances);
}

static void stays_within_three_times_uniform(void **state) {
    (void)state;
    for (size_t dimensions = 2; dimensions <= 3; dimensions++) {
        work uniform = work_on(generated(EMST_DISTRIBUTION_UNIFORM, COUNT, dimensions), 1);
        for (emst_distribution each = 1; emst_distribution_name(each); each++)
            assert_within(work_on(generated(each, COUNT, dimensions), 1), 3, uniform,
                          emst_distribution_name(each), dimensions);
        for (set_kind kind = SET_SMALL_INTEGERS; kind < SET_KINDS; kind++) {
            char name[32];
            snprintf(name, sizeof name, "kind %d", (int)kind);
            assert_within(work_on(make_point_set(kind, COUNT / 2, dimensions, 1), 1), 3, uniform,
                          name, dimensions);
        }
        for (shape each = 0; each < SHAPES; each++)
            for (size_t copies = 2; copies <= 10; copies += 8)
                assert_within(work_on(make_shape(each, COUNT, dimensions, copies), 1), 3, uniform,
                              shape_name(each), dimensions);
    }
}

static void stays_within_three_times_uniform_under_reachability(void **state) {
    (void)state;
    work uniform = work_on(generated(EMST_DISTRIBUTION_UNIFORM, COUNT / 2, 2), 10);
    for (emst_distribution each = 1; emst_distribution_name(each); each++)
        assert_within(work_on(generated(each, COUNT / 2, 2), 10), 3, uniform,
                      emst_distribution_name(each), 2);
}

/* Columns so far apart that rounding gives every pair between two of them one length. Every
 * point then ties for the best edge, and searches once. */
static void is_not_quadratic_when_lengths_round_alike(void **state) {
    (void)state;
    point_set columns = generated(EMST_DISTRIBUTION_UNIFORM, COUNT, 2);
    for (size_t i = 0; i < COUNT; i++)
        columns.coordinates[2 * i] = 1e12 * (double)(i % 3);
    emst_options options = options_for(EMST_DEVICE_CUDA);
    emst_edge *edges = solve_or_fail(columns, &options);
    assert_same_tree(edges + COUNT - 3, (emst_edge[]){{0, 1, 1e12}, {1, 2, 1e12}}, 3, "columns");
    free(edges);
    assert_within(work_on(columns, 1), 6,
                  work_on(generated(EMST_DISTRIBUTION_UNIFORM, COUNT, 2), 1), "columns", 2);
}

/* Ties make the first line whole in one round, and it must search while the other is in pieces. */
static void is_not_slow_when_one_line_waits_for_another(void **state) {
    (void)state;
    point_set lines = generated(EMST_DISTRIBUTION_UNIFORM, COUNT, 2);
    for (size_t i = 0; i < COUNT; i++) {
        double *point = lines.coordinates + 2 * i, side = (double)(i % 2) * COUNT;
        double along = i % 2 ? COUNT * point[0] : (double)i;
        point[0] = along + side;
        point[1] = along - side;
    }
    assert_within(work_on(lines, 1), 3, work_on(generated(EMST_DISTRIBUTION_UNIFORM, COUNT, 2), 1),
                  "lines", 2);
}

/* Small clusters are mostly surface, where searches are short. So a set that is cheaper than the
 * uniform one may also catch up with it. */
static void assert_grows_as_log(point_set few, point_set many, work uniform, const char *name) {
    work base = work_on(few, 1);
    base = (work){fmax(base.nodes, uniform.nodes), fmax(base.distances, uniform.distances)};
    assert_within(work_on(many, 1), log((double)many.count) / log((double)few.count), base, name,
                  few.dimensions);
}

static void grows_no_faster_than_log_n(void **state) {
    (void)state;
    enum { MANY = 8 * COUNT };
    static const emst_distribution kinds[] = {EMST_DISTRIBUTION_UNIFORM, EMST_DISTRIBUTION_CLUMPED,
                                              EMST_DISTRIBUTION_FAR_CLUSTERS};
    for (size_t dimensions = 2; dimensions <= 3; dimensions++) {
        work uniform = work_on(generated(EMST_DISTRIBUTION_UNIFORM, COUNT, dimensions), 1);
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            assert_grows_as_log(generated(kinds[i], COUNT, dimensions),
                                generated(kinds[i], MANY, dimensions), uniform,
                                emst_distribution_name(kinds[i]));
        shape hardest = dimensions == 2 ? SHAPE_RINGS : SHAPE_PLANES;
        assert_grows_as_log(make_shape(hardest, COUNT, dimensions, 10),
                            make_shape(hardest, MANY, dimensions, 10), uniform,
                            shape_name(hardest));
    }
}

static void counts_the_same_on_every_run(void **state) {
    (void)state;
    work first = work_on(generated(EMST_DISTRIBUTION_CLUMPED, COUNT, 2), 1);
    work second = work_on(generated(EMST_DISTRIBUTION_CLUMPED, COUNT, 2), 1);
    assert_true(first.nodes == second.nodes && first.distances == second.distances);
}

static void downloads_one_counter_a_round(void **state) {
    (void)state;
    enum { BEFORE_THE_ROUNDS = 3, AFTER_THE_ROUNDS = 3 };
    point_set set = generated(EMST_DISTRIBUTION_UNIFORM, COUNT, 2);
    emst_statistics statistics = EMST_STATISTICS_INIT;
    emst_options options = options_for(EMST_DEVICE_CUDA);
    options.statistics = &statistics;
    size_t downloads = emst_hostcuda_calls(EMST_HOSTCUDA_DOWNLOAD);
    free(solve_or_fail(set, &options));
    assert_int_equal(emst_hostcuda_calls(EMST_HOSTCUDA_DOWNLOAD) - downloads,
                     BEFORE_THE_ROUNDS + statistics.rounds + AFTER_THE_ROUNDS);
    assert_in_range(statistics.device_bytes, 100 * COUNT, 250 * COUNT);
    free(set.coordinates);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stays_within_three_times_uniform),
        cmocka_unit_test(stays_within_three_times_uniform_under_reachability),
        cmocka_unit_test(is_not_quadratic_when_lengths_round_alike),
        cmocka_unit_test(is_not_slow_when_one_line_waits_for_another),
        cmocka_unit_test(grows_no_faster_than_log_n),
        cmocka_unit_test(counts_the_same_on_every_run),
        cmocka_unit_test(downloads_one_counter_a_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* <emst/device.h> on Thrust's host system, where the heap passes for device memory. */
#include <emst/device.h>

#include "cuda/host/faults.h"
#include "helpers.h"
#include "support/hard_cases.h"

/* The same status and message, or the same edges and core distances. */
static emst_status assert_acts_as_on_the_host(point_set set, emst_options options) {
    emst_edge *edges = must_allocate(2 * set.count, sizeof *edges);
    double *cores = must_allocate(2 * set.count, sizeof *cores);
    memset(cores, 0xFF, 2 * set.count * sizeof *cores);
    emst_error expected_error = {""}, error = {""};
    options.core_distances = cores;
    emst_status status = emst_tree_on_device(set.coordinates, set.count, set.dimensions, &options,
                                             NULL, edges, &error);
    options.core_distances = cores + set.count;
    options.device = EMST_DEVICE_CPU;
    assert_int_equal(status, emst_tree(set.coordinates, set.count, set.dimensions, &options,
                                       edges + set.count, &expected_error));
    assert_string_equal(error.message, expected_error.message);
    if (status == EMST_OK) {
        assert_same_tree(edges, edges + set.count, set.count, "on the device");
        assert_memory_equal(cores, cores + set.count, set.count * sizeof *cores);
    }
    free(cores);
    free(edges);
    return status;
}

static void solves_the_small_hard_cases(void **state) {
    (void)state;
    emst_options options = EMST_OPTIONS_INIT;
    for (const hard_case *test = hard_cases; test < hard_cases + hard_case_count; test++) {
        if (test->traits)
            continue;
        point_set set = hard_case_points(test);
        options.min_samples = test->min_samples;
        assert_int_equal(assert_acts_as_on_the_host(set, options), EMST_OK);
        free(set.coordinates);
    }
}

static void scales_with_every_method(void **state) {
    (void)state;
    emst_options options = EMST_OPTIONS_INIT;
    options.context = emst_context_create();
    for (options.method = EMST_METHOD_ADAPTIVE; options.method < EMST_METHOD_BRUTE;
         options.method++)
        for (size_t dimensions = 1; dimensions <= 3; dimensions++)
            for (int exponent = -900; exponent <= 900; exponent += 900) {
                point_set set = make_point_set(SET_UNIFORM, 700, dimensions, 4);
                for (size_t i = 0; i < set.count * dimensions; i++)
                    set.coordinates[i] = ldexp(set.coordinates[i], exponent);
                options.min_samples = options.method == EMST_METHOD_ADAPTIVE ? dimensions : 0;
                assert_int_equal(assert_acts_as_on_the_host(set, options), EMST_OK);
                free(set.coordinates);
            }
    emst_context_destroy(options.context);
}

static void gives_the_errors_of_the_host(void **state) {
    (void)state;
    double inputs[][6] = {{0, 0, NAN, 1, 3, INFINITY},
                          {0, 0, 3, 4, 1, -INFINITY},
                          {0, 0, 1e-200, 0, 1e200, 0},
                          {-1.5e308, 0, 1.5e308, 0, 1.6e308, 0}};
    emst_options options = EMST_OPTIONS_INIT;
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        assert_int_equal(assert_acts_as_on_the_host((point_set){inputs[i], 3, 2}, options),
                         i < 2 ? EMST_ERROR_NOT_FINITE : EMST_ERROR_RANGE);
    assert_int_equal(assert_acts_as_on_the_host((point_set){inputs[0], 1, 3}, options),
                     EMST_ERROR_NOT_FINITE);
    assert_int_equal(assert_acts_as_on_the_host((point_set){NULL, 3, 2}, options),
                     EMST_ERROR_ARGUMENT);

    point_set many = make_point_set(SET_UNIFORM, 200000, 2, 1);
    many.coordinates[150001] = many.coordinates[300000] = NAN;
    assert_int_equal(assert_acts_as_on_the_host(many, options), EMST_ERROR_NOT_FINITE);
    free(many.coordinates);
}

static void refuses_what_the_device_cannot_take(void **state) {
    (void)state;
    double points[8] = {0};
    emst_edge edges[2];
    emst_error error;
    emst_options on_cpu = options_for(EMST_DEVICE_CPU);
    assert_int_equal(emst_tree_on_device(points, 2, 2, &on_cpu, NULL, edges, &error),
                     EMST_ERROR_ARGUMENT);
    assert_int_equal(emst_tree_on_device(points, 2, 2, NULL, NULL, NULL, &error),
                     EMST_ERROR_ARGUMENT);
    assert_int_equal(emst_tree_on_device(points, 2, 4, NULL, NULL, edges, &error),
                     EMST_ERROR_UNSUPPORTED);
    void *askew = (char *)points + 4;
    assert_int_equal(emst_tree_on_device(askew, 2, 2, NULL, NULL, edges, &error),
                     EMST_ERROR_ARGUMENT);
    assert_contains(error.message, "aligned");
}

static void takes_floats_and_shares_a_context_with_the_host_call(void **state) {
    (void)state;
    enum { COUNT = 900, VALUES = 3 * COUNT };
    point_set set = make_point_set(SET_MIXED_CLUMPS, COUNT, 3, 1);
    float narrow[VALUES];
    for (size_t i = 0; i < VALUES; i++)
        set.coordinates[i] = narrow[i] = (float)set.coordinates[i];
    emst_statistics statistics = EMST_STATISTICS_INIT;
    emst_options options = options_for(EMST_DEVICE_CUDA);
    options.context = emst_context_create();
    options.statistics = &statistics;
    emst_edge *edges = solve_or_fail(set, &options), found[COUNT];
    size_t allocations = emst_hostcuda_calls(EMST_HOSTCUDA_ALLOCATION);
    assert_int_equal(emst_tree_on_device_float(narrow, COUNT, 3, &options, NULL, found, NULL),
                     EMST_OK);
    assert_int_equal(emst_hostcuda_calls(EMST_HOSTCUDA_ALLOCATION), allocations);
    assert_true(statistics.device == EMST_DEVICE_CUDA && statistics.transfer_seconds == 0);
    assert_is_the_cpu_tree(found, set, 0);
    free(solve_or_fail(set, &options));
    assert_true(statistics.transfer_seconds > 0);
    emst_context_destroy(options.context);
    free(edges);
    free(set.coordinates);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solves_the_small_hard_cases),
        cmocka_unit_test(scales_with_every_method),
        cmocka_unit_test(gives_the_errors_of_the_host),
        cmocka_unit_test(refuses_what_the_device_cannot_take),
        cmocka_unit_test(takes_floats_and_shares_a_context_with_the_host_call),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

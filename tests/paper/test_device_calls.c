/* The CUDA source's use of the device, on Thrust's host system. */
#include "cuda/host/faults.h"
#include "support/solver_suite.h"
#include "support/testing.h"

#include <stdlib.h>

static emst_options cuda_options(emst_reduction reduction, emst_statistics *statistics) {
    emst_options options = EMST_OPTIONS_INIT;
    options.method = EMST_METHOD_SLICED;
    options.device = EMST_DEVICE_CUDA;
    options.reduction = reduction;
    options.statistics = statistics;
    return options;
}

static size_t calls_of_a_solve(emst_hostcuda_call kind, point_set set,
                               const emst_options *options) {
    size_t before = emst_hostcuda_calls(kind);
    free(solve_or_fail(set, options));
    return emst_hostcuda_calls(kind) - before;
}

static void allocates_once(void **state) {
    (void)state;
    for (emst_reduction reduction = 0; reduction <= EMST_REDUCTION_ATOMIC; reduction++) {
        /* A line crowds the first grid, so it gets the largest arrays. */
        point_set set = make_point_set(SET_LINE, 60000, 2, 1);
        emst_options options = cuda_options(reduction, NULL);
        assert_int_equal(calls_of_a_solve(EMST_HOSTCUDA_ALLOCATION, set, &options), 1);
        free(set.coordinates);
    }
}

static void goes_down_many_levels_a_launch(void **state) {
    (void)state;
    point_set set = make_point_set(SET_UNIFORM, 100000, 2, 1);
    emst_statistics statistics = EMST_STATISTICS_INIT;
    emst_options options = cuda_options(EMST_REDUCTION_ATOMIC, &statistics);
    size_t without_bfs = calls_of_a_solve(EMST_HOSTCUDA_LAUNCH, set, &options), levels = 0;
    options.reduction = EMST_REDUCTION_BFS;
    size_t with_bfs = calls_of_a_solve(EMST_HOSTCUDA_LAUNCH, set, &options);
    for (uint32_t round = 0; round < statistics.rounds; round++)
        levels += statistics.round[round].bfs_depth;
    assert_in_range(with_bfs - without_bfs, 1, levels / 8);
    free(set.coordinates);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocates_once),
        cmocka_unit_test(goes_down_many_levels_a_launch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#ifndef EMST_TESTS_CUDA_HELPERS_H
#define EMST_TESTS_CUDA_HELPERS_H

#include <emst/generate.h>

#include "shapes.h"
#include "support/solver_suite.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>

static inline point_set generated(emst_distribution distribution, size_t count, size_t dimensions) {
    point_set set = {must_allocate(count * dimensions, sizeof(double)), count, dimensions};
    assert_int_equal(emst_generate(distribution, count, dimensions, 1, set.coordinates, NULL),
                     EMST_OK);
    return set;
}

static inline emst_options options_for(emst_device device) {
    emst_options options = EMST_OPTIONS_INIT;
    options.device = device;
    return options;
}

static inline void assert_is_the_cpu_tree(const emst_edge *edges, point_set set,
                                          size_t min_samples) {
    emst_options options = options_for(EMST_DEVICE_CPU);
    options.min_samples = min_samples;
    emst_edge *expected = solve_or_fail(set, &options);
    assert_same_tree(edges, expected, set.count, "against the CPU");
    free(expected);
}

#endif

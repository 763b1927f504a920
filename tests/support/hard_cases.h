/* Inputs of kinds that break spanning-tree programs, with their right answers. Free of cmocka, so
 * that the GPU check can use them. */
#ifndef EMST_TESTS_HARD_CASES_H
#define EMST_TESTS_HARD_CASES_H

#include <emst/emst.h>

#include "support/point_sets.h"

EMST_BEGIN_C

typedef enum case_trait {
    CASE_HUGE = 1,       /* 10^6 points: too many for a quadratic method */
    CASE_LARGE = 2,      /* seconds for a quadratic method */
    CASE_CROWDS_GRID = 4 /* a uniform grid may refuse it with EMST_ERROR_TOO_SLOW */
} case_trait;

typedef struct hard_case {
    const char *name;
    size_t count, dimensions;
    const double *coordinates;              /* or NULL, and then: */
    void (*place)(size_t i, double *point); /* writes point i over zeros */
    size_t min_samples;
    unsigned traits;
    double total;
    size_t zero_edges;
    const emst_edge *edges; /* the whole answer, or NULL */
} hard_case;

extern const hard_case hard_cases[];
extern const size_t hard_case_count;

point_set hard_case_points(const hard_case *test);

/* NULL if `edges` is right, else what is wrong. */
const char *hard_case_fault(const hard_case *test, const emst_edge *edges);

EMST_END_C
#endif

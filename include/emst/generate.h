/* Seeded point sets for tests and benchmarks. */
#ifndef EMST_GENERATE_H
#define EMST_GENERATE_H

#include <emst/emst.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum emst_distribution {
    /* Uniform in the unit box. */
    EMST_DISTRIBUTION_UNIFORM = 0,
    /* Standard normal on every axis. */
    EMST_DISTRIBUTION_GAUSSIAN = 1,
    /* 100 Gaussian clumps with centres in the unit box and standard deviations log-uniform from
     * 1e-4 to 3e-2. */
    EMST_DISTRIBUTION_CLUMPED = 2,
    /* The first `count` points of the smallest cubic unit lattice that has as many, shuffled. */
    EMST_DISTRIBUTION_LATTICE = 3,
    /* Uniform along one oblique segment. */
    EMST_DISTRIBUTION_LINE = 4,
    /* Along a spiral of ten turns. */
    EMST_DISTRIBUTION_CURVE = 5,
    /* Uniform places, with about 100 copies of each. */
    EMST_DISTRIBUTION_DUPLICATES = 6,
    /* Uniform, but with every thousandth point in a box whose side is from 1e3 to 1e12. */
    EMST_DISTRIBUTION_OUTLIERS = 7,
    /* 100 uniform unit boxes, scattered over a box of side 1e9. */
    EMST_DISTRIBUTION_FAR_CLUSTERS = 8,
    /* Gaussian about the origin, each point at its own scale, log-uniform from 1e-15 to 1. */
    EMST_DISTRIBUTION_MANY_SCALES = 9
} emst_distribution;

/* The name that the command line uses, as a static string; NULL past the last value. */
EMST_API const char *emst_distribution_name(emst_distribution distribution);

/* Writes `count` rows of `dimensions` coordinates. The same arguments give the same bits on every
 * platform with IEEE doubles, and in every later version.
 *
 * Errors: EMST_ERROR_ARGUMENT, and EMST_ERROR_LIMIT past EMST_MAX_POINTS or EMST_MAX_DIMENSIONS.
 * Cost: O(count * dimensions) on the calling thread; nothing is allocated. */
EMST_API emst_status emst_generate(emst_distribution distribution, size_t count, size_t dimensions,
                                   uint64_t seed, double *points, emst_error *error);

#ifdef __cplusplus
}
#endif
#endif

/* Holds the NEON kernels against the reference. It is cross-compiled and run under an emulator,
 * where there is no cmocka. */
#include "support/reference.h"

#include <stdio.h>
#include <stdlib.h>

static bool matches(point_set set, emst_method method, size_t min_samples) {
    emst_options options = EMST_OPTIONS_INIT;
    options.method = method;
    options.isa = EMST_ISA_NEON;
    options.min_samples = min_samples;
    emst_edge *expected = reference_tree(set, min_samples, NULL);
    emst_edge *found = must_allocate(set.count, sizeof *found);
    bool same =
        emst_tree(set.coordinates, set.count, set.dimensions, &options, found, NULL) == EMST_OK &&
        first_difference(found, expected, set.count - 1) == set.count - 1;
    free(found);
    free(expected);
    free(set.coordinates);
    return same;
}

int main(void) {
    int passed = 0, failed = 0;
    for (set_kind kind = 0; kind < SET_KINDS; kind++)
        for (size_t dimensions = 1; dimensions <= 5; dimensions++)
            for (size_t run = 0; run < 3; run++) {
                point_set set = make_point_set(kind, run ? 300 : 900, dimensions, run);
                if (matches(set, run == 2 ? EMST_METHOD_BRUTE : EMST_METHOD_ADAPTIVE, 4 * run)) {
                    passed++;
                } else {
                    printf("kind %d differs in %zuD, run %zu\n", (int)kind, dimensions, run);
                    failed++;
                }
            }
    printf("neon: %d passed, %d failed\n", passed, failed);
    return failed != 0;
}

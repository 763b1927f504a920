/* cmocka, after the headers that it needs. */
#ifndef EMST_TESTS_TESTING_H
#define EMST_TESTS_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "support/point_sets.h"

/* Whether a sweep runs its next case: always, but for a sample under ThreadSanitizer. */
static inline bool takes_next_case(void) {
    static size_t cases;
    return cases++ % CASE_STRIDE == 0;
}

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("\"%s\" lacks \"%s\"", text, part);                                           \
    } while (0)

#endif

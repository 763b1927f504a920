#include "support/hard_cases.h"
#include "support/solver_suite.h"

int main(void) {
    solver_setup setup = {"brute",
                          EMST_OPTIONS_INIT,
                          .max_dimensions = 40,
                          .takes_min_samples = true,
                          .skipped_traits = CASE_HUGE | CASE_LARGE,
                          .seeds = 2};
    setup.options.method = EMST_METHOD_BRUTE;
    return run_solver_suite(&setup);
}

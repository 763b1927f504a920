#include "support/hard_cases.h"
#include "support/solver_suite.h"

int main(void) {
    solver_setup setup = {"adaptive", EMST_OPTIONS_INIT, .max_dimensions = 13,
                          .takes_min_samples = true, .seeds = 3};
    return run_solver_suite(&setup);
}

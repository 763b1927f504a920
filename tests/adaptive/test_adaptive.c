#include "support/hard_cases.h"
#include "support/solver_suite.h"

int main(void) {
    solver_setup widest = {
        .options = {.size = sizeof(emst_options), .device = EMST_DEVICE_CPU, .threads = 3},
        .max_dimensions = 40,
        .takes_min_samples = true,
        .seeds = 3};
    solver_setup others = widest;
    others.max_dimensions = 13;
    others.skipped_traits = CASE_HUGE;
    others.seeds = 1;
    return run_solver_suite_on_each_isa(widest, others);
}

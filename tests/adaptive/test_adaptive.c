/* The solver suite on every instruction set that this processor has. */
#include "support/hard_cases.h"
#include "support/solver_suite.h"

int main(void) {
    int failures = 0;
    for (emst_isa isa = EMST_ISA_PORTABLE; emst_isa_name(isa); isa++) {
        if (!emst_isa_available(isa))
            continue;
        bool in_full = isa == emst_default_isa();
        solver_setup setup = {emst_isa_name(isa),
                              EMST_OPTIONS_INIT,
                              .max_dimensions = in_full ? 40 : 13,
                              .takes_min_samples = true,
                              .skipped_traits = in_full ? 0 : CASE_HUGE,
                              .seeds = in_full ? 3 : 1};
        setup.options.device = EMST_DEVICE_CPU;
        setup.options.isa = isa;
        setup.options.threads = 3;
        failures += run_solver_suite(&setup);
    }
    return failures;
}

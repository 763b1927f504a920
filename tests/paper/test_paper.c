#include "support/hard_cases.h"
#include "support/solver_suite.h"

int main(void) {
    solver_setup setup = {"sliced", EMST_OPTIONS_INIT, .max_dimensions = 3, .seeds = 3};
    setup.options.method = EMST_METHOD_SLICED;
    setup.options.device = EMST_DEVICE_CPU;
    int failed = run_solver_suite(&setup);
    setup.options.method = EMST_METHOD_SPIRAL;
    setup.options.reduction = EMST_REDUCTION_ATOMIC;
    return failed + run_solver_suite(&setup);
}

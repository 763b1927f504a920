/* The CUDA back end of a build without the toolkit. */
#include "cuda/backend.h"

emst_status emst_cuda_probe(emst_gpu_info *info, emst_error *error) {
    (void)info;
    return EMST_FAIL(error, EMST_ERROR_NO_DEVICE, "this build of emst has no CUDA back end");
}

bool emst_cuda_is_started(void) {
    return false;
}

emst_status emst_cuda_solve_adaptive(emst_job *job) {
    return emst_cuda_probe(NULL, job->error);
}

emst_status emst_cuda_solve_paper(emst_job *job) {
    return emst_cuda_probe(NULL, job->error);
}

emst_status emst_cuda_solve_resident(emst_job *job, emst_solver *solver, void *stream) {
    (void)solver, (void)stream;
    return emst_cuda_probe(NULL, job->error);
}

void emst_cuda_release(emst_cuda_state *state) {
    (void)state;
}

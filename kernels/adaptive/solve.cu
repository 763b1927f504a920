#include "cuda/backend.h"

emst_status emst_cuda_solve_adaptive(emst_job *job) {
    return EMST_FAIL(job->error, EMST_ERROR_UNSUPPORTED, "adaptive is not built for CUDA");
}

#include "core/dispatch.h"

#include "cuda/backend.h"

emst_status emst_dispatch(emst_job *job) {
    if (job->options.device == EMST_DEVICE_CUDA) {
        emst_gpu_info gpu = EMST_GPU_INFO_INIT;
        EMST_TRY(emst_cuda_probe(&gpu, job->error));
    }
    if (job->points.count < 2)
        return EMST_OK;
    switch (job->options.method) {
    case EMST_METHOD_BRUTE:
        return emst_solve_brute(job);
    case EMST_METHOD_ADAPTIVE:
        return emst_solve_adaptive(job);
    default:
        return EMST_FAIL(job->error, EMST_ERROR_UNSUPPORTED, "%s is not built",
                         emst_method_name(job->options.method));
    }
}

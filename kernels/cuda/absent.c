/* The CUDA back end of a build without the toolkit. */
#include "cuda/backend.h"

emst_status emst_cuda_probe(emst_gpu_info *info, emst_error *error) {
    (void)info;
    return EMST_FAIL(error, EMST_ERROR_NO_DEVICE, "this build of emst has no CUDA back end");
}

void emst_cuda_release(emst_cuda_state *state) {
    (void)state;
}

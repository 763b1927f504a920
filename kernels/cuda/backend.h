/* What the core needs of the CUDA back end. It has three builds: by nvcc, on Thrust's host system
 * for tests, and absent.c. */
#ifndef EMST_CUDA_BACKEND_H
#define EMST_CUDA_BACKEND_H

#include "core/job.h"

EMST_BEGIN_C

/* EMST_ERROR_NO_DEVICE, with the reason, unless the current device can run our kernels. */
emst_status emst_cuda_probe(emst_gpu_info *info, emst_error *error);

void emst_cuda_release(emst_cuda_state *state);

EMST_END_C
#endif

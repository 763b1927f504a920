#include "memory.h"

#include <cuda_runtime_api.h>

#include <stdio.h>
#include <stdlib.h>

static void check(cudaError_t result) {
    if (result == cudaSuccess)
        return;
    fprintf(stderr, "gpu-check: CUDA failed: %s\n", cudaGetErrorString(result));
    exit(EXIT_FAILURE);
}

void *device_stream(void) {
    static cudaStream_t stream;
    if (!stream)
        check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

void *device_allocate(size_t bytes) {
    void *memory = NULL;
    check(cudaMalloc(&memory, bytes ? bytes : 1));
    return memory;
}

void device_free(void *memory) {
    check(cudaFree(memory));
}

void device_upload(void *target, const void *source, size_t bytes) {
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyHostToDevice, device_stream()));
}

void device_download(void *target, const void *source, size_t bytes) {
    check(cudaMemcpy(target, source, bytes, cudaMemcpyDeviceToHost));
}

/* On Thrust's host system the device is the heap. */
#include "memory.h"

#include "support/point_sets.h"

#include <stdlib.h>

void *device_stream(void) {
    return NULL;
}

void *device_allocate(size_t bytes) {
    return must_allocate(bytes, 1);
}

void device_free(void *memory) {
    free(memory);
}

void device_upload(void *target, const void *source, size_t bytes) {
    memcpy(target, source, bytes);
}

void device_download(void *target, const void *source, size_t bytes) {
    memcpy(target, source, bytes);
}

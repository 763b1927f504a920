/* Device memory as a caller of <emst/device.h> holds it. A failure ends the program. */
#ifndef EMST_GPU_CHECK_MEMORY_H
#define EMST_GPU_CHECK_MEMORY_H

#include <stddef.h>

/* The stream of these calls. It does not wait for the default stream. */
void *device_stream(void);

void *device_allocate(size_t bytes);
void device_free(void *memory);

/* Only queued, so a solve that ignored the stream could read too soon. */
void device_upload(void *target, const void *source, size_t bytes);

/* Outside the stream, so a solve that returned before its work was done could be caught. */
void device_download(void *target, const void *source, size_t bytes);

#endif

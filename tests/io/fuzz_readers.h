#ifndef EMST_TESTS_FUZZ_READERS_H
#define EMST_TESTS_FUZZ_READERS_H

#include <stddef.h>
#include <stdint.h>

/* libFuzzer's entry point. The last byte picks the reader and its options; the rest is the file.
 * It aborts if a result breaks a promise of <emst/io.h>. */
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#endif

#include "vector/kernels.h"
#include "vector/simd.h"

enum { VECTORS_PER_BLOCK = EMST_VECTOR_BLOCK / DOUBLE_LANES };

VECTOR_INLINE void measure(const double *low, const double *high, bool is_box, const double *others,
                           size_t stride, uint32_t dimensions, size_t count, double *squared) {
    for (size_t first = 0; first < count; first += EMST_VECTOR_BLOCK) {
        doubles sum[VECTORS_PER_BLOCK] = {0};
        for (uint32_t axis = 0; axis < dimensions; axis++) {
            const doubles *block = (const doubles *)(others + axis * stride + first);
            for (int i = 0; i < VECTORS_PER_BLOCK; i++) {
                doubles step = low[axis] - block[i];
                if (is_box) {
                    doubles beyond = block[i] - high[axis];
                    step = (doubles)(((longs)step & (step > 0)) | ((longs)beyond & (beyond > 0)));
                }
                sum[i] += step * step;
            }
        }
        for (int i = 0; i < VECTORS_PER_BLOCK; i++)
            ((doubles *)(squared + first))[i] = sum[i];
    }
}

void EMST_VARIANT(emst_squared_lengths)(const double *point, const double *others, size_t stride,
                                        uint32_t dimensions, size_t count, double *squared) {
    measure(point, point, false, others, stride, dimensions, count, squared);
}

void EMST_VARIANT(emst_squared_gaps)(const double *low, const double *high, const double *others,
                                     size_t stride, uint32_t dimensions, size_t count,
                                     double *squared) {
    measure(low, high, true, others, stride, dimensions, count, squared);
}

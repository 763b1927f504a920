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

static const int64_t lane_bits[8] = {1, 2, 4, 8, 16, 32, 64, 128};

double EMST_VARIANT(emst_least_projection)(const double *origin, const double *direction,
                                           const double *others, size_t stride, uint32_t dimensions,
                                           size_t count) {
    static const double places[EMST_VECTOR_BLOCK] = {0, 1, 2,  3,  4,  5,  6,  7,
                                                     8, 9, 10, 11, 12, 13, 14, 15};
    doubles least[VECTORS_PER_BLOCK];
    for (int i = 0; i < VECTORS_PER_BLOCK; i++)
        least[i] = INFINITY + (doubles){0};
    for (size_t first = 0; first < count; first += EMST_VECTOR_BLOCK) {
        doubles sum[VECTORS_PER_BLOCK] = {0};
        for (uint32_t axis = 0; axis < dimensions; axis++) {
            const doubles *block = (const doubles *)(others + axis * stride + first);
            for (int i = 0; i < VECTORS_PER_BLOCK; i++)
                sum[i] += (block[i] - origin[axis]) * direction[axis];
        }
        for (int i = 0; i < VECTORS_PER_BLOCK; i++) {
            longs counts = (longs)(((const doubles *)places)[i] < (double)(int64_t)(count - first));
            least[i] = choose_doubles(counts & (longs)(sum[i] < least[i]), sum[i], least[i]);
        }
    }
    for (int i = 1; i < VECTORS_PER_BLOCK; i++)
        least[0] = min_doubles(least[0], least[i]);
    return least_lane(least[0]);
}

uint64_t EMST_VARIANT(emst_sift)(const double *values, uint64_t chosen, double limit,
                                 double *least) {
    longs bits = *(const longs *)lane_bits, within = {0};
    doubles beyond = *least + (doubles){0};
    for (uint64_t left = chosen; left; left >>= DOUBLE_LANES, values += DOUBLE_LANES) {
        doubles value = *(const doubles *)values;
        longs counted = bits & (int64_t)chosen, is_within = (longs)(value <= limit);
        within |= counted & is_within;
        beyond = choose_doubles((longs)((counted & ~is_within) != 0) & (longs)(value < beyond),
                                value, beyond);
        bits <<= DOUBLE_LANES;
    }
    *least = least_lane(beyond);
    int64_t result = 0;
    for (int lane = 0; lane < DOUBLE_LANES; lane++)
        result |= within[lane];
    return (uint64_t)result;
}

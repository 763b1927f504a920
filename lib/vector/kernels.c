#include "vector/kernels.h"

#define KERNELS(variant)                                                                           \
    (emst_kernels) {                                                                               \
        emst_find_neighbours_##variant, emst_squared_lengths_##variant,                            \
            emst_squared_gaps_##variant, emst_relax_##variant                                      \
    }

emst_kernels emst_kernels_for(emst_isa isa) {
    switch (isa) {
#if defined(__x86_64__)
    case EMST_ISA_AVX2:
        return KERNELS(avx2);
    case EMST_ISA_AVX512:
        return KERNELS(avx512);
#elif defined(__aarch64__)
    case EMST_ISA_NEON:
        return KERNELS(neon);
#endif
    default:
        return KERNELS(portable);
    }
}

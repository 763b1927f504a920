#include "vector/kernels.h"

#define FIELD(name, variant) .name = emst_##name##_##variant,
#define KERNELS(variant) ((emst_kernels){EMST_FOR_EACH_KERNEL(FIELD, variant)})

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

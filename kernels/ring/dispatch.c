/* Chooses a variant by ISA and modulus. This file is compiled without ISA flags. */
#include "kernels/ring/ring.h"

DECLARE_VARIANTS(ring_kernels, weft_kernels_ring61);

const ring_kernels *weft_ring_cpu_kernels(const ring_arguments *arguments)
{
    static const ring_kernels *const variants[WEFT_ISA_COUNT] = VARIANTS(weft_kernels_ring61);
    weft_isa isa = weft_resolve_isa(arguments->isa);
#ifdef WEFT_HAS_IFMA
    extern const ring_kernels weft_kernels_ring49_ifma, weft_kernels_ring50_ifma;
    uint64_t modulus = arguments->modulus.value;
    if (isa == WEFT_ISA_IFMA && modulus >> 50 == 0) {
        return modulus >> 49 ? &weft_kernels_ring50_ifma : &weft_kernels_ring49_ifma;
    }
#endif
#ifdef WEFT_HAS_AVX2
    extern const ring_kernels weft_kernels_ring49f_avx2;
    if (isa == WEFT_ISA_AVX2 && arguments->modulus.value >> 49 == 0 &&
        __builtin_cpu_supports("fma")) {
        return &weft_kernels_ring49f_avx2;
    }
#endif
    return variants[isa];
}

#ifdef WEFT_HAS_CUDA
extern const ring_kernels weft_kernels_ring61_cuda;

const ring_kernels *weft_ring_cuda_kernels(void)
{
    return &weft_kernels_ring61_cuda;
}
#endif

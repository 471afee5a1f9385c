/* Chooses a variant from the CPU's features. This file is compiled without ISA flags. */
#include "kernels/kernels.h"

#define DECLARE(isa)                                                                               \
    extern const cpu_variant weft_variant_babybear_##isa, weft_variant_koalabear_##isa
#define FIELDS(isa) {&weft_variant_babybear_##isa, &weft_variant_koalabear_##isa}

DECLARE(portable);
DECLARE(neon);
DECLARE(avx2);
DECLARE(avx512);

static const cpu_variant *const variants[WEFT_ISA_COUNT][WEFT_FIELD_COUNT] = {
    [WEFT_ISA_PORTABLE] = FIELDS(portable),
#ifdef WEFT_HAS_NEON
    [WEFT_ISA_NEON] = FIELDS(neon),
#endif
#ifdef WEFT_HAS_AVX2
    [WEFT_ISA_AVX2] = FIELDS(avx2),
#endif
#ifdef WEFT_HAS_AVX512
    [WEFT_ISA_AVX512] = FIELDS(avx512),
#endif
};

#ifdef WEFT_HAS_CUDA
extern const kernel_table weft_kernels_babybear_cuda, weft_kernels_koalabear_cuda;

const kernel_table *weft_cuda_kernels(weft_field field)
{
    return field == WEFT_BABYBEAR ? &weft_kernels_babybear_cuda : &weft_kernels_koalabear_cuda;
}
#endif

static bool cpu_runs(weft_isa isa)
{
#if defined(__x86_64__) && !defined(WEFT_SIMDE)
    if (isa == WEFT_ISA_AVX512) {
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    }
    if (isa == WEFT_ISA_AVX2) {
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    }
#endif
    return variants[isa][0];
}

const char *weft_isa_name(weft_isa isa)
{
    static const char *const names[] = {"best", "portable", "neon", "avx2", "avx512"};
    return (unsigned)isa < WEFT_ISA_COUNT ? names[isa] : NULL;
}

bool weft_isa_available(weft_isa isa)
{
    return isa == WEFT_ISA_BEST || (weft_isa_name(isa) && variants[isa][0] && cpu_runs(isa));
}

weft_isa weft_isa_best(void)
{
    weft_isa isa = WEFT_ISA_AVX512;
    while (isa > WEFT_ISA_PORTABLE && !weft_isa_available(isa)) {
        isa--;
    }
    return isa;
}

const cpu_variant *weft_cpu_variant(kernel_target target)
{
    return variants[target.isa == WEFT_ISA_BEST ? weft_isa_best() : target.isa][target.field];
}

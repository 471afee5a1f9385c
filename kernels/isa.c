/* Which ISAs this build has and this CPU runs. This file is compiled without ISA flags. */
#include "kernels/family.h"

static bool cpu_runs(weft_isa isa)
{
#if defined(__x86_64__) && !defined(WEFT_SIMDE)
    if (isa == WEFT_ISA_IFMA && !__builtin_cpu_supports("avx512ifma")) {
        return false;
    }
    if (isa >= WEFT_ISA_AVX512) {
        return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
    }
    if (isa == WEFT_ISA_AVX2) {
        return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    }
#endif
    (void)isa;
    return true;
}

const char *weft_isa_name(weft_isa isa)
{
    static const char *const names[] = {"best", "portable", "neon", "avx2", "avx512", "ifma"};
    return (unsigned)isa < WEFT_ISA_COUNT ? names[isa] : NULL;
}

bool weft_isa_available(weft_isa isa)
{
    static const bool built[WEFT_ISA_COUNT] = {
        true, true, WITH_NEON(true), WITH_AVX2(true), WITH_AVX512(true), WITH_IFMA(true)};
    return weft_isa_name(isa) && built[isa] && cpu_runs(isa);
}

weft_isa weft_isa_best(void)
{
    weft_isa isa = WEFT_ISA_COUNT - 1;
    while (!weft_isa_available(isa)) {
        isa--;
    }
    return isa;
}

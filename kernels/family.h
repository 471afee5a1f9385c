/* How a family of kernels names its variants, and how its dispatch.c finds them.
 *
 * Each variant defines one table, VARIANT(table_name). cmake/kernels.cmake compiles the variants.
 */
#ifndef WEFT_KERNELS_FAMILY_H
#define WEFT_KERNELS_FAMILY_H

#include "weft/machine.h"
#include "weft/task.h"

typedef void kernel(const weft_task *task);

#define JOIN_NAME(name, variant) weft_##name##_##variant
#define EXPAND_NAME(name, variant) JOIN_NAME(name, variant)
#define VARIANT(name) EXPAND_NAME(name, WEFT_VARIANT)

/* Declares the tables STEM_portable, STEM_avx2, and so on. */
#define DECLARE_VARIANTS(type, stem)                                                               \
    extern const type stem##_portable, stem##_neon, stem##_avx2, stem##_avx512, stem##_ifma

/* Initialisers for an array of pointers to those, indexed by weft_resolve_isa. */
#define VARIANTS(stem) VARIANTS_UP_TO(stem, avx512)
#define VARIANTS_WITH_IFMA(stem) VARIANTS_UP_TO(stem, ifma)
#define VARIANTS_UP_TO(stem, widest)                                                               \
    {                                                                                              \
        [WEFT_ISA_PORTABLE] = &stem##_portable,                                                    \
        [WEFT_ISA_NEON] = WITH_NEON(&stem##_neon),                                                 \
        [WEFT_ISA_AVX2] = WITH_AVX2(&stem##_avx2),                                                 \
        [WEFT_ISA_AVX512] = WITH_AVX512(&stem##_avx512),                                           \
        [WEFT_ISA_IFMA] = WITH_IFMA(&stem##_##widest),                                             \
    }

#ifdef WEFT_HAS_NEON
#define WITH_NEON(x) x
#else
#define WITH_NEON(x) 0
#endif
#ifdef WEFT_HAS_AVX2
#define WITH_AVX2(x) x
#else
#define WITH_AVX2(x) 0
#endif
#ifdef WEFT_HAS_AVX512
#define WITH_AVX512(x) x
#else
#define WITH_AVX512(x) 0
#endif
#ifdef WEFT_HAS_IFMA
#define WITH_IFMA(x) x
#else
#define WITH_IFMA(x) 0
#endif

static inline weft_isa weft_resolve_isa(weft_isa isa)
{
    return isa == WEFT_ISA_BEST ? weft_isa_best() : isa;
}

#endif

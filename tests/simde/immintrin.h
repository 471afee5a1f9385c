/* Stands in for the compiler's header when AVX-512 is emulated: SIMDe, and what it lacks. */
#ifndef WEFT_TESTS_SIMDE_IMMINTRIN_H
#define WEFT_TESTS_SIMDE_IMMINTRIN_H

/* Inlined into unrolled kernels, its loops would take minutes to compile. */
#define SIMDE_NO_INLINE
#define SIMDE_NO_NATIVE
#define SIMDE_ENABLE_NATIVE_ALIASES
/* Some packages of version 0.7.2 lack the header that includes them all. */
#include <simde/x86/avx512/add.h>
#include <simde/x86/avx512/blend.h>
#include <simde/x86/avx512/broadcast.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/mul.h>
#include <simde/x86/avx512/permutex2var.h>
#include <simde/x86/avx512/slli.h>
#include <simde/x86/avx512/srli.h>
#include <simde/x86/avx512/store.h>
#include <simde/x86/avx512/storeu.h>
#include <simde/x86/avx512/sub.h>

typedef simde__mmask16 __mmask16;

static inline simde__m512i emulated_load(unsigned mask, const uint32_t *words)
{
    uint32_t lanes[16];
    for (unsigned lane = 0; lane < 16; lane++) {
        lanes[lane] = mask >> lane & 1 ? words[lane] : 0;
    }
    return simde_mm512_loadu_si512(lanes);
}

static inline void emulated_store(uint32_t *words, unsigned mask, simde__m512i x)
{
    uint32_t lanes[16];
    simde_mm512_storeu_si512(lanes, x);
    for (unsigned lane = 0; lane < 16; lane++) {
        if (mask >> lane & 1) {
            words[lane] = lanes[lane];
        }
    }
}

static inline simde__m512i emulated_odd_down(simde__m512i x)
{
    simde__m512i odd = simde_mm512_srli_epi64(x, 32);
    return odd | simde_mm512_slli_epi64(odd, 32);
}

static inline simde__m512i emulated_rotate(simde__m512i x, unsigned bits)
{
    return simde_mm512_srli_epi32(x, bits) | simde_mm512_slli_epi32(x, 32 - bits);
}

static inline simde__m512i emulated_rotate64(simde__m512i x, unsigned bits)
{
    return simde_mm512_srli_epi64(x, bits) | simde_mm512_slli_epi64(x, 64 - bits);
}

/* Adds the 52 bits from `shift` on of each product of 52-bit words. */
static inline simde__m512i emulated_add52(simde__m512i sum, simde__m512i a, simde__m512i b,
                                          unsigned shift)
{
    const uint64_t mask = (1ULL << 52) - 1;
    for (unsigned lane = 0; lane < 8; lane++) {
        __extension__ unsigned __int128 product = (uint64_t)a[lane] & mask;
        product *= (uint64_t)b[lane] & mask;
        sum[lane] = (int64_t)((uint64_t)sum[lane] + ((uint64_t)(product >> shift) & mask));
    }
    return sum;
}

/* Bit 4a + 2b + c of the table is the result for those three bits. */
static __attribute__((noinline, unused)) simde__m512i emulated_logic(simde__m512i a, simde__m512i b,
                                                                     simde__m512i c, unsigned table)
{
    simde__m512i result = {0};
    for (unsigned i = 0; i < 8; i++) {
        if (table >> i & 1) {
            result |= (i & 4 ? a : ~a) & (i & 2 ? b : ~b) & (i & 1 ? c : ~c);
        }
    }
    return result;
}

static __attribute__((noinline, unused)) simde__mmask8 emulated_below(simde__m512i a,
                                                                      simde__m512i b)
{
    unsigned mask = 0;
    for (unsigned lane = 0; lane < 8; lane++) {
        mask |= (unsigned)((uint64_t)a[lane] < (uint64_t)b[lane]) << lane;
    }
    return (simde__mmask8)mask;
}

#undef _mm512_cmplt_epu64_mask
#undef _mm512_ternarylogic_epi64
#undef _mm512_ror_epi64
#undef _mm512_ror_epi32
#undef _mm512_maskz_loadu_epi32
#undef _mm512_mask_storeu_epi32
#undef _mm512_stream_si512
#define _mm512_madd52lo_epu64(sum, a, b) emulated_add52(sum, a, b, 0)
#define _mm512_madd52hi_epu64(sum, a, b) emulated_add52(sum, a, b, 52)
#define _mm512_cmplt_epu64_mask emulated_below
#define _mm512_ternarylogic_epi64 emulated_logic
#define _mm512_ror_epi64 emulated_rotate64
#define _mm512_ror_epi32 emulated_rotate
#define _mm512_maskz_loadu_epi32 emulated_load
#define _mm512_mask_storeu_epi32 emulated_store
#define _mm512_stream_si512 simde_mm512_store_si512
#define _mm512_movehdup_ps(x) emulated_odd_down((simde__m512i)(x))
#define _mm512_mask_movehdup_ps(kept, mask, x)                                                     \
    simde_mm512_mask_blend_epi32(mask, (simde__m512i)(kept), _mm512_movehdup_ps(x))

#endif

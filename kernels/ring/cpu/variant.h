/* What the files of one variant share. */
#ifndef WEFT_KERNELS_RING_CPU_VARIANT_H
#define WEFT_KERNELS_RING_CPU_VARIANT_H

#include "kernels/ring/polynomials.h"

kernel VARIANT(product), VARIANT(rank);

/* 1 if any lane has seen no residue, else 0. */
INLINE uint32_t any_out_of_range(pack largest, const ring_modulus *modulus)
{
    uint32_t words[LANES64 * ELEMENT_WORDS];
    vec64_store(words, out_of_range(largest, modulus));
    UNROLL
    for (int i = 1; i < LANES64; i++) {
        words[0] |= words[(size_t)i * ELEMENT_WORDS];
    }
    return words[0];
}

INLINE void report_range(const weft_task *task, pack largest)
{
    const ring_arguments *arguments = task->arguments;
    *task->tiles[RING_FAULT].words = any_out_of_range(largest, &arguments->modulus);
}

#endif

/* What the files of one variant share. */
#ifndef WEFT_KERNELS_RING_CPU_VARIANT_H
#define WEFT_KERNELS_RING_CPU_VARIANT_H

#include "kernels/ring/polynomials.h"

kernel VARIANT(product), VARIANT(rank);

INLINE void report_range(const weft_task *task, pack largest)
{
    const ring_arguments *arguments = task->arguments;
    uint32_t words[LANES64 * ELEMENT_WORDS];
    vec64_store(words, out_of_range(largest, &arguments->modulus));
    for (int i = 1; i < LANES64 * ELEMENT_WORDS; i++) {
        words[0] |= words[i];
    }
    *task->tiles[RING_FAULT].words = words[0];
}

#endif

/* What a CPU's variant has besides its kernels. */
#ifndef WEFT_KERNELS_VOTES_CPU_VARIANT_H
#define WEFT_KERNELS_VOTES_CPU_VARIANT_H

#include "kernels/votes/directory.h"
#include "kernels/votes/kernels.h"
#include "kernels/votes/math/columns.h"

/* Its first words, if the tile has such a column. */
INLINE void prefetch_column(weft_tile tile, uint32_t column, size_t words)
{
    for (size_t word = 0; column < tile.columns && word < words + 15; word += 16) {
        __builtin_prefetch(column_of(tile, column) + size_min(word, words - 1));
    }
}

size_t VARIANT(verify_scratch)(size_t signatures);
void VARIANT(base_comb)(uint32_t *comb);

#endif

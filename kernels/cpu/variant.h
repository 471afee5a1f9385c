/* What the files of one variant share. */
#ifndef WEFT_KERNELS_CPU_VARIANT_H
#define WEFT_KERNELS_CPU_VARIANT_H

#include "kernels/cpu/hash.h"
#include "kernels/cpu/tiles.h"
#include "kernels/math/extension.h"
#include "kernels/names.h"

/* Inverts in place, and leaves zeros. `prefix` has room for as many words. */
void VARIANT(invert_words)(uint32_t *words, uint32_t *prefix, size_t count);

/* A column for each selector that the program uses, on the tile's rows from `first` on. */
void VARIANT(find_selectors)(const quotient_arguments *program, weft_tile table,
                             weft_tile selectors, size_t first);

void VARIANT(combine)(weft_tile sums, weft_tile matrix, weft_tile weights);

#endif

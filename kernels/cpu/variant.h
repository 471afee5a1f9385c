/* What the files of one variant share. */
#ifndef WEFT_KERNELS_CPU_VARIANT_H
#define WEFT_KERNELS_CPU_VARIANT_H

#include "kernels/cpu/tiles.h"
#include "kernels/math/extension.h"
#include "kernels/names.h"

/* Reads the caller's matrix into `values` in bit-reversed order, and returns its largest word. */
uint32_t VARIANT(load)(weft_tile values, weft_tile source, source_order order);

/* Inverts in place, and leaves zeros. `prefix` has room for as many words. */
void VARIANT(invert_words)(uint32_t *words, uint32_t *prefix, size_t count);

void VARIANT(combine)(weft_tile sums, weft_tile matrix, weft_tile weights);

/* The digest of each leaf of the matrices, for at most TREE_BLOCK_LEAVES of them. */
void VARIANT(hash_leaves)(const tree_arguments *tree, weft_tile digests, const weft_tile *matrices,
                          size_t count, void *scratch);

/* Compresses each row of `left` with that of `right`; or, if that has no words, pairs of rows. */
void VARIANT(compress)(const struct weft_hasher *hasher, weft_tile parents, weft_tile left,
                       weft_tile right);

/* The sum of the lanes, in every lane. */
INLINE vec field_total(vec x)
{
    UNROLL
    for (int width = 1; width < LANES; width *= 2) {
        vec other = x;
        vec_unzip(&x, &other);
        x = field_add(x, other);
    }
    return x;
}

#endif

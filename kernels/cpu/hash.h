/* What a family's hashes give to its trees. */
#ifndef WEFT_KERNELS_CPU_HASH_H
#define WEFT_KERNELS_CPU_HASH_H

#include "kernels/names.h"

/* The digest of each leaf of the matrices, for at most TREE_BLOCK_LEAVES of them. */
void VARIANT(hash_leaves)(const tree_arguments *tree, weft_tile digests, const weft_tile *matrices,
                          size_t count, void *scratch);

/* Compresses each row of `left` with that of `right`; or, if that has no words, pairs of rows. */
void VARIANT(compress)(const struct weft_hasher *hasher, weft_tile parents, weft_tile left,
                       weft_tile right);

#endif

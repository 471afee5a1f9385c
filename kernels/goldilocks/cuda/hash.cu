/* Boojum's leaves and nodes, for tree.cuh. This family has one hash, whatever a hasher names. */
#include "kernels/cuda/tree.cuh"
#include "kernels/goldilocks/poseidon2.h"

INLINE void write_digest(vec *words, const sponge &state)
{
    UNROLL
    for (unsigned i = 0; i < DIGEST_ELEMENTS; i++) {
        vec64_store(words + ELEMENT_WORDS * i, goldilocks_canonical(state.x[0][i]));
    }
}

template <weft_hash>
INLINE void hash_leaf(vec *digest, const leaf_source &source, size_t leaf, const poseidon2_keys *)
{
    leaf_cursor at = {source.matrices, source.matrices + source.count, source.log_rows - 1, 0};
    sponge state = {};
    ROLLED
    while (at.matrix < at.end) {
        UNROLL
        for (unsigned i = 0; i < SPONGE_RATE; i++) {
            state.x[0][i] =
                at.matrix < at.end ? pack_load(next_element(&at) + (leaf << at.log_rows)) : 0;
        }
        sponge_permute_inline(&state);
    }
    write_digest(digest, state);
}

template <weft_hash> INLINE void compress(vec *pair, const poseidon2_keys *)
{
    sponge state = {};
    UNROLL
    for (unsigned i = 0; i < 2 * DIGEST_ELEMENTS; i++) {
        state.x[0][i] = vec64_load(pair + ELEMENT_WORDS * i);
    }
    sponge_permute_inline(&state);
    write_digest(pair, state);
}

static leaves_kernel leaves_for(const weft_hasher &)
{
    return hash_leaves<weft_hash{}>;
}

static layers_kernel layers_for(const weft_hasher &)
{
    return hash_layers<weft_hash{}>;
}

static constexpr kernel_table own_kernels()
{
    kernel_table own = {};
    own.table = VARIANT(table);
    own.transform = VARIANT(transform);
    own.tree = VARIANT(tree);
    own.path = VARIANT(path);
    return own;
}

extern "C" const kernel_table VARIANT(kernels) = own_kernels();

/* The hashes of the 31-bit fields, for tree.cuh. */
#include "kernels/cuda/tree.cuh"

#include "kernels/cuda/variant.cuh"
#include "kernels/math/blake3.h"
#include "kernels/math/keccak.h"
#include "kernels/math/poseidon2.h"

/* Subtrees of BLAKE3 chunks, for a leaf of up to 2^31 words. */
constexpr unsigned MOST_SUBTREES = 24;

/* Walks through a leaf: matrix by matrix, row by row. Only the first two differ between threads. */
struct leaf_reader {
    const uint32_t *at;
    uint32_t leaf;
    size_t stride;
    uint32_t left_in_row, left, rows_begun;
};

INLINE void begin_row(leaf_reader *reader, const leaf_source &source)
{
    const weft_tile &matrix = source.matrices[reader->rows_begun >> source.log_rows];
    uint32_t row = reader->rows_begun++ & ((1 << source.log_rows) - 1);
    reader->at = matrix.words + (size_t{reader->leaf} << source.log_rows) + row;
    reader->stride = matrix.stride;
    reader->left_in_row = matrix.columns;
}

/* Overwrites the first `Count` words, or as many as are left. */
template <unsigned Count>
INLINE void read_words(vec *words, leaf_reader *reader, const leaf_source &source)
{
    if (reader->left_in_row >= Count) {
        UNROLL
        for (unsigned i = 0; i < Count; i++, reader->at += reader->stride) {
            words[i] = __ldg(reader->at);
        }
        reader->left_in_row -= Count;
        reader->left -= Count;
        return;
    }
    UNROLL
    for (unsigned i = 0; i < Count; i++) {
        if (reader->left) {
            if (!reader->left_in_row) {
                begin_row(reader, source);
            }
            words[i] = __ldg(reader->at);
            reader->at += reader->stride;
            reader->left_in_row--;
            reader->left--;
        }
    }
}

INLINE void blake3_leaf(vec *digest, leaf_reader reader, const leaf_source &source)
{
    blake3_chaining subtrees[MOST_SUBTREES];
    blake3_chaining chaining = {};
    ROLLED
    for (uint32_t block = 0; reader.left; block++) {
        blake3_block message = {};
        uint32_t bytes = 4 * vec_min(reader.left, BLAKE3_BLOCK_WORDS);
        read_words<BLAKE3_BLOCK_WORDS>(reinterpret_cast<vec *>(&message), &reader, source);
        uint32_t flags = blake3_flags(block, !reader.left);
        blake3_compress_inline(&chaining, &message, block / BLAKE3_CHUNK_BLOCKS, bytes, flags);
        if ((flags & (BLAKE3_CHUNK_END | BLAKE3_ROOT)) == BLAKE3_CHUNK_END) {
            subtrees[blake3_level(block)] = chaining;
            blake3_merge(subtrees, block, !reader.left);
            chaining = subtrees[0];
        }
    }
    UNROLL
    for (unsigned i = 0; i < WEFT_DIGEST_WORDS; i++) {
        digest[i] = chaining.word[i][0];
    }
}

INLINE void keccak_leaf(vec *sponge, leaf_reader reader, const leaf_source &source)
{
    ROLLED
    while (reader.left) {
        /* A last element without a partner still overwrites 64 bits. */
        UNROLL
        for (unsigned i = 1; i < KECCAK_RATE_WORDS; i += 2) {
            sponge[i] = i == reader.left ? 0 : sponge[i];
        }
        read_words<KECCAK_RATE_WORDS>(sponge, &reader, source);
        keccak_permute_words(sponge, KECCAK_STATE_WORDS, KECCAK_STATE_WORDS);
    }
}

template <weft_hash Hash>
INLINE void hash_leaf(vec *sponge, const leaf_source &source, size_t leaf,
                      const poseidon2_keys *keys)
{
    leaf_reader reader = {nullptr, static_cast<uint32_t>(leaf), 0, 0, source.words, 0};
    begin_row(&reader, source);
    if constexpr (Hash == WEFT_BLAKE3) {
        blake3_leaf(sponge, reader, source);
    } else if constexpr (Hash == WEFT_KECCAK) {
        keccak_leaf(sponge, reader, source);
    } else {
        constexpr unsigned Width = POSEIDON2_WIDTH(Hash);
        ROLLED
        while (reader.left) {
            read_words<Width - WEFT_DIGEST_WORDS>(sponge, &reader, source);
            poseidon2_permute_inline(sponge, keys, Width);
        }
    }
}

template <weft_hash Hash> INLINE void compress(vec *pair, const poseidon2_keys *keys)
{
    if constexpr (POSEIDON2_WIDTH(Hash) != 0) {
        poseidon2_permute_inline(pair, keys, 2 * WEFT_DIGEST_WORDS);
    } else if constexpr (Hash == WEFT_KECCAK) {
        keccak_permute_words(pair, 2 * WEFT_DIGEST_WORDS, WEFT_DIGEST_WORDS);
    } else {
        blake3_compress_inline(reinterpret_cast<blake3_chaining *>(pair),
                               reinterpret_cast<blake3_block *>(pair), 0, 64, BLAKE3_WHOLE);
    }
}

static leaves_kernel leaves_for(const weft_hasher &hasher)
{
    static_assert(SPONGE_WORDS >= KECCAK_STATE_WORDS, "Keccak's state is the largest");
    return FOR_HASH(hasher.hash, hash_leaves);
}

static layers_kernel layers_for(const weft_hasher &hasher)
{
    return hasher.width                 ? hash_layers<WEFT_POSEIDON2_16>
           : hasher.hash == WEFT_KECCAK ? hash_layers<WEFT_KECCAK>
                                        : hash_layers<WEFT_BLAKE3>;
}

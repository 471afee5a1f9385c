/* Hashing with a leaf, a node or a witness in each lane. */
#include "kernels/cpu/variant.h"
#include "kernels/math/work.h"

#define BATCH ((size_t)WAYS * LANES)

/* Leaves whose Keccak states stay in the first cache. */
#define KECCAK_LEAVES 128

/* A leaf's words, each as a run with an entry for every leaf. */
typedef struct leaf_words {
    const uint32_t **runs;
    size_t count;
} leaf_words;

/* Deals rows round to 2^log_hands runs, which start `apart` words from each other. */
static void deal(uint32_t *runs, size_t apart, const uint32_t *rows, size_t count,
                 unsigned log_hands, uint32_t *spare)
{
    size_t half = count / 2;
    uint32_t *even = log_hands == 1 ? runs : spare;
    uint32_t *odd = log_hands == 1 ? runs + apart : spare + half;
    for (size_t i = 0; i < half; i += LANES) {
        vec a = vec_load_some(rows + 2 * i, count - 2 * i);
        vec b = vec_load_some(rows + 2 * i + LANES, rows_left(count, 2 * i + LANES));
        vec_unzip(&a, &b);
        vec_store_some(even + i, a, half - i);
        vec_store_some(odd + i, b, half - i);
    }
    if (log_hands > 1) {
        deal(runs, 2 * apart, even, half, log_hands - 1, spare + count);
        deal(runs + apart, 2 * apart, odd, half, log_hands - 1, spare + count);
    }
}

static leaf_words find_words(uint32_t **scratch, const weft_tile *matrices, size_t count,
                             size_t leaves, unsigned log_rows)
{
    leaf_words words = {(const uint32_t **)*scratch, 0};
    for (size_t m = 0; m < count; m++) {
        words.count += matrices[m].columns << log_rows;
    }
    take_tile(scratch, 2 * words.count, 1);
    uint32_t *spare = take_tile(scratch, leaves << log_rows, log_rows ? 2 : 0).words;
    const uint32_t **next = words.runs;
    for (size_t m = 0; m < count; m++) {
        weft_tile dealt = matrices[m];
        if (log_rows) {
            dealt = take_tile(scratch, leaves, matrices[m].columns << log_rows);
            for (size_t c = 0; c < matrices[m].columns; c++) {
                deal(tile_at(dealt, 0, c), dealt.stride * matrices[m].columns,
                     tile_at(matrices[m], 0, c), leaves << log_rows, log_rows, spare);
            }
        }
        for (size_t c = 0; c < dealt.columns; c++) {
            *next++ = tile_at(dealt, 0, c);
        }
    }
    return words;
}

INLINE void store_digests(weft_tile digests, size_t row, const blake3_chaining *digest)
{
    EACH_WAY(w) {
        UNROLL
        for (int i = 0; i < WEFT_DIGEST_WORDS; i++) {
            size_t at = row + (size_t)w * LANES;
            vec_store_some(tile_at(digests, at, i), digest->word[i][w],
                           rows_left(digests.rows, at));
        }
    }
}

/* Also prefetches the same rows of the next block. */
INLINE void load_block(blake3_block *message, leaf_words words, size_t first, size_t row,
                       size_t rows)
{
    UNROLL
    for (size_t i = 0; i < BLAKE3_BLOCK_WORDS; i++) {
        size_t word = first + i;
        EACH_WAY(w) {
            size_t at = row + (size_t)w * LANES;
            message->word[i][w] =
                word < words.count
                    ? vec_load_some(words.runs[word] + at, rows_left(rows, w * (size_t)LANES))
                    : vec_all(0);
            if (word + BLAKE3_BLOCK_WORDS < words.count && at % LINE_WORDS == 0) {
                __builtin_prefetch(words.runs[word + BLAKE3_BLOCK_WORDS] + at, 0, 2);
            }
        }
    }
}

/* A block of columns at a time, so that memory is read in long runs. */
static void blake3_leaves(weft_tile digests, leaf_words words, blake3_chaining *stacks)
{
    size_t blocks = divide_up(words.count, BLAKE3_BLOCK_WORDS);
    size_t depth = blocks > 1 ? log2_of(divide_up(blocks, BLAKE3_CHUNK_BLOCKS)) + 1 : 0;
    for (size_t block = 0; block < blocks; block++) {
        size_t first = block * BLAKE3_BLOCK_WORDS;
        uint32_t bytes = 4 * (uint32_t)size_min(words.count - first, BLAKE3_BLOCK_WORDS);
        blake3_chaining *stack = stacks;
        for (size_t row = 0; row < digests.rows; row += BATCH, stack += depth) {
            blake3_block message;
            if (digests.rows - row >= BATCH) {
                load_block(&message, words, first, row, BATCH);
            } else {
                load_block(&message, words, first, row, digests.rows - row);
            }
            blake3_absorb(stack, &message, block, bytes, block == blocks - 1);
            if (block == blocks - 1) {
                store_digests(digests, row, stack);
            }
        }
    }
}

/* Overwrites the rate with the words from `first` on, and prefetches those of the next block. */
INLINE void keccak_take(keccak_states *states, leaf_words words, size_t first, size_t row,
                        size_t rows)
{
    size_t end = size_min(first + KECCAK_RATE_WORDS, words.count);
    for (size_t word = first; word < end; word += 2) {
        vec high = word + 1 < end ? vec_load_some(words.runs[word + 1] + row, rows) : vec_all(0);
        keccak_set(states, (word - first) / 2, vec_load_some(words.runs[word] + row, rows), high);
    }
    size_t ahead = row % LINE_WORDS ? end : size_min(end + KECCAK_RATE_WORDS, words.count);
    for (size_t word = end; word < ahead; word++) {
        __builtin_prefetch(words.runs[word] + row, 0, 2);
    }
}

/* For at most KECCAK_LEAVES rows from `start` on. */
static void keccak_leaves(weft_tile digests, leaf_words words, size_t start)
{
    keccak_states states[KECCAK_LEAVES / LANES];
    size_t end = size_min(start + KECCAK_LEAVES, digests.rows);
    for (size_t first = 0; first < words.count; first += KECCAK_RATE_WORDS) {
        keccak_states *own = states;
        for (size_t row = start; row < end; row += LANES, own++) {
            if (first == 0) {
                keccak_clear(own);
            }
            if (end - row >= LANES) {
                keccak_take(own, words, first, row, LANES);
            } else {
                keccak_take(own, words, first, row, end - row);
            }
            keccak_permute(own);
        }
    }
    for (size_t row = start; row < end; row += LANES) {
        for (size_t i = 0; i < WEFT_DIGEST_WORDS; i += 2) {
            vec low;
            vec high;
            keccak_get(&low, &high, &states[(row - start) / LANES], i / 2);
            vec_store_some(tile_at(digests, row, i), low, end - row);
            vec_store_some(tile_at(digests, row, i + 1), high, end - row);
        }
    }
}

static void poseidon2_leaves(const struct weft_hasher *hasher, weft_tile digests, leaf_words words)
{
    size_t rate = hasher->width - WEFT_DIGEST_WORDS;
    for (size_t row = 0; row < digests.rows; row += LANES) {
        vec state[WEFT_POSEIDON2_MAX_WIDTH];
        UNROLL
        for (int i = 0; i < WEFT_POSEIDON2_MAX_WIDTH; i++) {
            state[i] = vec_all(0);
        }
        for (size_t first = 0; first < words.count; first += rate) {
            for (size_t word = first; word < size_min(first + rate, words.count); word++) {
                state[word - first] = vec_load_some(words.runs[word] + row, digests.rows - row);
                if (word + rate < words.count) {
                    __builtin_prefetch(words.runs[word + rate] + row);
                }
            }
            poseidon2_permute(state, &hasher->sponge, hasher->width);
        }
        for (int i = 0; i < WEFT_DIGEST_WORDS; i++) {
            vec_store_some(tile_at(digests, row, i), state[i], digests.rows - row);
        }
    }
}

void VARIANT(hash_leaves)(const tree_arguments *tree, weft_tile digests, const weft_tile *matrices,
                          size_t count, void *scratch)
{
    uint32_t *rest = scratch;
    leaf_words words = find_words(&rest, matrices, count, digests.rows, tree->log_rows_per_leaf);
    if (tree->hasher->width) {
        poseidon2_leaves(tree->hasher, digests, words);
    } else if (tree->hasher->hash == WEFT_KECCAK) {
        for (size_t start = 0; start < digests.rows; start += KECCAK_LEAVES) {
            keccak_leaves(digests, words, start);
        }
    } else {
        blake3_leaves(digests, words, (blake3_chaining *)rest);
    }
}

/* Word i of the left and of the right children of the `count` parents from `row` on. */
INLINE void load_children(vec *first, vec *second, weft_tile left, weft_tile right, size_t row,
                          size_t count, int i)
{
    if (right.words) {
        *first = vec_load_some(tile_at(left, row, i), count);
        *second = vec_load_some(tile_at(right, row, i), count);
    } else {
        *first = vec_load_some(tile_at(left, 2 * row, i), 2 * count);
        *second = vec_load_some(tile_at(left, 2 * row + LANES, i), rows_left(2 * count, LANES));
        vec_unzip(first, second);
    }
}

INLINE void blake3_parents(weft_tile parents, weft_tile left, weft_tile right, size_t row,
                           size_t count)
{
    blake3_block message;
    blake3_chaining digest;
    EACH_WAY(w) {
        UNROLL
        for (int i = 0; i < WEFT_DIGEST_WORDS; i++) {
            load_children(&message.word[i][w], &message.word[WEFT_DIGEST_WORDS + i][w], left, right,
                          row + (size_t)w * LANES, rows_left(count, (size_t)w * LANES), i);
        }
    }
    blake3_compress(&digest, &message, 0, 64, BLAKE3_WHOLE);
    store_digests(tile_rows(parents, row, count), 0, &digest);
}

void VARIANT(compress)(const struct weft_hasher *hasher, weft_tile parents, weft_tile left,
                       weft_tile right)
{
    for (size_t row = 0; hasher->hash == WEFT_BLAKE3 && row < parents.rows; row += BATCH) {
        if (parents.rows - row >= BATCH) {
            blake3_parents(parents, left, right, row, BATCH);
        } else {
            blake3_parents(parents, left, right, row, parents.rows - row);
        }
    }
    for (size_t row = 0; hasher->hash != WEFT_BLAKE3 && row < parents.rows; row += LANES) {
        vec state[WEFT_POSEIDON2_MAX_WIDTH];
        for (int i = 0; i < WEFT_DIGEST_WORDS; i++) {
            load_children(&state[i], &state[WEFT_DIGEST_WORDS + i], left, right, row,
                          parents.rows - row, i);
        }
        if (hasher->width) {
            poseidon2_permute(state, &hasher->compression, 16);
        } else {
            keccak_permute_words(state, (size_t)2 * WEFT_DIGEST_WORDS, WEFT_DIGEST_WORDS);
        }
        for (int i = 0; i < WEFT_DIGEST_WORDS; i++) {
            vec_store_some(tile_at(parents, row, i), state[i], parents.rows - row);
        }
    }
}

static uint32_t search(const transcript_arguments *work, const weft_transcript_state *state)
{
    for (uint32_t first = work->first; first < work->end; first += BATCH) {
        vec witnesses[WAYS];
        uint32_t candidates[BATCH];
        uint32_t left[BATCH];
        EACH_WAY(w) {
            witnesses[w] = field_from_canonical(vec_lane_numbers() + first + (uint32_t)w * LANES);
            vec_store(candidates + (size_t)w * LANES, witnesses[w]);
        }
        work_left(witnesses, state, &work->hasher->sponge, work->hasher->hash, work->overwrite,
                  work->bits);
        EACH_WAY(w) {
            vec_store(left + (size_t)w * LANES, witnesses[w]);
        }
        for (uint32_t i = 0; i < BATCH; i++) {
            if (!left[i] && first + i < work->end) {
                return candidates[i];
            }
        }
    }
    return NO_WITNESS;
}

/* The earlier results are in the order of their ranges, so the first witness is the smallest. */
void VARIANT(grind)(const weft_task *task)
{
    weft_tile earlier = task->tiles[1];
    uint32_t witness = NO_WITNESS;
    for (size_t i = 0; i < earlier.rows && witness == NO_WITNESS; i++) {
        witness = earlier.words[i];
    }
    if (witness == NO_WITNESS) {
        witness = search(task->arguments, (const weft_transcript_state *)task->tiles[0].words);
    }
    *task->tiles[2].words = witness;
}

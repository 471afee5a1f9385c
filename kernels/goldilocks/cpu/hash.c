/* Boojum's leaves and nodes, with one in each lane. A digest's words are its elements' halves. */
#include "kernels/cpu/hash.h"

#include "kernels/cpu/tiles.h"
#include "kernels/goldilocks/goldilocks.h"
#include "kernels/goldilocks/poseidon2.h"

#define BATCH ((size_t)STATES * PACK)

SUBROUTINE void sponge_permute(sponge *state)
{
    sponge_permute_inline(state);
}

/* Lanes that are `apart` from each other in memory. */
INLINE pack load_lanes(const element *first, size_t apart, size_t count)
{
    if (apart == 1) {
        __builtin_prefetch(first + 2 * BATCH, 0, 2);
        return pack_load_some(first, count);
    }
    element lanes[PACK] = {0};
    for (size_t lane = 0; lane < size_min(count, PACK); lane++) {
        lanes[lane] = first[lane * apart];
    }
    return pack_load(lanes);
}

static void store_digests(weft_tile digests, size_t row, const sponge *state)
{
    for (size_t i = 0; i < DIGEST_ELEMENTS; i++) {
        element lanes[BATCH];
        EACH_STATE(s) {
            pack_store(lanes + (size_t)s * PACK, goldilocks_canonical(state->x[s][i]));
        }
        for (size_t lane = 0; lane < size_min(BATCH, digests.rows - row); lane++) {
            *tile_at(digests, row + lane, 2 * i) = lanes[lane].words[0];
            *tile_at(digests, row + lane, 2 * i + 1) = lanes[lane].words[1];
        }
    }
}

/* Puts `count` digests, which are `apart` rows from each other, into the state from `at` on. */
static void load_digests(sponge *state, size_t at, weft_tile digests, size_t apart, size_t count)
{
    for (size_t i = 0; i < DIGEST_ELEMENTS; i++) {
        element lanes[BATCH] = {0};
        for (size_t lane = 0; lane < size_min(BATCH, count); lane++) {
            lanes[lane] = (element){{*tile_at(digests, lane * apart, 2 * i),
                                     *tile_at(digests, lane * apart, 2 * i + 1)}};
        }
        EACH_STATE(s) {
            state->x[s][at + i] = pack_load(lanes + (size_t)s * PACK);
        }
    }
}

/* Overwrites the rate with the next elements of the leaves from `first` on, or with zeros. */
static void absorb(sponge *state, leaf_cursor *at, size_t first, size_t leaves)
{
    for (size_t i = 0; i < SPONGE_RATE; i++) {
        const element *next = at->matrix < at->end ? next_element(at) : NULL;
        EACH_STATE(s) {
            size_t leaf = first + (size_t)s * PACK;
            state->x[s][i] = next && leaf < leaves ? load_lanes(next + (leaf << at->log_rows),
                                                                two_to(at->log_rows), leaves - leaf)
                                                   : pack_all(0);
        }
    }
}

void VARIANT(hash_leaves)(const tree_arguments *tree, weft_tile digests, const weft_tile *matrices,
                          size_t count, void *scratch)
{
    (void)scratch;
    for (size_t row = 0; row < digests.rows; row += BATCH) {
        leaf_cursor at = {matrices, matrices + count, tree->log_rows_per_leaf - 1, 0};
        sponge state = {0};
        while (at.matrix < at.end) {
            absorb(&state, &at, row, digests.rows);
            sponge_permute(&state);
        }
        store_digests(digests, row, &state);
    }
}

void VARIANT(compress)(const struct weft_hasher *hasher, weft_tile parents, weft_tile left,
                       weft_tile right)
{
    (void)hasher;
    size_t apart = right.words ? 1 : 2;
    right = right.words ? right : tile_rows(left, 1, 0);
    for (size_t row = 0; row < parents.rows; row += BATCH) {
        sponge state = {0};
        load_digests(&state, 0, tile_rows(left, row * apart, 0), apart, parents.rows - row);
        load_digests(&state, DIGEST_ELEMENTS, tile_rows(right, row * apart, 0), apart,
                     parents.rows - row);
        sponge_permute(&state);
        store_digests(parents, row, &state);
    }
}

#if PACK == 1
void weft_goldilocks_permute_one(uint64_t *elements)
{
    sponge state;
    for (size_t i = 0; i < SPONGE_WIDTH; i++) {
        state.x[0][i] = elements[i];
    }
    sponge_permute(&state);
    for (size_t i = 0; i < SPONGE_WIDTH; i++) {
        elements[i] = goldilocks_canonical(state.x[0][i]);
    }
}
#endif

const kernel_table VARIANT(kernels) = {
    .table = VARIANT(table),
    .transform = VARIANT(transform),
    .layers = VARIANT(layers),
    .tree = VARIANT(tree),
    .path = VARIANT(path),
};

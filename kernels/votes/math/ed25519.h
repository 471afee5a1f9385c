/* Preparing keys and verifying singly, one to a lane.
 *
 * By ZIP-215 a signature (R, s) holds for the key A and the challenge h if R and A are points,
 * s < L, and 8 (sB - hA - R) = 0. */
#ifndef WEFT_KERNELS_VOTES_MATH_ED25519_H
#define WEFT_KERNELS_VOTES_MATH_ED25519_H

#include "kernels/votes/math/challenge.h"
#include "kernels/votes/math/comb.h"

/* The keys from `first` on, as far as `ways` vectors reach. */
INLINE void prepare_keys(weft_tile prepared, weft_tile keys, size_t first, int ways)
{
    packed encodings[POWER_WAYS];
    uint32_t *columns[POWER_WAYS][LANES64];
    for (int way = 0; way < ways; way++) {
        for (int lane = 0; lane < LANES64; lane++) {
            size_t key = item_in_lane(first, way * LANES64 + lane, keys.columns);
            columns[way][lane] = column_of(prepared, key);
            for (int i = 0; i < KEY_ENTRY; i++) {
                columns[way][lane][i] = i < WEFT_KEY_WORDS ? column_of(keys, key)[i] : 0;
            }
        }
        encodings[way] = gather_packed((const uint32_t *const *)columns[way]);
    }
    affine points[POWER_WAYS];
    vec64 found[POWER_WAYS];
    decode_negated(points, found, encodings, ways);
    for (int way = 0; way < ways; way++) {
        entry own = entry_of(&points[way]);
        store_entry(columns[way], KEY_ENTRY, &own);
        for (int lane = 0; lane < LANES64; lane++) {
            columns[way][lane][KEY_IS_POINT] = LANE(found[way], lane) & 1;
            columns[way][lane] += KEY_WORDS;
        }
        if (prepared.rows >= KEY_WORDS_WITH_COMB) {
            comb_shape shape = KEY_COMB(COMB_OF);
            point start = point_of(&points[way]);
            comb_build(columns[way], &start, shape);
        }
    }
}

/* Makes the claim of a column, less its challenge. False if it fails before any arithmetic. */
INLINE bool read_claim(claim *read, const weft_tile *tiles, size_t column)
{
    read->signer = *column_of(tiles[VERIFY_SIGNERS], column);
    if (read->signer >= tiles[VERIFY_KEYS].columns) {
        return false;
    }
    read->column = (uint32_t)column;
    read->key = column_of(tiles[VERIFY_KEYS], read->signer);
    read->signature = column_of(tiles[VERIFY_SIGNATURES], column);
    read->message = column_of(tiles[VERIFY_MESSAGES], column);
    uint32_t size = read->message[0] == WEFT_DIGESTED ? 64 : read->message[0];
    return size <= 4 * (tiles[VERIFY_MESSAGES].rows - 1) && read->key[KEY_IS_POINT] &&
           scalar_is_reduced(scalar_load(read->signature + 8));
}

/* Builds short combs from the keys' entries, which give 2x and 2y. */
SUBROUTINE void add_without_combs(point *sum, const uint32_t *const *keys, const doubled_scalar *by)
{
    entry own = load_entry(keys, vec64_all(KEY_ENTRY));
    loose plus = loosen(fe_unpack(own.words)), minus = loosen(fe_unpack(own.words + 4));
    fe x = fe_carry(loose_subtract(plus, minus)), y = fe_carry(loose_add(plus, minus));
    point start = {loose_add(loosen(x), loosen(x)), loose_add(loosen(y), loosen(y)), loose_small(4),
                   loosen(fe_product(&x, &y))};
    uint32_t words[LANES64][SHORT_COMB(COMB_WORDS)], *combs[LANES64];
    for (int lane = 0; lane < LANES64; lane++) {
        combs[lane] = words[lane];
    }
    comb_shape shape = SHORT_COMB(COMB_OF);
    comb_build(combs, &start, shape);
    comb_add(sum, (const uint32_t *const *)combs, by, shape);
}

/* sB - hA, for up to LANES64 claims. */
INLINE point expected_nonces(const weft_tile *tiles, const claim *claims, size_t count)
{
    bool has_combs = tiles[VERIFY_KEYS].rows >= KEY_WORDS_WITH_COMB;
    const uint32_t *keys[LANES64], *bases[LANES64];
    doubled_scalar challenges, responses;
    for (int lane = 0; lane < LANES64; lane++) {
        const claim *each = &claims[item_in_lane(0, lane, count)];
        keys[lane] = each->key + (has_combs ? KEY_WORDS : 0);
        bases[lane] = tiles[VERIFY_BASE].words;
        put_scalar(&challenges, lane, each->challenge);
        put_scalar(&responses, lane, scalar_load(each->signature + 8));
    }
    comb_shape key_shape = KEY_COMB(COMB_OF), base_shape = BASE_COMB(COMB_OF);
    point sum = point_zero();
    if (has_combs) {
        comb_add(&sum, keys, &challenges, key_shape);
    } else {
        add_without_combs(&sum, keys, &challenges);
    }
    comb_add(&sum, bases, &responses, base_shape);
    return sum;
}

/* The R of up to LANES64 claims. */
INLINE packed given_nonces(const claim *claims, size_t count)
{
    const uint32_t *places[LANES64];
    for (int lane = 0; lane < LANES64; lane++) {
        places[lane] = claims[item_in_lane(0, lane, count)].signature;
    }
    return gather_packed(places);
}

/* For `ways` vectors, masks of the lanes where R is a point that differs from the expected one by
 * one of small order. */
INLINE void nonces_agree(vec64 *agree, const point *expected, const packed *given, int ways)
{
    affine nonces[POWER_WAYS];
    decode_negated(nonces, agree, given, ways);
    for (int way = 0; way < ways; way++) {
        point difference = point_of(&nonces[way]);
        point_add(&difference, &expected[way]);
        agree[way] &= point_is_small(&difference);
    }
}

#endif

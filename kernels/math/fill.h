/* Filling and combining columns, a vector of rows at a time. */
#ifndef WEFT_KERNELS_MATH_FILL_H
#define WEFT_KERNELS_MATH_FILL_H

#include "kernels/fill.h"
#include "kernels/math/extension.h"

#define CHACHA_WORDS 16
#define CHACHA_DOUBLE_ROUNDS 10

/* Four quarter rounds at once, on the columns of the state or on its diagonals. */
#define EACH_QUARTER(i)                                                                            \
    UNROLL                                                                                         \
    for (int i = 0; i < 4; i++)
#define CHACHA_STEP(x, slant, sum, addend, turned, bits)                                           \
    EACH_QUARTER(i)                                                                                \
    {                                                                                              \
        vec *own = &(x)[4 * (sum) + (i + (slant) * (sum)) % 4];                                    \
        vec *other = &(x)[4 * (turned) + (i + (slant) * (turned)) % 4];                            \
        *own += (x)[4 * (addend) + (i + (slant) * (addend)) % 4];                                  \
        *other = VEC_ROTATE_RIGHT(*other ^ *own, 32 - (bits));                                     \
    }

INLINE void chacha_round(vec *x, int slant){
    CHACHA_STEP(x, slant, 0, 1, 3, 16) CHACHA_STEP(x, slant, 2, 3, 1, 12)
        CHACHA_STEP(x, slant, 0, 1, 3, 8) CHACHA_STEP(x, slant, 2, 3, 1, 7)}

/* RFC 8439's block, with the stream's number as the first word of the nonce. */
INLINE void chacha_block(vec *x, const uint32_t *key, vec counter, uint32_t stream)
{
    const vec start[CHACHA_WORDS] = {
        vec_all(0x61707865),
        vec_all(0x3320646e),
        vec_all(0x79622d32),
        vec_all(0x6b206574),
        vec_all(key[0]),
        vec_all(key[1]),
        vec_all(key[2]),
        vec_all(key[3]),
        vec_all(key[4]),
        vec_all(key[5]),
        vec_all(key[6]),
        vec_all(key[7]),
        counter,
        vec_all(stream),
        vec_all(0),
        vec_all(0),
    };
    UNROLL
    for (int i = 0; i < CHACHA_WORDS; i++) {
        x[i] = start[i];
    }
    ROLLED
    for (int round = 0; round < CHACHA_DOUBLE_ROUNDS; round++) {
        chacha_round(x, 0);
        chacha_round(x, 1);
    }
    UNROLL
    for (int i = 0; i < CHACHA_WORDS; i++) {
        x[i] += start[i];
    }
}

/* Writes the elements of the tile's blocks from `block` on. Each is its 64 bits over 2^32, mod p.
 */
INLINE void randomise_blocks(const fill_arguments *place, weft_tile out, const uint32_t *key,
                             size_t block, size_t column)
{
    vec x[CHACHA_WORDS];
    chacha_block(x, key, vec_lane_numbers() + (uint32_t)(place->first_row / BLOCK_ELEMENTS + block),
                 place->first_stream + (uint32_t)column);
    size_t row = block / RUN_BLOCKS * RANDOM_RUN_ROWS + block % RUN_BLOCKS;
    UNROLL
    for (size_t i = 0; i < BLOCK_ELEMENTS; i++, row += RUN_BLOCKS) {
        wide value =
            wide_add(wide_scale(x[2 * i], vec_all(1)), wide_scale(x[2 * i + 1], vec_all(ONE)));
        if (row < out.rows) {
            vec_store_some(tile_at(out, row, column), field_reduce(value), out.rows - row);
        }
    }
}

INLINE void mix_rows(const weft_tile *tiles, size_t row, size_t column)
{
    size_t count = tiles[0].rows - row;
    wide sum = wide_zero();
    for (size_t part = 0; part < tiles[2].rows; part++) {
        uint32_t weight = tiles[2].words[part];
        if (weight) {
            vec x = vec_load_some(tile_at(tiles[1], row, part * tiles[0].columns + column), count);
            sum = wide_trim(wide_add(sum, wide_scale(x, vec_all(weight))), MODULUS);
        }
    }
    vec_store_some(tile_at(tiles[0], row, column), field_reduce(sum), count);
}

INLINE ext_matrix roll_weight(weft_tile beta, unsigned log_arity, int degree)
{
    ext power = ext_all(beta, 0, degree);
    ROLLED
    for (unsigned i = 0; i < log_arity; i++) {
        power = ext_product(power, power, degree);
    }
    return ext_matrix_of(power, degree);
}

INLINE void roll_rows(const weft_tile *tiles, const ext_matrix *weight, size_t row, int degree)
{
    size_t count = tiles[0].rows - row;
    ext added = ext_apply(weight, ext_load(tiles[1], row, 0, count, degree), true, degree);
    ext_store(tiles[0], row, 0, ext_add(ext_load(tiles[0], row, 0, count, degree), added, degree),
              count, degree);
}

#endif

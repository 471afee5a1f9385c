/* SHA-256 of a prefix and a record, a record to a lane. */
#ifndef WEFT_KERNELS_VOTES_MATH_SHA256_H
#define WEFT_KERNELS_VOTES_MATH_SHA256_H

#include "kernels/votes/kernels.h"
#include "kernels/votes/math/columns.h"

typedef vec sha_word;
#define SHA_BITS 32
#define SHA_ROUNDS 64
#define TURN VEC_ROTATE_RIGHT
#define sha_all(word) vec_all((uint32_t)(word))
#define sha_small0(x) (TURN(x, 7) ^ TURN(x, 18) ^ (x) >> 3)
#define sha_small1(x) (TURN(x, 17) ^ TURN(x, 19) ^ (x) >> 10)
#define sha_large0(x) (TURN(x, 2) ^ TURN(x, 13) ^ TURN(x, 22))
#define sha_large1(x) (TURN(x, 6) ^ TURN(x, 11) ^ TURN(x, 25))
#include "kernels/votes/math/sha2.h"

/* A row of the records from `first` on. */
INLINE vec record_words(weft_tile records, size_t first, size_t row)
{
    uint32_t words[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        words[lane] = column_of(records, item_in_lane(first, lane, records.columns))[row];
    }
    return vec_load(words);
}

INLINE void hash_records(weft_tile messages, weft_tile prefix, weft_tile records, size_t first,
                         uint32_t record_size)
{
    uint32_t room = prefix.rows ? 4 * (uint32_t)(prefix.rows - 1) : 0;
    uint32_t prefix_size = room && prefix.words[0] < room ? prefix.words[0] : room;
    uint32_t size = prefix_size + record_size, end = (size + 8) / 64 * 64 + 64;
    vec state[8], block[16], held = vec_all(0), word = held;
    sha_start(state);
    for (uint32_t offset = 0; offset < end; offset++) {
        /* `held` has the bytes that are next, the first of them lowest. */
        uint32_t within = offset - prefix_size;
        if (offset < prefix_size) {
            held = vec_all(prefix.words[1 + offset / 4] >> offset % 4 * 8);
        } else if (offset >= size) {
            held = vec_all(offset == size ? 0x80 : 0);
        } else {
            held = within % 4 ? held >> 8 : record_words(records, first, within / 4);
        }
        word = word << 8 | (held & 0xff);
        block[offset / 4 % 16] = offset + 1 == end ? vec_all(8 * size) : word;
        if (offset % 64 == 63) {
            sha_compress(state, block);
        }
    }
    uint32_t digests[8][LANES];
    UNROLL
    for (int i = 0; i < 8; i++) {
        vec_store(digests[i], state[i]);
    }
    for (size_t lane = 0; lane < LANES && first + lane < records.columns; lane++) {
        uint32_t *message = column_of(messages, first + lane);
        message[0] = 32;
        for (int i = 0; i < 8; i++) {
            message[1 + i] = swap_bytes(digests[i][lane]);
        }
    }
}

#endif

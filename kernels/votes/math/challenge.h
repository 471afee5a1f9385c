/* A signature's challenge: SHA-512 of R, the key and the message, modulo L. */
#ifndef WEFT_KERNELS_VOTES_MATH_CHALLENGE_H
#define WEFT_KERNELS_VOTES_MATH_CHALLENGE_H

#include "kernels/votes/math/scalar.h"
#include "weft/columns.h"

typedef vec64 sha_word;
#define SHA_BITS 64
#define SHA_ROUNDS 80
#define TURN VEC64_ROTATE_RIGHT
#define sha_all vec64_all
#define sha_small0(x) (TURN(x, 1) ^ TURN(x, 8) ^ (x) >> 7)
#define sha_small1(x) (TURN(x, 19) ^ TURN(x, 61) ^ (x) >> 6)
#define sha_large0(x) (TURN(x, 28) ^ TURN(x, 34) ^ TURN(x, 39))
#define sha_large1(x) (TURN(x, 14) ^ TURN(x, 18) ^ TURN(x, 41))
#include "kernels/votes/math/sha2.h"

/* A signature whose key is a point, and whose s is reduced. */
typedef struct claim {
    const uint32_t *key; /* prepared */
    const uint32_t *signature, *message;
    uint32_t signer, column;
    scalar challenge;
} claim;

INLINE uint64_t swap_bytes64(uint64_t word)
{
#ifdef __CUDACC__
    return (uint64_t)swap_bytes((uint32_t)word) << 32 | swap_bytes((uint32_t)(word >> 32));
#else
    return __builtin_bswap64(word);
#endif
}

/* After 64 bytes and the message come a 1 bit, zeros, and 16 bytes of length. */
INLINE uint32_t blocks_of(const claim *signed_message)
{
    uint32_t size = signed_message->message[0];
    return size == WEFT_DIGESTED ? 0 : (64 + size + 16) / 128 + 1;
}

/* Eight bytes of the padded message, low first. No word past its end is read. */
INLINE uint64_t padded_bytes(const uint32_t *message, uint32_t offset)
{
    uint32_t size = message[0], left = size - offset;
    const uint32_t *words = message + 1 + offset / 4;
    if (offset > size) {
        return 0;
    }
    if (left >= 8) {
        return load64(words);
    }
    uint64_t bytes = left > 4 ? load64(words) : left ? words[0] : 0;
    return (bytes & (((uint64_t)1 << 8 * left) - 1)) | (uint64_t)0x80 << 8 * left;
}

INLINE void fill_block(vec64 *block, int lane, const claim *from, uint32_t index)
{
    (void)lane;
    for (uint32_t i = 0; i < 16; i++) {
        uint32_t offset = 128 * index + 8 * i;
        uint64_t bytes = offset < 32   ? load64(from->signature + 2 * i)
                         : offset < 64 ? load64(from->key + 2 * i - 8)
                                       : padded_bytes(from->message, offset - 64);
        LANE(block[i], lane) = swap_bytes64(bytes);
    }
    if (index + 1 == blocks_of(from)) {
        LANE(block[15], lane) = 8 * (64 + (uint64_t)from->message[0]);
    }
}

/* For up to LANES64 claims. */
SUBROUTINE void find_challenges(claim *claims, int count)
{
    vec64 state[8], block[16];
    sha_start(state);
    uint32_t most = 0;
    for (int lane = 0; lane < count; lane++) {
        most = blocks_of(&claims[lane]) > most ? blocks_of(&claims[lane]) : most;
    }
    for (int i = 0; i < 16; i++) {
        block[i] = vec64_all(0);
    }
    for (uint32_t done = 0; done <= most; done++) {
        for (int lane = 0; lane < count; lane++) {
            claim *each = &claims[lane];
            if (done < blocks_of(each)) {
                fill_block(block, lane, each, done);
            } else if (done == blocks_of(each)) {
                uint64_t digest[8];
                UNROLL
                for (int i = 0; i < 8; i++) {
                    digest[i] = done ? swap_bytes64(LANE(state[i], lane))
                                     : load64(each->message + 1 + 2 * i);
                }
                each->challenge = scalar_reduce(digest);
            }
        }
        if (done < most) {
            sha_compress(state, block);
        }
    }
}

#endif

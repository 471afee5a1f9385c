#include "tests/support/reference/sha2.h"

#include <string.h>

#include "tests/support/reference/curve.h"

/* The first 64 bits of the fraction of a prime's square or cube root. */
static uint64_t root_fraction(unsigned prime, int degree)
{
    integer root = {{0}}, limit = {{0}};
    limit.words[degree] = prime;
    for (int bit = 67; bit >= 0; bit--) {
        integer more = root;
        more.words[bit / 64] |= (uint64_t)1 << bit % 64;
        integer power = integer_multiply(more, more);
        power = degree == 3 ? integer_multiply(power, more) : power;
        root = integer_below(power, limit) ? more : root;
    }
    return root.words[0];
}

static uint64_t square_roots[80], cube_roots[80];

static void find_roots(void)
{
    for (unsigned n = 2, found = 0; !cube_roots[79]; n++) {
        unsigned divisor = 2;
        while (n % divisor) {
            divisor++;
        }
        if (divisor == n) {
            square_roots[found] = root_fraction(n, 2);
            cube_roots[found++] = root_fraction(n, 3);
        }
    }
}

/* Two rotations, and a shift or a third. Words lie at the top of 64 bits, so sums wrap. */
static uint64_t mix(uint64_t x, int bits, int which)
{
    static const int amounts[2][4][3] = {{{7, 18, 3}, {17, 19, 10}, {2, 13, 22}, {6, 11, 25}},
                                         {{1, 8, 7}, {19, 61, 6}, {28, 34, 39}, {14, 18, 41}}};
    uint64_t mixed = 0;
    for (int i = 0; i < 3; i++) {
        int by = amounts[bits / 64][which][i];
        mixed ^= x >> by | (i == 2 && which < 2 ? 0 : x << (bits - by));
    }
    return mixed & UINT64_MAX << (64 - bits);
}

static void compress(uint64_t *state, uint64_t *w, int bits)
{
    uint64_t v[8];
    memcpy(v, state, sizeof v);
    for (int t = 0; t < (bits == 64 ? 80 : 64); t++) {
        if (t >= 16) {
            w[t] = w[t - 16] + mix(w[t - 15], bits, 0) + w[t - 7] + mix(w[t - 2], bits, 1);
        }
        uint64_t first = v[7] + mix(v[4], bits, 3) + ((v[4] & v[5]) ^ (~v[4] & v[6])) + w[t] +
                         (cube_roots[t] & UINT64_MAX << (64 - bits));
        uint64_t second = mix(v[0], bits, 2) + ((v[0] & v[1]) ^ (v[0] & v[2]) ^ (v[1] & v[2]));
        memmove(v + 1, v, 7 * sizeof *v);
        v[4] += first;
        v[0] = first + second;
    }
    for (int i = 0; i < 8; i++) {
        state[i] += v[i];
    }
}

void reference_sha2(uint8_t *digest, size_t digest_size, const uint8_t *bytes, size_t size)
{
    find_roots();
    int bits = (int)digest_size;
    size_t word = digest_size / 8, block = 16 * word,
           end = (size + 2 * word) / block * block + block;
    uint64_t state[8], w[80] = {0};
    for (int i = 0; i < 8; i++) {
        state[i] = square_roots[i] & UINT64_MAX << (64 - bits);
    }
    for (size_t at = 0; at < end; at++) {
        uint8_t byte = at < size ? bytes[at] : at == size ? 0x80 : 0;
        byte |= end - at <= 8 ? (uint8_t)((uint64_t)size * 8 >> 8 * (end - at - 1)) : 0;
        w[at % block / word] |= (uint64_t)byte << (56 - 8 * (at % word));
        if ((at + 1) % block == 0) {
            compress(state, w, bits);
            memset(w, 0, sizeof w);
        }
    }
    for (size_t at = 0; at < digest_size; at++) {
        digest[at] = (uint8_t)(state[at / word] >> (56 - 8 * (at % word)));
    }
}

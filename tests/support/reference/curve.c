#include "tests/support/reference/curve.h"

#include <string.h>

#include "tests/support/random.h"
#include "tests/support/reference/sha2.h"

__extension__ typedef unsigned __int128 two_words;

static const integer prime = {{UINT64_MAX - 18, UINT64_MAX, UINT64_MAX, UINT64_MAX >> 1}};
static const integer order = {{0x5812631a5cf5d3ed, 0x14def9dea2f79cd6, 0, (uint64_t)1 << 60}};

static integer small(uint64_t value)
{
    return (integer){{value}};
}

static integer sum(integer a, integer b)
{
    two_words carry = 0;
    for (int i = 0; i < 8; i++) {
        carry = (carry >> 64) + a.words[i] + b.words[i];
        a.words[i] = (uint64_t)carry;
    }
    return a;
}

static integer difference(integer a, integer b)
{
    for (int i = 0; i < 8; i++) {
        b.words[i] = ~b.words[i];
    }
    return sum(sum(a, b), small(1));
}

integer integer_multiply(integer a, integer b)
{
    integer product = {{0}};
    for (int i = 0; i < 4; i++) {
        two_words carry = 0;
        for (int j = 0; j < 4; j++) {
            carry = (carry >> 64) + product.words[i + j] + (two_words)a.words[i] * b.words[j];
            product.words[i + j] = (uint64_t)carry;
        }
        product.words[i + 4] = (uint64_t)(carry >> 64);
    }
    return product;
}

bool integer_below(integer a, integer b)
{
    int i = 7;
    while (i && a.words[i] == b.words[i]) {
        i--;
    }
    return a.words[i] < b.words[i];
}

static bool bit_of(integer x, int bit)
{
    return x.words[bit / 64] >> bit % 64 & 1;
}

static integer modulo_order(integer x)
{
    integer rest = {{0}};
    for (int bit = 511; bit >= 0; bit--) {
        rest = sum(sum(rest, rest), small(bit_of(x, bit)));
        rest = integer_below(rest, order) ? rest : difference(rest, order);
    }
    return rest;
}

/* 2^256 is 38. */
static integer modulo_prime(integer x)
{
    while (x.words[4] | x.words[5] | x.words[6] | x.words[7]) {
        two_words carry = 0;
        for (int i = 0; i < 4; i++) {
            carry = (carry >> 64) + x.words[i] + (two_words)x.words[i + 4] * 38;
            x.words[i] = (uint64_t)carry;
            x.words[i + 4] = 0;
        }
        x.words[4] = (uint64_t)(carry >> 64);
    }
    while (!integer_below(x, prime)) {
        x = difference(x, prime);
    }
    return x;
}

static integer times(integer a, integer b)
{
    return modulo_prime(integer_multiply(a, b));
}
static integer plus(integer a, integer b)
{
    return modulo_prime(sum(a, b));
}
static integer minus(integer a, integer b)
{
    return plus(a, difference(prime, b));
}
static bool equal(integer a, integer b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

/* x to the power (p + addend) / 2^shift. */
static integer power(integer x, int addend, int shift)
{
    integer exponent = prime, result = small(1);
    exponent.words[0] += (uint64_t)addend;
    for (int bit = 255; bit >= shift; bit--) {
        result = times(result, result);
        result = bit_of(exponent, bit) ? times(result, x) : result;
    }
    return result;
}

static integer over(integer a, integer b)
{
    return times(a, power(b, -2, 0));
}

static integer read_integer(const uint8_t *bytes, size_t size)
{
    integer x = {{0}};
    memcpy(x.words, bytes, size);
    return x;
}

typedef struct projective {
    integer x, y, z;
} projective;

static integer d;
static projective base;

/* x = (x1 y2 + y1 x2) / (1 + e) and y = (y1 y2 + x1 x2) / (1 - e), where e = d x1 x2 y1 y2. */
static projective add_points(projective p, projective q)
{
    integer zz = times(p.z, q.z), xx = times(p.x, q.x), yy = times(p.y, q.y);
    integer e = times(d, times(xx, yy)), one = times(zz, zz);
    integer x = times(zz, plus(times(p.x, q.y), times(p.y, q.x))), y = times(zz, plus(xx, yy));
    return (projective){times(x, minus(one, e)), times(y, plus(one, e)),
                        times(plus(one, e), minus(one, e))};
}

static projective multiple(projective p, integer factor)
{
    projective result = {small(0), small(1), small(1)};
    for (int bit = 0; bit < 256 && !equal(factor, small(0)); bit++, p = add_points(p, p)) {
        result = bit_of(factor, bit) ? add_points(result, p) : result;
        factor.words[bit / 64] &= ~((uint64_t)1 << bit % 64);
    }
    return result;
}

static bool decode(projective *p, const uint8_t *bytes)
{
    integer y = read_integer(bytes, 32);
    y.words[3] &= UINT64_MAX >> 1;
    y = modulo_prime(y);
    integer square = over(minus(times(y, y), small(1)), plus(times(d, times(y, y)), small(1)));
    integer x = power(square, 3, 3);
    x = equal(times(x, x), square) ? x : times(x, power(small(2), -1, 2));
    *p = (projective){bit_of(x, 0) == bytes[31] >> 7 ? x : minus(small(0), x), y, small(1)};
    return equal(times(x, x), square);
}

static void encode(uint8_t *bytes, projective p)
{
    integer inverse = over(small(1), p.z);
    memcpy(bytes, times(p.y, inverse).words, 32);
    bytes[31] |= (uint8_t)(bit_of(times(p.x, inverse), 0) << 7);
}

static void find_constants(void)
{
    if (!d.words[0]) {
        d = over(minus(small(0), small(121665)), small(121666));
        integer y = over(small(4), small(5));
        decode(&base, (const uint8_t *)y.words);
    }
}

static void fill(uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (uint8_t)random_word();
    }
}

static projective random_small_point(void)
{
    uint8_t bytes[32];
    projective p;
    do {
        fill(bytes, sizeof bytes);
    } while (!decode(&p, bytes));
    return multiple(p, order);
}

signing_key random_key(bool odd)
{
    find_constants();
    signing_key key;
    fill(key.bytes, sizeof key.bytes);
    unsigned kind = odd ? random_between(1, 4) : 0;
    key.secret = kind < 2 ? modulo_order(read_integer(key.bytes, 32)) : small(0);
    if (kind < 3) {
        projective p = multiple(base, key.secret);
        encode(key.bytes, kind ? add_points(p, random_small_point()) : p);
    } else if (kind == 3) {
        /* y is 1, or p - 1, p, p + 1, and so on, with either sign. */
        integer y = random_one_in(4) ? small(1) : prime;
        y.words[0] += equal(y, prime) ? random_between(0, random_one_in(4) ? 19 : 2) - 1ULL : 0;
        memcpy(key.bytes, y.words, sizeof key.bytes);
        key.bytes[31] |= random_one_in(2) ? 0x80 : 0;
    }
    return key;
}

void sample_digest(uint8_t *digest, const uint8_t *key, const sample *signed_message)
{
    uint8_t bytes[64 + MAX_SAMPLE_MESSAGE];
    memcpy(bytes, signed_message->signature, 32);
    memcpy(bytes + 32, key, 32);
    memcpy(bytes + 64, signed_message->message, signed_message->size);
    reference_sha2(digest, 64, bytes, 64 + signed_message->size);
}

static integer challenge_of(const uint8_t *key, const sample *signed_message)
{
    uint8_t digest[64];
    sample_digest(digest, key, signed_message);
    return modulo_order(read_integer(digest, sizeof digest));
}

sample random_sample(const signing_key *key, size_t size, bool odd)
{
    sample made = {.size = size};
    fill(made.message, size);
    unsigned kind = odd ? random_between(1, 6) : 0;
    signing_key nonce = random_key(kind > 3);
    memcpy(made.signature, nonce.bytes, 32);
    integer s = modulo_order(
        sum(nonce.secret, integer_multiply(challenge_of(key->bytes, &made), key->secret)));
    s = kind == 1 ? sum(s, integer_multiply(order, small(random_between(1, 14)))) : s;
    memcpy(made.signature + 32, s.words, 32);
    made.signature[random_between(0, 63)] ^= kind == 2 ? 1 << random_between(0, 7) : 0;
    made.message[random_between(0, size ? size - 1 : 0)] ^= kind == 3;
    return made;
}

bool reference_verify(const uint8_t *key, const sample *signed_message)
{
    find_constants();
    projective a, r;
    integer s = read_integer(signed_message->signature + 32, 32);
    if (!decode(&a, key) || !decode(&r, signed_message->signature) || !integer_below(s, order)) {
        return false;
    }
    projective left = multiple(multiple(base, s), small(8));
    projective right =
        multiple(add_points(r, multiple(a, challenge_of(key, signed_message))), small(8));
    return equal(times(left.x, right.z), times(right.x, left.z)) &&
           equal(times(left.y, right.z), times(right.y, left.z));
}

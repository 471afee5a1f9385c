#include "tests/support/reference/challenger.h"

#include <string.h>

#include "tests/support/check.h"

static bool is_duplex(const challenger *self)
{
    return weft_hash_is_poseidon2(self->choice.hash);
}

static size_t rate_of(const challenger *self)
{
    return sponge_width(self->choice.hash) - WEFT_DIGEST_WORDS;
}

static void permute(challenger *self)
{
    size_t rate = rate_of(self);
    if (self->observed && !self->overwrite) {
        memset(self->sponge + self->observed, 0, (rate - self->observed) * sizeof *self->sponge);
        self->sponge[rate] = mod_add(self->choice.in, self->sponge[rate], (uint32_t)self->observed);
    }
    plain_poseidon2(self->choice, self->sponge, sponge_width(self->choice.hash));
    self->observed = 0;
    self->available = rate;
}

void challenger_seed(challenger *self, const void *bytes, size_t size)
{
    if (is_duplex(self)) {
        for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
            memcpy(&self->sponge[self->observed++], (const uint8_t *)bytes + at, sizeof(uint32_t));
            self->available = 0;
            if (self->observed == rate_of(self)) {
                permute(self);
            }
        }
    } else if (size) {
        uint8_t *longer = keep(self->observed + size, 1);
        if (self->message) {
            memcpy(longer, self->message, self->observed);
        }
        memcpy(longer + self->observed, bytes, size);
        self->message = longer;
        self->observed += size;
        self->available = 0;
    }
}

void challenger_observe(challenger *self, matrix words)
{
    size_t count = words.rows * words.columns;
    uint32_t *taken = keep(count, sizeof *taken);
    for (size_t i = 0; i < count; i++) {
        taken[i] = is_duplex(self) ? canonical_of(self->choice.in, words.words[i]) : words.words[i];
    }
    challenger_seed(self, taken, count * sizeof *taken);
}

static uint32_t sample_byte(challenger *self)
{
    if (!self->available) {
        uint32_t *digest = keep(WEFT_DIGEST_WORDS, sizeof *digest);
        (self->choice.hash == WEFT_KECCAK ? plain_keccak256 : plain_blake3)(
            digest, self->message ? self->message : (const void *)"", self->observed);
        self->message = (uint8_t *)digest;
        self->observed = self->available = WEFT_DIGEST_WORDS * sizeof *digest;
    }
    return self->message[--self->available];
}

static uint32_t sample_word(challenger *self)
{
    if (is_duplex(self)) {
        if (!self->available) {
            permute(self);
        }
        return self->sponge[--self->available];
    }
    uint32_t word = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        word |= sample_byte(self) << shift;
    }
    return word;
}

matrix challenger_sample(challenger *self, size_t rows, size_t columns)
{
    matrix sampled = matrix_zero(rows, columns);
    for (size_t i = 0; i < rows * columns;) {
        sampled.words[i] = sample_word(self) % (1U << 31);
        i += sampled.words[i] < self->choice.in->modulus;
    }
    return sampled;
}

matrix challenger_indices(challenger *self, size_t count, unsigned bits)
{
    matrix indices = matrix_zero(count, 1);
    for (size_t i = 0; i < count; i++) {
        indices.words[i] = sample_word(self) % (1U << bits);
    }
    return indices;
}

uint32_t challenger_grind(challenger *self, unsigned bits, bool holds)
{
    if (!bits) {
        return !holds;
    }
    /* Plonky3 makes a byte challenger hash what is pending, so that each try is one block. */
    if (!is_duplex(self)) {
        sample_byte(self);
    }
    for (uint32_t candidate = 0;; candidate++) {
        challenger attempt = *self;
        uint32_t witness = montgomery_of(self->choice.in, candidate);
        challenger_observe(&attempt, (matrix){&witness, 1, 1});
        if ((sample_word(&attempt) % (1U << bits) == 0) == holds) {
            *self = attempt;
            return witness;
        }
    }
}

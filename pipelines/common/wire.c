#include "pipelines/common/wire.h"

#include <stdlib.h>
#include <string.h>

#include "weft/stark.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are copied as they lie in memory");

static bool has_bytes(wire *self, size_t count, size_t size, const char *what)
{
    if (!self->status && self->in && count > (self->size - self->position) / size) {
        self->status = weft_fail(self->error, WEFT_INVALID, "the proof ends early, in %s", what);
    }
    return !self->status;
}

static void varint(wire *self, uint64_t *value, unsigned bits, const char *what)
{
    uint64_t rest = *value;
    for (unsigned shift = 0; has_bytes(self, 1, 1, what); shift += 7, rest >>= 7) {
        uint8_t byte = self->in ? self->in[self->position] : (rest & 0x7f) | (rest > 0x7f) << 7;
        if (self->out) {
            self->out[self->position] = byte;
        }
        self->position++;
        if (self->in) {
            *value = (shift ? *value : 0) | (uint64_t)(byte & 0x7f) << shift;
        }
        /* One spelling for each number, so that a proof has one encoding. */
        if ((bits - shift <= 7 && byte >> (bits - shift)) || (shift && !byte)) {
            self->status = weft_fail(self->error, WEFT_INVALID, "a malformed %s in %s",
                                     bits == 64 ? "digest" : "length", what);
        }
        if (byte < 0x80) {
            return;
        }
    }
}

void weft_wire_number(wire *self, size_t *value, const char *what)
{
    uint64_t number = *value;
    varint(self, &number, 35, what);
    *value = number;
}

/* Only digests of mostly zeros, which no hash gives, are shorter on the wire than in memory. */
static bool has_room(wire *self, size_t words, const char *what)
{
    self->stored += words;
    if (!self->status && self->in && self->stored > self->size / sizeof(uint32_t)) {
        self->status = weft_fail(self->error, WEFT_INVALID, "the proof ends early, in %s", what);
    }
    return !self->status;
}

void weft_wire_fixed(wire *self, size_t expected, const char *what)
{
    size_t found = expected;
    weft_wire_number(self, &found, what);
    if (!self->status && found != expected) {
        self->status =
            weft_fail(self->error, WEFT_REJECTED,
                      "%s: the proof has %zu where the statement and the parameters call for %zu",
                      what, found, expected);
    }
}

void weft_wire_reserve(wire *self, uint32_t **array, size_t count, const char *what)
{
    if (self->in && has_room(self, count, what)) {
        *array = self->storage;
        self->storage += count;
    }
}

static void move_words(wire *self, uint32_t *array, size_t first, size_t count, bool elements,
                       const char *what)
{
    if (!has_bytes(self, count, sizeof(uint32_t), what) || !count) {
        return;
    }
    if (self->out) {
        memcpy(self->out + self->position, array + first, count * sizeof(uint32_t));
    }
    if (self->in) {
        memcpy(array + first, self->in + self->position, count * sizeof(uint32_t));
        uint32_t largest = 0;
        for (size_t i = first; i < first + count; i++) {
            largest = array[i] > largest ? array[i] : largest;
        }
        if (elements && largest >= weft_field_describe(self->field)->modulus) {
            self->status =
                weft_fail(self->error, WEFT_REJECTED, "%s: a value outside the field", what);
        }
    }
    self->position += count * sizeof(uint32_t);
}

void weft_wire_part(wire *self, uint32_t *array, size_t first, size_t count, const char *what)
{
    move_words(self, array, first, count, true, what);
}

void weft_wire_words(wire *self, uint32_t **array, size_t first, size_t count, bool elements,
                     const char *what)
{
    uint32_t *room = *array;
    weft_wire_reserve(self, &room, count, what);
    *array = first ? *array : room;
    move_words(self, *array, first, count, elements, what);
}

void weft_wire_vector(wire *self, uint32_t **array, size_t first, size_t count, size_t size,
                      const char *what)
{
    weft_wire_fixed(self, count, what);
    weft_wire_words(self, array, first * size, count * size, true, what);
}

void weft_wire_digests(wire *self, uint32_t **array, size_t count, const char *what)
{
    size_t words = count * WEFT_DIGEST_WORDS;
    if (self->hash != WEFT_KECCAK) {
        weft_wire_words(self, array, 0, words, weft_hash_is_poseidon2(self->hash), what);
        return;
    }
    weft_wire_reserve(self, array, words, what);
    for (size_t i = 0; i < words && !self->status; i += 2) {
        uint64_t number = 0;
        if (self->in) {
            varint(self, &number, 64, what);
            memcpy(*array + i, &number, sizeof number);
        } else {
            memcpy(&number, *array + i, sizeof number);
            varint(self, &number, 64, what);
        }
    }
}

void weft_wire_witness(wire *self, uint32_t **word)
{
    weft_wire_words(self, word, 0, 1, true, "a proof of work");
}

weft_status weft_wire_finish(const wire *reader)
{
    if (!reader->status && reader->position < reader->size) {
        return weft_fail(reader->error, WEFT_INVALID, "%zu bytes follow the end of the proof",
                         reader->size - reader->position);
    }
    return reader->status;
}

void weft_proof_free(weft_proof *proof)
{
    if (proof) {
        free(proof->bytes);
        *proof = (weft_proof){0};
    }
}

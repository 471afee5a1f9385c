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

void weft_wire_number(wire *self, size_t *value, const char *what)
{
    size_t rest = *value;
    for (unsigned shift = 0; has_bytes(self, 1, 1, what); shift += 7, rest >>= 7) {
        uint8_t byte = self->in ? self->in[self->position] : (rest & 0x7f) | (rest > 0x7f) << 7;
        if (self->out) {
            self->out[self->position] = byte;
        }
        self->position++;
        if (self->in) {
            *value = (shift ? *value : 0) | (size_t)(byte & 0x7f) << shift;
        }
        /* One spelling for each number, so that a proof has one encoding. */
        if (shift > 28 || (shift && !byte)) {
            self->status = weft_fail(self->error, WEFT_INVALID, "a malformed length in %s", what);
        }
        if (byte < 0x80) {
            return;
        }
    }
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

void weft_wire_words(wire *self, uint32_t **array, size_t first, size_t count, bool elements,
                     const char *what)
{
    if (!has_bytes(self, count, sizeof(uint32_t), what)) {
        return;
    }
    if (self->out && count) {
        memcpy(self->out + self->position, *array + first, count * sizeof(uint32_t));
    }
    if (self->in) {
        *array = first ? *array : self->storage;
        memcpy(self->storage, self->in + self->position, count * sizeof(uint32_t));
        uint32_t largest = 0;
        for (size_t i = 0; i < count; i++) {
            largest = self->storage[i] > largest ? self->storage[i] : largest;
        }
        if (elements && largest >= weft_field_describe(self->field)->modulus) {
            self->status =
                weft_fail(self->error, WEFT_REJECTED, "%s: a value outside the field", what);
        }
        self->storage += count;
    }
    self->position += count * sizeof(uint32_t);
}

void weft_wire_vector(wire *self, uint32_t **array, size_t first, size_t count, size_t size,
                      const char *what)
{
    weft_wire_fixed(self, count, what);
    weft_wire_words(self, array, first * size, count * size, true, what);
}

void weft_wire_digests(wire *self, uint32_t **array, size_t count, const char *what)
{
    weft_wire_words(self, array, 0, count * WEFT_DIGEST_WORDS, self->hash != WEFT_BLAKE3, what);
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

#include "pipelines/common/separator.h"

#include <endian.h>
#include <stdio.h>
#include <string.h>

#include "kernels/keccak.h"

#define PROTOCOL_BYTES 64
#define NO_LENGTH (SIZE_MAX - 1)

void weft_protocol_begin(protocol *self, const char *name, uint8_t version, weft_field field,
                         unsigned degree)
{
    self->name = name;
    self->version = version;
    self->field = field;
    self->degree = degree;
    self->step_count = self->instance_size = 0;
}

void weft_protocol_step(protocol *self, const char *kind, const char *label, size_t length,
                        step_content content)
{
    self->steps[self->step_count++] = (protocol_step){kind, label, length, content, 0};
}

void weft_protocol_indices(protocol *self, const char *label, size_t count, step_content content,
                           unsigned bits)
{
    self->steps[self->step_count++] =
        (protocol_step){"Atomic Challenge", label, count, content, bits};
}

void weft_protocol_work(protocol *self, const char *label, unsigned bits)
{
    if (bits) {
        weft_protocol_step(self, "Atomic Pow", label, bits, STEP_BASE);
    }
}

void weft_protocol_bracket(protocol *self, const char *label)
{
    weft_protocol_step(self, "Begin Protocol", label, NO_LENGTH, STEP_MARKER);
    weft_protocol_step(self, "End Protocol", label, NO_LENGTH, STEP_MARKER);
}

static uint8_t *put_big_endian(uint8_t *at, uint64_t value, size_t size)
{
    value = htobe64(value);
    return mempcpy(at, (uint8_t *)&value + sizeof value - size, size);
}

static void add_instance(protocol *self, uint64_t value, size_t size)
{
    put_big_endian(put_big_endian(self->instance + self->instance_size, size, 4), value, size);
    self->instance_size += 4 + size;
}

void weft_protocol_number(protocol *self, uint64_t number)
{
    add_instance(self, number, sizeof number);
}

void weft_protocol_numbers(protocol *self, const uint64_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        weft_protocol_number(self, numbers[i]);
    }
}

void weft_protocol_byte(protocol *self, uint8_t byte)
{
    add_instance(self, byte, sizeof byte);
}

#define TAG_BYTES 96

static void name_algebra(char *tag, uint32_t modulus, unsigned degree, const char *basis)
{
    uint8_t digest[KECCAK_DIGEST_BYTES];
    keccak hash = {0};
    weft_keccak_update(&hash, basis, strlen(basis));
    weft_keccak_finish(digest, &hash);
    int used = snprintf(tag, TAG_BYTES, "Algebra(%u^%u;", modulus, degree);
    for (size_t i = 0; i < sizeof digest; i++) {
        used += snprintf(tag + used, 4, "%02x%s", digest[i], i + 1 < sizeof digest ? "" : ")");
    }
}

static void hash_steps(uint8_t *digest, const protocol *self)
{
    static const char *const bases[WEFT_FIELD_COUNT][2] = {
        [WEFT_BABYBEAR] = {"p3-power-basis-v1:X^4-11", "p3-power-basis-v1:X^5-2"},
        [WEFT_KOALABEAR] = {"p3-power-basis-v1:X^4-3", "p3-power-basis-v1:X^5+X^2-1"},
    };
    char tags[STEP_MARKER + 1][TAG_BYTES] = {[STEP_OPAQUE] = "Opaque", [STEP_MARKER] = "Marker"};
    uint32_t modulus = weft_field_describe(self->field)->modulus;
    name_algebra(tags[STEP_BASE], modulus, 1, "p3-scalar-basis-v1");
    name_algebra(tags[STEP_EXTENSION], modulus, self->degree,
                 bases[self->field][self->degree - WEFT_MIN_EXTENSION]);

    char line[1024];
    keccak hash = {0};
    int used = snprintf(line, sizeof line, "Plonky3 Fiat-Shamir Transcript (%zu interactions)\n",
                        self->step_count);
    weft_keccak_update(&hash, line, (size_t)used);
    int digits = 1 + (self->step_count > 10) + (self->step_count > 100) + (self->step_count > 1000);
    for (size_t i = 0; i < self->step_count; i++) {
        protocol_step next = self->steps[i];
        if (next.content == STEP_BITS || next.content == STEP_UNIFORM_BITS) {
            (void)snprintf(tags[next.content], TAG_BYTES, "%sBits(%u)",
                           next.content == STEP_BITS ? "" : "Uniform", next.bits);
        }
        char fixed[32];
        (void)snprintf(fixed, sizeof fixed, "Fixed(%zu)", next.length);
        const char *single = next.length == STEP_SCALAR ? "Scalar" : "None";
        used = snprintf(line, sizeof line, "%0*zu %s %zu %s %s %s\n", digits, i, next.kind,
                        strlen(next.label), next.label, next.length < NO_LENGTH ? fixed : single,
                        tags[next.content]);
        weft_keccak_update(&hash, line, (size_t)used);
    }
    weft_keccak_finish(digest, &hash);
}

separator weft_protocol_finish(const protocol *self)
{
    separator made = {0};
    uint8_t bytes[3 * (sizeof made.words / sizeof *made.words - 1)] = {self->version};
    memcpy(bytes + 1, self->name, strlen(self->name));
    bytes[PROTOCOL_BYTES - 1] = (uint8_t)strlen(self->name);
    hash_steps(bytes + PROTOCOL_BYTES, self);
    uint8_t *at =
        put_big_endian(bytes + PROTOCOL_BYTES + KECCAK_DIGEST_BYTES, self->instance_size, 4);
    at = mempcpy(at, self->instance, self->instance_size);
    *at++ = 0x80;
    made.words[made.count++] = weft_to_montgomery(self->field, (uint32_t)(at - bytes));
    for (const uint8_t *next = bytes; next < at; next += 3) {
        made.words[made.count++] =
            weft_to_montgomery(self->field, (uint32_t)(next[0] | next[1] << 8 | next[2] << 16));
    }
    return made;
}

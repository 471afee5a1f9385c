/* Plonky3's domain separators. Each names a protocol, hashes a listing of its steps, and adds the
 * numbers of the instance. The transcript observes their length, then their bytes three at a time.
 */
#include <endian.h>
#include <stdio.h>
#include <string.h>

#include "kernels/keccak.h"
#include "pipelines/stark/shape.h"

#define PROTOCOL_BYTES 64
#define MAX_NUMBERS (WEFT_AIR_MAX_DEGREE + 3)
#define MAX_STEPS (WEFT_AIR_MAX_DEGREE + 5)
#define SCALAR SIZE_MAX
#define MARKER (SIZE_MAX - 1)

typedef enum content { OPAQUE, BASE, EXTENSION, INDICES, BRACKET, CONTENTS } content;

typedef struct step {
    const char *kind, *label;
    size_t length;
    content content;
} step;

typedef struct protocol {
    const char *name;
    step steps[MAX_STEPS];
    size_t step_count;
    uint64_t numbers[MAX_NUMBERS];
    size_t number_count;
} protocol;

static void add(protocol *self, const char *kind, const char *label, size_t length, content what)
{
    self->steps[self->step_count++] = (step){kind, label, length, what};
}

static void add_work(protocol *self, const char *label, int bits)
{
    if (bits) {
        add(self, "Atomic Pow", label, (size_t)bits, BASE);
    }
}

static void add_bracket(protocol *self, const char *label)
{
    add(self, "Begin Protocol", label, MARKER, BRACKET);
    add(self, "End Protocol", label, MARKER, BRACKET);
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

static void hash_steps(uint8_t *digest, const protocol *self, const stark_shape *shape)
{
    static const char *const bases[WEFT_FIELD_COUNT][2] = {
        [WEFT_BABYBEAR] = {"p3-power-basis-v1:X^4-11", "p3-power-basis-v1:X^5-2"},
        [WEFT_KOALABEAR] = {"p3-power-basis-v1:X^4-3", "p3-power-basis-v1:X^5+X^2-1"},
    };
    char tags[CONTENTS][TAG_BYTES] = {[OPAQUE] = "Opaque", [BRACKET] = "Marker"};
    uint32_t modulus = weft_field_describe(shape->field)->modulus;
    name_algebra(tags[BASE], modulus, 1, "p3-scalar-basis-v1");
    name_algebra(tags[EXTENSION], modulus, shape->degree,
                 bases[shape->field][shape->degree - WEFT_MIN_EXTENSION]);
    (void)snprintf(tags[INDICES], TAG_BYTES, "Bits(%u)", shape->log_height);

    char line[1024];
    keccak hash = {0};
    int used = snprintf(line, sizeof line, "Plonky3 Fiat-Shamir Transcript (%zu interactions)\n",
                        self->step_count);
    weft_keccak_update(&hash, line, (size_t)used);
    int digits = 1 + (self->step_count > 10) + (self->step_count > 100);
    for (size_t i = 0; i < self->step_count; i++) {
        step next = self->steps[i];
        char fixed[32];
        (void)snprintf(fixed, sizeof fixed, "Fixed(%zu)", next.length);
        const char *single = next.length == SCALAR ? "Scalar" : "None";
        used = snprintf(line, sizeof line, "%0*zu %s %zu %s %s %s\n", digits, i, next.kind,
                        strlen(next.label), next.label, next.length < MARKER ? fixed : single,
                        tags[next.content]);
        weft_keccak_update(&hash, line, (size_t)used);
    }
    weft_keccak_finish(digest, &hash);
}

static uint8_t *put_big_endian(uint8_t *at, uint64_t value, size_t size)
{
    value = htobe64(value);
    return mempcpy(at, (uint8_t *)&value + sizeof value - size, size);
}

static separator finish(const protocol *self, const stark_shape *shape)
{
    separator made = {0};
    uint8_t bytes[3 * (sizeof made.words / sizeof *made.words - 1)] = {1};
    memcpy(bytes + 1, self->name, strlen(self->name));
    bytes[PROTOCOL_BYTES - 1] = (uint8_t)strlen(self->name);
    hash_steps(bytes + PROTOCOL_BYTES, self, shape);
    uint8_t *at =
        put_big_endian(bytes + PROTOCOL_BYTES + KECCAK_DIGEST_BYTES, 12 * self->number_count, 4);
    for (size_t i = 0; i < self->number_count; i++) {
        at = put_big_endian(put_big_endian(at, 8, 4), self->numbers[i], 8);
    }
    *at++ = 0x80;
    made.words[made.count++] = weft_to_montgomery(shape->field, (uint32_t)(at - bytes));
    for (const uint8_t *next = bytes; next < at; next += 3) {
        made.words[made.count++] =
            weft_to_montgomery(shape->field, (uint32_t)(next[0] | next[1] << 8 | next[2] << 16));
    }
    return made;
}

separator weft_stark_separator(const stark_shape *shape)
{
    /* The zeros are for preprocessed and periodic columns. */
    protocol self = {.name = "p3-uni-stark",
                     .numbers = {shape->log_rows, shape->log_rows, shape->info->columns, 0, 0,
                                 two_to(shape->log_chunks), shape->info->opens_next_row, 0},
                     .number_count = 8};
    add(&self, "Atomic Message", "trace_commitment", SCALAR, OPAQUE);
    add(&self, "Atomic Public", "public_values", shape->info->public_values, BASE);
    add(&self, "Atomic Challenge", "alpha", SCALAR, EXTENSION);
    add(&self, "Atomic Message", "quotient_commitment", SCALAR, OPAQUE);
    add_work(&self, "ood_pow", shape->parameters.ood_grinding);
    add(&self, "Atomic Challenge", "zeta", SCALAR, EXTENSION);
    add_bracket(&self, "opening_argument");
    return finish(&self, shape);
}

separator weft_opening_separator(const stark_shape *shape)
{
    unsigned points = shape->info->opens_next_row ? 2 : 1;
    size_t chunks = two_to(shape->log_chunks);
    protocol self = {.name = "p3-fri-pcs", .numbers = {2, 1, points, chunks}, .number_count = 4};
    for (unsigned point = 0; point < points; point++) {
        add(&self, "Atomic Message", "claimed_evaluations", shape->info->columns, EXTENSION);
    }
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        add(&self, "Atomic Message", "claimed_evaluations", shape->degree, EXTENSION);
        self.numbers[self.number_count++] = 1;
    }
    add_work(&self, "batch_pow", shape->parameters.batch_grinding);
    add(&self, "Atomic Challenge", "alpha", SCALAR, EXTENSION);
    add_bracket(&self, "low_degree_test");
    return finish(&self, shape);
}

separator weft_fri_separator(const stark_shape *shape)
{
    const weft_stark_parameters *parameters = &shape->parameters;
    protocol self = {
        .name = "p3-fri",
        .numbers = {(uint64_t)parameters->log_blowup, (uint64_t)parameters->max_log_arity},
        .number_count = 2};
    for (size_t t = TREE_FRI; t < shape->tree_count; t++) {
        add(&self, "Atomic Message", "commit_phase_commitment", SCALAR, OPAQUE);
        add_work(&self, "commit_pow", parameters->commit_grinding);
        add(&self, "Atomic Challenge", "fold_challenge", SCALAR, EXTENSION);
        self.numbers[self.number_count++] = shape->trees[t].log_arity;
    }
    add(&self, "Atomic Message", "final_poly", shape->final_length, EXTENSION);
    add_work(&self, "query_pow", parameters->query_grinding);
    add(&self, "Atomic Challenge", "query_indices", shape->queries, INDICES);
    return finish(&self, shape);
}

/* Plonky3's domain separators. Each names a protocol, hashes a listing of its steps, and adds the
 * numbers of the instance. The transcript observes their length, then their bytes three at a time.
 */
#ifndef WEFT_PIPELINES_COMMON_SEPARATOR_H
#define WEFT_PIPELINES_COMMON_SEPARATOR_H

#include "weft/field.h"

/* A pipeline's own limits must keep it within these. A number takes 12 bytes. */
#define SEPARATOR_STEPS 4096
#define SEPARATOR_INSTANCE_BYTES 49152

/* The length of a step that is one value. */
#define STEP_SCALAR SIZE_MAX

typedef enum step_content {
    STEP_OPAQUE,
    STEP_BASE,
    STEP_EXTENSION,
    STEP_BITS,
    STEP_UNIFORM_BITS,
    STEP_MARKER,
} step_content;

typedef struct protocol_step {
    const char *kind, *label;
    size_t length;
    step_content content;
    unsigned bits; /* of an index */
} protocol_step;

typedef struct protocol {
    const char *name;
    uint8_t version;
    weft_field field;
    unsigned degree; /* of the extension */
    protocol_step steps[SEPARATOR_STEPS];
    size_t step_count;
    uint8_t instance[SEPARATOR_INSTANCE_BYTES];
    size_t instance_size;
} protocol;

void weft_protocol_begin(protocol *self, const char *name, uint8_t version, weft_field field,
                         unsigned degree);

/* `kind` is "Atomic Message", "Atomic Public" or "Atomic Challenge". */
void weft_protocol_step(protocol *self, const char *kind, const char *label, size_t length,
                        step_content content);
void weft_protocol_indices(protocol *self, const char *label, size_t count, step_content content,
                           unsigned bits);

/* No step for no work. */
void weft_protocol_work(protocol *self, const char *label, unsigned bits);

/* The place where another protocol runs. */
void weft_protocol_bracket(protocol *self, const char *label);

/* Parts of the instance. */
void weft_protocol_numbers(protocol *self, const uint64_t *numbers, size_t count);
void weft_protocol_number(protocol *self, uint64_t number);
void weft_protocol_byte(protocol *self, uint8_t byte);

/* What a protocol first has the transcript observe. */
typedef struct separator {
    uint32_t words[SEPARATOR_INSTANCE_BYTES / 3 + 36];
    size_t count;
} separator;

separator weft_protocol_finish(const protocol *self);

#endif

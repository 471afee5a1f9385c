/* Proofs as postcard serialises them. One description of a layout serves to measure, write and read
 * it. Lengths are varints, and elements are their 4 little-endian bytes. */
#ifndef WEFT_PIPELINES_COMMON_WIRE_H
#define WEFT_PIPELINES_COMMON_WIRE_H

#include "weft/hash.h"

/* With neither `out` nor `in` it measures. After a failure nothing more is read. */
typedef struct wire {
    weft_field field;
    weft_hash hash;    /* of the trees: writing needs it too, as a Keccak digest is four varints */
    uint8_t *out;      /* when writing */
    const uint8_t *in; /* when reading */
    size_t position, size;
    uint32_t *storage; /* where the next words that are read go: room for `size` bytes */
    size_t stored;     /* words */
    weft_status status;
    weft_error *error;
} wire;

void weft_wire_number(wire *self, size_t *value, const char *what);

/* A length or a tag that the statement fixes. */
void weft_wire_fixed(wire *self, size_t expected, const char *what);

/* Words `first` to `first + count` of an array, which reading places when it meets its start. */
void weft_wire_words(wire *self, uint32_t **array, size_t first, size_t count, bool elements,
                     const char *what);

/* For an array of elements whose parts come in another order: gives it room when reading, and then
 * takes each part. */
void weft_wire_reserve(wire *self, uint32_t **array, size_t count, const char *what);
void weft_wire_part(wire *self, uint32_t *array, size_t first, size_t count, const char *what);

/* A vector of items of `size` elements each. */
void weft_wire_vector(wire *self, uint32_t **array, size_t first, size_t count, size_t size,
                      const char *what);

void weft_wire_digests(wire *self, uint32_t **array, size_t count, const char *what);
void weft_wire_witness(wire *self, uint32_t **word);

/* The status of a reader that must have reached the end. */
weft_status weft_wire_finish(const wire *reader);

#endif

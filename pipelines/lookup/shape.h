/* All that the table, the values' shape and the parameters fix about a proof. docs/lookup.md has
 * the argument. */
#ifndef WEFT_PIPELINES_LOOKUP_SHAPE_H
#define WEFT_PIPELINES_LOOKUP_SHAPE_H

#include "pipelines/whir/shape.h"
#include "tasks/transcript.h"
#include "weft/gkr.h"
#include "weft/lookup.h"

#define LOOKUP_DEGREE WEFT_MAX_EXTENSION
#define LOOKUP_DIGEST_SIZE 32

/* A matrix, and the powers of two that it is padded to. */
typedef struct padded_shape {
    size_t rows, columns;
    unsigned log_rows, log_columns;
} padded_shape;

struct weft_lookup_table {
    weft_field field;
    padded_shape shape;
    uint32_t *words; /* Montgomery forms, column after column; padding rows repeat the first */
    uint8_t digest[LOOKUP_DIGEST_SIZE];
};

/* The two circuits, and the two commitments: of the values, and of the table's multiplicities. */
enum { SIDE_VALUES, SIDE_TABLE, SIDES };

/* The places of a side's fraction among GKR's outputs and claims. */
#define NUMERATOR(side) (2 * (size_t)(side))
#define DENOMINATOR(side) (2 * (size_t)(side) + 1)

typedef struct lookup_shape {
    weft_lookup_parameters parameters;
    const weft_lookup_table *table;
    padded_shape values;
    whir_shape openings[SIDES];
    weft_gkr_instance circuits[SIDES];
    weft_gkr_sizes gkr;
    unsigned work; /* before the challenges of the fingerprints */
    double bits;
} lookup_shape;

/* `what` is "the table" or "the values". */
weft_status weft_lookup_pad(padded_shape *padded, size_t rows, size_t columns, const char *what,
                            weft_error *error);

/* WHIR's parameters, with no level asked of them yet. */
weft_whir_parameters weft_lookup_scheme(const weft_lookup_parameters *parameters);

weft_status weft_lookup_shape_of(lookup_shape *shape, const weft_lookup_table *table, size_t rows,
                                 const weft_lookup_parameters *parameters, weft_error *error);

static inline weft_gkr_batch lookup_batch(const lookup_shape *shape)
{
    return (weft_gkr_batch){shape->parameters.field, LOOKUP_DEGREE, shape->circuits, SIDES};
}

/* Names the first word that is not below the modulus, if there is one. */
weft_status weft_lookup_check_range(weft_field field, const weft_trace *matrix, const char *what,
                                    weft_error *error);

/* Memory for words that are read at random, on huge pages if it is large. free() takes it. */
uint32_t *weft_lookup_allocate(size_t words);

static inline uint32_t trace_word(const weft_trace *matrix, size_t row, size_t column)
{
    return matrix->values[matrix->layout.column_major ? column * matrix->rows + row
                                                      : row * matrix->columns + column];
}

/* The digests that bind a statement. */

weft_status weft_lookup_digest_table(weft_lookup_table *table, weft_error *error);
weft_status weft_lookup_commitment(uint8_t commitment[WEFT_COMMITMENT_SIZE],
                                   const weft_lookup_parameters *parameters, padded_shape values,
                                   const uint32_t *root, weft_error *error);

weft_transcript_config weft_lookup_transcript(const lookup_shape *shape);

/* Starts the transcript with the parameters, the sizes and the table. */
weft_status weft_lookup_start(weft_transcript *transcript, const lookup_shape *shape,
                              weft_error *error);

#endif

/* Batched GKR for grand products and LogUp sums, as Stwo defines it.
 *
 * A proof reduces claims about the circuits' outputs to claims about their inputs. Two things are
 * left to the caller: to put the sizes and the inputs' commitments in the transcript beforehand,
 * and to check the claims about the inputs afterwards. */
#ifndef WEFT_GKR_H
#define WEFT_GKR_H

#include "weft/sumcheck.h"

#define WEFT_MAX_GKR_INSTANCES 4096

typedef struct weft_gkr_instance {
    weft_layer_kind kind; /* of its input */
    unsigned variables;   /* of its input: 1 to WEFT_MAX_VARIABLES */
} weft_gkr_instance;

typedef struct weft_gkr_batch {
    weft_field field;
    unsigned extension_degree;
    const weft_gkr_instance *instances;
    size_t count;
} weft_gkr_batch;

/* Counts of elements of the extension. */
typedef struct weft_gkr_sizes {
    size_t proof;
    size_t point;  /* the most variables; an instance with fewer takes the last coordinates */
    size_t claims; /* for each instance in turn: a product; or a numerator, then a denominator */
} weft_gkr_sizes;

/* Also checks the batch. */
WEFT_API weft_status weft_gkr_measure(weft_gkr_sizes *sizes, const weft_gkr_batch *batch,
                                      weft_error *error);

/* Each has a row for each element. */
typedef struct weft_gkr_views {
    weft_view proof; /* its first rows are the circuits' outputs, ordered as the claims are */
    weft_view point;
    weft_view claims; /* the inputs' values at the point */
} weft_gkr_views;

/* Records the prover. It leaves the inputs as they are. */
WEFT_API weft_gkr_views weft_gkr(weft_graph *graph, weft_field field, const weft_layer *inputs,
                                 size_t count, weft_challenger challenger);

/* The verifier of that, on the calling thread. `point`, `claims` and `proof` hold elements row by
 * row, in the form of buffers, as many as weft_gkr_measure says. WEFT_OK means that the outputs are
 * right if the claims are; WEFT_REJECTED a false proof; WEFT_INVALID a word outside the field.
 * Whether an output is the one that it should be, with a denominator other than zero, is for the
 * caller to see. */
WEFT_API weft_status weft_gkr_reduce(uint32_t *point, uint32_t *claims, const weft_gkr_batch *batch,
                                     const uint32_t *proof, weft_host_challenger challenger,
                                     weft_error *error);

#endif

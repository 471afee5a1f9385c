/* Batched GKR for grand products and LogUp sums, as Stwo defines it.
 *
 * A proof reduces claims about the circuits' outputs to claims about their inputs. Two things are
 * left to the caller: to put the sizes and the inputs' commitments in the transcript beforehand,
 * and to check the claims about the inputs afterwards. */
#ifndef WEFT_GKR_H
#define WEFT_GKR_H

#include "weft/plan.h"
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

/* A proof as bytes: a header that states the batch, then each canonical word in little-endian. */
WEFT_API size_t weft_gkr_encoded_size(const weft_gkr_batch *batch); /* 0 for a bad batch */
WEFT_API weft_status weft_gkr_encode(uint8_t *bytes, const weft_gkr_batch *batch,
                                     const uint32_t *proof, weft_error *error);

/* The verifier says what the batch is. Bytes that are no proof for it are WEFT_INVALID. */
WEFT_API weft_status weft_gkr_decode(uint32_t *proof, const weft_gkr_batch *batch,
                                     const uint8_t *bytes, size_t size, weft_error *error);

/* A plan for one batch, whose inputs lie in the caller's memory. The runtime must outlive it. */
typedef struct weft_gkr_prover weft_gkr_prover;

typedef struct weft_gkr_options {
    /* A table of the extension has all its first coefficients, then all its second ones, and so on.
     * A packed one has that for 16 rows at a time, as Stwo's vectors do, and is padded to 16. */
    bool packed;
    weft_transcript_config transcript; /* of the batch's field; ignored for M31 */
} weft_gkr_options;

/* The batch and the options are copied. */
WEFT_API weft_status weft_gkr_prover_create(weft_gkr_prover **prover, weft_runtime *runtime,
                                            const weft_gkr_batch *batch,
                                            const weft_gkr_options *options, weft_error *error);
WEFT_API void weft_gkr_prover_destroy(weft_gkr_prover *prover);
WEFT_API const weft_plan *weft_gkr_prover_plan(const weft_gkr_prover *prover);

/* An input, in the form of buffers. It is read in place and never changed. A word that is not below
 * the modulus is refused, except that in M31 the modulus stands for zero, as it may in Stwo. */
typedef struct weft_gkr_input {
    const uint32_t *numerators; /* NULL for a grand product and for singles */
    const uint32_t *values;
} weft_gkr_input;

/* Room for elements row by row, as many as weft_gkr_measure says. */
typedef struct weft_gkr_result {
    uint32_t *proof, *point, *claims;
} weft_gkr_result;

/* The first member for M31, and the second for other fields. */
typedef union weft_gkr_channel {
    weft_blake2s_channel blake2s;
    weft_transcript_state transcript;
} weft_gkr_channel;

/* Takes an input for each instance, and advances the channel if it succeeds. Threads may share a
 * prover. `observer` may be NULL. */
WEFT_API weft_status weft_gkr_prove(weft_gkr_result result, weft_gkr_channel *channel,
                                    weft_gkr_prover *prover, const weft_gkr_input *inputs,
                                    const weft_observer *observer, weft_error *error);

#endif

/* Fiat-Shamir transcripts, equal to Plonky3's challengers: on the host, and as tasks of a graph. */
#ifndef WEFT_TRANSCRIPT_H
#define WEFT_TRANSCRIPT_H

#include "weft/graph.h"
#include "weft/transcript_state.h"

#define WEFT_MAX_GRINDING_BITS 26

typedef struct weft_transcript_config {
    weft_field field;
    weft_hash hash; /* BLAKE3 or Keccak-256 over bytes, or a Poseidon2 duplex */
    /* The duplex of OpenVM and of Plonky3 up to 0.5: absorbing leaves the rest of the rate as it
     * is, where the current one zeroes it and adds the length to the capacity. */
    bool overwrite;
    weft_round_constants constants;
} weft_transcript_config;

/* On the host. Elements are Montgomery forms, below the modulus. */

typedef struct weft_transcript weft_transcript;

WEFT_API weft_status weft_transcript_create(weft_transcript **transcript,
                                            const weft_transcript_config *config,
                                            weft_error *error);
WEFT_API void weft_transcript_destroy(weft_transcript *transcript);

WEFT_API void weft_transcript_export(weft_transcript_state *state,
                                     const weft_transcript *transcript);
WEFT_API weft_status weft_transcript_import(weft_transcript *transcript,
                                            const weft_transcript_state *state, weft_error *error);

/* A byte transcript takes any bytes. A duplex takes canonical elements, as 4 little-endian bytes.
 */
WEFT_API weft_status weft_transcript_seed(weft_transcript *transcript, const void *bytes,
                                          size_t size, weft_error *error);

/* Takes elements, or the words of digests made by the same family of hash. */
WEFT_API void weft_transcript_observe(weft_transcript *transcript, const uint32_t *words,
                                      size_t count);
WEFT_API uint32_t weft_transcript_sample(weft_transcript *transcript);

/* An integer below 2^bits, for up to 30 bits. */
WEFT_API uint32_t weft_transcript_sample_bits(weft_transcript *transcript, unsigned bits);

/* The same without a duplex's bias, as Plonky3's sample_uniform_bits with resampling, for up to as
 * many bits as the field's two-adicity. */
WEFT_API uint32_t weft_transcript_sample_uniform_bits(weft_transcript *transcript, unsigned bits);

/* Observes a proof of work and says whether it holds. For zero bits only the witness 0 does. */
WEFT_API bool weft_transcript_check_witness(weft_transcript *transcript, unsigned bits,
                                            uint32_t witness);

/* In a graph. */

typedef struct weft_channel weft_channel;

/* A transcript that starts from `initial`, a column of WEFT_TRANSCRIPT_WORDS words such as an input
 * bound to an exported state, or empty if that view is. It belongs to the graph. */
WEFT_API const weft_channel *
weft_channel_open(weft_graph *graph, const weft_transcript_config *config, weft_view initial);

/* The live state. Make it an output to continue on the host. */
WEFT_API weft_view weft_channel_state(const weft_channel *channel);

/* Observes the view row by row. */
WEFT_API void weft_observe(weft_graph *graph, const weft_channel *channel, weft_view values);

/* Samples `count` elements of the extension of this degree (1 for the base field), one to a row. */
WEFT_API weft_view weft_sample(weft_graph *graph, const weft_channel *channel, size_t count,
                               unsigned degree);

/* Samples a column of `count` integers below 2^bits. */
WEFT_API weft_view weft_sample_indices(weft_graph *graph, const weft_channel *channel, size_t count,
                                       unsigned bits);
WEFT_API weft_view weft_sample_uniform_indices(weft_graph *graph, const weft_channel *channel,
                                               size_t count, unsigned bits);

/* Finds the smallest witness of a proof of work, in parallel, and observes it. Returns it. */
WEFT_API weft_view weft_grind(weft_graph *graph, const weft_channel *channel, unsigned bits);

#endif

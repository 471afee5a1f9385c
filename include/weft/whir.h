/* WHIR, a commitment to a multilinear polynomial, as Plonky3's p3-whir defines it for one table of
 * one column, its PrefixProver, and open_at. It does not hide the polynomial.
 *
 * Tables and points are those of weft/multilinear.h. The transcript must be over the same field,
 * and may be a Poseidon2 duplex only if the trees are Poseidon2. */
#ifndef WEFT_WHIR_H
#define WEFT_WHIR_H

#include "weft/multilinear.h"
#include "weft/ntt.h"
#include "weft/stark.h"

#define WEFT_WHIR_MAX_POINTS 64
#define WEFT_WHIR_MAX_FOLD 8

/* How far from the code a committed word is taken to be decodable. */
typedef enum weft_decoding {
    WEFT_UNIQUE_DECODING = 0,
    WEFT_JOHNSON_BOUND = 1,
    WEFT_CAPACITY_BOUND = 2, /* half the queries of the Johnson bound, but a conjecture */
} weft_decoding;

/* Each int may be WEFT_AUTO. The commitment depends on the members down to `cap_height` only. */
typedef struct weft_whir_parameters {
    weft_field field;
    weft_hash hash; /* of the trees */
    weft_round_constants constants;
    int log_blowup;
    int first_fold; /* variables that the first sumcheck fixes; a leaf has 2^this values */
    int cap_height;
    unsigned security; /* the least bits, of all the errors together; 0 accepts any level */
    weft_decoding decoding;
    int extension_degree;
    int fold;          /* variables that each later sumcheck fixes */
    int blowup_step;   /* added to log_blowup in each round, but at most its fold less one */
    int term_security; /* Plonky3's security_level: the aim for each error by itself */
    int grinding;      /* Plonky3's pow_bits: the most work at one place */
} weft_whir_parameters;

/* BLAKE3, WEFT_DEFAULT_SECURITY bits at the Johnson bound, and everything else left to Weft. */
WEFT_API weft_whir_parameters weft_whir_defaults(weft_field field);

/* Fills in every WEFT_AUTO for opening a polynomial at this many points, and checks every range.
 * `bits`, which may be NULL, gets the level that is reached. */
WEFT_API weft_status weft_whir_resolve(weft_whir_parameters *parameters, double *bits,
                                       unsigned variables, size_t points, weft_error *error);

/* The prover, in a graph. Both structures belong to the graph. */

typedef struct weft_whir weft_whir;
typedef struct weft_whir_opening weft_whir_opening;

/* A caller's matrix as one table: column after column, then zeros up to a power of two. */
WEFT_API weft_loaded weft_load_table(weft_graph *graph, weft_field field, weft_source source);

/* Commits to a table of the base field, of at least two rows. */
WEFT_API const weft_whir *weft_whir_commit(weft_graph *graph,
                                           const weft_whir_parameters *parameters, weft_view table);

/* The commitment: a digest in each row. It is an output. */
WEFT_API weft_view weft_whir_cap(const weft_whir *committed);

/* Puts the commitment in a transcript. Do so before drawing a point at which to open it. */
WEFT_API void weft_whir_observe(weft_graph *graph, const weft_channel *channel,
                                const weft_whir *committed);

/* Proves the values at the points. As in Plonky3, this does not observe the points: they must
 * follow from what the transcript holds. */
WEFT_API const weft_whir_opening *weft_whir_open(weft_graph *graph, const weft_channel *channel,
                                                 const weft_whir *committed,
                                                 const weft_view *points, size_t count);

/* A row for each point. It is an output. */
WEFT_API weft_view weft_whir_values(const weft_whir_opening *opening);

/* After a run: the bytes of Plonky3's PcsProof, as postcard serialises it. There is no header. */
WEFT_API weft_status weft_whir_read(weft_proof *proof, const weft_run *run,
                                    const weft_whir_opening *opening, weft_error *error);

/* The verifier, on the calling thread. Words are as in buffers, but row after row. */

typedef struct weft_whir_claim {
    unsigned variables;
    const uint32_t *cap;
    size_t cap_digests;
    const uint32_t *points; /* one after another */
    size_t point_count;
} weft_whir_claim;

/* What weft_whir_observe does. */
WEFT_API weft_status weft_whir_observe_cap(weft_transcript *transcript, const uint32_t *cap,
                                           size_t digests, weft_error *error);

/* WEFT_OK means that `values`, an element for each point, are the committed polynomial's.
 * WEFT_REJECTED is a false proof; WEFT_INVALID bytes that are no proof, or bad arguments. The proof
 * names no parameters, so each WEFT_AUTO is resolved as the prover's was. */
WEFT_API weft_status weft_whir_verify(uint32_t *values, weft_transcript *transcript,
                                      const weft_whir_claim *claim, const uint8_t *bytes,
                                      size_t size, const weft_whir_parameters *parameters,
                                      weft_error *error);

#endif

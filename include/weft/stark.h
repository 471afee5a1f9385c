/* The STARK of Plonky3's p3-uni-stark, over its two-adic FRI commitment scheme. */
#ifndef WEFT_STARK_H
#define WEFT_STARK_H

#include "weft/air.h"
#include "weft/transcript.h"

#define WEFT_DEFAULT_SECURITY 100
#define WEFT_MAX_LOG_BLOWUP 8
#define WEFT_MAX_LOG_ARITY 8
#define WEFT_MAX_LOG_FINAL_LENGTH 16
#define WEFT_MAX_CAP_HEIGHT 16
#define WEFT_MAX_QUERIES 4096
#define WEFT_MAX_FINAL_WORK (1U << 23) /* the queries times the final length */

/* Each int may be WEFT_AUTO. Weft chooses those to reach `security`, and never changes the rest. */
typedef struct weft_stark_parameters {
    unsigned security; /* the least conjectured bits; 0 accepts any level */
    weft_hash hash;    /* of the trees */
    int transcript;    /* a weft_hash of the same family; by default the same hash */
    int extension_degree;
    int log_blowup;
    int max_log_arity;
    int log_final_length;
    int cap_height;
    int queries;
    int ood_grinding; /* bits of work before the out-of-domain point */
    int batch_grinding;
    int commit_grinding;
    int query_grinding;
    weft_round_constants constants;
    /* What the transcript starts with; see weft_transcript_seed. NULL means weft_stark_seed's
     * digest. A Plonky3 verifier with a fresh challenger needs "" and 0. */
    const void *seed;
    size_t seed_size;
} weft_stark_parameters;

/* BLAKE3, WEFT_DEFAULT_SECURITY bits, and everything else left to Weft. */
WEFT_API weft_stark_parameters weft_stark_defaults(void);

/* Whole bits, as Plonky3's calculator gives them. */
typedef struct weft_security {
    unsigned conjectured;
    unsigned proven;
} weft_security;

/* Fills in every WEFT_AUTO for a trace of this height, and checks the height and every range. A
 * level that cannot be reached is WEFT_INVALID, and the message gives the one that can. `security`
 * may be NULL, which saves working out the proven level. */
WEFT_API weft_status weft_stark_resolve(weft_stark_parameters *parameters, weft_security *security,
                                        const weft_air *air, size_t rows, weft_error *error);

#define WEFT_SEED_SIZE 32

/* The default seed: a digest of the AIR and the resolved parameters. */
WEFT_API weft_status weft_stark_seed(uint8_t seed[WEFT_SEED_SIZE], const weft_air *air,
                                     const weft_stark_parameters *resolved, weft_error *error);

/* A proof file, and within it the bytes that Plonky3 serialises with postcard. */
typedef struct weft_proof {
    uint8_t *bytes;
    size_t size;
    const uint8_t *bare;
    size_t bare_size;
} weft_proof;

WEFT_API void weft_proof_free(weft_proof *proof);

/* A plan for one AIR, height and layout. The AIR and the runtime must outlive it. */
typedef struct weft_stark_prover weft_stark_prover;

/* `parameters` may be NULL, and is copied with all that it points to. */
WEFT_API weft_status weft_stark_prover_create(weft_stark_prover **prover, weft_runtime *runtime,
                                              const weft_air *air, size_t rows, weft_layout layout,
                                              const weft_stark_parameters *parameters,
                                              weft_error *error);
WEFT_API void weft_stark_prover_destroy(weft_stark_prover *prover);
WEFT_API const weft_plan *weft_stark_prover_plan(const weft_stark_prover *prover);

/* Threads may share a prover. A trace that breaks the AIR gives no proof, but WEFT_REJECTED with
 * the message of weft_air_check. `observer` may be NULL. */
WEFT_API weft_status weft_stark_prove(weft_proof *proof, weft_stark_prover *prover,
                                      const weft_trace *trace, const uint32_t *public_values,
                                      size_t public_count, const weft_observer *observer,
                                      weft_error *error);

/* What a verifier brings to a proof, besides the AIR. */
typedef struct weft_stark_claim {
    const uint32_t *public_values;
    size_t public_count;
    size_t rows; /* 0 accepts any height that the AIR allows */
} weft_stark_claim;

typedef struct weft_proof_info {
    size_t rows;
    weft_stark_parameters parameters;
} weft_proof_info;

/* Verifies a proof file, on the calling thread and without a runtime. WEFT_OK means accepted;
 * WEFT_REJECTED a false or too weak proof; WEFT_INVALID bytes that are no proof, or bad arguments.
 *
 * Every WEFT_AUTO of `parameters` (NULL for the defaults) comes from the file, whose security level
 * is then computed afresh; a parameter that is set must match. The default hash accepts any: to
 * insist on BLAKE3, set `transcript` to it. `info` may be NULL. */
WEFT_API weft_status weft_stark_verify(weft_proof_info *info, const weft_air *air,
                                       const uint8_t *bytes, size_t size,
                                       const weft_stark_claim *claim,
                                       const weft_stark_parameters *parameters, weft_error *error);

/* The same for Plonky3's bare bytes. These name no parameters, so each WEFT_AUTO is resolved as a
 * prover would for the proof's height. */
WEFT_API weft_status weft_stark_verify_bare(weft_proof_info *info, const weft_air *air,
                                            const uint8_t *bytes, size_t size,
                                            const weft_stark_claim *claim,
                                            const weft_stark_parameters *parameters,
                                            weft_error *error);

#endif

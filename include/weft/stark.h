/* The STARKs of Plonky3's p3-uni-stark and p3-batch-stark, over its two-adic FRI commitment scheme
 * or the hiding one. The AIR says which: see weft_air_info.
 *
 * Wherever a call takes `rows`, it is an array with the height of each table. */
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
#define WEFT_MIN_SALTS 4
#define WEFT_MAX_SALTS 16
#define WEFT_MAX_RANDOM_CODEWORDS 16

/* Each int may be WEFT_AUTO. Weft chooses those to reach `security`, and never changes the rest. */
typedef struct weft_stark_parameters {
    unsigned security; /* the least level, in bits; 0 accepts any */
    bool proven;       /* that is the proven level, and not the conjectured one */
    weft_hash hash;    /* of the trees */
    int transcript;    /* a weft_hash of the same family; by default the same hash */
    int extension_degree;
    int log_blowup;
    int max_log_arity;
    int log_final_length;
    int cap_height;
    int queries;
    int lookup_grinding; /* bits of work before the lookups' challenges */
    int ood_grinding;    /* before the out-of-domain point */
    int batch_grinding;
    int commit_grinding;
    int query_grinding;
    /* These two are 0 for a public witness. */
    int random_codewords; /* columns added to each matrix; at least the extension's degree */
    int salts;            /* elements added to each matrix's part of a leaf, in every tree */
    weft_round_constants constants;
    /* What the transcript starts with; see weft_transcript_seed. NULL means weft_stark_seed's
     * digest. A Plonky3 verifier with a fresh challenger needs "" and 0. */
    const void *seed;
    size_t seed_size;
} weft_stark_parameters;

/* BLAKE3, WEFT_DEFAULT_SECURITY conjectured bits, and everything else left to Weft. */
WEFT_API weft_stark_parameters weft_stark_defaults(void);

/* Whole bits, as Plonky3's calculator gives them. */
typedef struct weft_security {
    unsigned conjectured;
    unsigned proven;
} weft_security;

/* Fills in every WEFT_AUTO for traces of these heights, and checks the heights and every range. A
 * level that cannot be reached is WEFT_INVALID, and the message gives the one that can; so is a
 * table too short to hide, with the height that would do. `security` may be NULL, which saves
 * working out the proven level. */
WEFT_API weft_status weft_stark_resolve(weft_stark_parameters *parameters, weft_security *security,
                                        const weft_air *air, const size_t *rows, weft_error *error);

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

/* Proves one AIR at any heights. It commits to the preprocessed columns once, and keeps the plans
 * for the heights and layouts that it has met last. Threads may share it. The AIR and the runtime
 * must outlive it. */
typedef struct weft_stark_prover weft_stark_prover;

/* `parameters` may be NULL, and is copied with all that it points to. It is resolved for each set
 * of heights. */
WEFT_API weft_status weft_stark_prover_create(weft_stark_prover **prover, weft_runtime *runtime,
                                              const weft_air *air,
                                              const weft_stark_parameters *parameters,
                                              weft_error *error);
WEFT_API void weft_stark_prover_destroy(weft_stark_prover *prover);

#define WEFT_DEFAULT_KEPT_PLANS 8

/* Keeps at most this many plans, and at least one, besides those that are running. */
WEFT_API void weft_stark_prover_keep(weft_stark_prover *prover, size_t plans);

typedef struct weft_stark_prover_info {
    size_t plans_kept, plans_made;
    size_t keys_made;
} weft_stark_prover_info;

WEFT_API weft_stark_prover_info weft_stark_prover_describe(weft_stark_prover *prover);

/* Plans ahead for traces of these heights and layouts; their values are not read. `plan` may be
 * NULL. It lasts until the prover plans for other traces. */
WEFT_API weft_status weft_stark_prover_plan(const weft_plan **plan, weft_stark_prover *prover,
                                            const weft_trace *traces, weft_error *error);

/* The commitment to an AIR's preprocessed columns, and the parameters that it depends on. Weft's
 * salts in it are zeros. */
typedef struct weft_stark_key {
    const uint32_t *cap; /* digest after digest; NULL if there are no such columns */
    size_t digests;
    weft_hash hash;
    int log_blowup, salts;
} weft_stark_key;

/* The key of proofs at these heights. It lasts as long as the prover. */
WEFT_API weft_status weft_stark_prover_key(weft_stark_key *key, weft_stark_prover *prover,
                                           const size_t *rows, weft_error *error);

/* A witness that breaks the AIR gives no proof, but WEFT_REJECTED with the message of
 * weft_air_check. `observer` may be NULL. */
WEFT_API weft_status weft_stark_prove(weft_proof *proof, weft_stark_prover *prover,
                                      const weft_witness *witness, const weft_observer *observer,
                                      weft_error *error);

/* What a verifier brings to a proof, besides the AIR. */
typedef struct weft_stark_claim {
    const uint32_t *public_values;
    size_t public_count;
    const size_t *rows; /* NULL, or 0 for one table, accepts any height that the AIR allows */
    const weft_stark_key *key; /* trusted; with NULL the verifier computes it from the AIR */
} weft_stark_claim;

typedef struct weft_proof_info {
    size_t rows[WEFT_AIR_MAX_TABLES];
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
 * prover would for the proof's heights. */
WEFT_API weft_status weft_stark_verify_bare(weft_proof_info *info, const weft_air *air,
                                            const uint8_t *bytes, size_t size,
                                            const weft_stark_claim *claim,
                                            const weft_stark_parameters *parameters,
                                            weft_error *error);

#endif

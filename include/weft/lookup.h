/* Proofs that each row of some committed values is a row of a table: LogUp, by GKR and WHIR.
 *
 * They show integrity only. Neither the commitment nor the proof hides the values. */
#ifndef WEFT_LOOKUP_H
#define WEFT_LOOKUP_H

#include "weft/stark.h"

#define WEFT_COMMITMENT_SIZE 32

/* Matrices have any height from 1. Their rows times their columns, each rounded up to a power of
 * two, are at most 2^WEFT_MAX_VARIABLES. */
#define WEFT_LOOKUP_MAX_COLUMNS 256

/* The commitment depends on the field and the hash. */
typedef struct weft_lookup_parameters {
    weft_field field;
    weft_hash hash;
    unsigned security; /* the least bits, of all the errors together */
} weft_lookup_parameters;

/* BabyBear, BLAKE3 and WEFT_DEFAULT_SECURITY bits. */
WEFT_API weft_lookup_parameters weft_lookup_defaults(void);

/* A copy of a table, with its digest. Rows may repeat, and their order matters to a proof. Threads
 * may share it. */
typedef struct weft_lookup_table weft_lookup_table;

WEFT_API weft_status weft_lookup_table_create(weft_lookup_table **table, weft_field field,
                                              const weft_trace *rows, weft_error *error);
WEFT_API void weft_lookup_table_destroy(weft_lookup_table *table);

/* A plan for values of one shape and layout. The table and the runtime must outlive it. Threads may
 * share it. */
typedef struct weft_lookup_prover weft_lookup_prover;

/* Reads only the shape and layout of `values`. With a table it plans weft_lookup_prove, and without
 * one weft_lookup_commit. `parameters` may be NULL, for the defaults in the table's field. */
WEFT_API weft_status weft_lookup_prover_create(weft_lookup_prover **prover, weft_runtime *runtime,
                                               const weft_lookup_table *table,
                                               const weft_trace *values,
                                               const weft_lookup_parameters *parameters,
                                               weft_error *error);
WEFT_API void weft_lookup_prover_destroy(weft_lookup_prover *prover);
WEFT_API const weft_plan *weft_lookup_prover_plan(const weft_lookup_prover *prover);

/* Binds the values, their order and their shape. `observer` may be NULL. */
WEFT_API weft_status weft_lookup_commit(uint8_t commitment[WEFT_COMMITMENT_SIZE],
                                        weft_lookup_prover *prover, const weft_trace *values,
                                        const weft_observer *observer, weft_error *error);

typedef struct weft_lookup_outcome {
    uint8_t commitment[WEFT_COMMITMENT_SIZE];
    size_t missing_row; /* after WEFT_REJECTED: the first that the table lacks, counted from 0 */
} weft_lookup_outcome;

/* A row that the table lacks gives no proof, but WEFT_REJECTED. */
WEFT_API weft_status weft_lookup_prove(weft_proof *proof, weft_lookup_outcome *outcome,
                                       weft_lookup_prover *prover, const weft_trace *values,
                                       const weft_observer *observer, weft_error *error);

typedef struct weft_lookup_info {
    size_t rows; /* of the values */
    weft_hash hash;
    double security; /* bits */
} weft_lookup_info;

/* On the calling thread, in a time that grows with the table but hardly with the values. WEFT_OK
 * means accepted; WEFT_REJECTED a false proof, or one below `security` bits; WEFT_INVALID bytes
 * that are no proof. The hash is the one that the commitment was made with. `info` may be NULL. */
WEFT_API weft_status weft_lookup_verify(weft_lookup_info *info, const weft_lookup_table *table,
                                        const uint8_t commitment[WEFT_COMMITMENT_SIZE],
                                        const uint8_t *bytes, size_t size, unsigned security,
                                        weft_error *error);

#endif

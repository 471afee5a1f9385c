/* An opening in memory, and its bytes. Elements are Montgomery forms, coefficient after
 * coefficient.
 */
#ifndef WEFT_PIPELINES_WHIR_PROOF_H
#define WEFT_PIPELINES_WHIR_PROOF_H

#include "pipelines/common/wire.h"
#include "pipelines/whir/shape.h"

typedef struct whir_sumcheck {
    uint32_t *sums;      /* for each round h(0), and the coefficient of X^2 */
    uint32_t *witnesses; /* for each round, if there is work */
} whir_sumcheck;

typedef struct whir_stage_proof {
    uint32_t *cap;     /* but in the first stage */
    uint32_t *answers; /* at the samples */
    whir_sumcheck sumcheck;
    uint32_t *witness; /* before the queries */
    uint32_t *leaves;
    uint32_t *siblings;
    size_t sibling_count;
} whir_stage_proof;

typedef struct whir_proof {
    whir_stage_proof stages[WHIR_MAX_STAGES];
    uint32_t *final_table;
    whir_sumcheck final_sumcheck;
    uint32_t *values;
} whir_proof;

/* Plonky3's PcsProof. */
void weft_whir_transfer(wire *self, const whir_shape *shape, whir_proof *proof);

/* From a run's outputs. Returns the storage of the proof, to be freed; or NULL without memory. */
uint32_t *weft_whir_collect(whir_proof *proof, const weft_run *run,
                            const weft_whir_opening *opening);

/* The verifier, after the decoding. */
weft_status weft_whir_check(weft_transcript *transcript, const whir_shape *shape,
                            const whir_proof *proof, const uint32_t *cap, const uint32_t *points,
                            weft_error *error);

#endif

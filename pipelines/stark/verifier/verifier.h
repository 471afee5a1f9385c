/* The parts of the verifier. It is plain C on the calling thread, with no graph. */
#ifndef WEFT_PIPELINES_STARK_VERIFIER_VERIFIER_H
#define WEFT_PIPELINES_STARK_VERIFIER_VERIFIER_H

#include "pipelines/common/verifier/arithmetic.h"
#include "pipelines/stark/proof.h"

typedef struct stark_challenges {
    element lookup_alpha, lookup_beta, alpha, zeta;
} stark_challenges;

typedef struct challenges {
    stark_challenges stark;
    element batching;
    element betas[MAX_TREES];
    uint32_t indices[WEFT_MAX_QUERIES];
} challenges;

/* Replays the transcript, and checks the proofs of work. */
weft_status weft_draw_challenges(challenges *drawn, const stark_shape *shape,
                                 const stark_proof *proof, const uint32_t *public_values,
                                 weft_error *error);

/* Checks that the claims satisfy constraints = quotient * vanishing at zeta, and that the lookups'
 * totals cancel. */
weft_status weft_check_constraints(const stark_shape *shape, const stark_proof *proof,
                                   const uint32_t *public_values, const stark_challenges *drawn,
                                   weft_error *error);

/* Checks that the claims are those of the committed polynomials, and that these have a low degree.
 */
weft_status weft_check_openings(const stark_shape *shape, const stark_proof *proof,
                                const challenges *drawn, weft_error *error);

#endif

/* A batch for GKR with random inputs, and what a prover makes of it. */
#ifndef WEFT_TESTS_SUPPORT_GKR_CASE_H
#define WEFT_TESTS_SUPPORT_GKR_CASE_H

#include "tests/support/reference/multilinear.h"
#include "tests/support/runtime.h"

/* All of it lasts until the next case begins. */
typedef struct gkr_case {
    ring in;
    weft_gkr_batch batch;
    weft_gkr_sizes sizes;
    weft_gkr_options options;
    circuit_layer *layers;
    weft_gkr_input *inputs; /* the same, as the prover takes them */
} gkr_case;

typedef struct gkr_outcome {
    matrix proof, point, claims; /* in the form of buffers */
    weft_gkr_channel channel;
} gkr_outcome;

/* Begins a case. The seed picks the field, the extension, the hash and the layout in turn. */
gkr_case gkr_case_of(unsigned seed, const weft_gkr_instance *instances, size_t count);

gkr_outcome gkr_room(const gkr_case *self);
weft_gkr_prover *gkr_prover_of(weft_runtime *runtime, const gkr_case *self);

/* These start from a fresh channel. */
weft_status gkr_attempt(gkr_outcome *outcome, weft_gkr_prover *prover, const gkr_case *self,
                        const weft_observer *observer, weft_error *error);
gkr_outcome gkr_prove_on(weft_runtime *runtime, const gkr_case *self);

/* Verifies the outcome's proof, and fills in the rest. */
weft_status gkr_verdict(gkr_outcome *outcome, const gkr_case *self, weft_error *error);

void require_same_outcome(const gkr_outcome *found, const gkr_outcome *expected);

#endif

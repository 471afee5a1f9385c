/* Random AIRs with traces that satisfy them, and their proofs. */
#ifndef WEFT_TESTS_SUPPORT_STATEMENT_H
#define WEFT_TESTS_SUPPORT_STATEMENT_H

#include "tests/support/reference/matrix.h"
#include "weft/stark.h"

/* Destroy the AIR; the rest lasts until the next case begins. */
typedef struct statement {
    ring in;
    weft_air *air;
    matrix trace;
    weft_stark_claim claim;
    matrix *others; /* the traces of any further tables */
} statement;

typedef struct statement_shape {
    weft_field field;
    unsigned log_rows;
    size_t columns;  /* at least 2; no constraint reads the last one */
    unsigned degree; /* of the constraints, at most */
} statement_shape;

statement random_statement(statement_shape shape);

/* Every parameter is set, with little work and no level of security. */
weft_stark_parameters random_parameters(const statement *of, weft_hash hash);

weft_trace trace_in(const statement *of, weft_layout layout);
weft_witness witness_of(const statement *of, weft_layout layout);
const size_t *heights_of(const statement *of);

weft_status prove_trace(weft_proof *proof, weft_stark_prover *prover, const weft_trace *trace,
                        weft_stark_claim claim, const weft_observer *observer, weft_error *error);

/* The plan for a trace's height and layout. */
const weft_plan_info *prover_plan_of(weft_stark_prover *prover, weft_trace trace);

weft_stark_prover *prover_of(weft_runtime *runtime, const statement *of,
                             const weft_stark_parameters *parameters, weft_layout layout);

/* The bytes last until the next case begins. */
weft_proof proof_of(weft_runtime *runtime, const statement *of,
                    const weft_stark_parameters *parameters, weft_layout layout);

/* A copy that lasts as long. It frees the original. */
weft_proof kept_proof(weft_proof proof);

bool same_proof(weft_proof one, weft_proof other);

/* Takes the constants and the seed from `parameters`, and all else from the header, at any level.
 */
weft_status verify_leniently(const statement *of, weft_proof proof,
                             const weft_stark_parameters *parameters, weft_error *error);

#endif

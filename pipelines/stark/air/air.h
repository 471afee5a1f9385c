/* What the prover and the verifier need of an AIR. */
#ifndef WEFT_PIPELINES_STARK_AIR_AIR_H
#define WEFT_PIPELINES_STARK_AIR_AIR_H

#include "weft/air.h"
#include "weft/circuit.h"

/* Without duplicates, and without nodes that no constraint reaches. */
const weft_circuit *weft_air_circuit(const weft_air *air);

/* SHA-256 of all that fixes the AIR's meaning, and of none of its names or spelling. */
const uint8_t *weft_air_digest(const weft_air *air);

/* The quotient has 2^this chunks: the degree less one, at least 1, rounded up to a power of two. */
unsigned weft_air_log_chunks(const weft_air *air);

/* Each gives WEFT_INVALID, with the cause, for what does not suit the AIR. A height must be a power
 * of two that the field has a domain for, and the pinned one if there is one. Of a trace, only the
 * shape is looked at. */
weft_status weft_air_accept_rows(const weft_air *air, size_t rows, weft_error *error);
weft_status weft_air_accept_trace(const weft_air *air, const weft_trace *trace, weft_error *error);
weft_status weft_air_accept_public(const weft_air *air, const uint32_t *values, size_t count,
                                   weft_error *error);

/* Gives WEFT_INVALID with the row and column of the first value outside the field, or WEFT_OK. */
weft_status weft_air_explain_range(const weft_air *air, const weft_trace *trace, weft_error *error);

/* Gives WEFT_REJECTED with the first constraint that fails on this row, or WEFT_OK. */
weft_status weft_air_explain_row(const weft_air *air, const weft_trace *trace,
                                 const uint32_t *public_values, size_t row, weft_error *error);

#endif

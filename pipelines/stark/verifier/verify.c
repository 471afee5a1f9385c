/* Verifying a proof file, or Plonky3's bare bytes. */
#include <stdlib.h>

#include "pipelines/stark/security.h"
#include "pipelines/stark/verifier/verifier.h"

/* The height and the parameters come from the prover, so a fault in them is a rejection. */
static weft_status accept_shape(stark_shape *shape, const weft_air *air,
                                const weft_proof_info *info, size_t pinned_rows, weft_error *error)
{
    if (pinned_rows && info->rows != pinned_rows) {
        return weft_fail(error, WEFT_REJECTED, "the proof is for %zu rows, not %zu", info->rows,
                         pinned_rows);
    }
    weft_error cause;
    if (!weft_shape_create(shape, air, info->rows, &info->parameters, &cause)) {
        return WEFT_OK;
    }
    weft_stark_parameters any_level = info->parameters;
    weft_security level;
    any_level.security = 0;
    if (any_level.queries != WEFT_AUTO &&
        !weft_stark_resolve(&any_level, &level, air, info->rows, NULL)) {
        return weft_fail(error, WEFT_REJECTED,
                         "the proof has %u bits of security, and %u are required",
                         level.conjectured, info->parameters.security);
    }
    return weft_fail(error, WEFT_REJECTED, "the proof's height or parameters are refused: %s",
                     cause.message);
}

static weft_status check(const stark_shape *shape, const stark_proof *proof,
                         const uint32_t *public_values, weft_error *error)
{
    challenges drawn;
    weft_status status = weft_draw_challenges(&drawn, shape, proof, public_values, error);
    if (!status) {
        status = weft_check_constraints(shape, proof->claims, public_values, drawn.alpha,
                                        drawn.zeta, error);
    }
    return status ? status : weft_check_openings(shape, proof, &drawn, error);
}

static weft_status verify(weft_proof_info *info, const weft_air *air, const uint8_t *bytes,
                          size_t size, const weft_stark_claim *claim,
                          const weft_stark_parameters *parameters, bool has_header,
                          weft_error *error)
{
    weft_stark_claim given = claim ? *claim : (weft_stark_claim){0};
    weft_proof_info found = {.parameters = parameters ? *parameters : weft_stark_defaults()};
    weft_status status =
        weft_air_accept_public(air, given.public_values, given.public_count, error);
    /* A file names its own hash, which is taken to suit the transcript that the caller has set. */
    weft_stark_parameters asked = found.parameters;
    if (has_header && asked.hash == WEFT_BLAKE3 && weft_hash_name((weft_hash)asked.transcript)) {
        asked.hash = (weft_hash)asked.transcript;
    }
    status = status ? status : weft_parameters_check(&asked, weft_air_describe(air)->field, error);
    if (status) {
        return status;
    }
    size_t start = has_header ? PROOF_HEADER_BYTES : 0;
    if (has_header) {
        status = weft_header_decode(&found, weft_air_describe(air)->field, bytes, size, error);
    } else if (!(found.rows = weft_proof_rows(bytes, size))) {
        status =
            weft_fail(error, WEFT_INVALID, "not a Plonky3 proof: it does not end with a height");
    }
    stark_shape shape;
    stark_proof proof = {0};
    status = status ? status : accept_shape(&shape, air, &found, given.rows, error);
    status =
        status ? status : weft_proof_decode(&proof, &shape, bytes + start, size - start, error);
    status = status ? status : check(&shape, &proof, given.public_values, error);
    free(proof.storage);
    if (!status && info) {
        *info = (weft_proof_info){found.rows, shape.parameters};
    }
    return status;
}

weft_status weft_stark_verify(weft_proof_info *info, const weft_air *air, const uint8_t *bytes,
                              size_t size, const weft_stark_claim *claim,
                              const weft_stark_parameters *parameters, weft_error *error)
{
    return verify(info, air, bytes, size, claim, parameters, true, error);
}

weft_status weft_stark_verify_bare(weft_proof_info *info, const weft_air *air, const uint8_t *bytes,
                                   size_t size, const weft_stark_claim *claim,
                                   const weft_stark_parameters *parameters, weft_error *error)
{
    return verify(info, air, bytes, size, claim, parameters, false, error);
}

/* Verifying a proof file, or Plonky3's bare bytes. */
#include <stdlib.h>

#include "pipelines/stark/key.h"
#include "pipelines/stark/security.h"
#include "pipelines/stark/verifier/verifier.h"

static weft_status accept_heights(const weft_air *air, const size_t *rows, const size_t *pinned,
                                  weft_error *error)
{
    for (size_t t = 0; pinned && t < weft_air_describe(air)->tables; t++) {
        if (pinned[t] && rows[t] != pinned[t]) {
            weft_fail(error, WEFT_REJECTED, "the proof is for %zu rows, not %zu", rows[t],
                      pinned[t]);
            return weft_table_blame(weft_air_table(air, t), WEFT_REJECTED, error);
        }
    }
    return WEFT_OK;
}

/* The heights and the parameters come from the prover, so a fault in them is a rejection. */
static weft_status accept_shape(stark_shape *shape, const weft_air *air,
                                const weft_proof_info *info, weft_error *error)
{
    weft_error cause;
    weft_status status = weft_shape_create(shape, air, info->rows, &info->parameters, &cause);
    if (status != WEFT_INVALID) {
        return status ? weft_fail(error, status, "%s", cause.message) : WEFT_OK;
    }
    weft_stark_parameters any_level = info->parameters;
    weft_security level;
    any_level.security = 0;
    if (any_level.queries != WEFT_AUTO &&
        !weft_stark_resolve(&any_level, &level, air, info->rows, NULL)) {
        return weft_fail(error, WEFT_REJECTED,
                         "the proof has %u bits of %ssecurity, and %u are required",
                         any_level.proven ? level.proven : level.conjectured,
                         any_level.proven ? "proven " : "", info->parameters.security);
    }
    return weft_fail(error, WEFT_REJECTED, "the proof's height or parameters are refused: %s",
                     cause.message);
}

/* Under another blowup, a key's inner nodes could pass for leaves. */
static weft_status find_key(uint32_t *cap, const stark_shape *shape, const weft_stark_key *key,
                            weft_error *error)
{
    if (!key) {
        return weft_compute_key(cap, shape, error);
    }
    if (!weft_key_suits(key, shape)) {
        return weft_fail(error, WEFT_REJECTED, "the proof's parameters are not those of the key");
    }
    for (size_t i = 0; i < key->digests * WEFT_DIGEST_WORDS; i++) {
        cap[i] = key->cap[i];
        if (weft_hash_is_poseidon2(key->hash) &&
            cap[i] >= weft_field_describe(shape->field)->modulus) {
            return weft_fail(error, WEFT_INVALID, "the key has a value outside the field");
        }
    }
    return WEFT_OK;
}

static weft_status check(const stark_shape *shape, stark_proof *proof,
                         const weft_stark_claim *claim, weft_error *error)
{
    size_t digests = shape->trees[TREE_PREPROCESSED].cap;
    uint32_t *cap = calloc(digests + 1, WEFT_DIGEST_WORDS * sizeof *cap);
    if (!cap) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the key");
    }
    proof->trees[TREE_PREPROCESSED].cap = cap;
    challenges drawn;
    const uint32_t *public_values = claim->public_values;
    weft_status status = digests ? find_key(cap, shape, claim->key, error) : WEFT_OK;
    status = status ? status : weft_draw_challenges(&drawn, shape, proof, public_values, error);
    status =
        status ? status : weft_check_constraints(shape, proof, public_values, &drawn.stark, error);
    status = status ? status : weft_check_openings(shape, proof, &drawn, error);
    free(cap);
    return status;
}

static weft_status verify(weft_proof_info *info, const weft_air *air, const uint8_t *bytes,
                          size_t size, const weft_stark_claim *claim,
                          const weft_stark_parameters *parameters, bool has_header,
                          weft_error *error)
{
    const weft_air_info *described = weft_air_describe(air);
    weft_stark_claim given = claim ? *claim : (weft_stark_claim){0};
    weft_proof_info found = {.parameters = parameters ? *parameters : weft_stark_defaults()};
    weft_status status =
        weft_air_accept_public(air, given.public_values, given.public_count, error);
    /* A file names its own hash, which is taken to suit the transcript that the caller has set. */
    weft_stark_parameters asked = found.parameters;
    if (has_header && asked.hash == WEFT_BLAKE3 && weft_hash_name((weft_hash)asked.transcript)) {
        asked.hash = (weft_hash)asked.transcript;
    }
    status = status ? status : weft_parameters_check(&asked, described, error);
    if (status) {
        return status;
    }
    size_t start = has_header ? PROOF_HEADER_BYTES + described->tables : 0;
    if (has_header) {
        status = weft_header_decode(&found, described, bytes, size, error);
    } else if (!weft_proof_rows(found.rows, air, bytes, size)) {
        status =
            weft_fail(error, WEFT_INVALID, "not a Plonky3 proof: it does not end with a height");
    }
    stark_shape shape = {0};
    stark_proof proof = {0};
    status = status ? status : accept_heights(air, found.rows, given.rows, error);
    status = status ? status : accept_shape(&shape, air, &found, error);
    status =
        status ? status : weft_proof_decode(&proof, &shape, bytes + start, size - start, error);
    status = status ? status : check(&shape, &proof, &given, error);
    if (!status && info) {
        *info = found;
        info->parameters = shape.parameters;
    }
    free(proof.storage);
    weft_shape_destroy(&shape);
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

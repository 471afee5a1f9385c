/* The verifier's arguments and bytes. */
#include <stdlib.h>
#include <string.h>

#include "pipelines/whir/proof.h"
#include "tasks/transcript.h"

static bool in_field(weft_field field, const uint32_t *words, size_t count)
{
    uint32_t modulus = weft_field_describe(field)->modulus;
    while (count && words[count - 1] < modulus) {
        count--;
    }
    return count == 0;
}

weft_status weft_whir_observe_cap(weft_transcript *transcript, const uint32_t *cap, size_t digests,
                                  weft_error *error)
{
    weft_field field = transcript->hasher.target.field;
    size_t words = digests * WEFT_DIGEST_WORDS;
    if (weft_hash_is_poseidon2(transcript->hasher.hash) && !in_field(field, cap, words)) {
        return weft_fail(error, WEFT_INVALID, "the commitment has a value outside the field");
    }
    whir_separator first = weft_whir_commitment_separator(field);
    weft_transcript_observe(transcript, first.words, first.count);
    weft_transcript_observe(transcript, cap, words);
    return WEFT_OK;
}

static weft_status accept_claim(const whir_shape *shape, const weft_transcript *transcript,
                                const weft_whir_claim *claim, weft_error *error)
{
    if (transcript->hasher.target.field != shape->field ||
        (weft_hash_is_poseidon2(transcript->hasher.hash) &&
         !weft_hash_is_poseidon2(shape->parameters.hash))) {
        return weft_fail(error, WEFT_INVALID,
                         "the transcript does not suit the field or the trees");
    }
    if (claim->cap_digests != shape->stages[0].cap) {
        return weft_fail(error, WEFT_INVALID,
                         "the commitment has %zu digests, and the parameters call for %zu",
                         claim->cap_digests, shape->stages[0].cap);
    }
    if (!in_field(shape->field, claim->points, shape->points * shape->variables * shape->degree)) {
        return weft_fail(error, WEFT_INVALID, "a point has a value outside the field");
    }
    return WEFT_OK;
}

weft_status weft_whir_verify(uint32_t *values, weft_transcript *transcript,
                             const weft_whir_claim *claim, const uint8_t *bytes, size_t size,
                             const weft_whir_parameters *parameters, weft_error *error)
{
    whir_shape shape;
    weft_status status =
        weft_whir_accept(&shape, parameters, claim->variables, claim->point_count, error);
    status = status ? status : accept_claim(&shape, transcript, claim, error);
    if (status) {
        return status;
    }
    uint32_t *storage = malloc(size + 1);
    if (!storage || !bytes) {
        free(storage);
        return bytes ? weft_fail(error, WEFT_EXHAUSTED, "out of memory for the proof")
                     : weft_fail(error, WEFT_INVALID, "the proof is empty");
    }
    whir_proof proof = {0};
    wire reader = {shape.field,  parameters->hash,   .in = bytes,
                   .size = size, .storage = storage, .error = error};
    weft_whir_transfer(&reader, &shape, &proof);
    status = weft_wire_finish(&reader);
    status = status ? status
                    : weft_whir_check(transcript, &shape, &proof, claim->cap, claim->points, error);
    if (!status) {
        memcpy(values, proof.values, shape.points * shape.degree * sizeof *values);
    }
    free(storage);
    return status;
}

/* A GKR proof as bytes. The batch fixes every length, so a proof has exactly one encoding. */
#include <endian.h>
#include <string.h>

#include "tasks/multilinear.h"
#include "weft/gkr.h"

/* With the format's version. The field, the degree and the count in two bytes follow; then a kind
 * and a number of variables for each instance. */
#define MAGIC "WEFTGKR\1"
#define MAGIC_BYTES (sizeof MAGIC - 1)
#define FIXED_BYTES (MAGIC_BYTES + 4)

static size_t header_size(const weft_gkr_batch *batch)
{
    return FIXED_BYTES + 2 * batch->count;
}

static uint8_t header_byte(const weft_gkr_batch *batch, size_t at)
{
    if (at < MAGIC_BYTES) {
        return (uint8_t)MAGIC[at];
    }
    if (at < FIXED_BYTES) {
        size_t fixed[] = {batch->field, batch->extension_degree, batch->count, batch->count >> 8};
        return (uint8_t)fixed[at - MAGIC_BYTES];
    }
    weft_gkr_instance instance = batch->instances[(at - FIXED_BYTES) / 2];
    return (uint8_t)((at - FIXED_BYTES) % 2 ? instance.variables : (unsigned)instance.kind);
}

static weft_status count_words(size_t *words, const weft_gkr_batch *batch, weft_error *error)
{
    weft_gkr_sizes sizes;
    weft_status status = weft_gkr_measure(&sizes, batch, error);
    *words = sizes.proof * batch->extension_degree;
    return status;
}

size_t weft_gkr_encoded_size(const weft_gkr_batch *batch)
{
    size_t words = 0;
    return count_words(&words, batch, NULL) ? 0 : header_size(batch) + words * sizeof(uint32_t);
}

/* Converts a word between its canonical value and the form of buffers. */
static weft_status convert(uint32_t *word, const weft_gkr_batch *batch, bool to_canonical,
                           size_t index, weft_error *error)
{
    weft_field field = batch->field;
    const weft_field_info *info =
        field == WEFT_M31 ? &weft_m31_scalar.field : weft_field_describe(field);
    if (*word >= info->modulus) {
        return weft_fail(error, WEFT_INVALID, "element %zu of the proof is not in the field",
                         index / batch->extension_degree);
    }
    *word = (to_canonical ? weft_from_montgomery : weft_to_montgomery)(field, *word);
    return WEFT_OK;
}

weft_status weft_gkr_encode(uint8_t *bytes, const weft_gkr_batch *batch, const uint32_t *proof,
                            weft_error *error)
{
    size_t words = 0;
    weft_status status = count_words(&words, batch, error);
    for (size_t at = 0; !status && at < header_size(batch); at++) {
        bytes[at] = header_byte(batch, at);
    }
    for (size_t i = 0; !status && i < words; i++) {
        uint32_t word = proof[i];
        status = convert(&word, batch, true, i, error);
        word = htole32(word);
        memcpy(bytes + header_size(batch) + i * sizeof word, &word, sizeof word);
    }
    return status;
}

weft_status weft_gkr_decode(uint32_t *proof, const weft_gkr_batch *batch, const uint8_t *bytes,
                            size_t size, weft_error *error)
{
    size_t words = 0;
    weft_status status = count_words(&words, batch, error);
    if (status) {
        return status;
    }
    for (size_t at = 0; at < size_min(size, header_size(batch)); at++) {
        if (bytes[at] != header_byte(batch, at)) {
            return weft_fail(error, WEFT_INVALID, "%s",
                             at < MAGIC_BYTES ? "this is not a GKR proof of this version of Weft"
                                              : "the GKR proof is for another field or batch");
        }
    }
    if (size != weft_gkr_encoded_size(batch)) {
        return weft_fail(error, WEFT_INVALID, "the GKR proof has %zu bytes in place of %zu", size,
                         weft_gkr_encoded_size(batch));
    }
    for (size_t i = 0; !status && i < words; i++) {
        memcpy(&proof[i], bytes + header_size(batch) + i * sizeof *proof, sizeof *proof);
        proof[i] = le32toh(proof[i]);
        status = convert(&proof[i], batch, false, i, error);
    }
    return status;
}

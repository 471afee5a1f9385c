/* What binds a statement: SHA-256 of a label, some numbers, and data whose size they fix. */
#include <openssl/evp.h>
#include <string.h>

#include "pipelines/lookup/shape.h"

#define NUMBERS 4

static weft_status digest_of(uint8_t *digest, const char *label, const uint32_t numbers[NUMBERS],
                             const void *data, size_t size, weft_error *error)
{
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    bool done = hash && EVP_DigestInit_ex(hash, EVP_sha256(), NULL) &&
                EVP_DigestUpdate(hash, label, strlen(label) + 1) &&
                EVP_DigestUpdate(hash, numbers, NUMBERS * sizeof *numbers) &&
                EVP_DigestUpdate(hash, data, size) && EVP_DigestFinal_ex(hash, digest, NULL);
    EVP_MD_CTX_free(hash);
    return done ? WEFT_OK : weft_fail(error, WEFT_EXHAUSTED, "SHA-256 failed");
}

weft_status weft_lookup_digest_table(weft_lookup_table *table, weft_error *error)
{
    padded_shape shape = table->shape;
    const uint32_t numbers[] = {table->field, 0, (uint32_t)shape.rows, (uint32_t)shape.columns};
    return digest_of(table->digest, "weft lookup table 1", numbers, table->words,
                     (shape.columns << shape.log_rows) * sizeof *table->words, error);
}

weft_status weft_lookup_commitment(uint8_t commitment[WEFT_COMMITMENT_SIZE],
                                   const weft_lookup_parameters *parameters, padded_shape values,
                                   const uint32_t *root, weft_error *error)
{
    const uint32_t numbers[] = {parameters->field, parameters->hash, (uint32_t)values.rows,
                                (uint32_t)values.columns};
    return digest_of(commitment, "weft lookup values 1", numbers, root,
                     WEFT_DIGEST_WORDS * sizeof *root, error);
}

weft_transcript_config weft_lookup_transcript(const lookup_shape *shape)
{
    return (weft_transcript_config){shape->parameters.field, .hash = shape->parameters.hash};
}

weft_status weft_lookup_start(weft_transcript *transcript, const lookup_shape *shape,
                              weft_error *error)
{
    const weft_lookup_parameters *parameters = &shape->parameters;
    const uint32_t numbers[] = {parameters->field, parameters->hash, (uint32_t)shape->values.rows,
                                parameters->security};
    uint8_t seed[LOOKUP_DIGEST_SIZE] = {0};
    weft_status status = digest_of(seed, "weft lookup seed 1", numbers, shape->table->digest,
                                   LOOKUP_DIGEST_SIZE, error);
    /* Whole bytes, three to a word, are elements of every field. */
    uint32_t words[(LOOKUP_DIGEST_SIZE + 2) / 3] = {0};
    for (size_t i = 0; i < sizeof seed; i++) {
        words[i / 3] |= (uint32_t)seed[i] << 8 * (i % 3);
    }
    weft_transcript_config config = weft_lookup_transcript(shape);
    status = status ? status : weft_transcript_start(transcript, &config, error);
    return status ? status : weft_transcript_seed(transcript, words, sizeof words, error);
}

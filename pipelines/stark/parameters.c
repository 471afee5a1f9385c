/* The STARK's parameters: their ranges, and their digest. */
#include <string.h>

#include <openssl/sha.h>

#include "pipelines/stark/air/air.h"
#include "pipelines/stark/security.h"

weft_stark_parameters weft_stark_defaults(void)
{
    return (weft_stark_parameters){
        .security = WEFT_DEFAULT_SECURITY,
        .hash = WEFT_BLAKE3,
        .transcript = WEFT_AUTO,
        .extension_degree = WEFT_AUTO,
        .log_blowup = WEFT_AUTO,
        .max_log_arity = WEFT_AUTO,
        .log_final_length = WEFT_AUTO,
        .cap_height = WEFT_AUTO,
        .queries = WEFT_AUTO,
        .lookup_grinding = WEFT_AUTO,
        .ood_grinding = WEFT_AUTO,
        .batch_grinding = WEFT_AUTO,
        .commit_grinding = WEFT_AUTO,
        .query_grinding = WEFT_AUTO,
        .random_codewords = WEFT_AUTO,
        .salts = WEFT_AUTO,
    };
}

/* The integer parameters, in the order in which the seed takes them. */

typedef struct setting {
    const char *name;
    size_t offset;
    int least, most;
} setting;

#define MEMBER(name) #name, offsetof(weft_stark_parameters, name)
static const setting settings[] = {
    {MEMBER(transcript), 0, WEFT_HASH_COUNT - 1},
    {MEMBER(extension_degree), WEFT_MIN_EXTENSION, WEFT_MAX_EXTENSION},
    {MEMBER(log_blowup), 1, WEFT_MAX_LOG_BLOWUP},
    {MEMBER(max_log_arity), 1, WEFT_MAX_LOG_ARITY},
    {MEMBER(log_final_length), 0, WEFT_MAX_LOG_FINAL_LENGTH},
    {MEMBER(cap_height), 0, WEFT_MAX_CAP_HEIGHT},
    {MEMBER(queries), 1, WEFT_MAX_QUERIES},
    {MEMBER(ood_grinding), 0, WEFT_MAX_GRINDING_BITS},
    {MEMBER(batch_grinding), 0, WEFT_MAX_GRINDING_BITS},
    {MEMBER(commit_grinding), 0, WEFT_MAX_GRINDING_BITS},
    {MEMBER(query_grinding), 0, WEFT_MAX_GRINDING_BITS},
    {MEMBER(lookup_grinding), 0, WEFT_MAX_GRINDING_BITS},
    {MEMBER(random_codewords), WEFT_MIN_EXTENSION, WEFT_MAX_RANDOM_CODEWORDS},
    {MEMBER(salts), WEFT_MIN_SALTS, WEFT_MAX_SALTS},
};
enum { SETTING_COUNT = sizeof settings / sizeof settings[0], HIDING_SETTINGS = 2 };

static int value_of(const weft_stark_parameters *parameters, const setting *member)
{
    int value;
    memcpy(&value, (const char *)parameters + member->offset, sizeof value);
    return value;
}

enum { MAX_CONSTANTS = sizeof(weft_poseidon2_constants) / sizeof(uint32_t) };

/* Lists the round constants that the permutation of this width reads, and returns their number. */
static size_t list_constants(uint32_t *words, weft_field field, unsigned width,
                             const weft_round_constants *given)
{
    const weft_poseidon2_info *info = weft_poseidon2_describe(field, width);
    const weft_poseidon2_constants *constants = width == 16 ? given->width_16 : given->width_24;
    if (!constants) {
        constants = &info->constants;
    }
    size_t count = 0;
    for (unsigned round = 0; round < WEFT_POSEIDON2_FULL_ROUNDS; round++) {
        memcpy(words + count, constants->full[round], width * sizeof *words);
        count += width;
    }
    memcpy(words + count, constants->partial, info->partial_rounds * sizeof *words);
    return count + info->partial_rounds;
}

static weft_status check_constants(weft_field field, unsigned width,
                                   const weft_round_constants *given, weft_error *error)
{
    uint32_t words[MAX_CONSTANTS];
    size_t count = list_constants(words, field, width, given);
    const weft_field_info *info = weft_field_describe(field);
    for (size_t index = 0; index < count; index++) {
        if (words[index] >= info->modulus) {
            return weft_fail(error, WEFT_INVALID,
                             "the round constant %u of width %u is not an element of %s",
                             words[index], width, info->name);
        }
    }
    return WEFT_OK;
}

/* The checks that do not depend on the height. They let WEFT_AUTO through. */
weft_status weft_parameters_check(const weft_stark_parameters *parameters, const weft_air_info *air,
                                  weft_error *error)
{
    weft_field field = air->field;
    if ((unsigned)parameters->hash >= WEFT_HASH_COUNT) {
        return weft_fail(error, WEFT_INVALID, "there is no hash number %d", (int)parameters->hash);
    }
    for (const setting *member = settings; member < settings + SETTING_COUNT; member++) {
        int value = value_of(parameters, member);
        if (air->witness_public && member >= settings + SETTING_COUNT - HIDING_SETTINGS) {
            if (value != WEFT_AUTO && value != 0) {
                return weft_fail(error, WEFT_INVALID, "%s is %d, but a public witness has none",
                                 member->name, value);
            }
        } else if (value != WEFT_AUTO && (value < member->least || value > member->most)) {
            return weft_fail(error, WEFT_INVALID, "%s is %d, but must be from %d to %d",
                             member->name, value, member->least, member->most);
        }
    }
    if (parameters->transcript != WEFT_AUTO && parameters->transcript != (int)parameters->hash &&
        !(weft_hash_is_poseidon2((weft_hash)parameters->transcript) &&
          weft_hash_is_poseidon2(parameters->hash))) {
        return weft_fail(error, WEFT_INVALID, "a %s transcript cannot observe %s trees",
                         weft_hash_name((weft_hash)parameters->transcript),
                         weft_hash_name(parameters->hash));
    }
    weft_status status = WEFT_OK;
    if (parameters->constants.width_16) {
        status = check_constants(field, 16, &parameters->constants, error);
    }
    if (status == WEFT_OK && parameters->constants.width_24) {
        status = check_constants(field, 24, &parameters->constants, error);
    }
    return status;
}

static uint8_t *append_words(uint8_t *end, const uint32_t *words, size_t count)
{
    for (size_t byte = 0; byte < 4 * count; byte++) {
        *end++ = (uint8_t)(words[byte / 4] >> (8 * (byte % 4)));
    }
    return end;
}

weft_status weft_stark_seed(uint8_t seed[WEFT_SEED_SIZE], const weft_air *air,
                            const weft_stark_parameters *resolved, weft_error *error)
{
    if (!seed || !air || !resolved) {
        return weft_fail(error, WEFT_INVALID, "a seed needs an AIR, parameters and room");
    }
    weft_field field = weft_air_describe(air)->field;
    weft_status status = weft_parameters_check(resolved, weft_air_describe(air), error);
    if (status != WEFT_OK) {
        return status;
    }

    enum { MAX_WORDS = 1 + SETTING_COUNT + 2 * MAX_CONSTANTS };
    uint32_t words[MAX_WORDS] = {resolved->hash};
    size_t count = 1;
    for (const setting *member = settings; member < settings + SETTING_COUNT; member++) {
        int value = value_of(resolved, member);
        if (value == WEFT_AUTO) {
            return weft_fail(error, WEFT_INVALID, "%s is not resolved", member->name);
        }
        words[count++] = (uint32_t)value;
    }
    if (weft_hash_is_poseidon2(resolved->hash)) {
        count += list_constants(words + count, field, 16, &resolved->constants);
    }
    if (resolved->hash == WEFT_POSEIDON2_24 || resolved->transcript == WEFT_POSEIDON2_24) {
        count += list_constants(words + count, field, 24, &resolved->constants);
    }

    static const char tag[] = "weft stark seed 1";
    uint8_t message[sizeof tag + SHA256_DIGEST_LENGTH + sizeof words];
    memcpy(message, tag, sizeof tag);
    memcpy(message + sizeof tag, weft_air_digest(air), SHA256_DIGEST_LENGTH);
    uint8_t *end = append_words(message + sizeof tag + SHA256_DIGEST_LENGTH, words, count);
    if (!SHA256(message, (size_t)(end - message), seed)) {
        return weft_fail(error, WEFT_EXHAUSTED, "OpenSSL could not compute a SHA-256 digest");
    }
    /* Words of 30 bits are elements of either field, so that a duplex can observe them. */
    for (size_t top_byte = 3; top_byte < WEFT_SEED_SIZE; top_byte += 4) {
        seed[top_byte] &= 0x3f;
    }
    return WEFT_OK;
}

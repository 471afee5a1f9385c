/* Checking the STARK's parameters, choosing those that are left open, and their digest. */
#include <math.h>
#include <string.h>

#include <openssl/sha.h>

#include "pipelines/stark/air/air.h"
#include "pipelines/stark/security.h"

enum {
    PREFERRED_LOG_ARITY = 3,
    PREFERRED_LOG_FINAL_LENGTH = 5,
    PREFERRED_CAP_HEIGHT = 3,
    FREE_GRINDING = 8,   /* costs about as much as one query */
    CHEAP_GRINDING = 16, /* costs less than a larger extension or blowup */
};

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
        .ood_grinding = WEFT_AUTO,
        .batch_grinding = WEFT_AUTO,
        .commit_grinding = WEFT_AUTO,
        .query_grinding = WEFT_AUTO,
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
};
enum { SETTING_COUNT = sizeof settings / sizeof settings[0] };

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
weft_status weft_parameters_check(const weft_stark_parameters *parameters, weft_field field,
                                  weft_error *error)
{
    if ((unsigned)parameters->hash >= WEFT_HASH_COUNT) {
        return weft_fail(error, WEFT_INVALID, "there is no hash number %d", (int)parameters->hash);
    }
    for (const setting *member = settings; member < settings + SETTING_COUNT; member++) {
        int value = value_of(parameters, member);
        if (value != WEFT_AUTO && (value < member->least || value > member->most)) {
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

static int set_or(int value, int fallback)
{
    return value == WEFT_AUTO ? fallback : value;
}

/* `value` rounded up and brought into a range. */
static int ceiling_within(double value, int least, int most)
{
    return (int)fmax(least, fmin(ceil(value), most));
}

/* log2 of the most by which the field's domains let a column be extended. */
static int log_headroom(const weft_statement_shape *shape)
{
    return (int)weft_field_describe(shape->air->field)->two_adicity - (int)shape->log_rows;
}

static weft_status check_height(const weft_stark_parameters *parameters,
                                const weft_statement_shape *shape, weft_error *error)
{
    const weft_field_info *field = weft_field_describe(shape->air->field);
    int log_blowup = set_or(parameters->log_blowup, 1);
    bool quotient_is_larger = (int)shape->log_chunks > log_blowup;
    int log_growth = quotient_is_larger ? (int)shape->log_chunks : log_blowup;
    if (log_growth > log_headroom(shape)) {
        return weft_fail(error, WEFT_INVALID,
                         "2^%u rows are too many: with %s of %d, %s has domains for 2^%d rows",
                         shape->log_rows, quotient_is_larger ? "a quotient degree" : "a blowup",
                         1 << log_growth, field->name, (int)field->two_adicity - log_growth);
    }
    if (parameters->log_final_length > 0 && parameters->log_final_length >= (int)shape->log_rows) {
        return weft_fail(error, WEFT_INVALID,
                         "log_final_length is %d, but must be 0 or below log2 of the height, %u",
                         parameters->log_final_length, shape->log_rows);
    }
    return WEFT_OK;
}

/* Grinding saves queries. It is worth about one hash for every 16 committed values. */
static int worthwhile_query_grinding(const weft_statement_shape *shape, int log_blowup)
{
    double columns = (double)shape->air->columns + (WEFT_MIN_EXTENSION << shape->log_chunks);
    return ceiling_within(log2(columns / 16) + shape->log_rows + log_blowup, FREE_GRINDING,
                          CHEAP_GRINDING);
}

/* Gives the open ones among the queries and grindings the least values that reach the level, or
 * else their largest. The other parameters are resolved. */
static void choose_work(weft_stark_parameters *chosen, const weft_statement_shape *shape,
                        int most_grinding)
{
    double target = chosen->security;
    weft_stark_parameters idle = *chosen;
    idle.ood_grinding = idle.batch_grinding = idle.commit_grinding = idle.query_grinding = 0;
    idle.queries = set_or(chosen->queries, 1);
    weft_soundness bits = weft_conjectured_soundness(shape, &idle);

    chosen->ood_grinding =
        set_or(chosen->ood_grinding, ceiling_within(target - bits.ood, 0, most_grinding));
    chosen->batch_grinding =
        set_or(chosen->batch_grinding, ceiling_within(target - bits.batch, 0, most_grinding));
    chosen->commit_grinding =
        set_or(chosen->commit_grinding, ceiling_within(target - bits.commit, 0, most_grinding));

    if (chosen->queries == WEFT_AUTO) {
        most_grinding = worthwhile_query_grinding(shape, chosen->log_blowup);
    }
    chosen->query_grinding =
        set_or(chosen->query_grinding, ceiling_within(target - bits.query, 0, most_grinding));
    double queries =
        (target - chosen->query_grinding) / weft_conjectured_bits_per_query(shape, &idle);
    chosen->queries = set_or(chosen->queries, ceiling_within(queries, 1, WEFT_MAX_QUERIES));
}

/* Tries the open ones among blowup, arity and extension degree, from the fastest to the slowest,
 * and stops at the first that reaches the level. Returns the highest level that it saw. */
static unsigned search(weft_stark_parameters *chosen, const weft_stark_parameters *given,
                       const weft_statement_shape *shape, int most_grinding)
{
    int most_blowup = ceiling_within(log_headroom(shape), 1, WEFT_MAX_LOG_BLOWUP);
    unsigned best = 0;
    for (int blowup = set_or(given->log_blowup, 1);
         blowup <= set_or(given->log_blowup, most_blowup); blowup++) {
        for (int arity = set_or(given->max_log_arity, PREFERRED_LOG_ARITY);
             arity >= set_or(given->max_log_arity, 1); arity--) {
            for (int degree = set_or(given->extension_degree, WEFT_MIN_EXTENSION);
                 degree <= set_or(given->extension_degree, WEFT_MAX_EXTENSION); degree++) {
                *chosen = *given;
                chosen->log_blowup = blowup;
                chosen->max_log_arity = arity;
                chosen->extension_degree = degree;
                choose_work(chosen, shape, most_grinding);
                unsigned level = weft_conjectured_level(shape, chosen);
                if (level >= given->security) {
                    return level;
                }
                best = level > best ? level : best;
            }
        }
    }
    return best;
}

weft_status weft_stark_resolve(weft_stark_parameters *parameters, weft_security *security,
                               const weft_air *air, size_t rows, weft_error *error)
{
    if (!parameters || !air) {
        return weft_fail(error, WEFT_INVALID, "resolving needs parameters and an AIR");
    }
    weft_statement_shape shape = {.air = weft_air_describe(air),
                                  .log_chunks = weft_air_log_chunks(air)};
    weft_status status = weft_air_accept_rows(air, rows, error);
    if (status == WEFT_OK) {
        shape.log_rows = (unsigned)__builtin_ctzll(rows);
        status = weft_parameters_check(parameters, shape.air->field, error);
    }
    if (status == WEFT_OK) {
        status = check_height(parameters, &shape, error);
    }
    if (status != WEFT_OK) {
        return status;
    }

    weft_stark_parameters given = *parameters;
    given.transcript = set_or(given.transcript, (int)given.hash);
    given.cap_height = set_or(given.cap_height, PREFERRED_CAP_HEIGHT);
    given.log_final_length =
        set_or(given.log_final_length,
               ceiling_within(shape.log_rows - 1.0, 0, PREFERRED_LOG_FINAL_LENGTH));

    weft_stark_parameters chosen = given;
    unsigned level = search(&chosen, &given, &shape, CHEAP_GRINDING);
    if (level < given.security) {
        level = search(&chosen, &given, &shape, WEFT_MAX_GRINDING_BITS);
    }
    if (level < given.security) {
        return weft_fail(
            error, WEFT_INVALID,
            "%u bits of security cannot be reached: this AIR at 2^%u rows, with %s and "
            "the parameters that are set, allows at most %u bits%s",
            given.security, shape.log_rows, weft_hash_name(given.hash), level,
            shape.air->constraints ? "" : ", since it has no constraints");
    }
    if ((size_t)chosen.queries << chosen.log_final_length > WEFT_MAX_FINAL_WORK) {
        return weft_fail(error, WEFT_INVALID,
                         "%d queries of a final polynomial of 2^%d coefficients are more than a "
                         "verifier evaluates",
                         chosen.queries, chosen.log_final_length);
    }
    *parameters = chosen;
    if (security) {
        *security = (weft_security){level, weft_proven_level(&shape, &chosen)};
    }
    return WEFT_OK;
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
    weft_status status = weft_parameters_check(resolved, field, error);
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

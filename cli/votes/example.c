/* weft example votes: a set, and a vote from each validator. The keys are no secret: each follows
 * from its validator's number. */
#include <inttypes.h>
#include <openssl/evp.h>
#include <string.h>

#include "cli/output.h"
#include "cli/votes/round.h"
#include "cli/votes/text.h"

#define DEFAULT_COUNT 128

/* One validator in so many votes for another block. */
#define DISSENT 10

static bool derive(uint8_t *bytes, const char *what, size_t number)
{
    char text[64];
    int length = snprintf(text, sizeof text, "weft example %s %zu", what, number);
    return EVP_Digest(text, (size_t)length, bytes, NULL, EVP_sha256(), NULL);
}

static bool make_vote(weft_validator *validator, weft_vote *vote, size_t number,
                      const weft_round_rules *rules)
{
    uint8_t secret[32], message[32];
    size_t key_size = sizeof validator->key, signature_size = sizeof vote->signature;
    vote->preference = number % 3 != 2;
    if (!derive(secret, "key", number) || !derive(vote->voter, "validator", number) ||
        !derive(vote->block, "block", number % DISSENT == DISSENT - 1) ||
        weft_vote_message(message, vote, rules, NULL)) {
        return false;
    }
    memcpy(validator->id, vote->voter, sizeof validator->id);
    validator->weight = 1000 + vote->voter[0];
    EVP_PKEY *key = EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, secret, sizeof secret);
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    bool made =
        key && signer && EVP_PKEY_get_raw_public_key(key, validator->key, &key_size) &&
        EVP_DigestSignInit(signer, NULL, NULL, NULL, key) == 1 &&
        EVP_DigestSign(signer, vote->signature, &signature_size, message, sizeof message) == 1;
    EVP_MD_CTX_free(signer);
    EVP_PKEY_free(key);
    return made;
}

static weft_status write_rows(FILE *validators, FILE *votes, size_t count,
                              const weft_round_rules *rules, weft_error *error)
{
    (void)fputs("id,public_key,weight\n", validators);
    (void)fputs("voter,block,preference,signature\n", votes);
    for (size_t number = 0; number < count && !ferror(validators) && !ferror(votes); number++) {
        weft_validator validator;
        weft_vote vote;
        if (!make_vote(&validator, &vote, number, rules)) {
            return weft_fail(error, WEFT_EXHAUSTED, "OpenSSL cannot sign");
        }
        hex_text id = lower_hex(validator.id, WEFT_ID_SIZE);
        (void)fprintf(validators, "%s,%s,%" PRIu64 "\n", id.digits,
                      lower_hex(validator.key, WEFT_KEY_SIZE).digits, validator.weight);
        (void)fprintf(votes, "%s,%s,%u,%s\n", id.digits, lower_hex(vote.block, WEFT_ID_SIZE).digits,
                      vote.preference, lower_hex(vote.signature, WEFT_SIGNATURE_SIZE).digits);
    }
    return WEFT_OK;
}

static weft_status count_of(size_t *count, const command_line *line, weft_error *error)
{
    uint64_t given = DEFAULT_COUNT;
    const char *text = line->votes.count;
    if (line->log_rows != WEFT_AUTO) {
        given = line->log_rows < 32 && !text ? (uint64_t)1 << line->log_rows : 0;
    } else if (text && !whole_number(&given, text)) {
        given = 0;
    }
    *count = given;
    return given && given <= WEFT_MAX_KEYS
               ? WEFT_OK
               : weft_fail(error, WEFT_INVALID, "give --count or --log-rows for 1 to %u validators",
                           WEFT_MAX_KEYS);
}

weft_status run_example_votes(invocation *call)
{
    static const char *const names[] = {"validators.csv", "votes.csv"};
    const command_line *line = &call->line;
    char paths[2][PATH_MAX];
    output_file files[2] = {0};
    given_rules given;
    size_t count;
    weft_status status = count_of(&count, line, call->error);
    status = status ? status : rules_read(&given, &line->votes, call->error);
    status = status ? status : output_make_folder(line->output, call->error);
    for (size_t i = 0; !status && i < 2; i++) {
        status = output_open_in(&files[i], paths[i], line->output, names[i], call->error);
    }
    if (!status) {
        status = write_rows(files[0].stream, files[1].stream, count, &given.rules, call->error);
    }
    status = output_finish(files, 2, status, call->error);
    if (!status) {
        const char *context = line->votes.context;
        say(call, "wrote %s and %s, with %zu rows each\n", paths[0], paths[1], count);
        say(call, "next: weft votes tally --validators %s %s%s%s\n", paths[0], paths[1],
            context ? " --context " : "", context ? context : "");
        answer(call, "{s:o, s:o, s:I}", "validators", text_to_json(paths[0]), "votes",
               text_to_json(paths[1]), "rows", (json_int_t)count);
    }
    return status;
}

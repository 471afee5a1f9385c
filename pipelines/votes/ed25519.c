/* Batches of signatures, under prepared keys and under others. */
#include <openssl/evp.h>
#include <stdlib.h>
#include <string.h>

#include "pipelines/votes/index.h"
#include "pipelines/votes/keys.h"
#include "pipelines/votes/queue.h"

/* Enough for any vote of CometBFT. OpenSSL hashes longer messages. */
#define MESSAGE_BYTES 176

enum { SIGNERS, SIGNATURES, MESSAGES, COEFFICIENTS, KEYS, INPUT_COUNT };
static const size_t input_words[INPUT_COUNT] = {1, WEFT_SIGNATURE_WORDS, 1 + MESSAGE_BYTES / 4,
                                                WEFT_COEFFICIENT_WORDS, WEFT_KEY_WORDS};

struct weft_ed25519 {
    uint32_t salt[WEFT_SALT_WORDS];
    record_index keys;
    prepared_keys prepared;
    round_plans plans[2]; /* for the prepared keys, and for a key with each signature */
};

static void record(weft_graph *graph, round_plan *round, const void *prepared)
{
    static const char *const names[] = {"signers", "signatures", "messages", "coefficients",
                                        "keys"};
    weft_view *in = round->inputs;
    for (int i = 0; i < (prepared ? KEYS : INPUT_COUNT); i++) {
        in[i] = weft_input(graph, names[i], input_words[i], round->capacity);
    }
    weft_phase(graph, "verify");
    weft_view keys =
        prepared ? weft_keys_view(graph, prepared) : weft_prepare_keys(graph, in[KEYS], false);
    weft_signatures given = {in[SIGNERS], in[SIGNATURES], in[MESSAGES], in[COEFFICIENTS]};
    round->outputs[0] = weft_output(graph, weft_verify_signatures(graph, keys, given));
}

static weft_status prepare(weft_ed25519 *made, weft_runtime *runtime, const uint8_t *keys,
                           size_t count, weft_key_use use, weft_error *error)
{
    weft_status status = weft_draw_words(made->salt, WEFT_SALT_WORDS, error);
    status = status ? status : weft_records_reserve(&made->keys, count, error);
    for (size_t i = 0; !status && i < count; i++) {
        uint32_t key[WEFT_KEY_WORDS];
        weft_records_add(&made->keys, memcpy(key, keys + i * sizeof key, sizeof key));
    }
    return status ? status
                  : weft_keys_prepare(&made->prepared, runtime, made->keys.table.keys,
                                      (weft_tile){0}, use, error);
}

weft_status weft_ed25519_create(weft_ed25519 **verifier, weft_runtime *runtime, const uint8_t *keys,
                                size_t count, weft_key_use use, weft_error *error)
{
    *verifier = NULL;
    if (count > WEFT_MAX_KEYS) {
        return weft_fail(error, WEFT_INVALID, "%zu keys are more than the limit of %u", count,
                         WEFT_MAX_KEYS);
    }
    weft_ed25519 *made = calloc(1, sizeof *made);
    if (!made) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a verifier");
    }
    made->keys = weft_records_of(made->salt, WEFT_KEY_SIZE, WEFT_KEY_SIZE);
    for (int side = 0; side < 2; side++) {
        weft_rounds_start(&made->plans[side], runtime, record, side ? NULL : &made->prepared);
    }
    weft_status status = count ? prepare(made, runtime, keys, count, use, error) : WEFT_OK;
    if (status) {
        weft_ed25519_destroy(made);
        return status;
    }
    *verifier = made;
    return WEFT_OK;
}

void weft_ed25519_destroy(weft_ed25519 *verifier)
{
    if (verifier) {
        weft_rounds_end(&verifier->plans[0]);
        weft_rounds_end(&verifier->plans[1]);
        weft_keys_release(&verifier->prepared);
        weft_records_release(&verifier->keys);
        free(verifier);
    }
}

uint32_t weft_key_number(const weft_ed25519 *verifier, const uint8_t *key)
{
    uint32_t words[WEFT_KEY_WORDS];
    return records_find(&verifier->keys, memcpy(words, key, sizeof words));
}

weft_status weft_ed25519_plan(const weft_plan **plan, weft_ed25519 *verifier, size_t count,
                              weft_error *error)
{
    const round_plan *round = NULL;
    weft_status status =
        weft_round_plan(&round, &verifier->plans[!records_count(&verifier->keys)], count, error);
    *plan = round->plan;
    return status;
}

static weft_status begin_waiting(struct waiting *line, round_plans *plans, size_t expected,
                                 weft_error *error)
{
    size_t column_bytes = sizeof(bool *);
    for (int i = 0; i < INPUT_COUNT; i++) {
        column_bytes += input_words[i] * sizeof(uint32_t);
    }
    line->capacity = weft_round_capacity(plans, expected);
    line->verdicts = (bool **)weft_staging_take(plans, line->capacity * column_bytes);
    if (!line->verdicts) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a batch of signatures");
    }
    uint32_t *words = (uint32_t *)(void *)(line->verdicts + line->capacity);
    for (int i = 0; i < INPUT_COUNT; i++) {
        line->inputs[i] = words;
        words += input_words[i] * line->capacity;
    }
    return WEFT_OK;
}

static weft_status flush(signature_queue *queue, int side)
{
    struct waiting *line = &queue->waiting[side];
    const round_plan *round = NULL;
    weft_run *run = NULL;
    weft_tile valid = {0};
    weft_status status =
        weft_round_plan(&round, &queue->verifier->plans[side], line->count, queue->error);
    if (!status) {
        status = weft_draw_words(line->inputs[COEFFICIENTS], line->count * WEFT_COEFFICIENT_WORDS,
                                 queue->error);
    }
    if (!status) {
        memset(line->inputs[SIGNERS] + line->count, 0xff,
               (round->capacity - line->count) * sizeof(uint32_t));
        status = weft_round_run(&run, &valid, round, (const void *const *)line->inputs,
                                queue->observer, queue->error);
    }
    for (size_t i = 0; !status && i < line->count; i++) {
        *line->verdicts[i] = valid.words[i * valid.stride];
    }
    weft_run_close(run);
    line->count = 0;
    return status;
}

static weft_status digest(uint32_t *column, const uint8_t *key, const uint8_t *signature,
                          const uint8_t *message, size_t size, weft_error *error)
{
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    bool done = hash && EVP_DigestInit_ex(hash, EVP_sha512(), NULL) &&
                EVP_DigestUpdate(hash, signature, 32) && EVP_DigestUpdate(hash, key, 32) &&
                EVP_DigestUpdate(hash, message, size) &&
                EVP_DigestFinal_ex(hash, (unsigned char *)(column + 1), NULL);
    EVP_MD_CTX_free(hash);
    column[0] = WEFT_DIGESTED;
    return done ? WEFT_OK : weft_fail(error, WEFT_EXHAUSTED, "OpenSSL cannot hash");
}

void weft_queue_add(signature_queue *queue, bool *verdict, uint32_t key_number, const uint8_t *key,
                    const uint8_t *signature, const uint8_t *message, size_t size)
{
    int side = key_number == WEFT_NONE;
    struct waiting *line = &queue->waiting[side];
    *verdict = false;
    if (!queue->status && !line->verdicts) {
        queue->status =
            begin_waiting(line, &queue->verifier->plans[side], queue->expected, queue->error);
    }
    if (queue->status) {
        return;
    }
    size_t column = line->count++;
    line->verdicts[column] = verdict;
    line->inputs[SIGNERS][column] = side ? (uint32_t)column : key_number;
    memcpy(line->inputs[SIGNATURES] + column * WEFT_SIGNATURE_WORDS, signature,
           WEFT_SIGNATURE_SIZE);
    if (side) {
        memcpy(line->inputs[KEYS] + column * WEFT_KEY_WORDS, key, WEFT_KEY_SIZE);
    }
    uint32_t *words = line->inputs[MESSAGES] + column * input_words[MESSAGES];
    words[0] = (uint32_t)size;
    if (size > MESSAGE_BYTES) {
        queue->status = digest(words, key, signature, message, size, queue->error);
    } else if (size) {
        memcpy(words + 1, message, size);
    }
    if (!queue->status && line->count == line->capacity) {
        queue->status = flush(queue, side);
    }
}

weft_status weft_queue_close(signature_queue *queue)
{
    for (int side = 0; side < 2; side++) {
        if (!queue->status && queue->waiting[side].count) {
            queue->status = flush(queue, side);
        }
        weft_staging_give_back(&queue->verifier->plans[side],
                               (void *)queue->waiting[side].verdicts);
    }
    return queue->status;
}

weft_status weft_ed25519_verify(bool *valid, weft_ed25519 *verifier, const weft_signed *signatures,
                                size_t count, const weft_observer *observer, weft_error *error)
{
    signature_queue queue = {verifier, count, observer, .error = error};
    for (size_t i = 0; i < count; i++) {
        const weft_signed *each = &signatures[i];
        weft_queue_add(&queue, &valid[i], weft_key_number(verifier, each->key), each->key,
                       each->signature, each->message, each->size);
    }
    return weft_queue_close(&queue);
}

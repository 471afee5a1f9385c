/* What a voter signs, and the set hash. */
#include <openssl/evp.h>
#include <string.h>

#include "pipelines/votes/set.h"

weft_status weft_vote_prefix(vote_prefix *prefix, const weft_round_rules *rules, weft_error *error)
{
    *prefix = (vote_prefix){0};
    uint64_t size = rules ? rules->context_size : 0;
    if (size > WEFT_MAX_CONTEXT) {
        return weft_fail(error, WEFT_INVALID, "the context has %zu bytes, and may have %d",
                         rules->context_size, WEFT_MAX_CONTEXT);
    }
    if (size) {
        memcpy(prefix->bytes, &size, sizeof size);
        memcpy(prefix->bytes + sizeof size, rules->context, size);
        prefix->size = (uint32_t)(sizeof size + size);
    }
    return WEFT_OK;
}

weft_status weft_vote_message(uint8_t *message, const weft_vote *vote,
                              const weft_round_rules *rules, weft_error *error)
{
    vote_prefix prefix;
    weft_status status = weft_vote_prefix(&prefix, rules, error);
    uint8_t bytes[sizeof prefix.bytes + SIGNED_VOTE_BYTES];
    size_t size = prefix.size + SIGNED_VOTE_BYTES;
    memcpy(bytes, prefix.bytes, prefix.size);
    memcpy(bytes + prefix.size, vote, SIGNED_VOTE_BYTES);
    bytes[size - 1] = vote->preference != 0;
    return status || EVP_Digest(bytes, size, message, NULL, EVP_sha256(), NULL)
               ? status
               : weft_fail(error, WEFT_EXHAUSTED, "OpenSSL cannot hash");
}

static void hash_members(const weft_task *task)
{
    weft_tile members = task->tiles[0];
    uint32_t *message = task->tiles[1].words;
    EVP_MD_CTX *hash = EVP_MD_CTX_new();
    bool done = hash && EVP_DigestInit_ex(hash, EVP_sha256(), NULL);
    for (size_t i = 0; done && i < members.columns; i++) {
        done = EVP_DigestUpdate(hash, members.words + i * members.stride, sizeof(member));
    }
    memset(message, 0, task->tiles[1].rows * sizeof *message);
    done = done && EVP_DigestFinal_ex(hash, (unsigned char *)(message + 1), NULL);
    message[0] = done ? 32 : 0;
    EVP_MD_CTX_free(hash);
}

static weft_cost hashing_cost(const weft_task *task)
{
    return (weft_cost){300 * (double)task->tiles[0].columns, 1, 0};
}

weft_view weft_hash_validators(weft_graph *graph, weft_view members)
{
    static const weft_task_kind kind = {"hash validators", "rw", hash_members,
                                        .cost = hashing_cost};
    if (!weft_require(graph, members.rows * sizeof(uint32_t) == sizeof(member), kind.name,
                      "it takes at least one column, of an ID and a weight")) {
        return NO_VIEW;
    }
    weft_view views[] = {members, weft_buffer(graph, "set hash", 9, 1)};
    weft_add_task(graph, &kind, views, VIEW_COUNT(views), NULL, 0);
    return views[1];
}

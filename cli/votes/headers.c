/* Replies of /commit. */
#include "cli/votes/chain.h"
#include "cli/votes/reply.h"

static weft_comet_hash read_hash(reply_reader *reader, const json_t *object, const char *key)
{
    weft_comet_hash hash = {.present = *reply_text(reader, object, key)};
    if (hash.present) {
        reply_hex(reader, hash.bytes, sizeof hash.bytes, sizeof hash.bytes, object, key);
    }
    return hash;
}

static weft_comet_block_id read_block_id(reply_reader *reader, const json_t *object,
                                         const char *key)
{
    const json_t *id = reply_member(reader, object, key, JSON_OBJECT);
    const json_t *parts = reply_member(reader, id, "parts", JSON_OBJECT);
    weft_comet_block_id read = {.hash = read_hash(reader, id, "hash")};
    read.parts_hash = read_hash(reader, parts, "hash");
    read.parts = (uint32_t)reply_number(reader, parts, "total", UINT32_MAX);
    return read;
}

static void read_header(reply_reader *reader, weft_comet_header *header, const json_t *object)
{
    reader->part = "header";
    const json_t *version = reply_member(reader, object, "version", JSON_OBJECT);
    header->block_version = reply_number(reader, version, "block", UINT64_MAX);
    /* Left out when it is zero. */
    if (json_object_get(version, "app")) {
        header->app_version = reply_number(reader, version, "app", UINT64_MAX);
    }
    const char *chain = reply_text(reader, object, "chain_id");
    if (snprintf(header->chain.id, sizeof header->chain.id, "%s", chain) >
        WEFT_COMET_MAX_CHAIN_ID) {
        reply_fail(reader, WEFT_INVALID, "chain_id is longer than CometBFT's limit of %d bytes",
                   WEFT_COMET_MAX_CHAIN_ID);
    }
    header->height = (int64_t)reply_number(reader, object, "height", INT64_MAX);
    header->time = reply_time(reader, object, "time");
    header->last_block_id = read_block_id(reader, object, "last_block_id");
    header->last_commit = read_hash(reader, object, "last_commit_hash");
    header->data = read_hash(reader, object, "data_hash");
    header->validators = read_hash(reader, object, "validators_hash");
    header->next_validators = read_hash(reader, object, "next_validators_hash");
    header->consensus = read_hash(reader, object, "consensus_hash");
    header->app_hash_size =
        reply_hex(reader, header->app_hash, 0, sizeof header->app_hash, object, "app_hash");
    header->last_results = read_hash(reader, object, "last_results_hash");
    header->evidence = read_hash(reader, object, "evidence_hash");
    reply_hex(reader, header->proposer, sizeof header->proposer, sizeof header->proposer, object,
              "proposer_address");
}

static void read_vote(reply_reader *reader, weft_comet_vote *vote, const json_t *object)
{
    vote->flag = (uint32_t)reply_number(reader, object, "block_id_flag", UINT8_MAX);
    if (vote->flag != WEFT_COMET_ABSENT) {
        reply_hex(reader, vote->address, sizeof vote->address, sizeof vote->address, object,
                  "validator_address");
        vote->time = reply_time(reader, object, "timestamp");
        reply_base64(reader, vote->signature, sizeof vote->signature, object, "signature");
    }
}

static void read_commit(reply_reader *reader, weft_comet_commit *commit, const json_t *object)
{
    reader->part = "commit";
    commit->height = (int64_t)reply_number(reader, object, "height", INT64_MAX);
    commit->round = (int32_t)reply_number(reader, object, "round", INT32_MAX);
    commit->block_id = read_block_id(reader, object, "block_id");
    const json_t *signatures = reply_member(reader, object, "signatures", JSON_ARRAY);
    commit->count = json_array_size(signatures);
    weft_comet_vote *votes = calloc(commit->count + 1, sizeof *votes);
    commit->votes = votes;
    if (!votes) {
        reply_fail(reader, WEFT_EXHAUSTED, "out of memory");
    }
    char part[32];
    for (size_t i = 0; !reader->status && i < commit->count; i++) {
        (void)snprintf(part, sizeof part, "signature %zu", i);
        reader->part = part;
        read_vote(reader, &votes[i], json_array_get(signatures, i));
    }
    reader->part = NULL;
}

static void read_signed_header(reply_reader *reader, json_t *result, void *headers)
{
    const json_t *both = json_object_get(result, "signed_header");
    if (!both) {
        reply_fail(
            reader, WEFT_INVALID, "this is not a reply of /commit: it has no signed_header%s",
            json_object_get(result, "validators") ? "; give each page its own --validators" : "");
    }
    signed_header *read = reader->status ? NULL : list_append(headers);
    if (!read) {
        reply_fail(reader, WEFT_EXHAUSTED, "out of memory");
        return;
    }
    read->path = reader->path;
    const json_t *header = reply_member(reader, both, "header", JSON_OBJECT);
    const json_t *commit = reply_member(reader, both, "commit", JSON_OBJECT);
    read_header(reader, &read->header, header);
    read_commit(reader, &read->commit, commit);
}

weft_status headers_read(item_list *headers, const char *path, weft_error *error)
{
    size_t before = headers->count;
    headers->item_size = sizeof(signed_header);
    weft_status status = reply_read_file(path, read_signed_header, headers, error);
    return status || headers->count > before
               ? status
               : weft_fail(error, WEFT_INVALID, "%s holds no commit", path);
}

void headers_free(item_list *headers)
{
    for (size_t i = 0; i < headers->count; i++) {
        free((void *)((signed_header *)headers->items)[i].commit.votes);
    }
    free(headers->items);
}

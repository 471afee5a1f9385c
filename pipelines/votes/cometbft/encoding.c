/* CometBFT's protobuf encodings, and its hashes of them. Fields that are zero are left out. */
#include <openssl/evp.h>
#include <string.h>

#include "weft/cometbft.h"

enum { VARINT = 0, FIXED64 = 1, BYTES = 2 };
enum { PRECOMMIT = 2 };
enum { LEAF = 0, INNER = 1 };

/* Each of these writes at a cursor, and returns the new one. */

static uint8_t *put_varint(uint8_t *at, uint64_t value)
{
    for (; value >= 0x80; value >>= 7) {
        *at++ = (uint8_t)(value | 0x80);
    }
    *at++ = (uint8_t)value;
    return at;
}

static uint8_t *put_number(uint8_t *at, int field, uint64_t value)
{
    *at = (uint8_t)(field << 3 | VARINT);
    return value ? put_varint(at + 1, value) : at;
}

static uint8_t *put_fixed(uint8_t *at, int field, int64_t value)
{
    *at = (uint8_t)(field << 3 | FIXED64);
    memcpy(at + 1, &value, sizeof value);
    return value ? at + 1 + sizeof value : at;
}

static uint8_t *put_bytes(uint8_t *at, int field, const void *bytes, size_t size)
{
    if (!size) {
        return at;
    }
    *at = (uint8_t)(field << 3 | BYTES);
    return mempcpy(put_varint(at + 1, size), bytes, size);
}

static uint8_t *put_hash(uint8_t *at, int field, const weft_comet_hash *hash)
{
    return hash->present ? put_bytes(at, field, hash->bytes, sizeof hash->bytes) : at;
}

/* Makes a field, even an empty one, of the fewer than 128 bytes written from `at` + 2 to `end`. */
static uint8_t *close_message(uint8_t *at, int field, uint8_t *end)
{
    at[0] = (uint8_t)(field << 3 | BYTES);
    at[1] = (uint8_t)(end - at - 2);
    return end;
}

static uint8_t *put_time(uint8_t *at, weft_comet_time time)
{
    return put_number(put_number(at, 1, (uint64_t)time.seconds), 2, (uint32_t)time.nanoseconds);
}

static uint8_t *put_block_id(uint8_t *at, const weft_comet_block_id *id)
{
    at = put_hash(at, 1, &id->hash);
    return close_message(at, 2, put_hash(put_number(at + 2, 1, id->parts), 2, &id->parts_hash));
}

static uint8_t *put_chain(uint8_t *at, int field, const weft_comet_chain *chain)
{
    return put_bytes(at, field, chain->id, strnlen(chain->id, WEFT_COMET_MAX_CHAIN_ID));
}

size_t weft_comet_sign_bytes(uint8_t *bytes, const weft_comet_chain *chain,
                             const weft_comet_commit *commit, const weft_comet_vote *vote)
{
    const weft_comet_block_id *id = &commit->block_id;
    uint8_t *at = put_number(bytes + 1, 1, PRECOMMIT);
    at = put_fixed(put_fixed(at, 2, commit->height), 3, commit->round);
    if (vote->flag == WEFT_COMET_FOR_BLOCK &&
        (id->hash.present || id->parts || id->parts_hash.present)) {
        at = close_message(at, 4, put_block_id(at + 2, id));
    }
    at = put_chain(close_message(at, 5, put_time(at + 2, vote->time)), 6, chain);
    size_t size = (size_t)(at - bytes - 1);
    if (size >= 0x80) {
        memmove(bytes + 2, bytes + 1, size);
    }
    return (size_t)(put_varint(bytes, size) - bytes) + size;
}

/* RFC 6962's tree, over leaves that come one by one. A failure sticks to it. */
typedef struct tree_builder {
    EVP_MD *sha256;
    bool failed;
    size_t leaves, depth;
    uint8_t pending[65][WEFT_COMET_HASH_SIZE]; /* the roots of whole subtrees, largest first */
    uint8_t node[1 + 8 + WEFT_COMET_MAX_APP_HASH];
} tree_builder;

static void push_hash(tree_builder *tree, const uint8_t *end)
{
    tree->failed |=
        !tree->sha256 || !EVP_Digest(tree->node, (size_t)(end - tree->node),
                                     tree->pending[tree->depth], NULL, tree->sha256, NULL);
    tree->depth++;
}

static void join_last_two(tree_builder *tree)
{
    tree->depth -= 2;
    tree->node[0] = INNER;
    push_hash(tree,
              mempcpy(tree->node + 1, tree->pending + tree->depth, 2 * sizeof *tree->pending));
}

/* The leaf has been written from node + 1 to `end`. */
static void add_leaf(tree_builder *tree, const uint8_t *end)
{
    tree->node[0] = LEAF;
    push_hash(tree, end);
    for (size_t count = ++tree->leaves; count % 2 == 0; count /= 2) {
        join_last_two(tree);
    }
}

static weft_status finish(weft_comet_hash *hash, tree_builder *tree, weft_error *error)
{
    if (!tree->leaves) {
        push_hash(tree, tree->node);
    }
    while (tree->depth > 1) {
        join_last_two(tree);
    }
    EVP_MD_free(tree->sha256);
    memcpy(hash->bytes, tree->pending[0], sizeof hash->bytes);
    hash->present = !tree->failed;
    return tree->failed ? weft_fail(error, WEFT_EXHAUSTED, "OpenSSL cannot hash") : WEFT_OK;
}

weft_status weft_comet_set_hash(weft_comet_hash *hash, weft_comet_set set, weft_error *error)
{
    tree_builder tree = {.sha256 = EVP_MD_fetch(NULL, "SHA256", NULL)};
    uint8_t *leaf = tree.node + 1;
    for (size_t i = 0; i < set.count; i++) {
        const weft_comet_validator *each = &set.validators[i];
        uint8_t *at = close_message(leaf, 1, put_bytes(leaf + 2, 1, each->key, sizeof each->key));
        add_leaf(&tree, put_number(at, 2, (uint64_t)each->power));
    }
    return finish(hash, &tree, error);
}

weft_status weft_comet_header_hash(weft_comet_hash *hash, const weft_comet_header *header,
                                   weft_error *error)
{
    if (header->app_hash_size > sizeof header->app_hash) {
        return weft_fail(error, WEFT_INVALID, "the header's app hash is longer than its array");
    }
    tree_builder tree = {.sha256 = EVP_MD_fetch(NULL, "SHA256", NULL)};
    uint8_t *leaf = tree.node + 1;
    add_leaf(&tree, put_number(put_number(leaf, 1, header->block_version), 2, header->app_version));
    add_leaf(&tree, put_chain(leaf, 1, &header->chain));
    add_leaf(&tree, put_number(leaf, 1, (uint64_t)header->height));
    add_leaf(&tree, put_time(leaf, header->time));
    add_leaf(&tree, put_block_id(leaf, &header->last_block_id));
    add_leaf(&tree, put_hash(leaf, 1, &header->last_commit));
    add_leaf(&tree, put_hash(leaf, 1, &header->data));
    add_leaf(&tree, put_hash(leaf, 1, &header->validators));
    add_leaf(&tree, put_hash(leaf, 1, &header->next_validators));
    add_leaf(&tree, put_hash(leaf, 1, &header->consensus));
    add_leaf(&tree, put_bytes(leaf, 1, header->app_hash, header->app_hash_size));
    add_leaf(&tree, put_hash(leaf, 1, &header->last_results));
    add_leaf(&tree, put_hash(leaf, 1, &header->evidence));
    add_leaf(&tree, put_bytes(leaf, 1, header->proposer, sizeof header->proposer));
    return finish(hash, &tree, error);
}

weft_status weft_comet_address(uint8_t *address, const uint8_t *key, weft_error *error)
{
    uint8_t digest[WEFT_COMET_HASH_SIZE];
    if (!EVP_Digest(key, WEFT_KEY_SIZE, digest, NULL, EVP_sha256(), NULL)) {
        return weft_fail(error, WEFT_EXHAUSTED, "OpenSSL cannot hash");
    }
    memcpy(address, digest, WEFT_COMET_ADDRESS_SIZE);
    return WEFT_OK;
}

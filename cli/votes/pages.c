/* Replies of /validators, which are pages of sets. They may come in any order, and overlap. */
#include <inttypes.h>

#include "cli/input/element.h"
#include "cli/votes/chain.h"
#include "cli/votes/reply.h"

typedef struct listed {
    weft_comet_validator validator;
    int64_t height;
    size_t total; /* of the set, by its page */
    const char *path;
} listed;

static void read_validator(reply_reader *reader, weft_comet_validator *validator,
                           const json_t *object)
{
    const json_t *key = reply_member(reader, object, "pub_key", JSON_OBJECT);
    const char *type = reply_text(reader, key, "type"), *name = strchr(type, '/');
    if (!name || strcmp(name, "/PubKeyEd25519") != 0) {
        reply_fail(reader, WEFT_INVALID, "its key type is `%s`, and Weft verifies only Ed25519",
                   quote(type, strlen(type)).text);
    }
    reply_base64(reader, validator->key, sizeof validator->key, key, "value");
    validator->power = (int64_t)reply_number(reader, object, "voting_power", WEFT_COMET_MAX_POWER);
    if (!reader->status) {
        reader->status = weft_comet_address(validator->address, validator->key, reader->error);
    }
}

static void read_page(reply_reader *reader, json_t *result, void *all)
{
    const json_t *validators = json_object_get(result, "validators");
    if (!json_array_size(validators)) {
        reply_fail(reader, WEFT_INVALID, "this is not a reply of /validators: it lists none");
    }
    listed page = {.height = (int64_t)reply_number(reader, result, "block_height", INT64_MAX),
                   .path = reader->path};
    page.total = reply_number(reader, result, "total", WEFT_MAX_KEYS);
    char part[32];
    for (size_t i = 0; !reader->status && i < json_array_size(validators); i++) {
        (void)snprintf(part, sizeof part, "validator %zu", i);
        reader->part = part;
        read_validator(reader, &page.validator, json_array_get(validators, i));
        listed *added = list_append(all);
        if (added) {
            *added = page;
        } else {
            reply_fail(reader, WEFT_EXHAUSTED, "out of memory");
        }
    }
    reader->part = NULL;
}

static int by_height_and_key(const void *one, const void *other)
{
    const listed *a = one, *b = other;
    return a->height == b->height  ? memcmp(a->validator.key, b->validator.key, WEFT_KEY_SIZE)
           : a->height < b->height ? -1
                                   : 1;
}

static int in_chain_order(const void *one, const void *other)
{
    const weft_comet_validator *a = one, *b = other;
    return a->power == b->power  ? memcmp(a->address, b->address, sizeof a->address)
           : a->power > b->power ? -1
                                 : 1;
}

static int by_hash(const void *one, const void *other)
{
    return memcmp(((const weft_comet_hash *)one)->bytes, ((const weft_comet_hash *)other)->bytes,
                  WEFT_COMET_HASH_SIZE);
}

/* Makes a set of the entries of one height. */
static weft_status join(known_set *made, weft_comet_validator *validators, const listed *entries,
                        size_t count, weft_error *error)
{
    size_t distinct = 0;
    for (const listed *each = entries; each < entries + count; each++) {
        bool again = each > entries && by_height_and_key(each, each - 1) == 0;
        if (each->total != entries->total ||
            (again && each->validator.power != each[-1].validator.power)) {
            return weft_fail(error, WEFT_INVALID,
                             "%s and %s disagree about the validators of height %" PRId64,
                             each[-1].path, each->path, each->height);
        }
        validators[distinct] = each->validator;
        distinct += !again;
    }
    if (distinct != entries->total) {
        return weft_fail(error, WEFT_INVALID,
                         "%s: height %" PRId64 " has %zu validators, and the files list %zu%s",
                         entries->path, entries->height, entries->total, distinct,
                         distinct < entries->total ? ": a page is missing; fetch each with "
                                                     "/validators?height=H&per_page=100&page=N"
                                                   : "");
    }
    qsort(validators, distinct, sizeof *validators, in_chain_order);
    *made = (known_set){.height = entries->height, .set = {validators, distinct}};
    weft_status status = weft_comet_total_power(&made->total_power, made->set, error);
    if (!status && !made->total_power) {
        status = weft_fail(error, WEFT_INVALID, "the validators' total power is zero");
    }
    return status ? weft_fail(error, status, "%s: %s", entries->path, error->message)
                  : weft_comet_set_hash(&made->hash, made->set, error);
}

weft_status sets_read(known_sets *known, const char *const *paths, size_t count, weft_error *error)
{
    item_list all = {.item_size = sizeof(listed)};
    *known = (known_sets){.sets.item_size = sizeof(known_set)};
    weft_status status = WEFT_OK;
    for (size_t i = 0; !status && i < count; i++) {
        size_t before = all.count;
        status = reply_read_file(paths[i], read_page, &all, error);
        if (!status && all.count == before) {
            status = weft_fail(error, WEFT_INVALID, "%s lists no validators", paths[i]);
        }
    }
    const listed *entries = all.items;
    known->validators = calloc(all.count + 1, sizeof *known->validators);
    if (!status) {
        qsort(all.items, all.count, sizeof *entries, by_height_and_key);
    }
    for (size_t first = 0, end = 0; !status && first < all.count; first = end) {
        while (end < all.count && entries[end].height == entries[first].height) {
            end++;
        }
        known_set *made = known->validators ? list_append(&known->sets) : NULL;
        status = made ? join(made, known->validators + first, entries + first, end - first, error)
                      : weft_fail(error, WEFT_EXHAUSTED, "out of memory for the validators");
    }
    if (!status) {
        qsort(known->sets.items, known->sets.count, sizeof(known_set), by_hash);
    }
    free(all.items);
    return status;
}

void sets_free(known_sets *known)
{
    free(known->validators);
    free(known->sets.items);
}

const known_set *set_with_hash(const known_sets *known, const weft_comet_hash *hash)
{
    return hash->present
               ? bsearch(hash, known->sets.items, known->sets.count, sizeof(known_set), by_hash)
               : NULL;
}

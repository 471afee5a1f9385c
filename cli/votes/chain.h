/* The validator sets and the signed headers that RPC replies hold. */
#ifndef WEFT_CLI_VOTES_CHAIN_H
#define WEFT_CLI_VOTES_CHAIN_H

#include "cli/votes/list.h"
#include "weft/cometbft.h"

typedef struct signed_header {
    const char *path;
    weft_comet_header header;
    weft_comet_commit commit; /* which owns its votes */
} signed_header;

/* Appends those of a file of /commit replies. */
weft_status headers_read(item_list *headers, const char *path, weft_error *error);
void headers_free(item_list *headers);

typedef struct known_set {
    weft_comet_hash hash;
    int64_t height;
    int64_t total_power;
    weft_comet_set set;
} known_set;

typedef struct known_sets {
    weft_comet_validator *validators;
    item_list sets; /* known_set, in the order of their hashes */
} known_sets;

/* Joins pages of /validators by their height. The caller frees the sets, also after a failure. */
weft_status sets_read(known_sets *known, const char *const *paths, size_t count, weft_error *error);
void sets_free(known_sets *known);

/* Or NULL. */
const known_set *set_with_hash(const known_sets *known, const weft_comet_hash *hash);

#endif

/* Judging commits against what the caller trusts: a chain, a set's hash, or an earlier header. */
#ifndef WEFT_CLI_VOTES_ANCHOR_H
#define WEFT_CLI_VOTES_ANCHOR_H

#include "cli/options.h"
#include "cli/votes/chain.h"

typedef struct judged_commit {
    const signed_header *given;
    const known_set *set; /* that the header names, or NULL */
    int64_t signed_power;
    bool anchored;
    char reason[256]; /* empty while it is valid */
} judged_commit;

/* Keeps the first reason. */
void commit_reject(judged_commit *commit, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

typedef struct trust_anchor {
    const char *chain_id;
    weft_comet_hash set_hash;
    item_list trusted; /* one signed_header, or none */
    weft_comet_trust trust;
} trust_anchor;

/* The caller frees the trusted headers, also after a failure. */
weft_status anchor_read(trust_anchor *anchor, const vote_options *options, weft_error *error);

/* Rejects the valid commits that the anchor does not vouch for, and those that fork. */
weft_status anchor_apply(judged_commit *commits, size_t count, const trust_anchor *anchor,
                         const known_sets *known, weft_ed25519 *verifier, weft_error *error);

#endif

#include "cli/votes/anchor.h"

#include <stdarg.h>
#include <time.h>

#include "cli/votes/round.h"
#include "cli/votes/text.h"

/* Those of `cometbft light`. */
#define DEFAULT_PERIOD "168h"
#define DRIFT_SECONDS 10

void commit_reject(judged_commit *commit, const char *format, ...)
{
    if (!*commit->reason) {
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(commit->reason, sizeof commit->reason, format, arguments);
        va_end(arguments);
    }
}

static weft_status read_trusted(trust_anchor *anchor, const vote_options *options,
                                weft_error *error)
{
    weft_comet_trust *trust = &anchor->trust;
    const char *period = options->trusting_period ? options->trusting_period : DEFAULT_PERIOD;
    const char *level = options->trust_level ? options->trust_level : "1/3";
    *trust = (weft_comet_trust){.now.seconds = time(NULL), .drift_seconds = DRIFT_SECONDS};
    weft_status status =
        option_status(duration_of(&trust->period_seconds, period), "trusting-period", period,
                      "a duration such as 14d or 168h", error);
    if (!status) {
        status = option_status(!options->now || moment_of(&trust->now, options->now), "now",
                               options->now, "a time such as 2024-05-31T12:00:00Z", error);
    }
    if (!status) {
        bool read = exact_share(&trust->level, level);
        uint64_t above = trust->level.numerator, below = trust->level.denominator;
        status = option_status(read && above < below && above > (below - 1) / 3, "trust-level",
                               level, "a share from 1/3 and below 1", error);
    }
    status = status ? status : headers_read(&anchor->trusted, options->trusted, error);
    if (status) {
        return status;
    }
    const signed_header *trusted = anchor->trusted.items;
    status = anchor->trusted.count > 1
                 ? weft_fail(error, WEFT_INVALID, "it holds several commits")
                 : weft_comet_match(&trusted->header, &trusted->commit, error);
    return status ? weft_fail(error, status, "%s cannot be trusted: %s", options->trusted,
                              error->message)
                  : WEFT_OK;
}

weft_status anchor_read(trust_anchor *anchor, const vote_options *options, weft_error *error)
{
    const char *hash = options->validators_hash;
    *anchor = (trust_anchor){options->chain_id, .set_hash.present = hash};
    if (hash && options->trusted) {
        return weft_fail(error, WEFT_INVALID, "give --validators-hash or --trusted, but not both");
    }
    if (options->trusted) {
        return read_trusted(anchor, options, error);
    }
    if (options->trusting_period || options->trust_level || options->now) {
        return weft_fail(error, WEFT_INVALID,
                         "--trusting-period, --trust-level and --now go with --trusted");
    }
    return option_status(!hash || hex_exactly(anchor->set_hash.bytes, WEFT_COMET_HASH_SIZE, hash),
                         "validators-hash", hash, "64 hex digits", error);
}

static bool same_block(const signed_header *a, const signed_header *b)
{
    return memcmp(a->commit.block_id.hash.bytes, b->commit.block_id.hash.bytes,
                  WEFT_COMET_HASH_SIZE) == 0;
}

static int by_chain_and_height(const void *one, const void *other)
{
    const weft_comet_header *a = &(*(judged_commit *const *)one)->given->header;
    const weft_comet_header *b = &(*(judged_commit *const *)other)->given->header;
    int order = strcmp(a->chain.id, b->chain.id);
    return order ? order : (a->height > b->height) - (a->height < b->height);
}

typedef struct light_client {
    const trust_anchor *anchor;
    const known_sets *known;
    weft_ed25519 *verifier;
    const signed_header *latest; /* that it has come to trust, below the height at hand */
} light_client;

static weft_status step_from(const signed_header *from, const light_client *client,
                             const judged_commit *to, weft_error *error)
{
    weft_comet_trust trust = client->anchor->trust;
    const known_set *set = set_with_hash(client->known, &from->header.next_validators);
    set = set ? set : set_with_hash(client->known, &from->header.validators);
    trust.header = &from->header;
    trust.set = set ? set->set : (weft_comet_set){NULL, 0};
    return weft_comet_follow(client->verifier, &trust, &to->given->header, &to->given->commit,
                             to->set->set, error);
}

static weft_status follow(judged_commit *commit, const light_client *client, weft_error *error)
{
    const signed_header *root = client->anchor->trusted.items;
    weft_status status = WEFT_OK;
    if (!same_block(commit->given, root)) {
        status = step_from(client->latest, client, commit, error);
    }
    /* What the very next header says is final. A longer skip may still succeed from the root. */
    if (status == WEFT_REJECTED && client->latest != root &&
        client->latest->header.height + 1 < commit->given->header.height) {
        status = step_from(root, client, commit, error);
    }
    if (status == WEFT_REJECTED) {
        commit_reject(commit, "%s%s", error->message,
                      strstr(error->message, "period") ? "; see --trusting-period and --now" : "");
    }
    return status == WEFT_REJECTED ? WEFT_OK : status;
}

/* For the commits of one chain and height. */
static weft_status judge_height(judged_commit **commits, size_t count, light_client *client,
                                weft_error *error)
{
    const trust_anchor *anchor = client->anchor;
    const signed_header *valid = NULL;
    bool forks = false;
    for (judged_commit **each = commits; each < commits + count; each++) {
        const weft_comet_header *header = &(*each)->given->header;
        if (anchor->chain_id && strcmp(anchor->chain_id, header->chain.id) != 0) {
            commit_reject(*each, "its chain is not that of --chain-id");
        }
        if (anchor->set_hash.present &&
            memcmp(anchor->set_hash.bytes, header->validators.bytes, WEFT_COMET_HASH_SIZE) != 0) {
            commit_reject(*each, "its validators' hash is not that of --validators-hash");
        }
        weft_status status =
            client->latest && !*(*each)->reason ? follow(*each, client, error) : WEFT_OK;
        if (status) {
            return status;
        }
        if (!*(*each)->reason) {
            forks |= valid && !same_block(valid, (*each)->given);
            valid = (*each)->given;
        }
    }
    for (judged_commit **each = commits; each < commits + count; each++) {
        if (forks) {
            commit_reject(*each, "the chain forks: another block of this height is committed too");
        }
        (*each)->anchored = !*(*each)->reason && (client->latest || anchor->set_hash.present);
    }
    client->latest = client->latest && valid && !forks ? valid : client->latest;
    return WEFT_OK;
}

weft_status anchor_apply(judged_commit *commits, size_t count, const trust_anchor *anchor,
                         const known_sets *known, weft_ed25519 *verifier, weft_error *error)
{
    judged_commit **sorted = (judged_commit **)calloc(count, sizeof(void *));
    if (!sorted) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for %zu commits", count);
    }
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &commits[i];
    }
    qsort((void *)sorted, count, sizeof(void *), by_chain_and_height);
    light_client client = {anchor, known, verifier, anchor->trusted.items};
    weft_status status = WEFT_OK;
    for (size_t first = 0, end = 0; !status && first < count; first = end) {
        while (end < count && !by_chain_and_height((void *)&sorted[first], (void *)&sorted[end])) {
            end++;
        }
        status = judge_height(sorted + first, end - first, &client, error);
    }
    free((void *)sorted);
    return status;
}

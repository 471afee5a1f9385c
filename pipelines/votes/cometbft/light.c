/* Headers: that a commit is for one, and that a trusted one vouches for a later one. */
#include <inttypes.h>
#include <string.h>

#include "pipelines/votes/total.h"
#include "weft/cometbft.h"

__extension__ typedef __int128 nanoseconds;

#define BLOCK_PROTOCOL 11
#define SECOND ((nanoseconds)1000000000)

static nanoseconds moment(weft_comet_time time)
{
    return time.seconds * SECOND + time.nanoseconds;
}

static bool same_hash(const weft_comet_hash *a, const weft_comet_hash *b)
{
    return a->present && b->present && memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

static weft_status require(bool condition, const char *otherwise, weft_error *error)
{
    return condition ? WEFT_OK : weft_fail(error, WEFT_REJECTED, "%s", otherwise);
}

weft_status weft_comet_match(const weft_comet_header *header, const weft_comet_commit *commit,
                             weft_error *error)
{
    if (header->height < 1 || commit->height != header->height || commit->round < 0) {
        return weft_fail(error, WEFT_REJECTED,
                         "a commit of height %" PRId64 " and round %" PRId32
                         " cannot be for a header of height %" PRId64,
                         commit->height, commit->round, header->height);
    }
    weft_comet_hash hash;
    weft_status status = weft_comet_header_hash(&hash, header, error);
    return status ? status
                  : require(same_hash(&hash, &commit->block_id.hash),
                            "the header's hash is not the block ID that the commit signs", error);
}

static weft_status check_order(const weft_comet_trust *trusted, const weft_comet_header *header,
                               weft_error *error)
{
    const weft_comet_header *old = trusted->header;
    nanoseconds now = moment(trusted->now);
    const struct {
        bool holds;
        const char *otherwise;
    } rules[] = {
        {moment(old->time) + trusted->period_seconds * SECOND > now,
         "the trusted header has expired: it is older than the trusting period"},
        {header->block_version == BLOCK_PROTOCOL, "the header's block protocol is not version 11"},
        {strncmp(header->chain.id, old->chain.id, WEFT_COMET_MAX_CHAIN_ID) == 0,
         "the header is of another chain than the trusted one"},
        {header->height > old->height, "the header is not above the trusted one"},
        {moment(header->time) > moment(old->time), "the header is not later than the trusted one"},
        {moment(header->time) < now + trusted->drift_seconds * SECOND,
         "the header's time is in the future"},
    };
    weft_status status = WEFT_OK;
    for (size_t i = 0; !status && i < sizeof rules / sizeof *rules; i++) {
        status = require(rules[i].holds, rules[i].otherwise, error);
    }
    return status;
}

static weft_status check_commit(weft_ed25519 *verifier, weft_comet_check check, const char *by,
                                weft_error *error)
{
    weft_comet_verdict verdict;
    weft_error reason;
    weft_status status = weft_comet_verify(&verdict, verifier, &check, 1, NULL, error);
    return status || !weft_comet_explain(&verdict, &reason)
               ? status
               : weft_fail(error, WEFT_REJECTED, "by %s validators, %s", by, reason.message);
}

static weft_status check_skip(weft_ed25519 *verifier, const weft_comet_trust *trusted,
                              weft_comet_check check, weft_error *error)
{
    weft_threshold level = trusted->level;
    check.threshold = level.denominator || level.numerator ? level : (weft_threshold){1, 3, false};
    big_weight thrice = 3 * (big_weight)check.threshold.numerator;
    if (thrice < (big_weight)check.threshold.denominator + check.threshold.at_least) {
        return weft_fail(error, WEFT_INVALID, "the trust level must ask for more than one third");
    }
    check.set = trusted->set;
    check.rule = WEFT_COMET_TRUSTING;
    weft_comet_hash hash;
    weft_status status = weft_comet_set_hash(&hash, trusted->set, error);
    if (!status && !same_hash(&hash, &trusted->header->next_validators) &&
        !same_hash(&hash, &trusted->header->validators)) {
        return weft_fail(error, WEFT_REJECTED,
                         "skipping from height %" PRId64 " takes the validators of that height",
                         trusted->header->height);
    }
    return status ? status : check_commit(verifier, check, "the trusted", error);
}

weft_status weft_comet_follow(weft_ed25519 *verifier, const weft_comet_trust *trusted,
                              const weft_comet_header *header, const weft_comet_commit *commit,
                              weft_comet_set set, weft_error *error)
{
    weft_comet_check check = {header->chain, *commit, set, .rule = WEFT_COMET_LIGHT};
    weft_comet_hash hash;
    weft_status status = check_order(trusted, header, error);
    status = status ? status : weft_comet_match(header, commit, error);
    status = status ? status : weft_comet_set_hash(&hash, set, error);
    if (!status) {
        status = require(same_hash(&hash, &header->validators),
                         "the validators' hash is not the header's validators_hash", error);
    }
    if (!status && header->height - 1 == trusted->header->height) {
        status = require(same_hash(&hash, &trusted->header->next_validators),
                         "the validators are not those that the trusted header names as its next",
                         error);
    } else if (!status) {
        status = check_skip(verifier, trusted, check, error);
    }
    return status ? status : check_commit(verifier, check, "its own", error);
}

/* Commits: which votes a rule looks at, and the verdict once their signatures are verified. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "pipelines/votes/index.h"
#include "pipelines/votes/queue.h"
#include "pipelines/votes/rounds.h"
#include "weft/cometbft.h"

/* A vote that the rule looks at. */
typedef struct examined {
    int64_t power; /* that it adds */
    bool queued, valid;
} examined;

typedef struct addressed {
    uint8_t address[WEFT_COMET_ADDRESS_SIZE];
    uint32_t validator;
    uint32_t has_voted;
} addressed;

typedef struct commit_batch {
    signature_queue queue;
    weft_comet_set numbered; /* the set of the latest check, which the next one mostly shares */
    uint32_t *key_numbers;
    uint32_t salt[WEFT_SALT_WORDS];
    record_index addresses; /* for the check at hand, if it is by address */
} commit_batch;

weft_status weft_comet_total_power(int64_t *total, weft_comet_set set, weft_error *error)
{
    *total = 0;
    for (size_t i = 0; i < set.count; i++) {
        int64_t power = set.validators[i].power;
        if (power < 0) {
            return weft_fail(error, WEFT_INVALID, "validator %zu has a negative power", i);
        }
        if (power > WEFT_COMET_MAX_POWER - *total) {
            return weft_fail(error, WEFT_INVALID,
                             "the validators' total power passes CometBFT's limit of %" PRId64,
                             WEFT_COMET_MAX_POWER);
        }
        *total += power;
    }
    return WEFT_OK;
}

/* Of validators with one address, the first has it. */
static weft_status index_addresses(commit_batch *batch, weft_comet_set set, weft_error *error)
{
    weft_records_release(&batch->addresses);
    batch->addresses = weft_records_of(batch->salt, WEFT_COMET_ADDRESS_SIZE, sizeof(addressed));
    weft_status status = weft_draw_words(batch->salt, WEFT_SALT_WORDS, error);
    status = status ? status : weft_records_reserve(&batch->addresses, set.count, error);
    for (size_t i = set.count; !status && i-- > 0;) {
        addressed *added = record_at(
            &batch->addresses, weft_records_add(&batch->addresses, set.validators[i].address));
        added->validator = (uint32_t)i;
        added->has_voted = false;
    }
    return status;
}

static weft_status begin_check(weft_comet_verdict *verdict, commit_batch *batch,
                               const weft_comet_check *check, weft_error *error)
{
    weft_comet_set set = check->set;
    weft_total needed = {0};
    weft_status status = weft_comet_total_power(&verdict->total_power, set, error);
    if (!status) {
        status = weft_threshold_weight(&needed, check->threshold,
                                       (weft_total){(uint64_t)verdict->total_power, 0}, error);
    }
    verdict->needed_power = needed.low ? (int64_t)needed.low : 1;
    if (set.validators != batch->numbered.validators || set.count != batch->numbered.count) {
        batch->numbered = set;
        for (size_t i = 0; i < set.count; i++) {
            batch->key_numbers[i] = weft_key_number(batch->queue.verifier, set.validators[i].key);
        }
    }
    return status || check->rule != WEFT_COMET_TRUSTING ? status
                                                        : index_addresses(batch, set, error);
}

/* Sets the voter, or leaves it WEFT_NONE for one whom the rule passes over. */
static weft_comet_fault find_voter(uint32_t *voter, commit_batch *batch,
                                   const weft_comet_check *check, size_t index)
{
    const weft_comet_vote *vote = &check->commit.votes[index];
    bool full = check->rule == WEFT_COMET_FULL;
    if (full ? vote->flag == WEFT_COMET_ABSENT : vote->flag != WEFT_COMET_FOR_BLOCK) {
        return WEFT_COMET_UNCHECKED;
    }
    if (vote->flag != WEFT_COMET_FOR_BLOCK && vote->flag != WEFT_COMET_FOR_NIL) {
        return WEFT_COMET_UNKNOWN_FLAG;
    }
    if (check->rule != WEFT_COMET_TRUSTING) {
        *voter = (uint32_t)index;
        return memcmp(vote->address, check->set.validators[index].address, sizeof vote->address) !=
                       0
                   ? WEFT_COMET_WRONG_ADDRESS
                   : WEFT_COMET_UNCHECKED;
    }
    uint32_t number = records_find(&batch->addresses, vote->address);
    if (number == WEFT_NONE) {
        return WEFT_COMET_UNCHECKED;
    }
    addressed *found = record_at(&batch->addresses, number);
    *voter = found->validator;
    return found->has_voted++ ? WEFT_COMET_DOUBLE_VOTE : WEFT_COMET_UNCHECKED;
}

static void queue_votes(weft_comet_verdict *verdict, examined *votes, commit_batch *batch,
                        const weft_comet_check *check)
{
    if (check->rule != WEFT_COMET_TRUSTING && check->commit.count != check->set.count) {
        verdict->fault = WEFT_COMET_WRONG_COUNT;
    }
    for (size_t i = 0; i < check->commit.count && !verdict->fault; i++) {
        uint32_t voter = WEFT_NONE;
        verdict->fault = find_voter(&voter, batch, check, i);
        verdict->vote = verdict->fault ? i : 0;
        if (verdict->fault || voter == WEFT_NONE) {
            continue;
        }
        const weft_comet_vote *vote = &check->commit.votes[i];
        const weft_comet_validator *validator = &check->set.validators[voter];
        uint8_t bytes[WEFT_COMET_MAX_SIGN_BYTES];
        size_t size = weft_comet_sign_bytes(bytes, &check->chain, &check->commit, vote);
        votes[i] =
            (examined){vote->flag == WEFT_COMET_FOR_BLOCK ? validator->power : 0, true, false};
        weft_queue_add(&batch->queue, &votes[i].valid, batch->key_numbers[voter], validator->key,
                       vote->signature, bytes, size);
        verdict->claimed_power += votes[i].power;
        if (check->rule != WEFT_COMET_FULL && verdict->claimed_power >= verdict->needed_power) {
            break;
        }
    }
}

static void conclude(weft_comet_verdict *verdict, const examined *votes, size_t count)
{
    if (!verdict->fault && verdict->claimed_power < verdict->needed_power) {
        verdict->fault = WEFT_COMET_TOO_LITTLE_POWER;
    }
    for (size_t i = 0; i < count; i++) {
        verdict->signed_power += votes[i].valid ? votes[i].power : 0;
        if (!verdict->fault && votes[i].queued && !votes[i].valid) {
            verdict->fault = WEFT_COMET_BAD_SIGNATURE;
            verdict->vote = i;
        }
    }
    verdict->fault = verdict->fault ? verdict->fault : WEFT_COMET_VALID;
}

weft_status weft_comet_verify(weft_comet_verdict *verdicts, weft_ed25519 *verifier,
                              const weft_comet_check *checks, size_t count,
                              const weft_observer *observer, weft_error *error)
{
    size_t all_votes = 0, largest_set = 0;
    bool within_limits = true;
    for (size_t c = 0; c < count; c++) {
        verdicts[c] = (weft_comet_verdict){.fault = WEFT_COMET_UNCHECKED};
        within_limits &= size_max(checks[c].commit.count, checks[c].set.count) <= WEFT_MAX_KEYS &&
                         (unsigned)checks[c].rule <= WEFT_COMET_TRUSTING;
        all_votes += checks[c].commit.count;
        largest_set = size_max(largest_set, checks[c].set.count);
    }
    if (!within_limits) {
        return weft_fail(error, WEFT_INVALID,
                         "a check has an unknown rule, or more than %u validators or votes",
                         WEFT_MAX_KEYS);
    }
    commit_batch batch = {{verifier, all_votes, observer, .error = error},
                          .key_numbers = calloc(largest_set + 1, sizeof(uint32_t))};
    examined *votes = calloc(all_votes + 1, sizeof *votes);
    weft_status *status = &batch.queue.status;
    if (!votes || !batch.key_numbers) {
        *status = weft_fail(error, WEFT_EXHAUSTED, "out of memory for %zu votes", all_votes);
    }
    for (size_t c = 0, first = 0; !*status && c < count; first += checks[c++].commit.count) {
        *status = begin_check(&verdicts[c], &batch, &checks[c], error);
        if (!*status) {
            queue_votes(&verdicts[c], votes + first, &batch, &checks[c]);
        }
    }
    weft_queue_close(&batch.queue);
    for (size_t c = 0, first = 0; !*status && c < count; first += checks[c++].commit.count) {
        conclude(&verdicts[c], votes + first, checks[c].commit.count);
    }
    weft_records_release(&batch.addresses);
    free(batch.key_numbers);
    free(votes);
    return *status;
}

weft_status weft_comet_explain(const weft_comet_verdict *verdict, weft_error *error)
{
    static const char *const of_a_vote[] = {
        [WEFT_COMET_UNKNOWN_FLAG] = "has an unknown block_id_flag",
        [WEFT_COMET_WRONG_ADDRESS] = "has another address than the validator in its place",
        [WEFT_COMET_DOUBLE_VOTE] = "is its validator's second",
        [WEFT_COMET_BAD_SIGNATURE] = "is invalid",
    };
    switch (verdict->fault) {
    case WEFT_COMET_VALID:
        return WEFT_OK;
    case WEFT_COMET_WRONG_COUNT:
        return weft_fail(error, WEFT_REJECTED, "there is not one signature for each validator");
    case WEFT_COMET_TOO_LITTLE_POWER:
        return weft_fail(error, WEFT_REJECTED,
                         "no quorum: the votes for the block have power %" PRId64 " of %" PRId64
                         ", and %" PRId64 " is needed",
                         verdict->claimed_power, verdict->total_power, verdict->needed_power);
    case WEFT_COMET_UNKNOWN_FLAG:
    case WEFT_COMET_WRONG_ADDRESS:
    case WEFT_COMET_DOUBLE_VOTE:
    case WEFT_COMET_BAD_SIGNATURE:
        return weft_fail(error, WEFT_REJECTED, "signature %zu %s", verdict->vote,
                         of_a_vote[verdict->fault]);
    default:
        return weft_fail(error, WEFT_REJECTED, "the commit was not checked");
    }
}

/* weft votes commit: are these CometBFT commits valid? */
#include <inttypes.h>

#include "cli/input/element.h"
#include "cli/monitor.h"
#include "cli/report.h"
#include "cli/votes/anchor.h"
#include "cli/votes/round.h"
#include "cli/votes/text.h"

/* Combs repay themselves from about so many signatures for each key, when commits come singly. */
#define COMMITS_WORTH_COMBS 8

typedef struct commit_job {
    weft_runtime *runtime;
    trust_anchor anchor;
    known_sets known;
    item_list headers;
    weft_ed25519 *verifier;
    judged_commit *commits;
    weft_comet_check *checks; /* of the commits that have a set */
    weft_comet_verdict *verdicts;
    size_t check_count, votes;
} commit_job;

static weft_status prepare_keys(commit_job *job, weft_error *error)
{
    const known_set *sets = job->known.sets.items;
    item_list keys = {.item_size = WEFT_KEY_SIZE};
    for (const known_set *each = sets; each < sets + job->known.sets.count; each++) {
        for (size_t i = 0; i < each->set.count && keys.count < WEFT_MAX_KEYS; i++) {
            void *key = list_append(&keys);
            if (!key) {
                free(keys.items);
                return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the keys");
            }
            memcpy(key, each->set.validators[i].key, WEFT_KEY_SIZE);
        }
    }
    bool singly = job->anchor.trusted.count && job->headers.count >= COMMITS_WORTH_COMBS;
    weft_status status = weft_ed25519_create(&job->verifier, job->runtime, keys.items, keys.count,
                                             singly ? WEFT_KEYS_REUSED : WEFT_KEYS_ONCE, error);
    free(keys.items);
    return status;
}

static weft_status match_headers(commit_job *job, weft_error *error)
{
    size_t count = job->headers.count;
    job->commits = calloc(count, sizeof *job->commits);
    job->checks = calloc(count, sizeof *job->checks);
    job->verdicts = calloc(count, sizeof *job->verdicts);
    if (!job->commits || !job->checks || !job->verdicts) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for %zu commits", count);
    }
    for (size_t i = 0; i < count; i++) {
        const signed_header *given = (const signed_header *)job->headers.items + i;
        judged_commit *commit = &job->commits[i];
        commit->given = given;
        commit->set = set_with_hash(&job->known, &given->header.validators);
        weft_status status = weft_comet_match(&given->header, &given->commit, error);
        if (status > WEFT_REJECTED) {
            return status;
        }
        if (status) {
            commit_reject(commit, "%s", error->message);
        }
        if (commit->set) {
            job->checks[job->check_count++] =
                (weft_comet_check){given->header.chain, given->commit, .set = commit->set->set};
            job->votes += given->commit.count;
        } else {
            commit_reject(commit, "no set among --validators has the header's validators_hash");
        }
    }
    return WEFT_OK;
}

static weft_status verify_commits(invocation *call, commit_job *job)
{
    run_monitor monitor;
    monitor_start(&monitor, call);
    weft_status status = monitor_finish(
        &monitor, weft_comet_verify(job->verdicts, job->verifier, job->checks, job->check_count,
                                    &monitor.observer, call->error));
    const weft_comet_verdict *verdict = job->verdicts;
    for (size_t i = 0; !status && i < job->headers.count; i++) {
        weft_error reason;
        if (job->commits[i].set) {
            job->commits[i].signed_power = verdict->signed_power;
            if (weft_comet_explain(verdict++, &reason)) {
                commit_reject(&job->commits[i], "%s", reason.message);
            }
        }
    }
    return status;
}

static json_t *power_json(int64_t power)
{
    return json_sprintf("%" PRId64, power);
}

static hex_text hash_text(const weft_comet_hash *hash)
{
    return upper_hex(hash->bytes, hash->present ? sizeof hash->bytes : 0);
}

static json_t *report_commit(const invocation *call, const judged_commit *commit)
{
    const weft_comet_header *header = &commit->given->header;
    hex_text block = hash_text(&commit->given->commit.block_id.hash);
    int64_t total = commit->set ? commit->set->total_power : 0;
    say(call, "%s %" PRId64 " %s: ", quote(header->chain.id, strlen(header->chain.id)).text,
        header->height, block.digits);
    if (*commit->reason) {
        say(call, "INVALID: %s\n", commit->reason);
    } else {
        say(call, "valid, signed by %" PRId64 " of %" PRId64 "\n", commit->signed_power, total);
    }
    return json_pack("{s:o, s:I, s:o, s:s, s:s, s:b, s:b, s:s?, s:o, s:o}", "file",
                     text_to_json(commit->given->path), "height", (json_int_t)header->height,
                     "chain_id", text_to_json(header->chain.id), "block_hash", block.digits,
                     "validators_hash", hash_text(&header->validators).digits, "valid",
                     !*commit->reason, "anchored", commit->anchored, "reason",
                     *commit->reason ? commit->reason : NULL, "signed_power",
                     power_json(commit->signed_power), "total_power", power_json(total));
}

static void report_sets(invocation *call, const commit_job *job)
{
    const known_set *sets = job->known.sets.items;
    const char *trust = job->anchor.trusted.count      ? "checked against --trusted"
                        : job->anchor.set_hash.present ? "checked against --validators-hash"
                                                       : "trusted as given";
    json_t *list = json_array();
    for (const known_set *each = sets; each < sets + job->known.sets.count; each++) {
        hex_text hash = hash_text(&each->hash);
        say(call, "set %s: %zu validators at height %" PRId64 "\n", hash.digits, each->set.count,
            each->height);
        json_array_append_new(list, json_pack("{s:s, s:I, s:I}", "hash", hash.digits, "height",
                                              (json_int_t)each->height, "validators",
                                              (json_int_t)each->set.count));
    }
    say(call, "the validators are %s\n", trust);
    answer(call, "{s:o, s:s}", "sets", list, "trust", trust);
}

static weft_status report_commits(invocation *call, const commit_job *job)
{
    json_t *list = json_array();
    const judged_commit *first = NULL;
    size_t count = job->headers.count, invalid = 0;
    for (const judged_commit *each = job->commits; each < job->commits + count; each++) {
        json_array_append_new(list, report_commit(call, each));
        if (*each->reason && !invalid++) {
            first = each;
        }
    }
    answer(call, "{s:o}", "commits", list);
    return !first ? WEFT_OK
                  : weft_fail(call->error, WEFT_REJECTED, "%zu of %zu commits invalid; %s: %s",
                              invalid, count, first->given->path, first->reason);
}

static weft_status read_job(invocation *call, commit_job *job)
{
    const command_line *line = &call->line;
    weft_error *error = call->error;
    weft_status status = votes_start(&job->runtime, call);
    if (!status) {
        status = sets_read(&job->known, line->votes.validators, line->votes.validator_count, error);
    }
    status = status ? status : anchor_read(&job->anchor, &line->votes, error);
    for (size_t i = 0; !status && i < line->operand_count; i++) {
        status = headers_read(&job->headers, line->operands[i], error);
    }
    status = status ? status : prepare_keys(job, error);
    return status ? status : match_headers(job, error);
}

static weft_status judge(invocation *call, commit_job *job)
{
    weft_status status = WEFT_OK;
    report_sets(call, job);
    if (call->line.dry_run || call->line.dot) {
        const weft_plan *plan = NULL;
        status = weft_ed25519_plan(&plan, job->verifier, job->votes, call->error);
        status = status ? status : report_plan(call, plan, weft_runtime_machine(job->runtime));
    }
    if (status || call->line.dry_run) {
        return status;
    }
    status = verify_commits(call, job);
    if (!status) {
        status = anchor_apply(job->commits, job->headers.count, &job->anchor, &job->known,
                              job->verifier, call->error);
    }
    return status ? status : report_commits(call, job);
}

weft_status run_votes_commit(invocation *call)
{
    commit_job job = {.runtime = NULL};
    weft_status status = read_job(call, &job);
    status = status ? status : judge(call, &job);
    free(job.verdicts);
    free(job.checks);
    free(job.commits);
    weft_ed25519_destroy(job.verifier);
    headers_free(&job.headers);
    headers_free(&job.anchor.trusted);
    sets_free(&job.known);
    weft_runtime_destroy(job.runtime);
    return status;
}

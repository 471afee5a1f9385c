/* weft votes tally: which block has a quorum? */
#include "cli/monitor.h"
#include "cli/output.h"
#include "cli/votes/round.h"
#include "cli/votes/sheets.h"
#include "cli/votes/text.h"

/* Of blocks, equivocations, and votes that do not count. */
#define MOST_PRINTED 10
#define MOST_IN_JSON 100000

static const char *const verdict_names[] = {"unseen", "counted", "duplicate", "unknown voter",
                                            "bad signature"};

static size_t most_shown(const invocation *call, size_t count)
{
    size_t most = call->line.json ? MOST_IN_JSON : MOST_PRINTED;
    return count < most ? count : most;
}

static void say_rest(const invocation *call, size_t count)
{
    if (count > MOST_PRINTED) {
        say(call, "            and %zu more; see --json\n", count - MOST_PRINTED);
    }
}

static void report_verdicts(invocation *call, const weft_tally_info *info, const sheet *votes,
                            const weft_vote_verdict *verdicts)
{
    const size_t *counts = info->verdicts, *lines = votes->lines.items;
    say(call, "votes       %zu: %zu counted, %zu duplicate, %zu from unknown voters, %zu invalid\n",
        votes->rows.count, counts[WEFT_VOTE_COUNTED], counts[WEFT_VOTE_DUPLICATE],
        counts[WEFT_VOTE_UNKNOWN_VOTER], counts[WEFT_VOTE_BAD_SIGNATURE]);
    json_t *list = json_array(), *names[WEFT_VOTE_VERDICT_COUNT];
    for (size_t v = 0; v < WEFT_VOTE_VERDICT_COUNT; v++) {
        names[v] = json_string(verdict_names[v]);
    }
    size_t uncounted = 0;
    for (size_t i = 0; i < votes->rows.count; i++) {
        json_array_append(list, names[verdicts[i]]);
        if (verdicts[i] != WEFT_VOTE_COUNTED && uncounted++ < MOST_PRINTED) {
            say(call, "            line %zu: %s\n", lines[i], verdict_names[verdicts[i]]);
        }
    }
    say_rest(call, uncounted);
    for (size_t v = 0; v < WEFT_VOTE_VERDICT_COUNT; v++) {
        json_decref(names[v]);
    }
    answer(call, "{s:I, s:I, s:I, s:I, s:o}", "counted", (json_int_t)counts[WEFT_VOTE_COUNTED],
           "duplicates", (json_int_t)counts[WEFT_VOTE_DUPLICATE], "unknown",
           (json_int_t)counts[WEFT_VOTE_UNKNOWN_VOTER], "invalid",
           (json_int_t)counts[WEFT_VOTE_BAD_SIGNATURE], "verdicts", list);
}

static weft_status report_blocks(invocation *call, const weft_tally *tally, size_t count)
{
    weft_block_weight *blocks = calloc(count + 1, sizeof *blocks);
    if (!blocks) {
        return weft_fail(call->error, WEFT_EXHAUSTED, "out of memory for %zu blocks", count);
    }
    weft_tally_blocks(blocks, tally);
    json_t *list = json_array();
    for (const weft_block_weight *each = blocks; each < blocks + most_shown(call, count); each++) {
        say(call, "block       %s: weight %s, of which %s prefers it\n",
            lower_hex(each->block, WEFT_ID_SIZE).digits, weft_total_decimal(each->weight).digits,
            weft_total_decimal(each->preferring).digits);
        json_array_append_new(list, block_json(each));
    }
    say_rest(call, count);
    answer(call, "{s:o, s:I}", "blocks", list, "block_count", (json_int_t)count);
    free(blocks);
    return WEFT_OK;
}

static json_t *vote_json(const weft_vote *vote)
{
    return json_pack("{s:s, s:i, s:s}", "block", lower_hex(vote->block, WEFT_ID_SIZE).digits,
                     "preference", (int)vote->preference, "signature",
                     lower_hex(vote->signature, WEFT_SIGNATURE_SIZE).digits);
}

static weft_status report_equivocations(invocation *call, const weft_tally *tally, size_t count,
                                        bool in_context)
{
    weft_equivocation *found = calloc(count + 1, sizeof *found);
    weft_status status = found ? weft_tally_equivocations(found, tally, call->error)
                               : weft_fail(call->error, WEFT_EXHAUSTED, "out of memory");
    json_t *list = json_array();
    for (size_t i = 0; !status && i < most_shown(call, count); i++) {
        hex_text voter = lower_hex(found[i].first.voter, WEFT_ID_SIZE);
        say(call, "%s voter %s signed both %.16s... and %.16s...\n",
            in_context ? "equivocated" : "conflicting", voter.digits,
            lower_hex(found[i].first.block, WEFT_ID_SIZE).digits,
            lower_hex(found[i].second.block, WEFT_ID_SIZE).digits);
        json_array_append_new(list,
                              json_pack("{s:s, s:b, s:[o, o]}", "voter", voter.digits,
                                        "proves_misbehaviour", in_context, "votes",
                                        vote_json(&found[i].first), vote_json(&found[i].second)));
    }
    say_rest(call, count);
    if (count && !in_context) {
        say(call, "            without --context these may be honest votes of different rounds\n");
    }
    answer(call, "{s:o, s:I}", "equivocations", list, "equivocation_count", (json_int_t)count);
    free(found);
    return status;
}

static weft_status conclude(invocation *call, const weft_tally *tally)
{
    const weft_tally_info *info = weft_tally_describe(tally);
    weft_total_text needed = weft_total_decimal(info->needed);
    hex_text block = lower_hex(info->winner.block, WEFT_ID_SIZE);
    answer(call, "{s:b, s:s?, s:s, s:b}", "quorum", info->quorum, "block",
           info->quorum ? block.digits : NULL, "needed_weight", needed.digits, "conflict",
           info->passing > 1);
    if (!info->quorum) {
        return info->passing
                   ? weft_fail(
                         call->error, WEFT_REJECTED,
                         "no quorum: %zu blocks conflict, each with the weight %s that is needed",
                         info->passing, needed.digits)
                   : weft_fail(call->error, WEFT_REJECTED,
                               "no quorum: no block has the weight %s that is needed",
                               needed.digits);
    }
    say(call, "quorum      for %s; %s is needed\n", block.digits, needed.digits);
    if (!call->line.output) {
        return WEFT_OK;
    }
    weft_certificate certificate;
    weft_status status = weft_tally_certify(&certificate, tally, call->error);
    if (!status) {
        status = output_write(call->line.output, certificate.bytes, certificate.size, call->error);
    }
    if (!status) {
        say(call, "wrote %s (%zu bytes)\n", call->line.output, certificate.size);
    }
    weft_certificate_free(&certificate);
    return status;
}

static weft_status count_votes(invocation *call, weft_tally *tally, const sheet *votes)
{
    weft_vote_verdict *verdicts = calloc(votes->rows.count + 1, sizeof *verdicts);
    if (!verdicts) {
        return weft_fail(call->error, WEFT_EXHAUSTED, "out of memory for the verdicts");
    }
    run_monitor monitor;
    monitor_start(&monitor, call);
    weft_status status =
        monitor_finish(&monitor, weft_tally_add(verdicts, tally, votes->rows.items,
                                                votes->rows.count, &monitor.observer, call->error));
    if (!status) {
        report_verdicts(call, weft_tally_describe(tally), votes, verdicts);
    }
    free(verdicts);
    return status;
}

static weft_status tally_file(invocation *call, vote_round *round)
{
    sheet votes;
    weft_tally *tally = NULL;
    const weft_round_rules *rules = &round->given.rules;
    weft_status status = sheet_read_votes(&votes, call->line.operands[0], call->error);
    status = status ? status : round_report_plan(call, round, votes.rows.count);
    if (!status && !call->line.dry_run) {
        status = weft_tally_create(&tally, round->set, rules, call->error);
        status = status ? status : count_votes(call, tally, &votes);
    }
    sheet_free(&votes);
    if (!status && tally) {
        const weft_tally_info *info = weft_tally_describe(tally);
        status = report_blocks(call, tally, info->blocks);
        if (!status) {
            status = report_equivocations(call, tally, info->equivocations, rules->context_size);
        }
        status = status ? status : conclude(call, tally);
    }
    weft_tally_destroy(tally);
    return status;
}

weft_status run_votes_tally(invocation *call)
{
    return round_run(call, tally_file);
}

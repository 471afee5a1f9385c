#include "cli/votes/round.h"

#include "cli/output.h"
#include "cli/report.h"
#include "cli/votes/sheets.h"
#include "cli/votes/text.h"

weft_status option_status(bool read, const char *option, const char *text, const char *wanted,
                          weft_error *error)
{
    return read ? WEFT_OK
                : weft_fail(error, WEFT_INVALID, "--%s takes %s, not `%s`", option, wanted, text);
}

weft_status rules_read(given_rules *given, const vote_options *options, weft_error *error)
{
    weft_round_rules *rules = &given->rules;
    *rules = (weft_round_rules){.threshold.at_least = options->at_least, .context = given->context};
    if (options->more_than && options->at_least) {
        return weft_fail(error, WEFT_INVALID, "give --more-than or --at-least, but not both");
    }
    const char *share = options->at_least ? options->at_least : options->more_than;
    weft_total needed;
    weft_status status = option_status(!share || exact_share(&rules->threshold, share),
                                       options->at_least ? "at-least" : "more-than", share,
                                       "a share such as 2/3, 0.67 or 67%", error);
    if (!status) {
        status = weft_threshold_weight(&needed, rules->threshold, (weft_total){1, 0}, error);
    }
    if (status || !options->context) {
        return status;
    }
    /* An empty one is more likely an unset variable than a wish for none. */
    rules->context_size = sizeof given->context;
    return option_status(hex_up_to(given->context, &rules->context_size, options->context) &&
                             rules->context_size,
                         "context", options->context, "1 to 256 bytes in hex", error);
}

weft_status votes_start(weft_runtime **runtime, invocation *call)
{
    if (!call->line.votes.validator_count) {
        return weft_fail(call->error, WEFT_INVALID, "--validators is missing");
    }
    weft_status status = output_check_paths(&call->line, call->error);
    status = status ? status : weft_runtime_create(runtime, &call->line.runtime, call->error);
    if (!status) {
        output_guard_gpus(*runtime);
    }
    return status;
}

static weft_status read_set(invocation *call, vote_round *round)
{
    const char *path = call->line.votes.validators[0];
    if (call->line.votes.validator_count > 1) {
        return weft_fail(call->error, WEFT_INVALID, "--validators is given twice");
    }
    sheet validators;
    weft_status status = sheet_read_validators(&validators, path, call->error);
    if (!status) {
        status = weft_validator_set_create(&round->set, round->runtime, validators.rows.items,
                                           validators.rows.count, WEFT_KEYS_ONCE, call->error);
        if (status == WEFT_INVALID) {
            sheet_locate_refusal(&validators, path, call->error);
        }
    }
    sheet_free(&validators);
    return status;
}

weft_status round_run(invocation *call, weft_status (*work)(invocation *call, vote_round *round))
{
    vote_round round = {.runtime = NULL};
    weft_status status = rules_read(&round.given, &call->line.votes, call->error);
    status = status ? status : votes_start(&round.runtime, call);
    status = status ? status : read_set(call, &round);
    if (!status) {
        const weft_validator_set_info *info = weft_validator_set_describe(round.set);
        hex_text hash = lower_hex(info->hash, sizeof info->hash);
        say(call, "validators  %zu of total weight %s, trusted as given\nset hash    %s\n",
            info->count, weft_total_decimal(info->total_weight).digits, hash.digits);
        answer(call, "{s:I, s:o, s:s, s:b}", "validators", (json_int_t)info->count, "total_weight",
               total_json(info->total_weight), "set_hash", hash.digits, "quorum", false);
        status = work(call, &round);
    }
    weft_validator_set_destroy(round.set);
    weft_runtime_destroy(round.runtime);
    return status;
}

weft_status round_report_plan(invocation *call, const vote_round *round, size_t votes)
{
    if (!call->line.dry_run && !call->line.dot) {
        return WEFT_OK;
    }
    const weft_plan *plan = NULL;
    weft_status status = weft_validator_set_plan(&plan, round->set, votes, call->error);
    return status ? status : report_plan(call, plan, weft_runtime_machine(round->runtime));
}

json_t *block_json(const weft_block_weight *block)
{
    return json_pack("{s:s, s:o, s:o}", "block", lower_hex(block->block, WEFT_ID_SIZE).digits,
                     "weight", total_json(block->weight), "preferring_weight",
                     total_json(block->preferring));
}

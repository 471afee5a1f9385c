/* weft votes check: does a certificate prove a quorum? */
#include "cli/input/file.h"
#include "cli/monitor.h"
#include "cli/votes/round.h"
#include "cli/votes/text.h"

static weft_status check_bytes(invocation *call, vote_round *round, const input_file *file)
{
    weft_block_weight block;
    run_monitor monitor;
    monitor_start(&monitor, call);
    weft_status status = weft_certificate_check(&block, round->set, &round->given.rules,
                                                (const uint8_t *)file->bytes, file->size,
                                                &monitor.observer, call->error);
    if (status == WEFT_INVALID) {
        weft_fail(call->error, status, "%s: %s", file->path, call->error->message);
    }
    status = monitor_finish(&monitor, status);
    if (!status) {
        say(call, "quorum      for %s, with weight %s\n",
            lower_hex(block.block, WEFT_ID_SIZE).digits, weft_total_decimal(block.weight).digits);
        json_object_update_new(call->answer, block_json(&block));
        answer(call, "{s:b}", "quorum", true);
    }
    return status;
}

static weft_status check_file(invocation *call, vote_round *round)
{
    input_file file;
    weft_status status = file_open(&file, call->line.operands[0], call->error);
    status = status ? status : round_report_plan(call, round, file.size / WEFT_SIGNATURE_SIZE);
    status = status || call->line.dry_run ? status : check_bytes(call, round, &file);
    file_close(&file);
    return status;
}

weft_status run_votes_check(invocation *call)
{
    return round_run(call, check_file);
}

/* weft verify: is a proof true of an AIR and the public values given? */
#include "cli/input/file.h"
#include "cli/input/statement.h"
#include "cli/monitor.h"
#include "cli/report.h"

static weft_status verify(invocation *call, const statement *claimed, const input_file *proof)
{
    const height_list *pinned = &call->line.heights;
    size_t tables = weft_air_describe(claimed->air)->tables;
    if (pinned->count && pinned->count != tables) {
        return weft_fail(call->error, WEFT_INVALID,
                         "%s has %zu table%s, but --rows gives %zu height%s",
                         call->line.operands[0], tables, tables == 1 ? "" : "s", pinned->count,
                         pinned->count == 1 ? "" : "s");
    }
    const weft_stark_claim claim = {claimed->public_values, claimed->public_count,
                                    .rows = pinned->rows};
    weft_proof_info info;
    double start = seconds_now();
    weft_status status =
        weft_stark_verify(&info, claimed->air, (const uint8_t *)proof->bytes, proof->size, &claim,
                          &call->line.parameters, call->error);
    double seconds = seconds_now() - start;
    if (status != WEFT_OK) {
        return weft_fail(call->error, status, "%s%s: %s", proof->path,
                         status == WEFT_REJECTED ? " is rejected" : "", call->error->message);
    }
    report_shape(call, claimed->air, info.rows);
    status = report_parameters(call, &info.parameters, claimed->air, info.rows);
    if (status == WEFT_OK) {
        say(call, "accepted: %s verified in %.3f s\n", proof->path, seconds);
        answer(call, "{s:I, s:f}", "proof_bytes", (json_int_t)proof->size, "verify_seconds",
               seconds);
    }
    return status;
}

weft_status run_verify(invocation *call)
{
    statement claimed;
    input_file proof = {0};
    weft_status status = statement_read(&claimed, &call->line, call->error);
    if (status == WEFT_OK) {
        status = file_open(&proof, call->line.operands[1], call->error);
    }
    if (status == WEFT_OK) {
        status = verify(call, &claimed, &proof);
    }
    answer(call, "{s:b}", "accepted", status == WEFT_OK);
    file_close(&proof);
    statement_free(&claimed);
    return status;
}

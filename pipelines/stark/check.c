/* Checking a trace: a random combination of the constraints shows the first row that breaks one. */
#include <openssl/rand.h>

#include "kernels/bits.h"
#include "pipelines/stark/inputs.h"
#include "weft/quotient.h"

typedef struct check_views {
    const weft_air *air;
    size_t rows;
    weft_layout layout;
    weft_source trace;
    weft_view public_values, alpha, largest, violations;
} check_views;

static void record(weft_graph *graph, void *context)
{
    check_views *views = context;
    const weft_air *air = views->air;
    size_t rows = views->rows;
    weft_layout layout = views->layout;
    const weft_air_info *info = weft_air_describe(air);
    weft_phase(graph, "load trace");
    views->trace = weft_source_open(graph, "trace", rows, info->columns, layout);
    views->public_values = weft_input(graph, "public values", info->public_values, 1);
    views->alpha = weft_input(graph, "alpha", 1, WEFT_MIN_EXTENSION);
    weft_loaded trace = weft_load(graph, info->field, views->trace);
    views->largest = weft_output(graph, trace.largest);

    weft_phase(graph, "constraints");
    weft_domain *domain = weft_domain_open(graph, info->field, log2_of(rows));
    weft_constraints constraints = {weft_air_circuit(air), views->public_values,
                                    .alpha = views->alpha};
    views->violations =
        weft_output(graph, weft_violations(graph, domain, constraints, trace.values));
}

static weft_status plan_check(weft_plan **plan, check_views *views, weft_runtime *runtime,
                              const weft_air *air, size_t rows, weft_layout layout,
                              weft_error *error)
{
    *plan = NULL;
    weft_status status = weft_air_accept_rows(air, rows, error);
    if (status) {
        return status;
    }
    *views = (check_views){air, rows, .layout = layout};
    return weft_plan_record(plan, runtime, record, views, error);
}

weft_status weft_air_check_plan(weft_plan **plan, weft_runtime *runtime, const weft_air *air,
                                size_t rows, weft_layout layout, weft_error *error)
{
    check_views views;
    return plan_check(plan, &views, runtime, air, rows, layout, error);
}

static weft_status explain(air_inputs inputs, weft_tile violations, weft_error *error)
{
    size_t first = SIZE_MAX;
    for (size_t column = 0; column < violations.columns; column++) {
        for (size_t row = 0; row < violations.rows; row++) {
            if (violations.words[column * violations.stride + row]) {
                first = size_min(first, reverse_bits(row, log2_of(violations.rows)));
            }
        }
    }
    if (first == SIZE_MAX) {
        return WEFT_OK;
    }
    weft_status status =
        weft_air_explain_row(inputs.air, inputs.trace, inputs.public_values, first, error);
    return status ? status : weft_fail(error, WEFT_EXHAUSTED, "row %zu gives two results", first);
}

static weft_status run_check(weft_run *run, const check_views *views, air_inputs inputs,
                             const weft_observer *observer, weft_error *error)
{
    uint32_t alpha[WEFT_MIN_EXTENSION];
    if (RAND_bytes((unsigned char *)alpha, sizeof alpha) != 1) {
        return weft_fail(error, WEFT_EXHAUSTED, "OpenSSL gives no random bytes");
    }
    for (size_t k = 0; k < WEFT_MIN_EXTENSION; k++) {
        alpha[k] = weft_to_montgomery(weft_air_describe(inputs.air)->field, alpha[k]);
    }
    weft_status status = weft_run_bind(run, views->alpha, alpha, error);
    if (!status) {
        status = weft_inputs_run(run, inputs, views->trace.input, views->public_values,
                                 views->largest, observer, error);
    }
    return status ? status : explain(inputs, weft_run_read(run, views->violations), error);
}

weft_status weft_air_check(weft_runtime *runtime, const weft_air *air, const weft_trace *trace,
                           const uint32_t *public_values, size_t public_count,
                           const weft_observer *observer, weft_error *error)
{
    air_inputs inputs = {air, trace, public_values, public_count};
    check_views views;
    weft_plan *plan = NULL;
    weft_run *run = NULL;
    weft_status status = weft_inputs_accept(inputs, error);
    status = status ? status
                    : plan_check(&plan, &views, runtime, air, trace->rows, trace->layout, error);
    status = status ? status : weft_run_open(&run, plan, error);
    status = status ? status : run_check(run, &views, inputs, observer, error);
    weft_run_close(run);
    weft_plan_destroy(plan);
    return status;
}

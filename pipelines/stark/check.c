/* Checking a witness: a random combination of the constraints shows the first row that breaks one,
 * and LogUp at a random point whether a bus is unbalanced. */
#include "kernels/bits.h"
#include "pipelines/stark/witness.h"
#include "weft/fri.h"

enum { CONSTRAINT_CHALLENGE, ALPHA_CHALLENGE, BETA_CHALLENGE, CHALLENGES };
enum { DEGREE = WEFT_MIN_EXTENSION };

typedef struct checker {
    const weft_air *air;
    const weft_trace *traces;
    table_form *forms;
    witness_inputs inputs;
    weft_view challenges;
    weft_view violations[WEFT_AIR_MAX_TABLES], totals[WEFT_AIR_MAX_TABLES];
} checker;

static void record_table(weft_graph *graph, checker *self, weft_domain *domain, size_t index)
{
    const table_form *table = &self->forms[index];
    const weft_table_info *info = table->info;
    size_t rows = two_to(table->log_rows);
    weft_phase(graph, "load trace");
    weft_view values = weft_buffer(graph, "values", rows, info->columns + info->added_columns);
    weft_table_load(graph, values, &self->inputs.tables[index], table);
    weft_constraints constraints = {
        &table->contents->circuit, self->inputs.tables[index].public_values,
        weft_rows(self->challenges, CONSTRAINT_CHALLENGE, 1),
        .preprocessed = weft_buffer(graph, "values", rows, info->preprocessed_columns)};
    weft_table_load_preprocessed(graph, constraints.preprocessed, table);
    constraints.periodic = weft_table_periodic(graph, domain, table, 0);

    weft_phase(graph, "constraints");
    self->violations[index] =
        weft_output(graph, weft_violations(graph, domain, constraints, values));
    if (table->fraction_count) {
        weft_phase(graph, "lookups");
        weft_lookups lookups = {table->fractions, table->fraction_count,
                                weft_rows(self->challenges, ALPHA_CHALLENGE, 1),
                                weft_powers(graph, info->field,
                                            weft_rows(self->challenges, BETA_CHALLENGE, 1),
                                            weft_air_widest_tuple(self->air) + 1)};
        weft_view sums = weft_buffer(graph, "sums", rows, (lookups.count + 1) * DEGREE);
        self->totals[index] =
            weft_output(graph, weft_logup_sums(graph, domain, sums, constraints, lookups, values));
    }
}

static void record(weft_graph *graph, void *context)
{
    checker *self = context;
    const weft_air_info *info = weft_air_describe(self->air);
    unsigned log_rows = 0;
    for (size_t t = 0; t < info->tables; t++) {
        log_rows = (unsigned)size_max(log_rows, self->forms[t].log_rows);
    }
    weft_domain *domain = weft_domain_open(graph, info->field, log_rows);
    self->inputs = weft_witness_open(graph, self->air, self->traces, false);
    self->challenges = weft_input(graph, "challenges", CHALLENGES, DEGREE);
    for (size_t t = 0; self->inputs.tables && t < info->tables; t++) {
        record_table(graph, self, domain, t);
    }
}

static weft_status plan_check(weft_plan **plan, checker *self, weft_runtime *runtime,
                              weft_error *error)
{
    size_t rows[WEFT_AIR_MAX_TABLES];
    for (size_t t = 0; t < weft_air_describe(self->air)->tables; t++) {
        rows[t] = self->traces[t].rows;
    }
    *plan = NULL;
    weft_status status = weft_forms_create(&self->forms, self->air, rows, error);
    status = status ? status : weft_plan_record(plan, runtime, record, self, error);
    weft_forms_destroy(self->forms, self->air);
    return status;
}

weft_status weft_air_check_plan(weft_plan **plan, weft_runtime *runtime, const weft_air *air,
                                const weft_trace *traces, weft_error *error)
{
    return plan_check(plan, &(checker){air, .traces = traces}, runtime, error);
}

static weft_status explain_rows(const table_values *values, weft_tile violations, weft_error *error)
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
    weft_status status = weft_table_explain_row(values, first, error);
    return status ? status : weft_fail(error, WEFT_EXHAUSTED, "row %zu gives two results", first);
}

static weft_status explain(const weft_run *run, const checker *self, const table_values *values,
                           weft_error *error)
{
    const weft_air_info *info = weft_air_describe(self->air);
    uint64_t sums[DEGREE] = {0};
    weft_status status = WEFT_OK;
    for (size_t t = 0; t < info->tables && !status; t++) {
        status = explain_rows(&values[t], weft_run_read(run, self->violations[t]), error);
        weft_tile total = weft_run_read(run, self->totals[t]);
        for (size_t k = 0; k < total.columns; k++) {
            sums[k] += total.words[k * total.stride];
        }
    }
    for (size_t k = 0; k < DEGREE && !status; k++) {
        if (sums[k] % weft_field_describe(info->field)->modulus) {
            status = weft_air_explain_buses(self->air, values, error);
            return status ? status : weft_fail(error, WEFT_EXHAUSTED, "the buses give two results");
        }
    }
    return status;
}

weft_status weft_air_check(weft_runtime *runtime, const weft_air *air, const weft_witness *witness,
                           const weft_observer *observer, weft_error *error)
{
    weft_status status = weft_air_accept_witness(air, witness, error);
    if (status) {
        return status;
    }
    checker self = {air, .traces = witness->traces};
    prepared_witness prepared = {0};
    uint32_t challenges[CHALLENGES * DEGREE];
    weft_plan *plan = NULL;
    weft_run *run = NULL;
    status = plan_check(&plan, &self, runtime, error);
    status = status ? status : weft_run_open(&run, plan, error);
    status = status ? status : weft_witness_prepare(&prepared, air, witness, false, error);
    status = status ? status
                    : weft_draw_elements(challenges, sizeof challenges / sizeof *challenges,
                                         weft_air_describe(air)->field, error);
    status = status ? status : weft_run_bind(run, self.challenges, challenges, error);
    status = status ? status : weft_witness_run(run, &prepared, &self.inputs, observer, error);
    status = status ? status : explain(run, &self, prepared.tables, error);
    weft_witness_release(&prepared);
    weft_run_close(run);
    weft_plan_destroy(plan);
    return status;
}

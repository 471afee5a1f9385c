/* A prover's lifetime, and one commitment or proof from the values to its bytes. */
#include <openssl/rand.h>
#include <stdio.h>
#include <stdlib.h>

#include "pipelines/common/rows.h"
#include "pipelines/lookup/record.h"

/* A sparser index has fewer collisions, for as long as it stays in the caches. */
#define SPARSE_INDEX_ROWS 65536
#define SHOWN_COLUMNS 8

struct weft_lookup_prover {
    lookup_shape shape; /* without a table, only the parameters and the values */
    weft_layout layout;
    row_index index;
    weft_view input, largest, root, missing;
    lookup_views views;
    weft_plan *plan;
};

static void record(weft_graph *graph, void *context)
{
    weft_lookup_prover *self = context;
    const lookup_shape *shape = &self->shape;
    const weft_lookup_table *table = shape->table;
    weft_field field = shape->parameters.field;
    padded_shape size = shape->values;

    weft_phase(graph, "commit values");
    self->input = self->layout.column_major ? weft_input(graph, "values", size.rows, size.columns)
                                            : weft_input(graph, "values", size.columns, size.rows);
    weft_loaded loaded = weft_stack_source(
        graph, field, (weft_source){self->input, size.rows, size.columns, self->layout},
        size.log_rows);
    self->largest = weft_output(graph, loaded.largest);
    weft_whir_parameters scheme =
        table ? shape->openings[SIDE_VALUES].parameters : weft_lookup_scheme(&shape->parameters);
    lookup_witness witness = {.committed[SIDE_VALUES] =
                                  weft_whir_commit(graph, &scheme, loaded.values),
                              .stacks[SIDE_VALUES] = {loaded.values, size.log_rows, size.columns}};
    self->root = weft_whir_cap(witness.committed[SIDE_VALUES]);
    if (!table) {
        return;
    }

    weft_phase(graph, "count");
    unsigned log_rows = table->shape.log_rows;
    witness.stacks[SIDE_TABLE] =
        (row_stack){weft_borrow(graph, "table", table->words, size.columns << log_rows, 1),
                    log_rows, size.columns};
    row_counts counted = weft_count_rows(
        graph, field, witness.stacks[SIDE_VALUES], witness.stacks[SIDE_TABLE],
        weft_borrow(graph, "table's index", self->index.slots, self->index.count, 1),
        self->index.key);
    self->missing = weft_output(graph, counted.missing);
    witness.multiplicities = counted.counts;
    witness.committed[SIDE_TABLE] =
        weft_whir_commit(graph, &shape->openings[SIDE_TABLE].parameters, counted.counts);
    self->views = weft_lookup_argue(graph, shape, &witness);
}

/* The key decides where rows lie in the index, but nothing in a proof. */
static weft_status index_table(row_index *index, const weft_lookup_table *table, weft_error *error)
{
    padded_shape size = table->shape;
    index->count = size_min(two_to(size.log_rows) * (size.rows <= SPARSE_INDEX_ROWS ? 8 : 4),
                            two_to(WEFT_MAX_VARIABLES + 1));
    index->slots = weft_lookup_allocate(index->count);
    if (!index->slots || RAND_bytes((uint8_t *)&index->key, sizeof index->key) != 1) {
        return weft_fail(error, WEFT_EXHAUSTED, "no memory or randomness for the table's index");
    }
    weft_index_rows(*index, table->words,
                    (row_stack){.log_rows = size.log_rows, .columns = size.columns}, size.rows);
    return WEFT_OK;
}

static weft_status prepare(weft_lookup_prover *self, const weft_lookup_table *table,
                           const weft_trace *values, weft_lookup_parameters parameters,
                           weft_error *error)
{
    if (!table) {
        self->shape.parameters = parameters;
        return weft_lookup_pad(&self->shape.values, values->rows, values->columns, "the values",
                               error);
    }
    if (parameters.field != table->field) {
        return weft_fail(error, WEFT_INVALID,
                         "the table is over another field than the parameters'");
    }
    if (values->columns != table->shape.columns) {
        return weft_fail(error, WEFT_INVALID, "the values have %zu column%s, and the table has %zu",
                         values->columns, values->columns == 1 ? "" : "s", table->shape.columns);
    }
    weft_status status =
        weft_lookup_shape_of(&self->shape, table, values->rows, &parameters, error);
    return status ? status : index_table(&self->index, table, error);
}

weft_status weft_lookup_prover_create(weft_lookup_prover **prover, weft_runtime *runtime,
                                      const weft_lookup_table *table, const weft_trace *values,
                                      const weft_lookup_parameters *parameters, weft_error *error)
{
    *prover = NULL;
    weft_lookup_prover *made = calloc(1, sizeof *made);
    if (!made) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a prover");
    }
    weft_lookup_parameters defaults = weft_lookup_defaults();
    defaults.field = table ? table->field : defaults.field;
    made->layout = values->layout;
    weft_status status = prepare(made, table, values, parameters ? *parameters : defaults, error);
    status = status ? status : weft_plan_record(&made->plan, runtime, record, made, error);
    if (status) {
        weft_lookup_prover_destroy(made);
        return status;
    }
    *prover = made;
    return WEFT_OK;
}

void weft_lookup_prover_destroy(weft_lookup_prover *prover)
{
    if (prover) {
        weft_plan_destroy(prover->plan);
        free(prover->index.slots);
        free(prover);
    }
}

const weft_plan *weft_lookup_prover_plan(const weft_lookup_prover *prover)
{
    return prover->plan;
}

/* Close the run in either case. */
static weft_status run_on(weft_run **run, uint8_t *commitment, const weft_lookup_prover *self,
                          const weft_trace *values, const weft_observer *observer,
                          weft_error *error)
{
    const weft_lookup_parameters *parameters = &self->shape.parameters;
    padded_shape size = self->shape.values;
    if (!values->values || values->rows != size.rows || values->columns != size.columns ||
        values->layout.column_major != self->layout.column_major ||
        values->layout.montgomery != self->layout.montgomery) {
        return weft_fail(error, WEFT_INVALID,
                         "the prover is for values of %zu rows and %zu columns, in one layout",
                         size.rows, size.columns);
    }
    weft_status status = weft_run_open(run, self->plan, error);
    status = status ? status : weft_run_bind(*run, self->input, values->values, error);
    status = status ? status : weft_run_execute(*run, observer, error);
    if (status) {
        return status;
    }
    weft_tile largest = weft_run_read(*run, self->largest);
    for (size_t i = 0; i < largest.rows; i++) {
        if (largest.words[i] >= weft_field_describe(parameters->field)->modulus) {
            return weft_lookup_check_range(parameters->field, values, "the values", error);
        }
    }
    uint32_t root[WEFT_DIGEST_WORDS];
    copy_rows(root, weft_run_read(*run, self->root));
    return weft_lookup_commitment(commitment, parameters, size, root, error);
}

weft_status weft_lookup_commit(uint8_t commitment[WEFT_COMMITMENT_SIZE], weft_lookup_prover *prover,
                               const weft_trace *values, const weft_observer *observer,
                               weft_error *error)
{
    if (prover->shape.table) {
        return weft_fail(error, WEFT_INVALID, "committing takes a prover without a table");
    }
    weft_run *run = NULL;
    weft_status status = run_on(&run, commitment, prover, values, observer, error);
    weft_run_close(run);
    return status;
}

static weft_status refuse_row(weft_field field, const weft_trace *values, size_t row,
                              weft_error *error)
{
    char shown[SHOWN_COLUMNS * sizeof ", 4294967295"] = "";
    int used = 0;
    for (size_t column = 0; column < size_min(values->columns, SHOWN_COLUMNS); column++) {
        uint32_t word = trace_word(values, row, column);
        used += snprintf(shown + used, sizeof shown - (size_t)used, "%s%u", column ? ", " : "",
                         values->layout.montgomery ? weft_from_montgomery(field, word) : word);
    }
    return weft_fail(error, WEFT_REJECTED, "row %zu (counted from 0) is not in the table: %s%s",
                     row, shown, values->columns > SHOWN_COLUMNS ? ", ..." : "");
}

weft_status weft_lookup_prove(weft_proof *proof, weft_lookup_outcome *outcome,
                              weft_lookup_prover *prover, const weft_trace *values,
                              const weft_observer *observer, weft_error *error)
{
    *proof = (weft_proof){0};
    if (!prover->shape.table) {
        return weft_fail(error, WEFT_INVALID, "proving takes a prover with a table");
    }
    weft_run *run = NULL;
    weft_status status = run_on(&run, outcome->commitment, prover, values, observer, error);
    if (!status) {
        outcome->missing_row = *weft_run_read(run, prover->missing).words;
        status =
            outcome->missing_row < values->rows
                ? refuse_row(prover->shape.parameters.field, values, outcome->missing_row, error)
                : weft_lookup_collect(proof, run, &prover->views, &prover->shape, error);
    }
    weft_run_close(run);
    return status;
}

#include "pipelines/stark/witness.h"

#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/bits.h"
#include "kernels/scalar.h"

witness_inputs weft_witness_open(weft_graph *graph, const weft_air *air, const weft_trace *traces,
                                 bool masked)
{
    const weft_air_info *info = weft_air_describe(air);
    if (!info->witness_public) {
        /* A large proof's memory is far more than a user may lock, so it must be allowed to swap.
         */
        weft_keep_secret(graph, false);
    }
    witness_inputs made = {.tables = weft_graph_allocate(graph, info->tables, sizeof *made.tables)};
    made.public_values = weft_input(graph, "public values", info->public_values, 1);
    made.seed = weft_input(graph, "seed of the masks", masked ? WEFT_GENERATOR_SEED_WORDS : 0, 1);
    for (size_t t = 0; made.tables && t < info->tables; t++) {
        const weft_table *table = weft_air_table(air, t);
        const weft_table_info *own = weft_table_describe(table);
        table_inputs *inputs = &made.tables[t];
        if (own->columns) {
            inputs->trace =
                weft_source_open(graph, "trace", traces[t].rows, own->columns, traces[t].layout);
        }
        if (own->added_columns) {
            inputs->added =
                weft_source_open(graph, "added columns", traces[t].rows, own->added_columns,
                                 (weft_layout){.column_major = true});
        }
        inputs->public_values = weft_rows(
            made.public_values, weft_table_contents(table)->first_public, own->public_values);
    }
    return made;
}

void weft_table_load(weft_graph *graph, weft_view values, table_inputs *inputs,
                     const table_form *table)
{
    const weft_table_info *info = table->info;
    values = weft_rows(values, 0, two_to(table->log_rows));
    if (info->columns) {
        inputs->largest = weft_output(graph, weft_load_into(graph, info->field,
                                                            weft_columns(values, 0, info->columns),
                                                            inputs->trace));
    }
    if (info->added_columns) {
        weft_load_into(graph, info->field, weft_columns(values, info->columns, info->added_columns),
                       inputs->added);
    }
}

static weft_source borrow(weft_graph *graph, const char *name, weft_trace fixed)
{
    return (weft_source){weft_borrow(graph, name, fixed.values, fixed.rows, fixed.columns),
                         fixed.rows, fixed.columns, fixed.layout};
}

void weft_table_load_preprocessed(weft_graph *graph, weft_view values, const table_form *table)
{
    if (values.buffer) {
        weft_load_into(graph, table->info->field, values,
                       borrow(graph, "preprocessed columns", table->contents->preprocessed));
    }
}

/* A column of period m is a polynomial in X^(n / m), which has one value on each run of n / m
 * bit-reversed rows. */
weft_view weft_table_periodic(weft_graph *graph, weft_domain *domain, const table_form *table,
                              size_t cosets)
{
    weft_trace periods = table->contents->periodic;
    if (!periods.columns) {
        return (weft_view){0};
    }
    weft_field field = table->info->field;
    unsigned log_repeats = table->log_rows - log2_of(periods.rows);
    weft_source source = borrow(graph, "periods", periods);
    weft_view values =
        weft_buffer(graph, "periods", periods.rows * size_max(1, cosets), periods.columns);
    if (cosets) {
        weft_extend_source_into(
            graph, domain, values, source,
            weft_scalar_power(field, weft_field_describe(field)->generator, two_to(log_repeats)));
    } else {
        weft_load_into(graph, field, values, source);
    }
    return weft_repeat_rows(graph, values, log_repeats);
}

static weft_status draw_words(uint32_t *words, size_t count, weft_error *error)
{
    return RAND_priv_bytes((unsigned char *)words, (int)(count * sizeof *words)) == 1
               ? WEFT_OK
               : weft_fail(error, WEFT_EXHAUSTED, "OpenSSL gives no random bytes");
}

weft_status weft_draw_elements(uint32_t *elements, size_t count, weft_field field,
                               weft_error *error)
{
    weft_status status = WEFT_OK;
    for (size_t i = 0; i < count && !status;
         i += elements[i] < weft_field_describe(field)->modulus) {
        status = draw_words(&elements[i], 1, error);
        elements[i] /= 2;
    }
    return status;
}

static void put_blinding(const table_values *values, size_t row, const uint32_t *tuple,
                         uint32_t count)
{
    size_t rows = values->trace->rows;
    size_t first = weft_table_describe(values->table)->added_columns - BLINDING_WIDTH - 1;
    for (size_t i = 0; i <= BLINDING_WIDTH; i++) {
        values->added[(first + i) * rows + row] = i < BLINDING_WIDTH ? tuple[i] : count;
    }
}

/* Each table sends a random tuple on its first row, which the next receives on its second. So the
 * tables' totals are random, but for their sum. */
static weft_status blind(const prepared_witness *self, weft_error *error)
{
    const weft_air_info *info = weft_air_describe(self->air);
    weft_status status = WEFT_OK;
    uint32_t tuple[BLINDING_WIDTH];
    for (size_t t = 0; t < info->tables && !status; t++) {
        if (!weft_table_contents(self->tables[t].table)->blinded) {
            continue;
        }
        size_t next = t;
        do {
            next = (next + 1) % info->tables;
        } while (!weft_table_contents(self->tables[next].table)->blinded);
        status = weft_draw_elements(tuple, BLINDING_WIDTH, info->field, error);
        put_blinding(&self->tables[t], 0, tuple, 1);
        put_blinding(&self->tables[next], 1, tuple, weft_field_describe(info->field)->modulus - 1);
    }
    OPENSSL_cleanse(tuple, sizeof tuple);
    return status;
}

weft_status weft_witness_prepare(prepared_witness *prepared, const weft_air *air,
                                 const weft_witness *witness, bool masked, weft_error *error)
{
    const weft_air_info *info = weft_air_describe(air);
    *prepared =
        (prepared_witness){air, calloc(info->tables, sizeof(table_values)),
                           .public_words = calloc(info->public_values + 1, sizeof(uint32_t))};
    bool allocated = prepared->tables && prepared->public_words;
    for (size_t t = 0; allocated && t < info->tables; t++) {
        const weft_table *table = weft_air_table(air, t);
        const weft_table_info *own = weft_table_describe(table);
        prepared->tables[t] = (table_values){
            table, &witness->traces[t],
            own->public_values ? witness->public_values + weft_table_contents(table)->first_public
                               : NULL,
            calloc(own->added_columns * witness->traces[t].rows + 1, sizeof(uint32_t))};
        allocated = prepared->tables[t].added;
    }
    if (!allocated) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the witness");
    }
    for (size_t i = 0; i < info->public_values; i++) {
        prepared->public_words[i] = weft_to_montgomery(info->field, witness->public_values[i]);
    }
    weft_status status = weft_air_count(air, prepared->tables, error);
    if (masked) {
        status = status ? status : draw_words(prepared->seed, WEFT_GENERATOR_SEED_WORDS, error);
        status = status ? status : blind(prepared, error);
    }
    return status;
}

void weft_witness_release(prepared_witness *prepared)
{
    for (size_t t = 0; prepared->tables && t < weft_air_describe(prepared->air)->tables; t++) {
        const table_values *own = &prepared->tables[t];
        if (own->added && !weft_air_describe(prepared->air)->witness_public) {
            size_t words = weft_table_describe(own->table)->added_columns * own->trace->rows;
            explicit_bzero(own->added, words * sizeof *own->added);
        }
        free(own->added);
    }
    free(prepared->tables);
    free(prepared->public_words);
    OPENSSL_cleanse(prepared, sizeof *prepared);
}

weft_status weft_witness_run(weft_run *run, const prepared_witness *prepared,
                             const witness_inputs *inputs, const weft_observer *observer,
                             weft_error *error)
{
    const weft_air_info *info = weft_air_describe(prepared->air);
    weft_status status = weft_run_bind(run, inputs->public_values, prepared->public_words, error);
    status = status ? status : weft_run_bind(run, inputs->seed, prepared->seed, error);
    for (size_t t = 0; t < info->tables && !status; t++) {
        const table_values *own = &prepared->tables[t];
        status = weft_run_bind(run, inputs->tables[t].trace.input, own->trace->values, error);
        status =
            status ? status : weft_run_bind(run, inputs->tables[t].added.input, own->added, error);
    }
    status = status ? status : weft_run_execute(run, observer, error);
    for (size_t t = 0; t < info->tables && !status; t++) {
        weft_tile found = weft_run_read(run, inputs->tables[t].largest);
        for (size_t i = 0; i < found.rows && !status; i++) {
            if (found.words[i] >= weft_field_describe(info->field)->modulus) {
                status = weft_table_explain_range(&prepared->tables[t], error);
            }
        }
    }
    return status;
}

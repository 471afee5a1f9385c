/* A finished AIR: what it is, and which heights, traces and public values suit it. */
#include <stdlib.h>

#include "kernels/bits.h"
#include "pipelines/stark/air/internal.h"

static void destroy_table(weft_table *table)
{
    for (size_t index = 0; index < table->info.interactions; index++) {
        free((void *)table->interactions[index].term.tuple);
    }
    for (size_t index = 0; index < table->info.periodic_columns; index++) {
        free(table->periodic[index].values);
    }
    free((void *)table->contents.preprocessed.values);
    free((void *)table->contents.periodic.values);
    free(table->nodes);
    free(table->constraints);
    free(table->origins);
    free(table->interactions);
    free(table->terms);
    free(table->lookups);
    free(table->periodic);
    free(table->column_names.offsets);
    free(table->public_names.offsets);
    free(table->preprocessed_names.offsets);
    free(table->periodic_names.offsets);
    free(table);
}

void weft_air_destroy(weft_air *air)
{
    if (air) {
        for (size_t index = 0; index < air->info.tables; index++) {
            destroy_table(air->tables[index]);
        }
        free(air->buses);
        free(air->strings);
        free(air);
    }
}

const weft_air_info *weft_air_describe(const weft_air *air)
{
    return &air->info;
}

const weft_table *weft_air_table(const weft_air *air, size_t index)
{
    return index < air->info.tables ? air->tables[index] : NULL;
}

const weft_table_info *weft_table_describe(const weft_table *table)
{
    return &table->info;
}

const table_contents *weft_table_contents(const weft_table *table)
{
    return &table->contents;
}

const char *weft_table_column_name(const weft_table *table, size_t column)
{
    return column < table->info.columns ? table->air->strings + table->column_names.offsets[column]
                                        : NULL;
}

const char *weft_air_public_name(const weft_air *air, size_t index)
{
    for (size_t t = 0; t < air->info.tables; t++) {
        const weft_air_names *names = &air->tables[t]->public_names;
        if (index < names->count) {
            return air->strings + names->offsets[index];
        }
        index -= names->count;
    }
    return NULL;
}

const uint8_t *weft_air_digest(const weft_air *air)
{
    return air->digest;
}

size_t weft_air_widest_tuple(const weft_air *air)
{
    return size_max(1, air->widest_tuple);
}

weft_status weft_table_blame(const weft_table *table, weft_status status, weft_error *error)
{
    if (status && error && table->name) {
        weft_fail(error, status, "table %s: %s", table->air->strings + table->name, error->message);
    }
    return status;
}

weft_status weft_table_accept_rows(const weft_table *table, size_t rows, weft_error *error)
{
    const weft_field_info *field = weft_field_describe(table->air->info.field);
    if (table->info.rows && rows != table->info.rows) {
        return weft_fail(error, WEFT_INVALID, "the height is %zu, but %s it to %zu rows", rows,
                         table->contents.preprocessed.rows ? "the preprocessed columns pin"
                                                           : "the AIR pins",
                         table->info.rows);
    }
    if (!is_power_of_two(rows)) {
        return weft_fail(error, WEFT_INVALID, "the height must be a power of two, but is %zu",
                         rows);
    }
    if (rows > two_to(field->two_adicity)) {
        return weft_fail(error, WEFT_INVALID, "the height is %zu, but %s allows at most 2^%u rows",
                         rows, field->name, field->two_adicity);
    }
    if (rows < table->contents.periodic.rows) {
        return weft_fail(error, WEFT_INVALID, "the height is %zu, but a column has a period of %zu",
                         rows, table->contents.periodic.rows);
    }
    return WEFT_OK;
}

static weft_status accept_trace(const weft_table *table, const weft_trace *trace, weft_error *error)
{
    if (trace->columns != table->info.columns) {
        return weft_fail(error, WEFT_INVALID, "the trace has %zu column%s, but the AIR has %zu",
                         trace->columns, trace->columns == 1 ? "" : "s", table->info.columns);
    }
    if (trace->columns && !trace->values) {
        return weft_fail(error, WEFT_INVALID, "the trace has no values");
    }
    return weft_table_accept_rows(table, trace->rows, error);
}

weft_status weft_air_accept_witness(const weft_air *air, const weft_witness *witness,
                                    weft_error *error)
{
    size_t count = witness && witness->traces ? witness->trace_count : 0;
    if (!count || count != air->info.tables) {
        return weft_fail(error, WEFT_INVALID, "the AIR takes %zu trace%s, but was given %zu",
                         air->info.tables, air->info.tables == 1 ? "" : "s", count);
    }
    for (size_t index = 0; index < count; index++) {
        weft_status status = accept_trace(air->tables[index], &witness->traces[index], error);
        if (status) {
            return weft_table_blame(air->tables[index], status, error);
        }
    }
    return weft_air_accept_public(air, witness->public_values, witness->public_count, error);
}

weft_status weft_air_accept_public(const weft_air *air, const uint32_t *values, size_t count,
                                   weft_error *error)
{
    size_t expected = air->info.public_values;
    size_t given = values ? count : 0;
    if (count != expected || given != expected) {
        return weft_fail(error, WEFT_INVALID, "the AIR takes %zu public value%s, but was given %zu",
                         expected, expected == 1 ? "" : "s", count != expected ? count : given);
    }
    for (size_t index = 0; index < given; index++) {
        if (values[index] >= air->modulus) {
            return weft_fail(error, WEFT_INVALID,
                             "the public value %s is %u, which is not below the modulus %u",
                             weft_air_public_name(air, index), values[index], air->modulus);
        }
    }
    return WEFT_OK;
}

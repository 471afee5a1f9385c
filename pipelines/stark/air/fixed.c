/* The columns whose values are part of the AIR: preprocessed and periodic ones. */
#include <stdlib.h>
#include <string.h>

#include "kernels/bits.h"
#include "pipelines/stark/air/internal.h"

#define MAX_PERIODIC_WORDS (1U << 24)

weft_expr weft_air_preprocessed(weft_air_builder *builder, const char *name)
{
    return weft_air_declare(builder, WEFT_NODE_PREPROCESSED, name);
}

static bool accept_value(weft_air_builder *builder, uint32_t word, size_t row, size_t name)
{
    const weft_air *air = builder->air;
    if (word >= air->modulus) {
        weft_air_builder_fail(builder, WEFT_INVALID,
                              "row %zu of %s is %u, which is not below the modulus %u", row,
                              air->strings + name, word, air->modulus);
    }
    return word < air->modulus;
}

static void copy_values(weft_air_builder *builder, uint32_t *words, const weft_trace *values,
                        const size_t *names)
{
    weft_field field = builder->air->info.field;
    for (size_t row = 0; row < values->rows; row++) {
        for (size_t column = 0; column < values->columns; column++) {
            uint32_t word = weft_trace_word(values, row, column);
            if (!accept_value(builder, word, row, names[column])) {
                return;
            }
            words[column * values->rows + row] =
                values->layout.montgomery ? weft_from_montgomery(field, word) : word;
        }
    }
}

void weft_air_fill_preprocessed(weft_air_builder *builder, const weft_trace *values)
{
    if (weft_air_builder_failed(builder)) {
        return;
    }
    weft_table *table = builder->table;
    weft_trace *kept = &table->contents.preprocessed;
    size_t columns = table->preprocessed_names.count;
    if (!values || !values->values || !values->columns ||
        values->columns != columns - kept->columns) {
        weft_air_builder_fail(builder, WEFT_INVALID,
                              "values are needed for the %zu preprocessed columns that have none",
                              columns - kept->columns);
        return;
    }
    weft_air_set_rows(builder, values->rows);
    uint32_t *words =
        weft_air_builder_failed(builder)
            ? NULL
            : reallocarray((void *)kept->values, values->rows, columns * sizeof *words);
    if (weft_air_builder_allocated(builder, words)) {
        copy_values(builder, words + kept->columns * values->rows, values,
                    table->preprocessed_names.offsets + kept->columns);
        *kept = (weft_trace){words, values->rows, columns, {.column_major = true}};
    }
}

weft_expr weft_air_periodic(weft_air_builder *builder, const char *name, const uint32_t *values,
                            size_t period)
{
    if (!values || !is_power_of_two(period) || period > WEFT_AIR_MAX_PERIOD) {
        weft_air_builder_fail(builder, WEFT_INVALID,
                              "a period must be a power of two up to %u, but is %zu",
                              WEFT_AIR_MAX_PERIOD, values ? period : 0);
        return (weft_expr){0};
    }
    weft_expr column = weft_air_declare(builder, WEFT_NODE_PERIODIC, name);
    if (weft_air_builder_failed(builder)) {
        return column;
    }
    weft_table *table = builder->table;
    size_t index = table->info.periodic_columns;
    table->periodic =
        weft_air_builder_reserve(builder, table->periodic, &table->draft.periodic_capacity,
                                 index + 1, sizeof *table->periodic);
    uint32_t *words = weft_air_builder_failed(builder) ? NULL : malloc(period * sizeof *words);
    if (weft_air_builder_allocated(builder, words)) {
        table->periodic[table->info.periodic_columns++] = (periodic_column){words, period};
        copy_values(builder, words, &(weft_trace){values, period, .columns = 1},
                    table->periodic_names.offsets + index);
        table->contents.periodic.rows = size_max(table->contents.periodic.rows, period);
    }
    return column;
}

static void repeat_periods(weft_air_builder *builder)
{
    weft_table *table = builder->table;
    size_t rows = table->contents.periodic.rows;
    size_t columns = table->info.periodic_columns;
    builder->periodic_words += rows * columns;
    if (!columns || !weft_air_below_limit(builder, builder->periodic_words - 1, MAX_PERIODIC_WORDS,
                                          "periodic columns times their table's longest period")) {
        return;
    }
    uint32_t *words = malloc(rows * columns * sizeof *words);
    for (size_t i = 0; words && i < rows * columns; i++) {
        periodic_column own = table->periodic[i / rows];
        words[i] = own.values[i % own.period];
    }
    weft_air_builder_allocated(builder, words);
    table->contents.periodic = (weft_trace){words, rows, columns, {.column_major = true}};
}

void weft_air_settle_fixed_columns(weft_air_builder *builder)
{
    weft_table *table = builder->table;
    size_t filled = table->info.preprocessed_columns = table->contents.preprocessed.columns;
    if (filled < table->preprocessed_names.count) {
        weft_air_builder_fail(builder, WEFT_INVALID, "the preprocessed column %s has no values",
                              builder->air->strings + table->preprocessed_names.offsets[filled]);
    }
    if (!filled && table->info.opens_next_preprocessed_row) {
        weft_air_builder_fail(builder, WEFT_INVALID, "there is no preprocessed row to open");
    }
    if (table->info.rows) {
        weft_air_set_rows(builder, table->info.rows);
    }
    repeat_periods(builder);
}

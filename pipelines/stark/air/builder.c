/* A builder's lifetime, its tables, and their declarations and constraints. */
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "pipelines/stark/air/internal.h"

void weft_air_builder_fail(weft_air_builder *builder, weft_status status, const char *format, ...)
{
    if (weft_air_builder_failed(builder)) {
        return;
    }
    builder->status = status;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(builder->error.message, sizeof builder->error.message, format, arguments);
    va_end(arguments);
}

void *weft_air_builder_reserve(weft_air_builder *builder, void *items, size_t *capacity,
                               size_t needed, size_t item_size)
{
    void *moved = weft_array_reserve(items, capacity, needed, item_size);
    return weft_air_builder_allocated(builder, moved) ? moved : items;
}

bool weft_air_below_limit(weft_air_builder *builder, size_t count, unsigned limit, const char *what)
{
    if (count >= limit) {
        weft_air_builder_fail(builder, WEFT_INVALID, "an AIR may have at most %u %s", limit, what);
    }
    return !weft_air_builder_failed(builder);
}

size_t weft_air_store_string(weft_air_builder *builder, const char *text, size_t length)
{
    weft_air *air = builder->air;
    size_t offset = builder->string_size;
    air->strings = weft_air_builder_reserve(builder, air->strings, &builder->string_capacity,
                                            offset + length + 1, 1);
    if (weft_air_builder_failed(builder)) {
        return 0;
    }
    memcpy(air->strings + offset, text, length);
    air->strings[offset + length] = '\0';
    builder->string_size += length + 1;
    return offset;
}

static bool add_table(weft_air_builder *builder)
{
    weft_air *air = builder->air;
    weft_table *table = calloc(1, sizeof *table);
    if (!weft_air_builder_allocated(builder, table)) {
        return false;
    }
    table->air = air;
    table->contents.first_public = air->info.public_values;
    builder->table = air->tables[air->info.tables++] = table;
    weft_air_intern(builder, WEFT_NODE_CONSTANT, 0, 0);
    return true;
}

weft_air_builder *weft_air_begin(weft_field field)
{
    weft_air_builder *builder = calloc(1, sizeof *builder);
    if (builder) {
        builder->air = calloc(1, sizeof *builder->air);
    }
    if (!builder || !builder->air || !add_table(builder)) {
        free(builder ? builder->air : NULL);
        free(builder);
        return NULL;
    }
    /* The offset 0 stands for no name. */
    weft_air_store_string(builder, "", 0);
    const weft_field_info *known = weft_field_describe(field);
    if (known) {
        builder->air->info.field = field;
        builder->air->modulus = known->modulus;
    } else {
        weft_air_builder_fail(builder, WEFT_INVALID, "unknown field %d", (int)field);
    }
    return builder;
}

static bool is_untouched(const weft_table *table)
{
    const weft_table_info *info = &table->info;
    return info->nodes == 1 && !info->constraints && !info->interactions && !info->rows &&
           !info->degree && !table->lookup_degree && !info->opens_next_row &&
           !info->opens_next_preprocessed_row;
}

void weft_air_begin_table(weft_air_builder *builder, const char *name)
{
    if (!name || !*name) {
        weft_air_builder_fail(builder, WEFT_INVALID, "a table has no name");
        return;
    }
    if (weft_air_builder_failed(builder)) {
        return;
    }
    weft_air *air = builder->air;
    for (size_t index = 0; index < air->info.tables; index++) {
        if (strcmp(air->strings + air->tables[index]->name, name) == 0) {
            weft_air_builder_fail(builder, WEFT_INVALID, "two tables are called `%s`", name);
        }
    }
    if (!builder->table->name && !is_untouched(builder->table)) {
        weft_air_builder_fail(builder, WEFT_INVALID,
                              "what comes before the first table, `%s`, belongs to no table", name);
    } else if (builder->table->name &&
               weft_air_below_limit(builder, air->info.tables, WEFT_AIR_MAX_TABLES, "tables")) {
        add_table(builder);
    }
    builder->table->name = weft_air_store_string(builder, name, strlen(name));
    air->info.batched = true;
}

void weft_air_set_witness_public(weft_air_builder *builder)
{
    if (!weft_air_builder_failed(builder)) {
        builder->air->info.witness_public = true;
    }
}

void weft_air_set_witness_blinded(weft_air_builder *builder)
{
    if (!weft_air_builder_failed(builder)) {
        builder->air->blinds_itself = true;
    }
}

void weft_air_set_rows(weft_air_builder *builder, size_t rows)
{
    if (!weft_air_builder_failed(builder)) {
        builder->status = weft_table_accept_rows(builder->table, rows, &builder->error);
        builder->table->info.rows = rows;
    }
}

static bool accept_degree(weft_air_builder *builder, unsigned degree)
{
    if (degree > WEFT_AIR_MAX_DEGREE) {
        weft_air_builder_fail(builder, WEFT_INVALID, "degree %u is above the limit of %u", degree,
                              WEFT_AIR_MAX_DEGREE);
    }
    return !weft_air_builder_failed(builder);
}

static void raise_to(unsigned *degree, unsigned least)
{
    *degree = least > *degree ? least : *degree;
}

void weft_air_set_degree(weft_air_builder *builder, unsigned degree)
{
    if (accept_degree(builder, degree)) {
        raise_to(&builder->table->declared_degree, degree);
        raise_to(&builder->table->info.degree, degree);
    }
}

void weft_air_set_lookup_degree(weft_air_builder *builder, unsigned degree)
{
    if (accept_degree(builder, degree)) {
        builder->table->lookup_degree = degree;
    }
}

void weft_air_open_next_row(weft_air_builder *builder)
{
    if (!weft_air_builder_failed(builder)) {
        builder->table->info.opens_next_row = true;
    }
}

void weft_air_open_next_preprocessed_row(weft_air_builder *builder)
{
    if (!weft_air_builder_failed(builder)) {
        builder->table->info.opens_next_preprocessed_row = true;
    }
}

weft_expr weft_air_declare(weft_air_builder *builder, weft_operation leaf, const char *name)
{
    if (!name) {
        weft_air_builder_fail(builder, WEFT_INVALID, "a column or public value has no name");
        return (weft_expr){0};
    }
    if (weft_air_builder_failed(builder)) {
        return (weft_expr){0};
    }
    weft_table *table = builder->table;
    weft_air_names *names = leaf == WEFT_NODE_PUBLIC     ? &table->public_names
                            : leaf == WEFT_NODE_COLUMN   ? &table->column_names
                            : leaf == WEFT_NODE_PERIODIC ? &table->periodic_names
                                                         : &table->preprocessed_names;
    names->offsets = weft_air_builder_reserve(builder, names->offsets, &names->capacity,
                                              names->count + 1, sizeof *names->offsets);
    if (leaf == WEFT_NODE_PUBLIC
            ? !weft_air_below_limit(builder, builder->air->info.public_values++,
                                    WEFT_AIR_MAX_PUBLIC, "public values")
            : !weft_air_below_limit(builder, builder->columns++, WEFT_AIR_MAX_COLUMNS, "columns")) {
        return (weft_expr){0};
    }
    names->offsets[names->count] = weft_air_store_string(builder, name, strlen(name));
    return weft_air_intern(builder, leaf, (uint32_t)names->count++, 0);
}

weft_expr weft_air_column(weft_air_builder *builder, const char *name)
{
    return weft_air_declare(builder, WEFT_NODE_COLUMN, name);
}

weft_expr weft_air_public(weft_air_builder *builder, const char *name)
{
    return weft_air_declare(builder, WEFT_NODE_PUBLIC, name);
}

void weft_air_assert(weft_air_builder *builder, weft_selector selector, weft_expr left,
                     weft_expr right)
{
    weft_expr difference = weft_air_sub(builder, left, right);
    weft_expr constraint = weft_air_mul(builder, weft_air_selector(builder, selector), difference);
    if (weft_air_builder_failed(builder)) {
        return;
    }
    weft_table *table = builder->table;
    table_draft *draft = &table->draft;
    size_t count = table->info.constraints;
    unsigned degree = draft->notes[constraint.node].degree;
    if (degree > WEFT_AIR_MAX_DEGREE) {
        weft_air_builder_fail(builder, WEFT_INVALID,
                              "constraint %zu has degree %u%s, above the limit of %u", count,
                              degree, degree == UINT16_MAX ? " or more" : "", WEFT_AIR_MAX_DEGREE);
    }
    table->constraints = weft_air_builder_reserve(
        builder, table->constraints, &draft->constraint_capacity, count + 1, sizeof(uint32_t));
    table->origins = weft_air_builder_reserve(builder, table->origins, &draft->origin_capacity,
                                              count + 1, sizeof *table->origins);
    if (weft_air_below_limit(builder, builder->constraints++, WEFT_AIR_MAX_CONSTRAINTS,
                             "constraints")) {
        table->constraints[count] = constraint.node;
        table->origins[count] = (weft_air_origin){weft_air_side_of(builder, left),
                                                  weft_air_side_of(builder, right), builder->place};
        table->info.constraints++;
        raise_to(&table->info.degree, degree);
    }
}

static void complete_table(weft_air_builder *builder, uint32_t *numbered_buses)
{
    weft_table *table = builder->table;
    weft_table_info *info = &table->info;
    info->name = builder->air->strings + table->name;
    info->field = builder->air->info.field;
    info->columns = table->column_names.count - info->added_columns;
    info->public_values = table->public_names.count;
    weft_air_settle_fixed_columns(builder);
    if (!table->column_names.count) {
        weft_air_builder_fail(builder, WEFT_INVALID, "the %s has no columns",
                              table->name ? "table" : "AIR");
    } else if (!info->columns && !info->rows) {
        weft_air_builder_fail(builder, WEFT_INVALID,
                              "a table without columns of its own needs `rows`");
    }
    weft_air_sort_lookups(builder, numbered_buses);
    if (weft_air_builder_failed(builder) ||
        !weft_air_builder_allocated(builder, weft_table_order_nodes(table))) {
        weft_table_blame(table, builder->status, &builder->error);
        return;
    }
    weft_air_group_lookups(builder);
    table->contents.circuit = (weft_circuit){info->field, table->nodes, info->nodes,
                                             table->constraints, info->constraints};
    for (size_t node = 0; node < info->nodes; node++) {
        weft_operation operation = table->nodes[node].operation;
        info->opens_next_row |= operation == WEFT_NODE_NEXT;
        info->opens_next_preprocessed_row |= operation == WEFT_NODE_NEXT_PREPROCESSED;
    }
}

static void complete(weft_air_builder *builder)
{
    weft_air *air = builder->air;
    weft_air_add_columns(builder);
    uint32_t numbered_buses = 0;
    for (size_t index = 0; index < air->info.tables; index++) {
        builder->table = air->tables[index];
        free(builder->table->draft.node_index.slots);
        free(builder->table->draft.notes);
        if (!weft_air_builder_failed(builder)) {
            complete_table(builder, &numbered_buses);
        }
    }
    if (!weft_air_builder_failed(builder) && !weft_air_compute_digest(air)) {
        weft_air_builder_fail(builder, WEFT_EXHAUSTED, "OpenSSL could not compute SHA-256");
    }
}

weft_status weft_air_finish(weft_air **air, weft_air_builder *builder, weft_error *error)
{
    *air = NULL;
    if (!builder) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the AIR");
    }
    complete(builder);
    weft_status status = builder->status;
    if (status == WEFT_OK) {
        *air = builder->air;
    } else {
        weft_fail(error, status, "%s", builder->error.message);
        weft_air_destroy(builder->air);
    }
    free(builder);
    return status;
}

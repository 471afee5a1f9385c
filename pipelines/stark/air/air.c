/* A finished AIR: what it is, and which heights, traces and public values suit it. */
#include <stdlib.h>

#include "pipelines/stark/air/internal.h"

void weft_air_destroy(weft_air *air)
{
    if (air) {
        free(air->nodes);
        free(air->constraints);
        free(air->origins);
        free(air->strings);
        free(air->column_names.offsets);
        free(air->public_names.offsets);
        free(air);
    }
}

const weft_air_info *weft_air_describe(const weft_air *air)
{
    return &air->info;
}

const char *weft_air_column_name(const weft_air *air, size_t column)
{
    return column < air->info.columns ? air->strings + air->column_names.offsets[column] : NULL;
}

const char *weft_air_public_name(const weft_air *air, size_t index)
{
    return index < air->info.public_values ? air->strings + air->public_names.offsets[index] : NULL;
}

const weft_circuit *weft_air_circuit(const weft_air *air)
{
    return &air->circuit;
}

const uint8_t *weft_air_digest(const weft_air *air)
{
    return air->digest;
}

unsigned weft_air_log_chunks(const weft_air *air)
{
    unsigned log_chunks = 0;
    while ((1U << log_chunks) + 1 < air->info.degree) {
        log_chunks++;
    }
    return log_chunks;
}

bool weft_air_weighted_degree(uint64_t *degree, const weft_air *air, uint64_t row_weight)
{
    const uint64_t ceiling = (uint64_t)1 << 48;
    uint64_t *degrees = calloc(air->info.nodes + 1, sizeof *degrees);
    if (!degrees) {
        return false;
    }
    *degree = 0;
    for (size_t index = 0; index < air->info.nodes; index++) {
        weft_node node = air->nodes[index];
        uint64_t own = node.operation == WEFT_NODE_IS_TRANSITION;
        if (weft_node_has_operands(node)) {
            uint64_t left = degrees[node.left];
            uint64_t right = degrees[node.right];
            uint64_t larger = left > right ? left : right;
            own = node.operation == WEFT_NODE_MUL ? left + right : larger;
        } else if (weft_leaf_has_degree(node.operation)) {
            own = row_weight;
        }
        degrees[index] = own < ceiling ? own : ceiling;
        /* No node is dead, and none has a higher degree than a node that uses it. */
        *degree = degrees[index] > *degree ? degrees[index] : *degree;
    }
    free(degrees);
    return true;
}

/* is_transition adds nothing to a constraint's degree, but is linear. A quotient of c chunks always
 * has room for c such factors. With more, it may overflow, and an honest proof would not verify. */
static weft_status accept_transition_power(const weft_air *air, size_t rows, weft_error *error)
{
    uint64_t chunks = (uint64_t)1 << weft_air_log_chunks(air);
    uint64_t degree = 0;
    if (air->transition_power > chunks && !weft_air_weighted_degree(&degree, air, rows - 1)) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the degrees of the AIR");
    }
    if (degree >= (chunks + 1) * rows) {
        return weft_fail(error, WEFT_INVALID,
                         "a constraint has so many factors of is_transition that its quotient does "
                         "not fit at %zu rows; remove the repeated ones, or declare `degree %zu`",
                         rows, (size_t)(degree / rows + 1));
    }
    return WEFT_OK;
}

weft_status weft_air_accept_rows(const weft_air *air, size_t rows, weft_error *error)
{
    const weft_field_info *field = weft_field_describe(air->info.field);
    if (air->info.rows && rows != air->info.rows) {
        return weft_fail(error, WEFT_INVALID, "the height is %zu, but the AIR pins it to %zu rows",
                         rows, air->info.rows);
    }
    if (rows == 0 || (rows & (rows - 1))) {
        return weft_fail(error, WEFT_INVALID, "the height must be a power of two, but is %zu",
                         rows);
    }
    if (rows > (size_t)1 << field->two_adicity) {
        return weft_fail(error, WEFT_INVALID, "the height is %zu, but %s allows at most 2^%u rows",
                         rows, field->name, field->two_adicity);
    }
    return accept_transition_power(air, rows, error);
}

weft_status weft_air_accept_trace(const weft_air *air, const weft_trace *trace, weft_error *error)
{
    if (trace && trace->columns != air->info.columns) {
        return weft_fail(error, WEFT_INVALID, "the trace has %zu column%s, but the AIR has %zu",
                         trace->columns, trace->columns == 1 ? "" : "s", air->info.columns);
    }
    if (!trace || !trace->values) {
        return weft_fail(error, WEFT_INVALID, "the trace has no values");
    }
    return weft_air_accept_rows(air, trace->rows, error);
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

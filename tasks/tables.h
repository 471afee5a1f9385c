/* The blocks that WHIR and lookups add to those of weft/multilinear.h. The pipelines give them
 * views of the right shapes, whose heights are powers of two. */
#ifndef WEFT_TASKS_TABLES_H
#define WEFT_TASKS_TABLES_H

#include "weft/ntt.h"

/* A matrix as one table: its columns one after another, and then zeros up to a power of two. */
typedef struct row_stack {
    weft_view table;
    unsigned log_rows;
    size_t columns;
} row_stack;

/* The table of such a stack, from a source of any height. Further rows repeat the first. */
weft_loaded weft_stack_source(weft_graph *graph, weft_field field, weft_source source,
                              unsigned log_rows);

/* For each row, `offset` plus the sum of its columns times the rows of `weights`. */
weft_view weft_fingerprints(weft_graph *graph, weft_field field, row_stack stack, weft_view weights,
                            weft_view offset);

/* A hash table that finds the first of a stack's rows with given values. */
typedef struct row_index {
    uint32_t *slots; /* a power of two of them, and more than there are rows */
    size_t count;
    uint64_t key;
} row_index;

/* Fills the slots, on the host, for the first `rows` rows. */
void weft_index_rows(row_index index, const uint32_t *words, row_stack shape, size_t rows);

typedef struct row_counts {
    weft_view counts;  /* of each of the table's rows among the values; a repeat has none */
    weft_view missing; /* one word: the first of the values' rows not found, or UINT32_MAX */
} row_counts;

row_counts weft_count_rows(weft_graph *graph, weft_field field, row_stack values, row_stack table,
                           weft_view slots, uint64_t key);

/* A table of this many rows that is zero, but for each value added at its place. */
weft_view weft_scatter(weft_graph *graph, weft_field field, size_t rows, weft_view places,
                       weft_view values);

/* Adds to row j of a table the sum over i of weights[i] w^(indices[i] j), where w is the root of
 * unity of order 2^log_order. The table has no more rows than that. */
void weft_add_powers(weft_graph *graph, weft_domain *domain, weft_view table, unsigned log_order,
                     weft_view indices, weft_view weights);

/* The point (..., z^4, z^2, z). */
weft_view weft_expand_point(weft_graph *graph, weft_field field, weft_view z, unsigned variables);

/* Cuts a table into 2^log_parts, takes each part as coefficients, and gives their values side by
 * side, in bit-reversed order. */
weft_view weft_encode_parts(weft_graph *graph, weft_domain *domain, weft_view table,
                            unsigned log_parts, unsigned log_blowup);

/* Cuts a table of the base field into parts as tall as `weights`, and writes a row of `sums` for
 * each: its dot product with them. */
void weft_weigh_parts(weft_graph *graph, weft_field field, weft_view sums, weft_view table,
                      weft_view weights);

#endif

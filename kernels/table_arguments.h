/* The arguments and views of the kernels that make multilinear tables for WHIR and for lookups.
 *
 * A *stack* is a matrix as one table: column after column, each 2^log_rows long. A task that works
 * on some of its rows has a view that starts at the first of them. */
#ifndef WEFT_KERNELS_TABLE_ARGUMENTS_H
#define WEFT_KERNELS_TABLE_ARGUMENTS_H

#include "kernels/arguments.h"

/* stack_columns: some rows of a caller's matrix, as Montgomery forms. Rows past its end repeat its
 * first, and columns past its last are zero. */
enum {
    STACK_SOURCE,    /* [as many of the rows as there are]; transposed unless column-major */
    STACK_FIRST_ROW, /* likewise */
    STACK_LARGEST,   /* gets the largest word */
    STACK_COLUMNS
};

typedef struct stack_arguments {
    kernel_target target;
    weft_layout layout;
} stack_arguments;

/* fingerprint_rows: the offset plus the weighted sum of a row's columns. */
enum { FINGERPRINT_OUTPUT, FINGERPRINT_STACK, FINGERPRINT_WEIGHTS, FINGERPRINT_OFFSET };

/* find_rows: for each row, the number of the table's row that equals it, or NO_ROW. The slots are
 * those of row_hash.h.
 * count_rows: views are those numbers; how often each occurs, as a Montgomery form; and the place
 * of the first NO_ROW, or NO_ROW. */
enum { FIND_OUTPUT, FIND_STACK, FIND_TABLE, FIND_SLOTS };

typedef struct row_arguments {
    kernel_target target;
    size_t columns;
    unsigned log_rows, log_table_rows;
    uint64_t key; /* of the hash */
} row_arguments;

/* scatter_rows: views are a table that is zero but for the values; a column of places; the values.
 * Values for one place add up. With a `scale`, the table is one of bit-reversed values, place i is
 * the point w^-i, and the values are scaled.
 * add_table: views are a table, and another that is added to it.
 * expand_point: views are the point (..., z^4, z^2, z), and z. */
typedef struct scatter_arguments {
    kernel_target target;
    uint32_t scale;
} scatter_arguments;

#endif

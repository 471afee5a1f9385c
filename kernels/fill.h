/* The arguments and views of the kernels that fill, combine and rearrange columns. */
#ifndef WEFT_KERNELS_FILL_H
#define WEFT_KERNELS_FILL_H

#include "kernels/arguments.h"

/* A run of a column takes 16 blocks of its stream, side by side: its row 16 i + j has the words 2 i
 * and 2 i + 1 of block j. So lanes and threads write neighbouring rows. */
#define RUN_BLOCKS 16
#define BLOCK_ELEMENTS 8
#define RANDOM_RUN_ROWS 128

/* randomise: views are the elements, which start a run, and the key.
 * mix: views are the sum, [the parts] and [a column of their weights].
 * repeat_rows: views are the result from first_row on, and the whole matrix.
 * join_rows: views are the result and the matrix.
 * roll_in: views are the folded values, the values to add, and beta. */
typedef struct fill_arguments {
    kernel_target target;
    size_t first_row;
    uint32_t first_stream;
    unsigned log_count; /* of the repeats, the run or the arity */
} fill_arguments;

#endif

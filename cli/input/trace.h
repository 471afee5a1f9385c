/* Files of field elements: NumPy arrays and CSV. */
#ifndef WEFT_CLI_INPUT_TRACE_H
#define WEFT_CLI_INPUT_TRACE_H

#include "cli/input/element.h"
#include "cli/input/file.h"
#include "weft/air.h"

#define NPY_MAGIC "\x93NUMPY"

/* The most columns of a file that is read without knowing them. */
#define MAX_FREE_COLUMNS 256

/* The columns that a file must have, in any order if it names them. */
typedef struct column_set {
    weft_field field;
    size_t count; /* 0 takes the columns that the file has, in its order */
    const char *(*name)(const void *owner, size_t column);
    const void *owner;
} column_set;

typedef struct trace_file {
    weft_trace trace;
    input_file file;
    uint32_t *converted; /* NULL if the values are read where they lie in the file */
    quotation *header;   /* the names of columns that were not known, if the file has any */
} trace_file;

/* Tells the format from the contents, and takes any height but 0. Values that are read in place are
 * left for the library to check against the modulus. */
weft_status matrix_read(trace_file *read, const char *path, column_set wanted, weft_error *error);

/* The same for the columns of a table, and a height that is a power of two. */
weft_status trace_read(trace_file *read, const char *path, const weft_table *table,
                       weft_error *error);

/* Also after a failure to read. */
void trace_free(trace_file *read);

/* A column's name, or else its number. */
quotation column_label(const trace_file *read, column_set wanted, size_t column);

/* These fill in the rest from `read->file`. */
weft_status npy_read(trace_file *read, column_set wanted, weft_error *error);
weft_status csv_read(trace_file *read, column_set wanted, weft_error *error);

#endif

/* Trace files: NumPy arrays and CSV. */
#ifndef WEFT_CLI_INPUT_TRACE_H
#define WEFT_CLI_INPUT_TRACE_H

#include "cli/input/file.h"
#include "weft/air.h"

#define NPY_MAGIC "\x93NUMPY"

typedef struct trace_file {
    weft_trace trace;
    input_file file;
    uint32_t *converted; /* NULL if the values are read where they lie in the file */
} trace_file;

/* Tells the format from the contents. Values that are read in place are left for the library to
 * check against the modulus. */
weft_status trace_read(trace_file *read, const char *path, const weft_air *air, weft_error *error);

/* Also after a failure to read. */
void trace_free(trace_file *read);

/* These fill in the rest from `read->file`. */
weft_status npy_read(trace_file *read, const weft_air *air, weft_error *error);
weft_status csv_read(trace_file *read, const weft_air *air, weft_error *error);

#endif

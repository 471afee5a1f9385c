/* Whole files in memory. */
#ifndef WEFT_CLI_INPUT_FILE_H
#define WEFT_CLI_INPUT_FILE_H

#include <stdbool.h>
#include <stddef.h>

#include "weft/status.h"

typedef struct input_file {
    const char *path;
    const char *bytes;
    size_t size;
    bool mapped;
} input_file;

/* Maps a regular file, and reads anything else, such as a pipe. */
weft_status file_open(input_file *file, const char *path, weft_error *error);

/* Accepts a file that is all zeros, that failed to open, or that is closed already. */
void file_close(input_file *file);

/* Where a text starts, after any byte order mark. */
const char *file_text(const input_file *file);

/* Reports errno, as exhaustion or as a bad argument, in the words "cannot `verb` `path`". */
weft_status file_failure(const char *verb, const char *path, weft_error *error);

#endif

/* Output files, which appear whole or not at all. */
#ifndef WEFT_CLI_OUTPUT_H
#define WEFT_CLI_OUTPUT_H

#include <limits.h>

#include "cli/options.h"

typedef struct output_file {
    FILE *stream;
    const char *path;      /* as the user gave it */
    char target[PATH_MAX]; /* with symbolic links followed */
    char *temporary;       /* NULL when writing straight to a device or a pipe */
} output_file;

/* StarPU aborts when a running kernel faults. This turns that into the exit status of a device. */
void output_guard_gpus(const weft_runtime *runtime);

/* Has an exit or a fatal signal remove the temporary files. */
void output_guard_process(void);

/* Before any work is done, refuses outputs that cannot be written, or that would replace an input
 * or each other. */
weft_status output_check_paths(const command_line *line, weft_error *error);

/* Makes a folder and its parents, unless they exist. */
weft_status output_make_folder(const char *path, weft_error *error);

/* At most three may be open at a time. */
weft_status output_open(output_file *file, const char *path, weft_error *error);

/* The same for a name in a folder, whose path it writes to `path`. */
weft_status output_open_in(output_file *file, char path[PATH_MAX], const char *folder,
                           const char *name, weft_error *error);

/* If `status` is WEFT_OK and every write has succeeded, gives all the files their names; otherwise
 * removes them. Files that are all zeros, or that failed to open, are skipped. */
weft_status output_finish(output_file *files, size_t count, weft_status status, weft_error *error);

/* Opens, writes and finishes a file of these bytes. */
weft_status output_write(const char *path, const void *bytes, size_t size, weft_error *error);

#endif

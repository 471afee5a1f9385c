/* Runs the real command, in a folder of the test's own. */
#ifndef WEFT_TESTS_CLI_HARNESS_H
#define WEFT_TESTS_CLI_HARNESS_H

#include <criterion/criterion.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

#define CLI_SUITE(name) TestSuite(name, .init = cli_enter_folder, .fini = cli_leave_folder)

void cli_enter_folder(void);
void cli_leave_folder(void);

typedef struct cli_outcome {
    int status;
    char output[8192], errors[4096];
} cli_outcome;

/* Runs a line of shell in which `weft` is the command. The outcome lasts until the next call. */
const cli_outcome *cli_run(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Expects the status, and `part` in the output after success or else in the errors. */
void cli_expect(const cli_outcome *outcome, int status, const char *part);

void cli_write(const char *path, const void *bytes, size_t size);
void cli_write_text(const char *path, const char *text);

/* The whole file and a terminator, for the caller to free. */
char *cli_read(const char *path, size_t *size);

/* Writes f.air, f.npy and f.public: Fibonacci with 2^log_rows rows. */
void cli_write_fibonacci(unsigned log_rows);

#endif

#include "tests/cli/harness.h"

#include <ftw.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char *folder;

void cli_enter_folder(void)
{
    const char *parent = getenv("TMPDIR");
    cr_assert(asprintf(&folder, "%s/weft-test-XXXXXX", parent ? parent : "/tmp") > 0);
    cr_assert(mkdtemp(folder) && chdir(folder) == 0);
    cr_assert(setenv("WEFT_COMMAND", WEFT_COMMAND, 1) == 0);
}

static int remove_entry(const char *path, const struct stat *entry, int kind, struct FTW *place)
{
    (void)entry, (void)kind, (void)place;
    return remove(path);
}

void cli_leave_folder(void)
{
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(folder);
}

void cli_write(const char *path, const void *bytes, size_t size)
{
    FILE *stream = fopen(path, "wb");
    cr_assert(stream && fwrite(bytes, 1, size, stream) == size && fclose(stream) == 0);
}

void cli_write_text(const char *path, const char *text)
{
    cli_write(path, text, strlen(text));
}

char *cli_read(const char *path, size_t *size)
{
    struct stat found;
    FILE *stream = fopen(path, "rb");
    cr_assert(stream && fstat(fileno(stream), &found) == 0, "%s is missing", path);
    *size = (size_t)found.st_size;
    char *bytes = calloc(*size + 1, 1);
    cr_assert(bytes && fread(bytes, 1, *size, stream) == *size && fclose(stream) == 0);
    return bytes;
}

static void take_file(char *text, size_t capacity, const char *path)
{
    size_t size;
    char *bytes = cli_read(path, &size);
    snprintf(text, capacity, "%s", bytes);
    free(bytes);
}

const cli_outcome *cli_run(const char *format, ...)
{
    static cli_outcome outcome;
    char *line;
    char *script;
    va_list arguments;
    va_start(arguments, format);
    cr_assert(vasprintf(&line, format, arguments) > 0);
    va_end(arguments);
    cr_assert(
        asprintf(&script, "weft() { \"$WEFT_COMMAND\" \"$@\"; }; (%s) >stdout 2>stderr", line) > 0);
    int status = system(script);
    cr_assert(WIFEXITED(status), "%s", line);
    outcome.status = WEXITSTATUS(status);
    take_file(outcome.output, sizeof outcome.output, "stdout");
    take_file(outcome.errors, sizeof outcome.errors, "stderr");
    free(line);
    free(script);
    return &outcome;
}

void cli_expect(const cli_outcome *outcome, int status, const char *part)
{
    cr_assert(outcome->status == status && strstr(status ? outcome->errors : outcome->output, part),
              "expected status %d and \"%s\", but got %d and:\n%s%s", status, part, outcome->status,
              outcome->output, outcome->errors);
    cr_assert(status || !outcome->errors[0], "errors after success: %s", outcome->errors);
}

void cli_write_fibonacci(unsigned log_rows)
{
    cli_expect(
        cli_run("weft example fibonacci --log-rows %u -o . && for kind in air npy public; do "
                "mv fibonacci.$kind f.$kind; done",
                log_rows),
        0, "wrote");
}

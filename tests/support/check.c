#include "tests/support/check.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char notes[4096];

static struct kept {
    struct kept *next;
    max_align_t bytes[];
} *kept;

void begin_case(void)
{
    notes[0] = '\0';
    while (kept) {
        struct kept *next = kept->next;
        free(kept);
        kept = next;
    }
}

__attribute__((format(printf, 1, 0))) static void add_note(const char *format, va_list arguments)
{
    size_t length = strlen(notes);
    if (length + 3 < sizeof notes) {
        length += (size_t)snprintf(notes + length, 3, "%s", length ? "; " : "");
        (void)vsnprintf(notes + length, sizeof notes - length, format, arguments);
    }
}

void note(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(format, arguments);
    va_end(arguments);
}

void fail_case(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_note(format, arguments);
    va_end(arguments);
    abandon_test(notes);
}

void require_success(weft_status status, const weft_error *error)
{
    REQUIRE(status == WEFT_OK, "status %d: %s", (int)status, error->message);
}

void require_failure(weft_status status, const weft_error *error, weft_status expected,
                     const char *part)
{
    REQUIRE(status == expected && strstr(error->message, part),
            "expected status %d with \"%s\", but got %d with \"%s\"", (int)expected, part,
            (int)status, status ? error->message : "");
}

void *keep(size_t count, size_t size)
{
    struct kept *more = calloc(1, sizeof *more + count * size);
    REQUIRE(more, "out of memory");
    more->next = kept;
    kept = more;
    return more->bytes;
}

/* Failing a test, and memory for one of its cases, with or without Criterion. */
#ifndef WEFT_TESTS_SUPPORT_CHECK_H
#define WEFT_TESTS_SUPPORT_CHECK_H

#include <stddef.h>

#include "weft/status.h"

/* Each test program defines it. */
_Noreturn void abandon_test(const char *message);

/* Frees what the previous case kept, and forgets its notes. */
void begin_case(void);

/* Adds to the description of the case, which a failure prints. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));

_Noreturn void fail_case(const char *format, ...) __attribute__((format(printf, 1, 2)));

#define REQUIRE(condition, ...) ((condition) ? (void)0 : fail_case(__VA_ARGS__))

void require_success(weft_status status, const weft_error *error);

/* Requires this status, and a message that contains `part`. */
void require_failure(weft_status status, const weft_error *error, weft_status expected,
                     const char *part);

/* Zeroed memory that lasts until the next case begins. */
void *keep(size_t count, size_t size);

#endif

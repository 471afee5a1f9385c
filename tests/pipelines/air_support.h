/* Helpers for the tests of AIRs. */
#ifndef WEFT_TESTS_PIPELINES_AIR_SUPPORT_H
#define WEFT_TESTS_PIPELINES_AIR_SUPPORT_H

#include <criterion/criterion.h>
#include <string.h>

#include "pipelines/stark/air/air.h"

#define BABYBEAR_MODULUS 2013265921U
#define THREE_COLUMNS "field babybear\ncolumns a b c\npublic x\n"

static inline weft_air *parsed_air(const char *text)
{
    weft_air *air;
    weft_error error = {""};
    cr_assert_eq(weft_air_parse(&air, text, strlen(text), "t.air", &error), WEFT_OK, "%s",
                 error.message);
    return air;
}

static inline void expect_failure(weft_status status, const weft_error *error, weft_status expected,
                                  const char *part)
{
    cr_assert_eq(status, expected, "status %d where \"%s\" was expected", (int)status, part);
    cr_expect(strstr(error->message, part), "\"%s\" lacks \"%s\"", error->message, part);
}

static inline bool same_digest(const weft_air *one, const weft_air *other)
{
    return memcmp(weft_air_digest(one), weft_air_digest(other), 32) == 0;
}

#endif

/* Helpers for the tests of AIRs. */
#ifndef WEFT_TESTS_PIPELINES_AIR_SUPPORT_H
#define WEFT_TESTS_PIPELINES_AIR_SUPPORT_H

#include <criterion/criterion.h>
#include <string.h>

#include "pipelines/stark/air/air.h"

#define BABYBEAR_MODULUS 2013265921U
#define THREE_COLUMNS "field babybear\ncolumns a b c\npublic x\n"
#define PUBLIC_COLUMNS THREE_COLUMNS "witness public\n"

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

static inline const weft_table_info *first_table(const weft_air *air)
{
    return weft_table_describe(weft_air_table(air, 0));
}

static inline const weft_circuit *first_circuit(const weft_air *air)
{
    return &weft_table_contents(weft_air_table(air, 0))->circuit;
}

static inline weft_status explain_row(const weft_air *air, const weft_trace *trace,
                                      const uint32_t *public_values, size_t row, weft_error *error)
{
    return weft_table_explain_row(
        &(table_values){weft_air_table(air, 0), trace, public_values, NULL}, row, error);
}

/* `log_chunks` may be NULL. */
static inline weft_status try_height(unsigned *log_chunks, const weft_air *air, size_t rows,
                                     weft_error *error)
{
    table_form *forms;
    weft_status status = weft_forms_create(&forms, air, &rows, error);
    if (log_chunks) {
        *log_chunks = status ? 0 : forms->log_chunks;
    }
    weft_forms_destroy(forms, air);
    return status;
}

static inline bool same_digest(const weft_air *one, const weft_air *other)
{
    return memcmp(weft_air_digest(one), weft_air_digest(other), 32) == 0;
}

#endif

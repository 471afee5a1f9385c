/* A caller's table, padded and in the form of a buffer. */
#include <stdlib.h>
#include <sys/mman.h>

#include "pipelines/common/verifier/arithmetic.h"
#include "pipelines/lookup/shape.h"

/* So many of a caller's rows stay in the cache while each column is picked out of them. */
#define BLOCK_ROWS 256
#define HUGE_PAGE ((size_t)2 << 20)

uint32_t *weft_lookup_allocate(size_t words)
{
    size_t bytes = words * sizeof(uint32_t);
    if (bytes < HUGE_PAGE) {
        return malloc(bytes);
    }
    bytes = divide_up(bytes, HUGE_PAGE) * HUGE_PAGE;
    uint32_t *made = aligned_alloc(HUGE_PAGE, bytes);
    if (made) {
        (void)madvise(made, bytes, MADV_HUGEPAGE);
    }
    return made;
}

weft_status weft_lookup_check_range(weft_field field, const weft_trace *matrix, const char *what,
                                    weft_error *error)
{
    uint32_t modulus = weft_field_describe(field)->modulus;
    for (size_t i = 0; i < matrix->rows * matrix->columns; i++) {
        if (matrix->values[i] >= modulus) {
            bool down = matrix->layout.column_major;
            return weft_fail(error, WEFT_INVALID,
                             "row %zu, column %zu of %s is %u, which is not below the modulus %u",
                             down ? i % matrix->rows : i / matrix->columns,
                             down ? i / matrix->rows : i % matrix->columns, what, matrix->values[i],
                             modulus);
        }
    }
    return WEFT_OK;
}

/* Padding with a row that the table has admits no other. */
static void fill(weft_lookup_table *table, const weft_trace *given)
{
    const arithmetic in = arithmetic_of(table->field, LOOKUP_DEGREE);
    uint32_t factor = given->layout.montgomery ? in.one : weft_to_montgomery(table->field, in.one);
    size_t height = two_to(table->shape.log_rows);
    for (size_t first = 0; first < height; first += BLOCK_ROWS) {
        for (size_t column = 0; column < given->columns; column++) {
            for (size_t row = first; row < size_min(first + BLOCK_ROWS, height); row++) {
                uint32_t word = trace_word(given, row < given->rows ? row : 0, column);
                table->words[column * height + row] = base_multiply(&in, word, factor);
            }
        }
    }
}

weft_status weft_lookup_table_create(weft_lookup_table **table, weft_field field,
                                     const weft_trace *rows, weft_error *error)
{
    *table = NULL;
    if (!weft_field_describe(field) || !rows || !rows->values) {
        return weft_fail(error, WEFT_INVALID, "a table needs a two-adic field and values");
    }
    padded_shape shape;
    weft_status status = weft_lookup_pad(&shape, rows->rows, rows->columns, "the table", error);
    status = status ? status : weft_lookup_check_range(field, rows, "the table", error);
    if (status) {
        return status;
    }
    weft_lookup_table *made = malloc(sizeof *made);
    uint32_t *words = weft_lookup_allocate(shape.columns << shape.log_rows);
    if (!made || !words) {
        free(made);
        free(words);
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the table");
    }
    *made = (weft_lookup_table){field, shape, .words = words};
    fill(made, rows);
    status = weft_lookup_digest_table(made, error);
    if (status) {
        weft_lookup_table_destroy(made);
        return status;
    }
    *table = made;
    return WEFT_OK;
}

void weft_lookup_table_destroy(weft_lookup_table *table)
{
    if (table) {
        free(table->words);
        free(table);
    }
}

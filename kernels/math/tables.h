/* The steps of the kernels of table_arguments.h that CPUs and GPUs share. */
#ifndef WEFT_KERNELS_MATH_TABLES_H
#define WEFT_KERNELS_MATH_TABLES_H

#include "kernels/math/extension.h"
#include "kernels/math/query.h"
#include "kernels/row_hash.h"
#include "kernels/table_arguments.h"

/* One column of a caller's matrix. */
typedef struct source_column {
    const uint32_t *words, *first;
    size_t rows, step;
} source_column;

/* Past the last column, `first` is NULL. */
EVERYWHERE source_column source_column_of(const weft_tile *tiles, weft_layout layout, size_t c)
{
    weft_tile source = tiles[STACK_SOURCE];
    weft_tile first = tiles[STACK_FIRST_ROW];
    bool down = layout.column_major;
    source_column column = {NULL, NULL, 0, down ? 1 : source.stride};
    if (c < (down ? first.columns : first.rows)) {
        column.first = first.words + c * (down ? first.stride : 1);
        column.words = source.words ? source.words + c * (down ? source.stride : 1) : NULL;
        column.rows = down ? source.rows : source.columns;
    }
    return column;
}

INLINE uint32_t source_word(source_column column, size_t row)
{
    if (row < column.rows) {
        return column.words[row * column.step];
    }
    return column.first ? *column.first : 0;
}

/* Any word becomes an element, so that later tasks stay in range when a value is refused. */
INLINE vec stacked_element(vec word, bool montgomery)
{
    return montgomery ? field_lower(field_lower(word)) : field_from_canonical(word);
}

INLINE void fingerprint(const row_arguments *rows, const weft_tile *tiles, size_t row, int degree)
{
    const uint32_t *words = tiles[FINGERPRINT_STACK].words + row;
    weft_tile weights = tiles[FINGERPRINT_WEIGHTS];
    ext sum = ext_all(tiles[FINGERPRINT_OFFSET], 0, degree);
    wide products[WEFT_MAX_EXTENSION];
    EACH_COEFFICIENT(k) {
        products[k] = wide_zero();
    }
    for (size_t c = 0; c < rows->columns; c++) {
        vec x = vec_load(words + (c << rows->log_rows));
        EACH_COEFFICIENT(k) {
            wide product = wide_scale(x, vec_all(*tile_at(weights, c, k)));
            products[k] = wide_trim(wide_add(products[k], product), MODULUS);
        }
    }
    EACH_COEFFICIENT(k) {
        sum.c[k] = field_add(sum.c[k], field_reduce(products[k]));
    }
    ext_store(tiles[FINGERPRINT_OUTPUT], row, 0, sum, LANES, degree);
}

#if LANES == 1
INLINE stacked_rows searched_rows(const row_arguments *rows, const weft_tile *tiles)
{
    stacked_rows stack = {tiles[FIND_STACK].words, rows->log_rows, rows->columns};
    return stack;
}

INLINE row_slots searched_slots(const row_arguments *rows, const weft_tile *tiles)
{
    row_slots slots = {tiles[FIND_SLOTS].words,
                       tiles[FIND_SLOTS].rows,
                       {tiles[FIND_TABLE].words, rows->log_table_rows, rows->columns}};
    return slots;
}

INLINE size_t scattered_row(uint32_t place, size_t rows, uint32_t scale)
{
    return scale ? reverse_below(0U - place, rows) : place & (rows - 1);
}

INLINE uint32_t scattered_word(uint32_t word, uint32_t scale)
{
    return scale ? field_scale(word, scale) : word;
}

INLINE void expand_point(weft_tile point, weft_tile challenge, int degree)
{
    ext power = ext_all(challenge, 0, degree);
    for (size_t row = point.rows; row--;) {
        ext_store(point, row, 0, power, 1, degree);
        power = ext_product(power, power, degree);
    }
}
#endif

#endif

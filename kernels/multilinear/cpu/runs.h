/* Loops over a run of rows that stays in the first-level cache. A kernel takes each run through
 * several of them, so that each has the registers to itself and is compiled once. */
#ifndef WEFT_KERNELS_MULTILINEAR_CPU_RUNS_H
#define WEFT_KERNELS_MULTILINEAR_CPU_RUNS_H

/* GCC would otherwise undo the interleaving of the coefficients' steps. */
#ifndef __clang__
#pragma GCC optimize("no-tree-ter", "no-tree-reassoc")
#endif

#include "kernels/cpu/tiles.h"
#include "kernels/multilinear/math/tables.h"

#define RUN_ROWS ((size_t)256)

/* How far ahead rows are asked for. */
#define AHEAD_ROWS ((size_t)256)

/* The loops take whole vectors of gates, so a shorter table is padded with zeros to this. */
#define FEWEST_ROWS ((size_t)2 * LANES)

INLINE table take_table(uint32_t **scratch, size_t rows, size_t columns)
{
    rows = size_max(rows, PACKED_ROWS);
    return table_of(take_tile(scratch, rows * columns, 1), columns);
}

/* The table from a row on that starts a run. */
INLINE table table_from(table whole, size_t row)
{
    whole.words = whole.words ? whole.words + row * whole.spread : NULL;
    return whole;
}

/* Fills `written` rows with `read` rows and then zeros. */
SUBROUTINE void copy_rows(const table *to, size_t written, const table *from, size_t read)
{
    for (size_t row = 0; row < written; row += LANES) {
        for (size_t k = 0; k < from->columns; k++) {
            vec x = row < read ? vec_load_some(table_at(*from, row, k), read - row) : vec_all(0);
            vec_store_some(table_at(*to, row, k), x, written - row);
        }
    }
}

/* These replace a table, if it is short and present, by one in the scratch. */
INLINE void pad_output(table *own, size_t rows, uint32_t **scratch)
{
    if (rows < FEWEST_ROWS && own->words) {
        *own = take_table(scratch, FEWEST_ROWS, own->columns);
    }
}

SUBROUTINE void pad_input(table *own, size_t rows, uint32_t **scratch)
{
    table given = *own;
    pad_output(own, rows, scratch);
    if (own->words != given.words) {
        copy_rows(own, FEWEST_ROWS, &given, rows);
    }
}

INLINE void unpad_output(weft_tile tile, const table *padded, size_t rows)
{
    if (padded->words != tile.words) {
        table to = table_of(tile, padded->columns);
        copy_rows(&to, rows, padded, rows);
    }
}

/* The groups of rows that the next run takes from memory. Every loop asks for one of them in each
 * turn, so that memory is busy all the time and not only under the loop that first reads them. */
typedef struct lookahead {
    const table *next, *end;
    size_t row; /* where the next run starts */
} lookahead;

INLINE void prefetch_group(table of, size_t row, int degree)
{
    const uint32_t *words = of.words + row * of.spread;
    EACH_COEFFICIENT(k) {
        __builtin_prefetch(words + k * of.stride);
    }
}

INLINE void look_ahead(lookahead *ahead, size_t row, int degree)
{
    if (row % PACKED_ROWS == 0 && ahead->next != ahead->end) {
        prefetch_group(*ahead->next++, ahead->row, degree);
    }
}

/* Lists the groups in a table's first `rows` rows, if it is present. Returns the list's new end. */
INLINE table *list_groups(table *list, table of, size_t rows)
{
    of.stride = of.columns > 1 ? of.stride : 0;
    for (size_t row = 0; of.words && row < rows; row += PACKED_ROWS) {
        *list++ = table_from(of, row);
    }
    return list;
}

INLINE void fix_loop(table out, table low, table high, size_t rows, const ext_matrix *challenge,
                     lookahead *shared, int terms, int degree)
{
    ext_matrix by = *challenge;
    lookahead ahead = *shared;
    for (size_t row = 0; row < rows; row += LANES) {
        look_ahead(&ahead, row, degree);
        ext fixed = interpolate(table_load(low, row, terms, degree),
                                table_load(high, row, terms, degree), terms, &by, degree);
        table_store(out, row, fixed, degree);
    }
    shared->next = ahead.next;
}

INLINE void fix_either(table out, table low, table high, size_t rows, const ext_matrix *challenge,
                       lookahead *ahead, int degree)
{
    if (low.columns == 1) {
        fix_loop(out, low, high, rows, challenge, ahead, 1, degree);
    } else {
        fix_loop(out, low, high, rows, challenge, ahead, degree, degree);
    }
}

/* Fixes a variable, in `rows` rows from `first` on. The output may be one of the halves. */
SUBROUTINE void fix_run(const table *out, const table *low, const table *high, size_t first,
                        size_t rows, const ext_matrix *challenge, lookahead *ahead)
{
    BY_DEGREE(out->columns, fix_either, table_from(*out, first), table_from(*low, first),
              table_from(*high, first), rows, challenge, ahead);
}

INLINE void prepare_multiplier(ext_matrix *made, weft_tile tile, size_t row, int degree)
{
    *made = multiplier_of(ext_all(tile, row, degree), degree);
}

SUBROUTINE void multiplier_at(ext_matrix *made, weft_tile tile, size_t row)
{
    BY_DEGREE(tile.columns, prepare_multiplier, made, tile, row);
}

/* a - b or a + b, word by word. Columns that only the output has become zero. */
INLINE void linear_loop(table out, table a, table b, size_t rows, bool subtract)
{
    for (size_t k = 0; k < out.columns; k++) {
        for (size_t row = 0; row < rows; row += LANES) {
            vec x = k < a.columns ? vec_load(table_at(a, row, k)) : vec_all(0);
            vec y = k < a.columns ? vec_load(table_at(b, row, k)) : vec_all(0);
            vec_store(table_at(out, row, k), subtract ? field_subtract(x, y) : field_add(x, y));
        }
    }
}

INLINE void subtract_loop(table out, table a, table b, size_t rows, lookahead *shared, int degree)
{
    lookahead ahead = *shared;
    for (size_t row = 0; row < rows; row += LANES) {
        look_ahead(&ahead, row, degree);
        ext difference = ext_subtract(table_load(a, row, degree, degree),
                                      table_load(b, row, degree, degree), degree);
        table_store(out, row, difference, degree);
    }
    shared->next = ahead.next;
}

SUBROUTINE void subtract_run(const table *out, const table *a, const table *b, size_t rows,
                             lookahead *ahead)
{
    if (a->columns == 1) {
        linear_loop(*out, *a, *b, rows, true);
    } else {
        BY_DEGREE(a->columns, subtract_loop, *out, *a, *b, rows, ahead);
    }
}

SUBROUTINE ext tally_read(const ext_tally *sum, int degree)
{
    return BY_DEGREE(degree, tally_value, sum);
}

/* Stores the sum of the lanes. */
SUBROUTINE void store_total(weft_tile out, size_t row, const ext *lanes)
{
    for (size_t k = 0; k < out.columns; k++) {
        vec_store_some(tile_at(out, row, k), field_total(lanes->c[k]), 1);
    }
}

#endif

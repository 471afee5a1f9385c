/* Products and ranks of matrices of polynomials, with a coefficient in each lane. Matrices lie one
 * after another and row by row, an entry to a column of the tile. No branch or address depends on
 * a coefficient. */
#ifndef WEFT_KERNELS_RING_MATRICES_H
#define WEFT_KERNELS_RING_MATRICES_H

#include "kernels/ring/polynomials.h"

/* The columns of an entry of a product, and of the first of its factors on each side. */
typedef struct product_entry {
    size_t own, left, right;
} product_entry;

INLINE product_entry locate_entry(const ring_arguments *shape, size_t row, size_t column)
{
    size_t matrix = (shape->first_row + row) / shape->rows;
    size_t left_row = shape->shares_left ? shape->first_row + row - matrix * shape->rows : row;
    product_entry entry = {row * shape->columns + column, left_row * shape->inner,
                           matrix * shape->inner * shape->columns + column};
    return entry;
}

/* Turns a sum's division by 2^RADIX_BITS into one by 2^64 and a product with the task's scale. */
INLINE factor product_factor(const ring_arguments *shape)
{
    uint64_t form = shape->scale;
    for (int bit = RADIX_BITS; bit < 64; bit++) {
        form = (form + (form % 2 ? shape->modulus.value : 0)) / 2;
    }
    return modular_constant(&shape->modulus, form);
}

/* All is read before the result is stored, so it may take the place of its addend. */
INLINE void multiply_entry(const ring_arguments *shape, const weft_tile *tiles, product_entry entry,
                           size_t at, factor by, bool indirect, pack *largest)
{
    pack total = pack_all(0);
    if (tiles[RING_ADDEND].words) {
        total = watched_load(polynomial_at(tiles[RING_ADDEND], entry.own, indirect) + at, largest);
    }
    for (size_t k = 0; k < shape->inner;) {
        size_t end = k + SUM_TERMS < shape->inner ? k + SUM_TERMS : shape->inner;
        vec128 sum = {pack_all(0), pack_all(0)};
        for (; k < end; k++) {
            element *left = polynomial_at(tiles[RING_FIRST], entry.left + k, indirect);
            element *right =
                polynomial_at(tiles[RING_SECOND], entry.right + k * shape->columns, indirect);
            sum = sum_add(sum, watched_load(left + at, largest), watched_load(right + at, largest));
        }
        total += pack_scaled(sum_reduce(sum, &shape->modulus), by);
        total = vec64_lower(total, pack_all(shape->modulus.value));
    }
    pack_store(polynomial_at(tiles[RING_OUTPUT], entry.own, indirect) + at, total);
}

/* A matrix in scratch that is no taller than wide, with one more row for the place of a pivot. */
typedef struct elimination {
    element *entries;
    size_t apart; /* elements from one entry to the next */
    size_t rows, columns;
} elimination;

INLINE element *entry_at(elimination work, size_t row, size_t column)
{
    return work.entries + (row * work.columns + column) * work.apart;
}

/* Returns the row's first entry other than zero, and marks its column with ones in the last row. */
INLINE pack find_pivot(elimination work, size_t row, pack *found)
{
    pack pivot = pack_all(0);
    *found = pack_all(0);
    for (size_t column = 0; column < work.columns; column++) {
        pack x = pack_load(entry_at(work, row, column));
        pack here = vec64_below(pack_all(0), x) & ~*found;
        pivot |= x & here;
        *found |= here;
        pack_store(entry_at(work, work.rows, column), here);
    }
    return pivot;
}

/* Clears the marked column of `row`. Multiplying a row by the pivot or by a power of two changes no
 * rank, and spares the inversion and the conversions. */
INLINE void eliminate(elimination work, size_t row, size_t pivot_row, pack pivot,
                      const ring_modulus *modulus)
{
    pack q = pack_all(modulus->value);
    pack marked = pack_all(0);
    for (size_t column = 0; column < work.columns; column++) {
        marked |=
            pack_load(entry_at(work, row, column)) & pack_load(entry_at(work, work.rows, column));
    }
    for (size_t column = 0; column < work.columns; column++) {
        vec128 sum = {pack_all(0), pack_all(0)};
        sum = sum_add(sum, pivot, pack_load(entry_at(work, row, column)));
        sum = sum_add(sum, q - marked, pack_load(entry_at(work, pivot_row, column)));
        pack_store(entry_at(work, row, column), vec64_lower(sum_reduce(sum, modulus), q));
    }
}

/* The ranks of one matrix at the coefficients from `at` on. */
INLINE void rank_matrix(const ring_arguments *shape, const weft_tile *tiles, size_t matrix,
                        size_t at, element *scratch, size_t apart, bool indirect, pack *largest)
{
    bool tall = shape->rows > shape->columns;
    elimination work = {scratch, apart, tall ? shape->columns : shape->rows,
                        tall ? shape->rows : shape->columns};
    for (size_t row = 0; row < work.rows; row++) {
        for (size_t column = 0; column < work.columns; column++) {
            size_t entry = tall ? column * work.rows + row : row * work.columns + column;
            entry += matrix * work.rows * work.columns;
            pack_store(
                entry_at(work, row, column),
                watched_load(polynomial_at(tiles[RING_FIRST], entry, indirect) + at, largest));
        }
    }
    pack rank = pack_all(0);
    for (size_t pivot_row = 0; pivot_row < work.rows; pivot_row++) {
        pack found;
        pack pivot = find_pivot(work, pivot_row, &found);
        rank += found & 1;
        for (size_t row = pivot_row + 1; row < work.rows; row++) {
            eliminate(work, row, pivot_row, pivot | (~found & 1), &shape->modulus);
        }
    }
    pack_store(polynomial_at(tiles[RING_OUTPUT], matrix, indirect) + at, rank);
}

#endif

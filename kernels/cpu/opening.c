/* Evaluating columns outside their domain, and combining their quotients. */
#include "kernels/math/opening.h"

#include "kernels/cpu/variant.h"

/* Rows whose weights stay in the second-level cache while every column passes. */
#define EVALUATE_ROWS 4096

/* Two columns share each load of weights, where there are registers for both sums. */
#define EVALUATE_COLUMNS (LANES == 16 || LANES == 4 ? 2 : 1)

#define COMBINE_ROWS 512
#define COMBINE_COLUMNS 8

INLINE void weights_block(const weft_task *task, size_t first, size_t count, int degree)
{
    const opening_arguments *opening = task->arguments;
    weft_tile constants = task->tiles[0];
    weft_tile out = tile_rows(task->tiles[2], first, count);
    size_t points = out.columns / (size_t)degree;
    _Alignas(64) uint32_t inverses[2 * INVERSION_ROWS];
    /* The first point's columns hold the powers of x until the end. */
    for (size_t row = 0; row < count; row += LANES) {
        ext powers =
            descending_powers(domain_points(task->tiles[1], first + row, opening->shift), degree);
        ext_store(out, row, 0, powers, LANES, degree);
        for (size_t point = 0; point < points; point++) {
            vec_store(inverses + point * count + row,
                      weight_denominator(constants, point, powers, degree));
        }
    }
    VARIANT(invert_words)(inverses, inverses + INVERSION_ROWS, points * count);
    for (size_t point = points; point--;) {
        ext_matrix numerator = weight_numerator(constants, point, degree);
        for (size_t row = 0; row < count; row += LANES) {
            ext weight = ext_apply(&numerator, ext_load(out, row, 0, LANES, degree), true, degree);
            weight = ext_scale(weight, vec_load(inverses + point * count + row), degree);
            ext_store(out, row, point * (size_t)degree, weight, LANES, degree);
        }
    }
}

void VARIANT(weights)(const weft_task *task)
{
    size_t block = size_min(task->tiles[2].rows, INVERSION_ROWS / 2);
    for (size_t first = 0; first < task->tiles[2].rows; first += block) {
        BY_DEGREE(task->tiles[0].columns, weights_block, task, first, block);
    }
}

/* Adds to `products` the dot products of a few columns with one point's weights. */
INLINE void dot_columns(weft_tile products, weft_tile values, weft_tile weights, size_t ahead,
                        int degree)
{
    wide sums[EVALUATE_COLUMNS][WEFT_MAX_EXTENSION];
    const uint32_t *columns[EVALUATE_COLUMNS];
    UNROLL
    for (size_t c = 0; c < EVALUATE_COLUMNS; c++) {
        columns[c] = tile_at(values, 0, size_min(c, values.columns - 1));
        EACH_COEFFICIENT(k) {
            sums[c][k] = wide_zero();
        }
    }
    /* Only a trace of one row has no second vector. */
    size_t second = LANES > 1 || values.rows > 1 ? LANES : 0;
    for (size_t row = 0; row < values.rows; row += 2 * (size_t)LANES) {
        vec x[EVALUATE_COLUMNS][2];
        UNROLL
        for (size_t c = 0; c < EVALUATE_COLUMNS; c++) {
            x[c][0] = vec_load(columns[c] + row);
            x[c][1] = vec_load_some(columns[c] + row + LANES, second);
            UNROLL
            for (size_t line = 0; line < 2 * (size_t)LANES; line += LINE_WORDS) {
                __builtin_prefetch(columns[c] + ahead + row + line, 0, 2);
            }
        }
        EACH_COEFFICIENT(k) {
            vec low = vec_load(tile_at(weights, row, k));
            vec high = vec_load_some(tile_at(weights, row + LANES, k), second);
            UNROLL
            for (size_t c = 0; c < EVALUATE_COLUMNS; c++) {
                sums[c][k] = wide_accumulate(sums[c][k], wide_multiply(x[c][0], low),
                                             wide_multiply(x[c][1], high));
            }
        }
    }
    UNROLL
    for (size_t c = 0; c < EVALUATE_COLUMNS; c++) {
        EACH_COEFFICIENT(k) {
            size_t present = c < values.columns;
            vec total = field_add(field_total(field_reduce(sums[c][k])),
                                  vec_load_some(tile_at(products, c, k), present));
            vec_store_some(tile_at(products, c, k), total, present);
        }
    }
}

void VARIANT(evaluate)(const weft_task *task)
{
    const opening_arguments *opening = task->arguments;
    weft_tile values = task->tiles[0];
    weft_tile products = task->tiles[2];
    size_t degree = products.columns / opening->matrices[0].points;
    for (size_t k = 0; k < products.columns; k++) {
        for (size_t c = 0; c < products.rows; c++) {
            *tile_at(products, c, k) = 0;
        }
    }
    size_t block = size_min(values.rows, EVALUATE_ROWS);
    for (size_t first = 0; first < values.rows; first += block) {
        for (size_t c = 0; c < values.columns; c += EVALUATE_COLUMNS) {
            size_t count = size_min(EVALUATE_COLUMNS, values.columns - c);
            size_t ahead = c + count < values.columns ? count * values.stride : 0;
            for (size_t k = 0; k < products.columns; k += degree) {
                BY_DEGREE(degree, dot_columns,
                          tile_columns(tile_rows(products, c, count), k, degree),
                          tile_columns(tile_rows(values, first, block), c, count),
                          tile_columns(tile_rows(task->tiles[1], first, block), k, degree), ahead);
            }
        }
    }
}

void VARIANT(claims)(const weft_task *task)
{
    for (size_t column = 0; column < task->tiles[0].rows; column += LANES) {
        BY_DEGREE(task->tiles[2].columns, claims_finish, task->tiles, column);
    }
}

INLINE void weigh(const weft_task *task, int degree)
{
    for (size_t point = 0; point < task->tiles[2].rows; point++) {
        ext sum =
            claims_weigh(task->arguments, task->tiles[0], task->tiles[1], point, 0, LANES, degree);
        EACH_COEFFICIENT(k) {
            vec_store_some(tile_at(task->tiles[2], point, k), field_total(sum.c[k]), 1);
        }
    }
}

void VARIANT(weigh)(const weft_task *task)
{
    BY_DEGREE(task->tiles[2].columns, weigh, task);
}

/* A few columns at a time, so that memory is read in long runs, and the next few prefetched. */
INLINE void combine_block(weft_tile sums, weft_tile matrix, weft_tile weights, int degree)
{
    wide kept[COMBINE_ROWS / LANES][WEFT_MAX_EXTENSION];
    for (size_t first = 0; first < matrix.columns; first += COMBINE_COLUMNS) {
        size_t end = size_min(first + COMBINE_COLUMNS, matrix.columns);
        size_t ahead = end < matrix.columns ? COMBINE_COLUMNS * matrix.stride : COMBINE_ROWS;
        for (size_t row = 0; row < matrix.rows; row += LANES) {
            wide sum[WEFT_MAX_EXTENSION];
            EACH_COEFFICIENT(k) {
                sum[k] = first ? kept[row / LANES][k] : wide_zero();
            }
            for (size_t c = first; c < end; c += 2) {
                size_t other = size_min(c + 1, end - 1);
                vec x = vec_load(tile_at(matrix, row, c));
                vec y = other > c ? vec_load(tile_at(matrix, row, other)) : vec_all(0);
                __builtin_prefetch(tile_at(matrix, row, c) + ahead, 0, 2);
                __builtin_prefetch(tile_at(matrix, row, other) + ahead, 0, 2);
                EACH_COEFFICIENT(k) {
                    sum[k] =
                        wide_accumulate(sum[k], wide_scale(x, vec_all(*tile_at(weights, c, k))),
                                        wide_scale(y, vec_all(*tile_at(weights, other, k))));
                }
            }
            EACH_COEFFICIENT(k) {
                if (end < matrix.columns) {
                    kept[row / LANES][k] = sum[k];
                } else {
                    vec_store(tile_at(sums, row, k), field_reduce(sum[k]));
                }
            }
        }
    }
}

void VARIANT(combine)(weft_tile sums, weft_tile matrix, weft_tile weights)
{
    for (size_t first = 0; first < matrix.rows; first += COMBINE_ROWS) {
        size_t count = size_min(COMBINE_ROWS, matrix.rows - first);
        BY_DEGREE(sums.columns, combine_block, tile_rows(sums, first, count),
                  tile_rows(matrix, first, count), weights);
    }
}

/* Takes a matrix's combined columns from the points' remainders. Its claims at the second point
 * follow those at the first, so their weights differ by one factor. */
INLINE void take_away(weft_tile remainders, weft_tile combined, const ext_matrix *ratio, int degree)
{
    for (size_t row = 0; row < combined.rows; row += LANES) {
        ext x = ext_load(combined, row, 0, LANES, degree);
        ext first = ext_subtract(ext_load(remainders, row, 0, LANES, degree), x, degree);
        ext_store(remainders, row, 0, first, LANES, degree);
        if (ratio) {
            ext second = ext_subtract(ext_load(remainders, row, degree, LANES, degree),
                                      ext_apply(ratio, x, true, degree), degree);
            ext_store(remainders, row, degree, second, LANES, degree);
        }
    }
}

INLINE void reduce_block(const weft_task *task, size_t first, size_t count, int degree)
{
    const opening_arguments *opening = task->arguments;
    const weft_tile *tiles = task->tiles;
    _Alignas(64) uint32_t words[2 * WEFT_MAX_EXTENSION][COMBINE_ROWS + LINE_WORDS];
    weft_tile remainders = {words[0], COMBINE_ROWS + LINE_WORDS, count, 2 * (size_t)degree};
    weft_tile out = tile_rows(tiles[REDUCE_OUTPUT], first, count);
    for (size_t point = 0; point < 2; point++) {
        ext sum = ext_all(tiles[REDUCE_SUMS], point % tiles[REDUCE_SUMS].rows, degree);
        for (size_t row = 0; row < count; row += LANES) {
            ext_store(remainders, row, point * (size_t)degree, sum, LANES, degree);
        }
    }
    size_t offset = opening->first_claim;
    for (unsigned m = 0; m < opening->count; m++) {
        weft_tile matrix = tile_rows(tiles[REDUCE_MATRICES + m], first, count);
        bool twice = opening->matrices[m].points > 1;
        ext_matrix ratio = ext_matrix_of(
            ext_all(tiles[REDUCE_POWERS], twice ? matrix.columns : 0, degree), degree);
        VARIANT(combine)(out, matrix, tile_rows(tiles[REDUCE_POWERS], offset, matrix.columns));
        take_away(remainders, out, twice ? &ratio : NULL, degree);
        offset += matrix.columns * opening->matrices[m].points;
    }
    for (size_t row = 0; row < count; row += LANES) {
        ext reduced =
            reduce_row(opening, tiles, first + row, ext_load(remainders, row, 0, LANES, degree),
                       ext_load(remainders, row, degree, LANES, degree), degree);
        ext_store(out, row, 0, reduced, LANES, degree);
    }
}

void VARIANT(reduce)(const weft_task *task)
{
    weft_tile out = task->tiles[REDUCE_OUTPUT];
    size_t block = size_min(out.rows, COMBINE_ROWS);
    for (size_t first = 0; first < out.rows; first += block) {
        BY_DEGREE(out.columns, reduce_block, task, first, block);
    }
}

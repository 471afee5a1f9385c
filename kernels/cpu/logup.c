/* LogUp. A block of rows goes through one fraction after another, so few columns stream at once. */
#include "kernels/math/logup.h"

#include "kernels/cpu/variant.h"

#define FRACTION_ROWS 1024
#define CONSTRAINT_ROWS 256

INLINE void fractions_block(const weft_task *task, size_t first, size_t count, int degree)
{
    _Alignas(64) uint32_t norms[2 * FRACTION_ROWS];
    weft_tile sums = tile_rows(task->tiles[LOGUP_SUMS], first, count);
    logup_reader reader = {task->tiles, task->tiles[LOGUP_PROGRAM].words, 0};
    for (size_t column = (size_t)degree; column < sums.columns; column += (size_t)degree) {
        const uint32_t *code = reader.code;
        for (size_t row = 0; row < count; row += LANES) {
            vec norm;
            reader = (logup_reader){task->tiles, code, first + row};
            ext_store(sums, row, column, logup_value(&norm, &reader, degree), LANES, degree);
            vec_store(norms + row, norm);
        }
        VARIANT(invert_words)(norms, norms + FRACTION_ROWS, count);
        for (size_t row = 0; row < count; row += LANES) {
            ext value = ext_load(sums, row, column, LANES, degree);
            value = ext_scale(value, vec_load(norms + row), degree);
            ext_store(sums, row, column, value, LANES, degree);
            if (column > (size_t)degree) {
                value = ext_add(value, ext_load(sums, row, 0, LANES, degree), degree);
            }
            ext_store(sums, row, 0, value, LANES, degree);
        }
    }
}

void VARIANT(fractions)(const weft_task *task)
{
    size_t rows = task->tiles[LOGUP_SUMS].rows;
    size_t block = size_min(rows, FRACTION_ROWS);
    for (size_t first = 0; first < rows; first += block) {
        BY_DEGREE(task->tiles[LOGUP_ALPHA].columns, fractions_block, task, first, block);
    }
}

void VARIANT(scan)(const weft_task *task)
{
    weft_tile totals = task->tiles[0];
    for (size_t column = 0; column < totals.columns; column++) {
        uint32_t *end = tile_at(totals, totals.rows, column);
        for (size_t half = totals.rows / 2; half; half /= 2) {
            for (size_t row = 0; row < half; row += LANES) {
                scan_pairs(end, half, row, false);
            }
        }
        *tile_at(task->tiles[1], 0, column) = end[-1];
        end[-1] = 0;
        for (size_t half = 1; half < totals.rows; half *= 2) {
            for (size_t row = 0; row < half; row += LANES) {
                scan_pairs(end, half, row, true);
            }
        }
    }
}

/* The successors of a vector of bit-reversed rows are another vector. Only those of a coset's last
 * are shuffled. */
INLINE ext next_totals(const weft_task *task, size_t row, int degree)
{
    weft_tile next = task->tiles[LOGUP_NEXT];
    if (!((const quotient_arguments *)task->arguments)->wraps) {
        return ext_load(next, row, 0, LANES, degree);
    }
    if (row + LANES < next.rows) {
        return ext_load(next, next_reversed(row, log2_of(next.rows)), 0, LANES, degree);
    }
    uint32_t words[WEFT_MAX_EXTENSION * LANES];
    weft_tile shuffled = {words, LANES, LANES, (size_t)degree};
    for (size_t i = 0; i < LANES * (size_t)degree; i++) {
        words[i] = *tile_at(next, next_reversed(i % LANES, log2_of(LANES)), i / LANES);
    }
    return ext_load(shuffled, 0, 0, LANES, degree);
}

INLINE void constrain_block(const weft_task *task, weft_tile selectors, size_t first, int degree)
{
    logup_tally tallies[CONSTRAINT_ROWS / LANES];
    ext_matrix weight = ext_matrix_of(ext_all(task->tiles[LOGUP_WEIGHT], 0, degree), degree);
    for (size_t row = 0; row < selectors.rows; row += LANES) {
        tallies[row / LANES] = (logup_tally){ext_of(vec_all(0)), ext_of(vec_all(0))};
    }
    weft_tile sums = task->tiles[LOGUP_SUMS];
    logup_reader reader = {task->tiles, task->tiles[LOGUP_PROGRAM].words, 0};
    for (size_t column = (size_t)degree; column < sums.columns; column += (size_t)degree) {
        const uint32_t *code = reader.code;
        for (size_t row = 0; row < selectors.rows; row += LANES) {
            EACH_COEFFICIENT(k) {
                __builtin_prefetch(tile_at(sums, first + row + CONSTRAINT_ROWS, column + k), 0, 2);
            }
            reader = (logup_reader){task->tiles, code, first + row};
            logup_constrain(&tallies[row / LANES], &reader, &weight, column, degree);
        }
    }
    for (size_t row = 0; row < selectors.rows; row += LANES) {
        const vec own[SELECTORS] = {vec_load(tile_at(selectors, row, 0)),
                                    vec_load(tile_at(selectors, row, 1)),
                                    vec_load(tile_at(selectors, row, 2))};
        logup_finish(task->tiles, ((const quotient_arguments *)task->arguments)->scale,
                     &tallies[row / LANES], &weight, own, next_totals(task, first + row, degree),
                     first + row, degree);
    }
}

void VARIANT(logup)(const weft_task *task)
{
    _Alignas(64) uint32_t words[SELECTORS][INVERSION_ROWS + LINE_WORDS];
    size_t rows = task->tiles[LOGUP_SUMS].rows;
    size_t block = size_min(rows, CONSTRAINT_ROWS);
    weft_tile selectors = {words[0], INVERSION_ROWS + LINE_WORDS, size_min(rows, INVERSION_ROWS),
                           SELECTORS};
    for (size_t first = 0; first < rows; first += block) {
        if (first % selectors.rows == 0) {
            VARIANT(find_selectors)(task->arguments, task->tiles[LOGUP_TABLE], selectors, first);
        }
        BY_DEGREE(task->tiles[LOGUP_ALPHA].columns, constrain_block, task,
                  tile_rows(selectors, first % selectors.rows, block), first);
    }
}

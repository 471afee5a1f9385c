/* The kernels of table_arguments.h. */
#include "kernels/math/tables.h"

#include <string.h>

#include "kernels/cpu/variant.h"

/* So many of a caller's rows stay in the cache while each column is picked out of them. */
#define STACK_ROWS 256
#define FIND_ROWS 256

static vec stack_block(uint32_t *out, source_column column, size_t first, size_t count,
                       bool montgomery)
{
    const uint32_t *words = out;
    if (column.step == 1 && first + count <= column.rows) {
        words = column.words + first;
    }
    for (size_t row = 0; words == out && row < count; row++) {
        out[row] = source_word(column, first + row);
    }
    vec largest = vec_all(0);
    for (size_t row = 0; row < count; row += LANES) {
        vec x = vec_load(words + row);
        largest = vec_max(largest, x);
        vec_store(out + row, stacked_element(x, montgomery));
    }
    return largest;
}

void VARIANT(stack_columns)(const weft_task *task)
{
    weft_layout layout = ((const stack_arguments *)task->arguments)->layout;
    size_t rows = task->tiles[STACK_COLUMNS].rows;
    vec largest = vec_all(0);
    for (size_t first = 0; first < rows; first += STACK_ROWS) {
        for (size_t c = 0; STACK_COLUMNS + c < task->tile_count; c++) {
            largest = vec_max(largest, stack_block(task->tiles[STACK_COLUMNS + c].words + first,
                                                   source_column_of(task->tiles, layout, c), first,
                                                   size_min(STACK_ROWS, rows), layout.montgomery));
        }
    }
    for (int width = 1; width < LANES; width *= 2) {
        vec other = largest;
        vec_unzip(&largest, &other);
        largest = vec_max(largest, other);
    }
    vec_store_some(task->tiles[STACK_LARGEST].words, largest, 1);
}

INLINE void fingerprint_all(const weft_task *task, int degree)
{
    for (size_t row = 0; row < task->tiles[FINGERPRINT_OUTPUT].rows; row += LANES) {
        fingerprint(task->arguments, task->tiles, row, degree);
    }
}

void VARIANT(fingerprint_rows)(const weft_task *task)
{
    BY_DEGREE(task->tiles[FINGERPRINT_OUTPUT].columns, fingerprint_all, task);
}

void VARIANT(add_table)(const weft_task *task)
{
    weft_tile sum = task->tiles[0];
    for (size_t c = 0; c < sum.columns; c++) {
        uint32_t *words = tile_at(sum, 0, c);
        const uint32_t *added = tile_at(task->tiles[1], 0, c);
        for (size_t row = 0; row < sum.rows; row += LANES) {
            vec_store(words + row, field_add(vec_load(words + row), vec_load(added + row)));
        }
    }
}

#if LANES == 1
/* A search misses the caches for its slot and for each column. So many rows go in step: each takes
 * the first slot that has its tag, and only the few for which that is wrong search on. */
static void find_block(uint32_t *found, row_slots slots, stacked_rows stack, size_t count,
                       uint64_t key)
{
    uint64_t hashes[FIND_ROWS];
    uint32_t differences[FIND_ROWS] = {0};
    hash_rows(hashes, stack, 0, count, key);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(slots.words + (hashes[i] & (slots.count - 1)), 0, 2);
    }
    for (size_t i = 0; i < count; i++) {
        found[i] = row_in(slots, likely_slot(slots, hashes[i], hashes[i]));
    }
    size_t last = two_to(slots.table.log_rows) - 1;
    for (size_t c = 0; c < stack.columns; c++) {
        const uint32_t *words = stack.words + (c << stack.log_rows);
        const uint32_t *listed = slots.table.words + (c << slots.table.log_rows);
        for (size_t i = 0; i < count; i++) {
            differences[i] |= words[i] ^ listed[found[i] & last];
        }
    }
    for (size_t i = 0; i < count; i++) {
        if (differences[i]) {
            found[i] = row_in(slots, slot_of(slots, stack, i, hashes[i]));
        }
    }
}

void VARIANT(find_rows)(const weft_task *task)
{
    const row_arguments *rows = task->arguments;
    weft_tile out = task->tiles[FIND_OUTPUT];
    stacked_rows stack = searched_rows(rows, task->tiles);
    for (size_t first = 0; first < out.rows; first += FIND_ROWS) {
        stack.words = task->tiles[FIND_STACK].words + first;
        find_block(out.words + first, searched_slots(rows, task->tiles), stack,
                   size_min(FIND_ROWS, out.rows), rows->key);
    }
}

void VARIANT(count_rows)(const weft_task *task)
{
    weft_tile found = task->tiles[0];
    weft_tile counts = task->tiles[1];
    uint32_t missing = NO_ROW;
    memset(counts.words, 0, counts.rows * sizeof *counts.words);
    for (size_t row = found.rows; row--;) {
        if (found.words[row] < counts.rows) {
            counts.words[found.words[row]]++;
        } else {
            missing = (uint32_t)row;
        }
    }
    for (size_t row = 0; row < counts.rows; row++) {
        counts.words[row] = field_from_canonical(counts.words[row]);
    }
    *task->tiles[2].words = missing;
}

void VARIANT(scatter_rows)(const weft_task *task)
{
    uint32_t scale = ((const scatter_arguments *)task->arguments)->scale;
    weft_tile out = task->tiles[0];
    weft_tile values = task->tiles[2];
    for (size_t c = 0; c < out.columns; c++) {
        memset(tile_at(out, 0, c), 0, out.rows * sizeof *out.words);
    }
    for (size_t i = 0; i < values.rows; i++) {
        size_t row = scattered_row(task->tiles[1].words[i], out.rows, scale);
        for (size_t c = 0; c < out.columns; c++) {
            uint32_t *sum = tile_at(out, row, c);
            *sum = field_add(*sum, scattered_word(*tile_at(values, i, c), scale));
        }
    }
}

void VARIANT(expand_point)(const weft_task *task)
{
    BY_DEGREE(task->tiles[0].columns, expand_point, task->tiles[0], task->tiles[1]);
}
#endif

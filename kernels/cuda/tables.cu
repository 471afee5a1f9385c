/* The kernels of table_arguments.h, with a thread for each row. */
#include "kernels/cuda/variant.cuh"
#include "kernels/math/tables.h"

static __global__ void fill_rows(weft_tile out, uint32_t word)
{
    for (size_t c = 0; thread_number() < out.rows && c < out.columns; c++) {
        *tile_at(out, thread_number(), c) = word;
    }
}

static __global__ void stack_column(weft_tile out, source_column column, uint32_t *largest,
                                    bool montgomery)
{
    size_t row = thread_number();
    uint32_t word = row < out.rows ? source_word(column, row) : 0;
    vec_store_some(out.words + row, stacked_element(word, montgomery), row < out.rows);
    UNROLL
    for (unsigned apart = 1; apart < WARP; apart *= 2) {
        word = vec_max(word, __shfl_xor_sync(ALL_LANES, word, apart));
    }
    if (threadIdx.x % WARP == 0) {
        atomicMax(largest, word);
    }
}

void VARIANT(stack_columns)(const weft_task *task)
{
    weft_layout layout = arguments_of<stack_arguments>(task).layout;
    weft_tile largest = task->tiles[STACK_LARGEST];
    launch_threads(fill_rows, 1, task->stream, largest, 0);
    for (size_t c = 0; STACK_COLUMNS + c < task->tile_count; c++) {
        weft_tile out = task->tiles[STACK_COLUMNS + c];
        launch_threads(stack_column, out.rows, task->stream, out,
                       source_column_of(task->tiles, layout, c), largest.words, layout.montgomery);
    }
}

template <int degree>
static __global__ void fingerprint_each(const row_arguments rows, const tile_list<4> views)
{
    if (thread_number() < views.tiles[FINGERPRINT_OUTPUT].rows) {
        fingerprint(&rows, views.tiles, thread_number(), degree);
    }
}

void VARIANT(fingerprint_rows)(const weft_task *task)
{
    weft_tile out = task->tiles[FINGERPRINT_OUTPUT];
    launch_threads(FOR_DEGREE(out.columns, fingerprint_each), out.rows, task->stream,
                   arguments_of<row_arguments>(task), tile_list<4>(task));
}

static __global__ void add_each(weft_tile sum, weft_tile added)
{
    size_t row = thread_number();
    for (size_t c = 0; row < sum.rows && c < sum.columns; c++) {
        *tile_at(sum, row, c) = field_add(*tile_at(sum, row, c), *tile_at(added, row, c));
    }
}

void VARIANT(add_table)(const weft_task *task)
{
    launch_threads(add_each, task->tiles[0].rows, task->stream, task->tiles[0], task->tiles[1]);
}

static __global__ void find_each(const row_arguments rows, const tile_list<4> views)
{
    size_t row = thread_number();
    if (row < views.tiles[FIND_OUTPUT].rows) {
        stacked_rows stack = searched_rows(&rows, views.tiles);
        row_slots slots = searched_slots(&rows, views.tiles);
        uint64_t hash;
        hash_rows(&hash, stack, row, 1, rows.key);
        views.tiles[FIND_OUTPUT].words[row] = row_in(slots, slot_of(slots, stack, row, hash));
    }
}

void VARIANT(find_rows)(const weft_task *task)
{
    launch_threads(find_each, task->tiles[FIND_OUTPUT].rows, task->stream,
                   arguments_of<row_arguments>(task), tile_list<4>(task));
}

static __global__ void count_each(weft_tile counts, weft_tile found, uint32_t *missing)
{
    uint32_t row = thread_number();
    if (row >= found.rows) {
        return;
    }
    if (found.words[row] < counts.rows) {
        atomicAdd(counts.words + found.words[row], 1U);
    } else {
        atomicMin(missing, row);
    }
}

static __global__ void convert_counts(weft_tile counts)
{
    if (thread_number() < counts.rows) {
        counts.words[thread_number()] = field_from_canonical(counts.words[thread_number()]);
    }
}

void VARIANT(count_rows)(const weft_task *task)
{
    weft_tile found = task->tiles[0];
    weft_tile counts = task->tiles[1];
    launch_threads(fill_rows, counts.rows, task->stream, counts, 0);
    launch_threads(fill_rows, 1, task->stream, task->tiles[2], NO_ROW);
    launch_threads(count_each, found.rows, task->stream, counts, found, task->tiles[2].words);
    launch_threads(convert_counts, counts.rows, task->stream, counts);
}

/* A thread for each value. Of those for one place, the first adds them all. */
static __global__ void scatter_each(weft_tile out, weft_tile places, weft_tile values,
                                    uint32_t scale)
{
    size_t own = thread_number();
    if (own >= values.rows) {
        return;
    }
    size_t row = scattered_row(places.words[own], out.rows, scale);
    for (size_t i = 0; i < values.rows; i++) {
        if ((places.words[i] ^ places.words[own]) & (out.rows - 1)) {
            continue;
        }
        if (i < own) {
            return;
        }
        for (size_t c = 0; c < out.columns; c++) {
            uint32_t *sum = tile_at(out, row, c);
            *sum = field_add(*sum, scattered_word(*tile_at(values, i, c), scale));
        }
    }
}

void VARIANT(scatter_rows)(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    launch_threads(fill_rows, tiles[0].rows, task->stream, tiles[0], 0);
    launch_threads(scatter_each, tiles[2].rows, task->stream, tiles[0], tiles[1], tiles[2],
                   arguments_of<scatter_arguments>(task).scale);
}

template <int degree> static __global__ void expand_once(weft_tile point, weft_tile challenge)
{
    expand_point(point, challenge, degree);
}

void VARIANT(expand_point)(const weft_task *task)
{
    launch(FOR_DEGREE(task->tiles[0].columns, expand_once), 1, 1, 0, task->stream, task->tiles[0],
           task->tiles[1]);
}

/* LogUp, with a row in each thread. All threads read the same words of the program. */
#include "kernels/cuda/variant.cuh"
#include "kernels/math/logup.h"

/* One block scans the rest of a column from this many pairs on. */
constexpr size_t BLOCK_PAIRS = 2048;

template <int degree>
static __global__ void __launch_bounds__(BLOCK_THREADS, 2)
    find_fractions(const __grid_constant__ tile_list<FRACTION_VIEWS> views)
{
    weft_tile sums = views.tiles[LOGUP_SUMS];
    logup_reader reader = {views.tiles, views.tiles[LOGUP_PROGRAM].words, thread_number()};
    if (reader.row >= sums.rows) {
        return;
    }
    ext total = ext_of(0);
    ROLLED
    for (size_t column = degree; column < sums.columns; column += degree) {
        vec norm;
        ext value = logup_value(&norm, &reader, degree);
        value = ext_scale(value, field_invert(norm), degree);
        ext_store(sums, reader.row, column, value, 1, degree);
        total = ext_add(total, value, degree);
    }
    ext_store(sums, reader.row, 0, total, 1, degree);
}

void VARIANT(fractions)(const weft_task *task)
{
    launch_threads(FOR_DEGREE(task->tiles[LOGUP_ALPHA].columns, find_fractions),
                   task->tiles[LOGUP_SUMS].rows, task->stream, tile_list<FRACTION_VIEWS>(task));
}

static __global__ void scan_level(weft_tile totals, size_t half, bool down)
{
    for (size_t column = 0; column < totals.columns; column++) {
        scan_pairs(tile_at(totals, totals.rows, column), half, thread_number(), down);
    }
}

INLINE void scan_in_block(uint32_t *end, size_t half, bool down)
{
    for (size_t row = threadIdx.x; row < half; row += blockDim.x) {
        scan_pairs(end, half, row, down);
    }
    __syncthreads();
}

/* A block for each column. */
static __global__ void scan_top(weft_tile totals, weft_tile total, size_t pairs)
{
    uint32_t *end = tile_at(totals, totals.rows, blockIdx.x);
    for (size_t half = pairs; half; half /= 2) {
        scan_in_block(end, half, false);
    }
    if (threadIdx.x == 0) {
        *tile_at(total, 0, blockIdx.x) = end[-1];
        end[-1] = 0;
    }
    __syncthreads();
    for (size_t half = 1; half <= pairs; half *= 2) {
        scan_in_block(end, half, true);
    }
}

void VARIANT(scan)(const weft_task *task)
{
    weft_tile totals = task->tiles[0];
    size_t half = totals.rows / 2;
    for (; half > BLOCK_PAIRS; half /= 2) {
        launch_threads(scan_level, half, task->stream, totals, half, false);
    }
    launch(scan_top, totals.columns, size_max(1, size_min(half, BLOCK_THREADS)), 0, task->stream,
           totals, task->tiles[1], half);
    for (half *= 2; half && half < totals.rows; half *= 2) {
        launch_threads(scan_level, half, task->stream, totals, half, true);
    }
}

template <int degree>
static __global__ void __launch_bounds__(BLOCK_THREADS, 2)
    constrain_rows(const __grid_constant__ quotient_arguments place,
                   const __grid_constant__ tile_list<LOGUP_VIEWS> views)
{
    const weft_tile *tiles = views.tiles;
    weft_tile sums = tiles[LOGUP_SUMS];
    uint32_t row = thread_number();
    if (row >= sums.rows) {
        return;
    }
    ext_matrix weight = ext_matrix_of(ext_all(tiles[LOGUP_WEIGHT], 0, degree), degree);
    logup_reader reader = {tiles, tiles[LOGUP_PROGRAM].words, row};
    logup_tally tally = {};
    ROLLED
    for (size_t column = degree; column < sums.columns; column += degree) {
        logup_constrain(&tally, &reader, &weight, column, degree);
    }
    vec selectors[SELECTORS];
    selectors_of_row(selectors, &place, tiles[LOGUP_TABLE], row);
    unsigned log_rows = 31 - __clz(sums.rows);
    uint32_t next = place.wraps ? reversed(reversed(row, log_rows) + 1, log_rows) : row;
    logup_finish(tiles, place.scale, &tally, &weight, selectors,
                 ext_load(tiles[LOGUP_NEXT], next, 0, 1, degree), row, degree);
}

void VARIANT(logup)(const weft_task *task)
{
    launch_threads(FOR_DEGREE(task->tiles[LOGUP_ALPHA].columns, constrain_rows),
                   task->tiles[LOGUP_SUMS].rows, task->stream,
                   arguments_of<quotient_arguments>(task), tile_list<LOGUP_VIEWS>(task));
}

/* Filling, combining and rearranging columns. */
#include "kernels/cuda/variant.cuh"
#include "kernels/math/fill.h"

/* A thread for each of a column's `blocks`. */
static __global__ void randomise_columns(const fill_arguments place, weft_tile out,
                                         const uint32_t *key, size_t blocks)
{
    if (thread_number() < blocks * out.columns) {
        randomise_blocks(&place, out, key, thread_number() % blocks, thread_number() / blocks);
    }
}

void VARIANT(randomise)(const weft_task *task)
{
    weft_tile out = task->tiles[0];
    size_t blocks = divide_up(out.rows, RANDOM_RUN_ROWS) * RUN_BLOCKS;
    launch_threads(randomise_columns, blocks * out.columns, task->stream,
                   arguments_of<fill_arguments>(task), out, task->tiles[1].words, blocks);
}

static __global__ void mix_parts(const __grid_constant__ tile_list<3> views)
{
    weft_tile out = views.tiles[0];
    for (size_t column = 0; thread_number() < out.rows && column < out.columns; column++) {
        mix_rows(views.tiles, thread_number(), column);
    }
}

void VARIANT(mix)(const weft_task *task)
{
    launch_threads(mix_parts, task->tiles[0].rows, task->stream, tile_list<3>(task));
}

static __global__ void repeat_each(const fill_arguments place, weft_tile out, weft_tile in)
{
    size_t row = thread_number();
    for (size_t column = 0; row < out.rows && column < out.columns; column++) {
        *tile_at(out, row, column) =
            *tile_at(in, (place.first_row + row) >> place.log_count, column);
    }
}

void VARIANT(repeat_rows)(const weft_task *task)
{
    launch_threads(repeat_each, task->tiles[0].rows, task->stream,
                   arguments_of<fill_arguments>(task), task->tiles[0], task->tiles[1]);
}

static __global__ void join_runs(weft_tile out, weft_tile in, unsigned log_run)
{
    size_t row = thread_number();
    size_t first = (row & ((size_t{1} << log_run) - 1)) * in.columns;
    for (size_t column = 0; row < in.rows && column < in.columns; column++) {
        *tile_at(out, row >> log_run, first + column) = *tile_at(in, row, column);
    }
}

void VARIANT(join_rows)(const weft_task *task)
{
    launch_threads(join_runs, task->tiles[1].rows, task->stream, task->tiles[0], task->tiles[1],
                   arguments_of<fill_arguments>(task).log_count);
}

template <int degree>
static __global__ void roll_values(const __grid_constant__ tile_list<3> views, unsigned log_arity)
{
    if (thread_number() < views.tiles[0].rows) {
        ext_matrix weight = roll_weight(views.tiles[2], log_arity, degree);
        roll_rows(views.tiles, &weight, thread_number(), degree);
    }
}

void VARIANT(roll_in)(const weft_task *task)
{
    launch_threads(FOR_DEGREE(task->tiles[0].columns, roll_values), task->tiles[0].rows,
                   task->stream, tile_list<3>(task), arguments_of<fill_arguments>(task).log_count);
}

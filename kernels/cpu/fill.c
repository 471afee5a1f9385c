/* Filling, combining and rearranging columns. */
#include "kernels/math/fill.h"

#include "kernels/cpu/variant.h"

void VARIANT(randomise)(const weft_task *task)
{
    weft_tile out = task->tiles[0];
    size_t blocks = divide_up(out.rows, RANDOM_RUN_ROWS) * RUN_BLOCKS;
    for (size_t column = 0; column < out.columns; column++) {
        for (size_t block = 0; block < blocks; block += LANES) {
            randomise_blocks(task->arguments, out, task->tiles[1].words, block, column);
        }
    }
}

void VARIANT(mix)(const weft_task *task)
{
    for (size_t column = 0; column < task->tiles[0].columns; column++) {
        for (size_t row = 0; row < task->tiles[0].rows; row += LANES) {
            mix_rows(task->tiles, row, column);
        }
    }
}

void VARIANT(repeat_rows)(const weft_task *task)
{
    const fill_arguments *place = task->arguments;
    weft_tile out = task->tiles[0];
    size_t repeats = two_to(place->log_count);
    for (size_t column = 0; column < out.columns; column++) {
        const uint32_t *words = tile_at(task->tiles[1], 0, column);
        for (size_t row = 0, step = 0; row < out.rows; row += step) {
            size_t at = place->first_row + row;
            step = size_min(size_min(LANES, out.rows - row), repeats - (at & (repeats - 1)));
            vec_store_some(tile_at(out, row, column), vec_all(words[at >> place->log_count]), step);
        }
    }
}

void VARIANT(join_rows)(const weft_task *task)
{
    const size_t block = 256;
    weft_tile out = task->tiles[0];
    weft_tile in = task->tiles[1];
    size_t run = out.columns / in.columns;
    for (size_t first = 0; first < out.rows; first += block) {
        size_t count = size_min(block, out.rows - first);
        for (size_t column = 0; column < out.columns; column++) {
            uint32_t *to = tile_at(out, first, column);
            const uint32_t *from =
                tile_at(in, first * run + column / in.columns, column % in.columns);
            for (size_t row = 0; row < count; row++) {
                to[row] = from[row * run];
            }
        }
    }
}

INLINE void roll_in(const weft_task *task, int degree)
{
    const fill_arguments *fold = task->arguments;
    ext_matrix weight = roll_weight(task->tiles[2], fold->log_count, degree);
    for (size_t row = 0; row < task->tiles[0].rows; row += LANES) {
        roll_rows(task->tiles, &weight, row, degree);
    }
}

void VARIANT(roll_in)(const weft_task *task)
{
    BY_DEGREE(task->tiles[0].columns, roll_in, task);
}

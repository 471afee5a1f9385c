/* The kernels that have no use for lanes. */
#include "kernels/cpu/variant.h"

#if LANES == 1
#include <string.h>

#include "kernels/math/opening.h"
#include "kernels/math/query.h"
#include "kernels/math/transcript.h"

void VARIANT(copy)(const weft_task *task)
{
    weft_tile to = task->tiles[1];
    for (size_t c = 0; c < to.columns; c++) {
        memcpy(tile_at(to, 0, c), tile_at(task->tiles[0], 0, c), to.rows * sizeof *to.words);
    }
}

void VARIANT(transcript)(const weft_task *task)
{
    const transcript_arguments *step = task->arguments;
    transcript self = {(weft_transcript_state *)task->tiles[0].words, &step->hasher->sponge,
                       step->hasher->hash, step->hasher->width, step->overwrite};
    transcript_step(self, step->action, task->tiles[1], step->bits);
}

void VARIANT(point)(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    for (size_t point = 0; point < tiles[1].rows / POINT_ROWS; point++) {
        BY_DEGREE(tiles[0].columns, point_prepare, task->arguments, tiles[1], tiles[0], point);
    }
}

void VARIANT(gather)(const weft_task *task)
{
    const tree_arguments *tree = task->arguments;
    weft_tile out = task->tiles[GATHER_OUTPUT];
    weft_tile matrix = task->tiles[GATHER_MATRIX];
    for (size_t query = 0; query < out.columns; query++) {
        size_t leaf = query_leaf(tree, task->tiles[GATHER_INDICES], query);
        if (leaf >= matrix.rows >> tree->log_rows_per_leaf) {
            continue;
        }
        for (size_t word = 0; word < out.rows; word++) {
            *tile_at(out, word, query) = *leaf_word(tree, matrix, leaf, word);
        }
    }
}
#endif

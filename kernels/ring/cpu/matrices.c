/* Products and ranks on a CPU. */
#include "kernels/ring/matrices.h"

#include "kernels/ring/cpu/variant.h"

/* Copies of the arguments and tiles stay in registers across the stores. */
INLINE void multiply_matrices(const weft_task *task, bool indirect)
{
    const ring_arguments shape = *(const ring_arguments *)task->arguments;
    weft_tile tiles[RING_VIEWS];
    UNROLL
    for (int i = 0; i < RING_VIEWS; i++) {
        tiles[i] = task->tiles[i];
    }
    factor by = product_factor(&shape);
    pack largest = pack_all(0);
    for (size_t row = 0; row < tiles[RING_OUTPUT].columns / shape.columns; row++) {
        for (size_t column = 0; column < shape.columns; column++) {
            product_entry entry = locate_entry(&shape, row, column);
            for (size_t at = 0; at < shape.degree; at += PACK) {
                multiply_entry(&shape, tiles, entry, at, by, indirect, &largest);
            }
        }
    }
    report_range(task, largest);
}

void VARIANT(product)(const weft_task *task)
{
    const ring_arguments *shape = task->arguments;
    shape->indirect ? multiply_matrices(task, true) : multiply_matrices(task, false);
}

void VARIANT(rank)(const weft_task *task)
{
    const ring_arguments shape = *(const ring_arguments *)task->arguments;
    pack largest = pack_all(0);
    for (size_t matrix = 0; matrix < task->tiles[RING_OUTPUT].columns; matrix++) {
        for (size_t at = 0; at < shape.degree; at += PACK) {
            rank_matrix(&shape, task->tiles, matrix, at, task->scratch, PACK, shape.indirect,
                        &largest);
        }
    }
    report_range(task, largest);
}

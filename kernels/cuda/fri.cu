/* Powers, inversion and the FRI fold. */
#include "kernels/cuda/variant.cuh"
#include "kernels/math/butterfly.h"

/* Beyond this many rows, a thread steps from one power to another with a single product. */
constexpr unsigned LOG_POWER_THREADS = 15;

template <int degree>
static __global__ void find_powers(weft_tile out, weft_tile challenge, uint32_t first)
{
    size_t row = thread_number();
    if (row >= out.rows) {
        return;
    }
    ext step = ext_all(challenge, 0, degree);
    uint32_t exponent = first + row;
    ext power = ext_power(step, exponent, 32 - __clz(exponent), degree);
    ext_store(out, row, 0, power, 1, degree);
    for (unsigned i = 0; thread_count() < out.rows && i < LOG_POWER_THREADS; i++) {
        step = ext_product(step, step, degree);
    }
    while ((row += thread_count()) < out.rows) {
        power = ext_product(power, step, degree);
        ext_store(out, row, 0, power, 1, degree);
    }
}

void VARIANT(powers)(const weft_task *task)
{
    weft_tile out = task->tiles[1];
    launch_threads(FOR_DEGREE(out.columns, find_powers),
                   size_min(out.rows, two_to(LOG_POWER_THREADS)), task->stream, out, task->tiles[0],
                   arguments_of<range_arguments>(task).first_row);
}

template <int degree> static __global__ void invert_rows(weft_tile out, weft_tile in)
{
    size_t row = thread_number();
    if (row >= out.rows) {
        return;
    }
    ext x = ext_load(in, row, 0, 1, degree);
    vec norm = x.c[0];
    ext adjugate = ext_of(ONE);
    if constexpr (degree > 1) {
        adjugate = ext_adjugate(&norm, x, degree);
    }
    ext_store(out, row, 0, ext_scale(adjugate, field_invert(norm), degree), 1, degree);
}

void VARIANT(invert)(const weft_task *task)
{
    weft_tile out = task->tiles[1];
    launch_threads(out.columns == 1 ? invert_rows<1> : FOR_DEGREE(out.columns, invert_rows),
                   out.rows, task->stream, out, task->tiles[0]);
}

/* Each thread folds a pair of values, half of the block the pairs of those, and so on. */
template <int degree>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    fold_layers(weft_tile out, weft_tile values, weft_tile challenge, weft_tile table,
                size_t first_row, unsigned layers)
{
    /* A layer of m values starts at row m. */
    __shared__ uint32_t words[degree * 2 * BLOCK_THREADS];
    const weft_tile made = {words, 2 * BLOCK_THREADS, 2 * BLOCK_THREADS, degree};
    ext beta = ext_all(challenge, 0, degree);
    ext even = ext_load(values, 2 * thread_number(), 0, 1, degree);
    ext odd = ext_load(values, 2 * thread_number() + 1, 0, 1, degree);
    ROLLED
    for (unsigned left = layers, count = blockDim.x; left--; count /= 2) {
        size_t row = size_t{blockIdx.x} * count + threadIdx.x;
        ext_matrix matrix = {};
        if (threadIdx.x < count) {
            matrix = ext_matrix_of(beta, degree);
            factor point = table_load(table, (first_row << left) + row, 1);
            even = fold_pair(even, odd, point, &matrix, degree);
            ext_store(made, count + threadIdx.x, 0, even, 1, degree);
        }
        if (threadIdx.x < count && !left) {
            EACH_COEFFICIENT(k) {
                *tile_at(out, row, k) = field_halve(even.c[k], layers);
            }
        }
        __syncthreads();
        if (threadIdx.x < count / 2 && left) {
            beta = ext_apply(&matrix, beta, true, degree);
            even = ext_load(made, count + 2 * threadIdx.x, 0, 1, degree);
            odd = ext_load(made, count + 2 * threadIdx.x + 1, 0, 1, degree);
        }
    }
}

void VARIANT(fold)(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    size_t pairs = tiles[0].rows / 2;
    size_t threads = size_min(pairs, BLOCK_THREADS);
    launch(FOR_DEGREE(tiles[0].columns, fold_layers), pairs / threads, threads, 0, task->stream,
           tiles[3], tiles[0], tiles[1], tiles[2], arguments_of<range_arguments>(task).first_row,
           log2_of(tiles[0].rows / tiles[3].rows));
}

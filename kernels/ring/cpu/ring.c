/* The kernels of lattice rings on a CPU. */

/* Left to itself, GCC finishes one butterfly before it starts the next, which costs a tenth. */
#if defined(__AVX512F__) && !defined(__clang__)
#pragma GCC optimize("schedule-insns", "sched-pressure", "no-tree-reassoc")
#endif

#include "kernels/cpu/ntt.h"
#include "kernels/ring/matrices.h"

/* Polynomials up to this degree are prefetched two ahead. */
#define SHORT_DEGREE 4096

static void report_range(const weft_task *task, pack largest)
{
    const ring_arguments *arguments = task->arguments;
    uint32_t words[LANES64 * ELEMENT_WORDS];
    vec64_store(words, out_of_range(largest, &arguments->modulus));
    for (int i = 1; i < LANES64 * ELEMENT_WORDS; i++) {
        words[0] |= words[i];
    }
    *task->tiles[RING_FAULT].words = words[0];
}

INLINE pack largest_of(const element *coefficients, size_t count)
{
    pack largest[4] = {0};
    for (size_t at = 0; at < count; at += (size_t)4 * PACK) {
        UNROLL
        for (size_t i = 0; i < 4; i++) {
            watched_load(coefficients + at + i * PACK, &largest[i]);
        }
    }
    return vec64_max(vec64_max(largest[0], largest[1]), vec64_max(largest[2], largest[3]));
}

/* The inverse's last layer takes 1/N into both its products, which spares a pass. */
static void inverse_scaled(span run, factor_table table, const ring_arguments *steps)
{
    size_t half = run.rows / 2;
    for (size_t i = 0; i < 2; i++) {
        inverse(&(span){run.out + i * half, run.in + i * half, half, 2 * run.block + i, run.ahead},
                &table);
    }
    factor by_sum = constant_factor(table, steps->scale);
    factor by_difference = constant_factor(table, steps->turned_scale);
    for (size_t at = 0; at < half; at += PACK) {
        pack x = pack_load(run.out + at);
        pack y = pack_load(run.out + half + at);
        pack_store(run.out + at, pack_scaled(x + y, by_sum));
        pack_store(run.out + half + at,
                   pack_scaled(modular_difference(x, y, by_sum.modulus), by_difference));
    }
}

static void transform(const weft_task *task)
{
    const ring_arguments *steps = task->arguments;
    const weft_tile *tiles = task->tiles;
    factor_table table = table_of(tiles[RING_TABLE], &steps->modulus);
    factor_table no_table = table_of((weft_tile){0}, &steps->modulus);
    size_t count = tiles[RING_OUTPUT].columns;
    size_t ahead = steps->degree <= SHORT_DEGREE ? 2 : 1;
    pack largest = pack_all(0);
    for (size_t c = 0; c < count; c++) {
        span run = {polynomial_at(tiles[RING_OUTPUT], c, steps->indirect),
                    polynomial_at(tiles[RING_FIRST], c, steps->indirect), steps->degree,
                    NEGACYCLIC_COSET, 0};
        element *next =
            polynomial_at(tiles[RING_FIRST], size_min(c + ahead, count - 1), steps->indirect);
        run.ahead = (uintptr_t)next - (uintptr_t)(steps->inverse ? run.in : run.out);
        largest = vec64_max(largest, largest_of(run.in, run.rows));
        if (table.words && steps->inverse) {
            inverse_scaled(run, table, steps);
        } else if (table.words) {
            forward(&run, run.out, &table, false);
        } else {
            scale(run, no_table, steps->scale);
        }
    }
    report_range(task, largest);
}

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

static void product(const weft_task *task)
{
    const ring_arguments *shape = task->arguments;
    shape->indirect ? multiply_matrices(task, true) : multiply_matrices(task, false);
}

static void rank(const weft_task *task)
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

const ring_kernels VARIANT(kernels) = {transform, product, rank};

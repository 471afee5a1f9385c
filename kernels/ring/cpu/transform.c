/* A ring's transforms and conversions on a CPU. */

/* Left to itself, GCC finishes one butterfly before it starts the next, which costs a tenth. */
#if defined(__AVX2__) && !defined(__clang__)
#pragma GCC optimize("schedule-insns", "sched-pressure", "no-tree-reassoc")
#endif

#include "kernels/cpu/ntt.h"
#include "kernels/ring/cpu/variant.h"

/* Polynomials up to this degree are prefetched two ahead. */
#define SHORT_DEGREE 4096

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

/* Reduced coefficients all take this branch one way. The test of constant time knows its name. */
__attribute__((noinline)) static void reveal_range(size_t *refused, uint32_t fault)
{
    if (fault) {
        ++*refused;
    }
}

/* Doubles are made in the output, which is then the input. */
INLINE void enter(span *run)
{
#ifdef REAL_RING
    for (size_t at = 0; at < run->rows; at += (size_t)4 * PACK) {
        UNROLL
        for (size_t i = at; i < at + (size_t)4 * PACK; i += PACK) {
            pack_store(run->out + i, pack_entered(pack_load(run->in + i)));
        }
    }
    run->in = run->out;
#endif
    (void)run;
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
        pack_store(run.out + at, pack_scaled(modular_sum(x, y), by_sum));
        pack_store(run.out + half + at,
                   pack_scaled(modular_difference(x, y, by_sum), by_difference));
    }
}

/* A polynomial with a coefficient out of range is left as it is, and so is its result. Without
 * an output, this only checks. */
static void transform(const weft_task *task)
{
    const ring_arguments *steps = task->arguments;
    const weft_tile *tiles = task->tiles;
    factor_table table = table_of(tiles[RING_TABLE], &steps->modulus);
    factor_table no_table = table_of((weft_tile){0}, &steps->modulus);
    size_t count = tiles[RING_FIRST].columns;
    size_t ahead = steps->degree <= SHORT_DEGREE ? 2 : 1;
    size_t refused = 0;
    for (size_t c = 0; c < count; c++) {
        const element *given = polynomial_at(tiles[RING_FIRST], c, steps->indirect);
        size_t before = refused;
        reveal_range(&refused, any_out_of_range(largest_of(given, steps->degree), &steps->modulus));
        if (refused != before || !tiles[RING_OUTPUT].words) {
            continue;
        }
        span run = {polynomial_at(tiles[RING_OUTPUT], c, steps->indirect), given, steps->degree,
                    NEGACYCLIC_COSET, 0};
        element *next =
            polynomial_at(tiles[RING_FIRST], size_min(c + ahead, count - 1), steps->indirect);
        run.ahead = (uintptr_t)next - (uintptr_t)(steps->inverse ? run.in : run.out);
        enter(&run);
        if (table.words && steps->inverse) {
            inverse_scaled(run, table, steps);
        } else if (table.words) {
            forward(&run, run.out, &table, false);
        } else {
            scale(run, no_table, steps->scale);
        }
    }
    *tiles[RING_FAULT].words = refused > 0;
}

#ifdef REAL_RING
kernel weft_product_ring61_avx2, weft_rank_ring61_avx2;

const ring_kernels VARIANT(kernels) = {transform, weft_product_ring61_avx2, weft_rank_ring61_avx2};
#else
const ring_kernels VARIANT(kernels) = {transform, VARIANT(product), VARIANT(rank)};
#endif

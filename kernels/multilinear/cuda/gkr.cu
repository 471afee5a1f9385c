/* The kernels of GKR's rounds. */
#include "kernels/multilinear/cuda/sums.cuh"
#include "kernels/multilinear/math/steps.h"

constexpr size_t CHUNK = 1 << LOG_CHUNK;

/* The inputs of a gate in each half. */
struct gate_line {
    ext_pair halves[HALVES];
};

/* Everything is loaded before anything is stored, since the two may be the same memory. */
INLINE gate_line load_line(const round_column &column, size_t gate, const ext_matrix *challenge,
                           int terms, int degree)
{
    gate_line line;
    UNROLL
    for (int i = 0; i < HALVES; i++) {
        ext_pair &own = line.halves[i] = pair_load(column.given[i], gate, terms, degree);
        if (challenge) {
            ext_pair other = pair_load(column.given[i + HALVES], gate, terms, degree);
            own.left = interpolate(own.left, other.left, degree, challenge, degree);
            own.right = interpolate(own.right, other.right, degree, challenge, degree);
        }
    }
    return line;
}

INLINE void store_line(const round_column &column, size_t gate, const gate_line &line, int degree)
{
    pair_store(column.fixed[LOW], gate, line.halves[LOW], degree);
    pair_store(column.fixed[HIGH], gate, line.halves[HIGH], degree);
}

INLINE ext_pair slope_of(const gate_line &line, int degree)
{
    return {ext_subtract(line.halves[HIGH].left, line.halves[LOW].left, degree),
            ext_subtract(line.halves[HIGH].right, line.halves[LOW].right, degree)};
}

INLINE void absorb(ext_pair *numerators, ext_pair values, weft_tile lambda, int degree)
{
    ext_matrix by = multiplier_of(ext_all(lambda, 0, degree), degree);
    numerators->right = add_multiple(numerators->right, values.right, degree, &by, degree);
}

struct round_views {
    round_tables tables;
    weft_tile weights[3], lambda, challenge;
};

/* What one pair of gates adds to each of the round's sums. */
template <int degree, bool fixes>
INLINE void find_terms(ext *terms, const round_views &views, const gates_arguments &round,
                       size_t gate, const ext_matrix *challenge)
{
    const round_tables &tables = views.tables;
    gate_line values = load_line(tables.values, gate, challenge, degree, degree);
    ext_pair low = values.halves[LOW];
    ext_pair slope = slope_of(values, degree);
    if (has_numerators(round.kind)) {
        gate_line numerators = load_line(tables.numerators, gate, challenge,
                                         tables.numerators.given[LOW].columns, degree);
        if (fixes && round.round == 1) {
            absorb(&numerators.halves[LOW], low, views.lambda, degree);
            absorb(&numerators.halves[HIGH], values.halves[HIGH], views.lambda, degree);
        }
        ext_pair numerator_slope = slope_of(numerators, degree);
        if (fixes) {
            store_line(tables.values, gate, values, degree);
            store_line(tables.numerators, gate, numerators, degree);
            terms[CONSTANT] = raw_cross(numerators.halves[LOW], low, degree);
        } else {
            absorb(&numerator_slope, slope, views.lambda, degree);
        }
        terms[LEADING] = raw_cross(numerator_slope, slope, degree);
    } else {
        if (fixes) {
            store_line(tables.values, gate, values, degree);
            terms[CONSTANT] = raw_multiply(low.left, low.right, degree);
            terms[LINEAR] = ext_add(low.left, low.right, degree);
        }
        terms[LEADING] = raw_multiply(slope.left, slope.right, degree);
    }
    if (!fixes) {
        terms[CONSTANT] = table_load(tables.values.outputs, gate, degree, degree);
        if (has_linear_sum(&round)) {
            terms[LINEAR] = table_load(tables.numerators.outputs, gate, degree, degree);
        }
    }
}

/* The grid's first dimension covers a chunk, and its second shares out the chunks. So a thread's
 * weight within a chunk is the same throughout, and is applied once. */
template <int degree, bool fixes>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    sum_gates(weft_tile out, const __grid_constant__ round_views views,
              const __grid_constant__ gates_arguments round)
{
    size_t own = thread_number();
    ext sums[ROUND_SUMS] = {};
    if (own < round.gates) {
        ext_matrix challenge = {};
        if (fixes) {
            challenge = multiplier_of(ext_all(views.challenge, 0, degree), degree);
        }
        ROLLED
        for (size_t chunk = blockIdx.y; chunk * CHUNK < round.gates; chunk += gridDim.y) {
            ext terms[ROUND_SUMS] = {};
            find_terms<degree, fixes>(terms, views, round, chunk * CHUNK + own,
                                      fixes ? &challenge : nullptr);
            ext_matrix weight = ext_matrix_of(
                ext_all(views.weights[LAYER_WEIGHTS], chunk_number(&round, chunk), degree), degree);
            UNROLL
            for (int s = 0; s < ROUND_SUMS; s++) {
                if (s != LINEAR || has_linear_sum(&round)) {
                    sums[s] = ext_add(sums[s], raw_apply(&weight, terms[s], true, degree), degree);
                }
            }
        }
        finish_sums(sums, &round, ext_all(views.lambda, 0, degree), degree);
        ext weight =
            ext_product(ext_all(views.weights[GROUP_WEIGHTS], own % (1 << LOG_GROUP), degree),
                        ext_all(views.weights[CHUNK_WEIGHTS], own >> LOG_GROUP, degree), degree);
        weight = ext_restore(weight, degree);
        sums[CONSTANT] = ext_product(sums[CONSTANT], weight, degree);
        sums[LEADING] = ext_product(sums[LEADING], weight, degree);
    }
    size_t block = blockIdx.y * gridDim.x + blockIdx.x;
    store_block_total(out, 2 * block, sums[CONSTANT], degree);
    store_block_total(out, 2 * block + 1, sums[LEADING], degree);
}

template <int degree> constexpr auto sum_first_gates = sum_gates<degree, false>;
template <int degree> constexpr auto sum_fixed_gates = sum_gates<degree, true>;

static void gate_sums(const weft_task *task)
{
    const gates_arguments &round = arguments_of<gates_arguments>(task);
    const weft_tile *tiles = task->tiles;
    round_views views = {round_tables_of(tiles, &round),
                         {tiles[GATES_WEIGHTS], tiles[GATES_WEIGHTS + 1], tiles[GATES_WEIGHTS + 2]},
                         tiles[GATES_LAMBDA],
                         tiles[GATES_CHALLENGE]};
    unsigned across = divide_up(size_min(round.gates, CHUNK), BLOCK_THREADS);
    unsigned slices = size_min(divide_up(round.gates, CHUNK), CUDA_SUM_BLOCKS / across);
    weft_tile parts = block_sums(task, tiles[GATES_SUMS], across * slices);
    unsigned degree = round.target.degree;
    launch(round.round ? FOR_DEGREE(degree, sum_fixed_gates) : FOR_DEGREE(degree, sum_first_gates),
           dim3(across, slices), block_for(round.gates), 0, task->stream, parts, views, round);
    VARIANT(add_parts)(tiles[GATES_SUMS], parts, task->stream);
}

static __global__ void move_rows(weft_tile shards, table whole, arrange_arguments how)
{
    size_t row = thread_number();
    if (row >= how.rows) {
        return;
    }
    table shard = shard_from(shards, &how, row);
    whole.words = table_at(whole, row, 0);
    table to = how.to_shards ? shard : whole;
    ext x = table_load(how.to_shards ? whole : shard, 0, whole.columns, WEFT_MAX_EXTENSION);
    UNROLL
    for (int k = 0; k < WEFT_MAX_EXTENSION; k++) {
        vec_store_some(table_at(to, 0, k), x.c[k], k < (int)whole.columns);
    }
}

static void arrange(const weft_task *task)
{
    const arrange_arguments &how = arguments_of<arrange_arguments>(task);
    launch_threads(move_rows, how.rows, task->stream, task->tiles[how.to_shards],
                   table_of(task->tiles[!how.to_shards], how.target.degree), how);
}

template <int degree>
static __global__ void __launch_bounds__(1)
    step_alone(const __grid_constant__ tile_list<MAX_STEP_VIEWS> views,
               const __grid_constant__ step_arguments step)
{
    take_step(&step, views.tiles, degree);
}

static void step(const weft_task *task)
{
    const step_arguments &own = arguments_of<step_arguments>(task);
    launch(FOR_DEGREE(own.target.degree, step_alone), 1, 1, 0, task->stream,
           tile_list<MAX_STEP_VIEWS>(task), own);
}

#ifdef MERSENNE
#include "kernels/multilinear/math/blake2s.h"

static __global__ void __launch_bounds__(1)
    hash_alone(uint32_t *channel, blake2s_action action, weft_tile data)
{
    blake2s_step(channel, action, data);
}

static void blake2s(const weft_task *task)
{
    launch(hash_alone, 1, 1, 0, task->stream, task->tiles[0].words,
           arguments_of<blake2s_arguments>(task).action, task->tiles[1]);
}

extern "C" const gkr_kernels VARIANT(gkr) = {gate_sums, arrange, step, blake2s};
#else
extern "C" const gkr_kernels VARIANT(gkr) = {gate_sums, arrange, step, nullptr};
#endif

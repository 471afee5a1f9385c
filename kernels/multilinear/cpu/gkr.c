/* The kernels of GKR's rounds. */
#include <string.h>

#include "kernels/multilinear/cpu/runs.h"
#include "kernels/multilinear/math/gates.h"

#define GROUP ((size_t)1 << LOG_GROUP)
#define CHUNK ((size_t)1 << LOG_CHUNK)
#define GROUPS (CHUNK / GROUP)
#define GROUP_VECTORS (GROUP / LANES)
#define RUN_GATES (RUN_ROWS / 2)

typedef struct gate_round {
    const gates_arguments *shape;
    round_tables tables;
    ext_matrix challenge, lambda;
    table value_slopes, numerator_slopes, products; /* of one run */
    /* Entry (i, k) of each group's weight, as a multiplication matrix, is in column i * degree + k.
     */
    weft_tile matrices;
    ext_tally tallies[ROUND_SUMS][GROUP_VECTORS];
    lookahead ahead;
    table *groups; /* that it goes through */
} gate_round;

INLINE void absorb_loop(gate_round *self, table numerators, table values, size_t gates, int degree)
{
    ext_matrix by = self->lambda;
    lookahead ahead = self->ahead;
    for (size_t gate = 0; gate < gates; gate += LANES) {
        look_ahead(&ahead, gate, degree);
        ext_pair pair = pair_load(numerators, gate, degree, degree);
        ext value = pair_load(values, gate, degree, degree).right;
        pair.right = add_multiple(pair.right, value, degree, &by, degree);
        pair_store(numerators, gate, pair, degree);
    }
    self->ahead.next = ahead.next;
}

/* Adds lambda times each gate's second value to its second numerator. */
SUBROUTINE void absorb_run(gate_round *self, const table *numerators, const table *values,
                           size_t gates)
{
    BY_DEGREE(values->columns, absorb_loop, self, *numerators, *values, gates);
}

/* The gates of a table, or those of `high` less those of a table. */
INLINE ext_pair operands_at(table of, table high, size_t gate, int degree)
{
    ext rows[2];
    UNROLL
    for (size_t i = 0; i < 2; i++) {
        size_t row = 2 * gate + i * LANES;
        rows[i] = table_load(of, row, degree, degree);
        if (high.words) {
            rows[i] = ext_subtract(table_load(high, row, degree, degree), rows[i], degree);
        }
    }
    return pair_of(rows[0], rows[1], degree);
}

INLINE void product_loop(gate_round *self, const table *numerators, const table *values,
                         size_t gates, int degree)
{
    table out = self->products, low = values[LOW], high = values[HIGH];
    lookahead ahead = self->ahead;
    if (numerators[LOW].words) {
        for (size_t gate = 0; gate < gates; gate += LANES) {
            look_ahead(&ahead, gate, degree);
            look_ahead(&ahead, gate, degree);
            look_ahead(&ahead, gate, degree);
            ext sum = raw_cross(operands_at(numerators[LOW], numerators[HIGH], gate, degree),
                                operands_at(low, high, gate, degree), degree);
            table_store(out, gate, sum, degree);
        }
    } else {
        for (size_t gate = 0; gate < gates; gate += LANES) {
            look_ahead(&ahead, gate, degree);
            look_ahead(&ahead, gate, degree);
            ext_pair pair = operands_at(low, high, gate, degree);
            table_store(out, gate, raw_multiply(pair.left, pair.right, degree), degree);
        }
    }
    self->ahead.next = ahead.next;
}

/* The gates' part of degree 2, raw: of the slopes, or if the high halves are absent of the low. */
SUBROUTINE void product_run(gate_round *self, const table *numerators, const table *values,
                            size_t gates)
{
    BY_DEGREE(values->columns, product_loop, self, numerators, values, gates);
}

INLINE void add_inputs(table out, table values, size_t gates, int degree)
{
    for (size_t gate = 0; gate < gates; gate += LANES) {
        ext_pair pair = pair_load(values, gate, degree, degree);
        table_store(out, gate, ext_add(pair.left, pair.right, degree), degree);
    }
}

INLINE void weigh_loop(ext_tally *tallies, table terms, const uint32_t *matrices, size_t gates,
                       lookahead *shared, int degree)
{
    lookahead ahead = *shared;
    for (size_t lane = 0; lane < size_min(gates, GROUP); lane += LANES) {
        ext_tally sum = tallies[lane / LANES];
        for (size_t gate = lane; gate < gates; gate += GROUP) {
            look_ahead(&ahead, gate, degree);
            look_ahead(&ahead, gate, degree);
            ext x = table_load(terms, gate, degree, degree);
            EACH_COEFFICIENT(k) {
                wide dot = wide_zero();
                EACH_COEFFICIENT(i) {
                    vec entry = vec_all(matrices[(i * degree + k) * GROUPS + gate / GROUP]);
                    dot = wide_dot_lazily(dot, wide_scale(x.c[i], entry), i);
                }
                tally_add(&sum.c[k], dot);
            }
        }
        tallies[lane / LANES] = sum;
    }
    shared->next = ahead.next;
}

/* Adds a run's terms, times the weights of their groups, to one of the sums. */
SUBROUTINE void weigh_run(gate_round *self, int sum, const table *terms, size_t first, size_t gates)
{
    BY_DEGREE(terms->columns, weigh_loop, self->tallies[sum], *terms,
              self->matrices.words + first % CHUNK / GROUP, gates, &self->ahead);
}

/* Finds the two halves of a run, after fixing a variable if this is not the first round. */
INLINE void fetch(table *halves, gate_round *self, const round_column *column, size_t first,
                  size_t gates)
{
    for (int i = 0; i < HALVES; i++) {
        if (column->fixed[i].words) {
            fix_run(&column->fixed[i], &column->given[i], &column->given[i + HALVES], 2 * first,
                    2 * gates, &self->challenge, &self->ahead);
        }
        halves[i] = table_from(self->shape->round ? column->fixed[i] : column->given[i], 2 * first);
    }
}

static void sum_run(gate_round *self, size_t first, size_t gates)
{
    const gates_arguments *shape = self->shape;
    table values[HALVES], numerators[HALVES];
    self->ahead.next = self->groups;
    self->ahead.row = first + AHEAD_ROWS / 2;
    fetch(values, self, &self->tables.values, first, gates);
    fetch(numerators, self, &self->tables.numerators, first, gates);
    for (int i = 0; i < HALVES && has_numerators(shape->kind) && shape->round == 1; i++) {
        absorb_run(self, &numerators[i], &values[i], gates);
    }
    if (has_numerators(shape->kind) && shape->round == 0) {
        /* This round writes no table, so only the slopes take lambda in. */
        subtract_run(&self->value_slopes, &values[HIGH], &values[LOW], 2 * gates, &self->ahead);
        subtract_run(&self->numerator_slopes, &numerators[HIGH], &numerators[LOW], 2 * gates,
                     &self->ahead);
        values[LOW] = self->value_slopes;
        numerators[LOW] = self->numerator_slopes;
        values[HIGH].words = numerators[HIGH].words = NULL;
        absorb_run(self, numerators, values, gates);
    }
    product_run(self, numerators, values, gates);
    weigh_run(self, LEADING, &self->products, first, gates);

    table terms = self->products;
    if (shape->round) {
        values[HIGH].words = numerators[HIGH].words = NULL;
        product_run(self, numerators, values, gates);
    } else {
        terms = table_from(self->tables.values.outputs, first);
    }
    weigh_run(self, CONSTANT, &terms, first, gates);
    if (!has_linear_sum(shape)) {
        return;
    }
    if (shape->round) {
        BY_DEGREE(terms.columns, add_inputs, terms, values[LOW], gates);
    } else {
        terms = table_from(self->tables.numerators.outputs, first);
    }
    weigh_run(self, LINEAR, &terms, first, gates);
}

static void pad_column(round_column *column, size_t gates, uint32_t **scratch)
{
    for (int i = 0; i < 2 * HALVES; i++) {
        pad_input(&column->given[i], 2 * gates, scratch);
    }
    for (int i = 0; i < HALVES; i++) {
        pad_output(&column->fixed[i], 2 * gates, scratch);
    }
    pad_input(&column->outputs, gates, scratch);
}

/* In the order in which a run gets to them, and addressed by gates. */
static table *list_column(table *list, const round_column *column)
{
    table *start = list;
    for (int i = 0; i < HALVES; i++) {
        list = list_groups(list, column->given[i], RUN_ROWS);
        list = list_groups(list, column->given[i + HALVES], RUN_ROWS);
        if (column->fixed[i].words != column->given[i + HALVES].words) {
            list = list_groups(list, column->fixed[i], RUN_ROWS);
        }
    }
    for (; start < list; start++) {
        start->spread *= 2;
    }
    return list_groups(list, column->outputs, RUN_GATES);
}

INLINE void sum_chunks(gate_round *self, const weft_tile *tiles, int degree)
{
    const gates_arguments *shape = self->shape;
    const weft_tile *weights = &tiles[GATES_WEIGHTS];
    for (size_t row = 0; row < weights[CHUNK_WEIGHTS].rows; row += LANES) {
        ext weight = ext_load(weights[CHUNK_WEIGHTS], row, 0, weights[CHUNK_WEIGHTS].rows, degree);
        ext_matrix matrix = ext_matrix_of(weight, degree);
        EACH_COEFFICIENT(i) {
            ext_store(self->matrices, row, i * degree, matrix.shifted[i], LANES, degree);
        }
    }
    ext sums[ROUND_SUMS] = {ext_zero(), ext_zero(), ext_zero()};
    int count = has_linear_sum(shape) ? ROUND_SUMS : LINEAR;
    size_t gates = size_min(shape->gates, CHUNK);
    for (size_t chunk = 0; chunk * CHUNK < shape->gates; chunk++) {
        memset(self->tallies, 0, count * sizeof *self->tallies);
        for (size_t first = 0; first < gates; first += RUN_GATES) {
            sum_run(self, chunk * CHUNK + first, size_min(gates, RUN_GATES));
        }
        for (size_t lane = 0; lane < weights[GROUP_WEIGHTS].rows; lane += LANES) {
            ext weight = ext_load(weights[GROUP_WEIGHTS], lane, 0, gates, degree);
            if (weights[LAYER_WEIGHTS].rows > 1) {
                ext own = ext_all(weights[LAYER_WEIGHTS], chunk_number(shape, chunk), degree);
                weight = ext_product(weight, own, degree);
            }
            for (int s = 0; s < count; s++) {
                ext term = tally_read(&self->tallies[s][lane / LANES], degree);
                sums[s] = ext_add(sums[s], ext_product(term, weight, degree), degree);
            }
        }
    }
    finish_sums(sums, shape, ext_all(tiles[GATES_LAMBDA], 0, degree), degree);
    store_total(tiles[GATES_SUMS], 0, &sums[CONSTANT]);
    store_total(tiles[GATES_SUMS], 1, &sums[LEADING]);
}

static void gate_sums(const weft_task *task)
{
    const gates_arguments *shape = task->arguments;
    const weft_tile *tiles = task->tiles;
    uint32_t *scratch = task->scratch;
    int degree = (int)shape->target.degree;
    gate_round self;
    self.shape = shape;
    self.tables = round_tables_of(tiles, shape);
    if (shape->gates < LANES) {
        pad_column(&self.tables.values, shape->gates, &scratch);
        pad_column(&self.tables.numerators, shape->gates, &scratch);
    }
    self.value_slopes = take_table(&scratch, RUN_ROWS, degree);
    self.numerator_slopes = take_table(&scratch, RUN_ROWS, degree);
    self.products = take_table(&scratch, RUN_GATES, degree);
    self.matrices = take_tile(&scratch, GROUPS, (size_t)degree * degree);
    if (shape->round) {
        multiplier_at(&self.challenge, tiles[GATES_CHALLENGE], 0);
    }
    self.ahead.end = self.groups = (table *)scratch;
    if (shape->gates > CHUNK) {
        self.ahead.end =
            list_column(list_column(self.groups, &self.tables.values), &self.tables.numerators);
    }
    if (has_numerators(shape->kind) && shape->round < 2) {
        multiplier_at(&self.lambda, tiles[GATES_LAMBDA], 0);
    }
    BY_DEGREE(degree, sum_chunks, &self, tiles);
    for (int i = 0; i < HALVES; i++) {
        size_t rows = 2 * (size_t)shape->gates;
        unpad_output(tiles[GATES_FIXED_VALUES + i], &self.tables.values.fixed[i], rows);
        unpad_output(tiles[GATES_FIXED_NUMERATORS + i], &self.tables.numerators.fixed[i], rows);
    }
}

#if LANES > 1
const gkr_kernels VARIANT(gkr) = {.gate_sums = gate_sums};
#else
#include "kernels/multilinear/math/steps.h"

static void arrange(const weft_task *task)
{
    const arrange_arguments *how = task->arguments;
    weft_tile shards = task->tiles[how->to_shards];
    table whole = table_of(task->tiles[!how->to_shards], how->target.degree);
    size_t bytes = size_min(how->rows, PACKED_ROWS) * sizeof(uint32_t);
    for (size_t row = 0; row < how->rows; row += PACKED_ROWS) {
        table shard = shard_from(shards, how, row);
        for (size_t k = 0; k < how->target.degree; k++) {
            uint32_t *sides[] = {table_at(whole, row, k), table_at(shard, 0, k)};
            memcpy(sides[how->to_shards], sides[!how->to_shards], bytes);
        }
    }
}

static void step(const weft_task *task)
{
    const step_arguments *own = task->arguments;
    BY_DEGREE(own->target.degree, take_step, own, task->tiles);
}

#ifdef MERSENNE
#include "kernels/multilinear/math/blake2s.h"

static void blake2s(const weft_task *task)
{
    const blake2s_arguments *own = task->arguments;
    blake2s_step(task->tiles[0].words, own->action, task->tiles[1]);
}

static void multiply(uint32_t *product, const uint32_t *a, const uint32_t *b, unsigned degree)
{
    ext left = {{a[0], a[1], a[2], a[3]}}, right = {{b[0], b[1], b[2], b[3]}};
    memcpy(product, ext_product(left, right, (int)degree).c, degree * sizeof *product);
}

const cpu_variant weft_m31_scalar = {.field = {FIELD_NAME, MODULUS, GENERATOR, TWO_ADICITY},
                                     .multiply = multiply};
const gkr_kernels VARIANT(gkr) = {gate_sums, arrange, step, blake2s};
#else
const gkr_kernels VARIANT(gkr) = {gate_sums, arrange, step, NULL};
#endif
#endif

#include <string.h>

#include "pipelines/whir/proof.h"
#include "tests/support/check.h"
#include "tests/support/reference/challenger.h"
#include "tests/support/reference/merkle.h"
#include "tests/support/reference/polynomial.h"
#include "tests/support/whir.h"

typedef struct committed_stage {
    matrix leaves; /* that queries get, in natural order */
    merkle tree;
} committed_stage;

typedef struct forger {
    const ring *in;
    const whir_shape *shape;
    whir_cheats cheats;
    challenger transcript;
    whir_proof proof;
    matrix table, weights;
    number claim; /* as the verifier has it */
    unsigned works;
} forger;

static void separate(forger *self, whir_separator words)
{
    challenger_observe(&self->transcript, (matrix){words.words, words.count, 1});
}

static uint32_t *send(forger *self, matrix canonical)
{
    matrix words = matrix_montgomery(self->in, canonical);
    challenger_observe(&self->transcript, words);
    return words.words;
}

static number challenge(forger *self)
{
    return number_at(challenger_sample(&self->transcript, 1, self->in->degree), 0);
}

static uint32_t grind(forger *self, unsigned bits)
{
    return challenger_grind(&self->transcript, bits,
                            !bits || ++self->works != self->cheats.skipped_work);
}

static matrix codeword_of(const forger *self, const whir_stage *stage, matrix table)
{
    size_t rows = table.rows >> stage->fold;
    matrix parts = matrix_zero(rows, whir_leaf_words(stage));
    for (size_t i = 0; i < table.rows; i++) {
        memcpy(cell(parts, i % rows, i / rows * table.columns), cell(table, i, 0),
               table.columns * sizeof *table.words);
    }
    return matrix_reversed(evaluated(self->in, parts, rows << stage->log_blowup, 1));
}

static committed_stage commit(forger *self, size_t s)
{
    const whir_stage *stage = &self->shape->stages[s];
    matrix other = matrix_zero(self->table.rows, self->table.columns);
    memcpy(other.words, self->table.words, other.rows * other.columns * sizeof *other.words);
    *other.words = mod_add(self->in, *other.words, self->cheats.other_table_in == s + 1);
    committed_stage made = {.leaves = codeword_of(self, stage, other)};
    matrix words = matrix_montgomery(self->in, made.leaves);
    made.tree = merkle_of(self->transcript.choice, &words, 1, log2_of(stage->cap));
    if (self->cheats.other_leaves) {
        made.leaves = codeword_of(self, stage, self->table);
    }
    challenger_observe(&self->transcript, made.tree.layers[made.tree.levels]);
    self->proof.stages[s].cap = made.tree.layers[made.tree.levels].words;
    return made;
}

static matrix fixed(const ring *in, matrix table, number at)
{
    matrix half = matrix_zero(table.rows / 2, in->degree);
    for (size_t i = 0; i < half.rows; i++) {
        number low = number_at(table, i);
        number step = number_subtract(in, number_at(table, half.rows + i), low);
        number_put(half, i, number_horner(in, step, at, low));
    }
    return half;
}

static number dot(const ring *in, matrix table, matrix weights)
{
    number sum = number_of(0);
    for (size_t i = 0; i < table.rows; i++) {
        sum = number_horner(in, number_at(table, i), number_at(weights, i), sum);
    }
    return sum;
}

/* Returns the point. Through a false claim it goes on with the true sums. */
static matrix sumcheck(forger *self, whir_sumcheck *proof, unsigned rounds, unsigned work)
{
    const ring *in = self->in;
    matrix point = matrix_zero(rounds, in->degree);
    matrix sums = matrix_zero(2 * (size_t)rounds, in->degree);
    proof->witnesses = keep(rounds, sizeof *proof->witnesses);
    separate(self, weft_whir_sumcheck_separator(self->shape, rounds, work));
    for (size_t round = 0; round < rounds; round++) {
        size_t half = self->table.rows / 2;
        number at_zero = dot(in, matrix_rows(self->table, 0, half), self->weights);
        number leading = number_of(0);
        for (size_t i = 0; i < half; i++) {
            leading = number_horner(
                in,
                number_subtract(in, number_at(self->table, half + i), number_at(self->table, i)),
                number_subtract(in, number_at(self->weights, half + i),
                                number_at(self->weights, i)),
                leading);
        }
        number_put(sums, 2 * round, at_zero);
        number_put(sums, 2 * round + 1, leading);
        send(self, matrix_rows(sums, 2 * round, 2));
        proof->witnesses[round] = grind(self, work);
        number at = challenge(self);
        number_put(point, round, at);
        number linear = number_subtract(in, self->claim,
                                        number_add(in, number_add(in, at_zero, at_zero), leading));
        self->claim = number_horner(in, number_horner(in, leading, at, linear), at, at_zero);
        self->table = fixed(in, self->table, at);
        self->weights = fixed(in, self->weights, at);
    }
    proof->sums = matrix_montgomery(in, sums).words;
    return point;
}

static void constrain(forger *self, number coefficient, matrix weights, number value)
{
    for (size_t i = 0; i < weights.rows; i++) {
        number_put(self->weights, i,
                   number_horner(self->in, coefficient, number_at(weights, i),
                                 number_at(self->weights, i)));
    }
    self->claim = number_horner(self->in, coefficient, value, self->claim);
}

/* Claims of the table at some points. */
typedef struct claims {
    matrix weights[WEFT_WHIR_MAX_POINTS];
    matrix values;
} claims;

static void state(forger *self, claims *made, size_t i, matrix point, bool falsely)
{
    made->weights[i] = eq_weights(self->in, point);
    number value = dot(self->in, self->table, made->weights[i]);
    number_put(made->values, i, number_add(self->in, value, number_of(falsely)));
    send(self, matrix_rows(made->values, i, 1));
}

static claims sample(forger *self, size_t s)
{
    const whir_stage *stage = &self->shape->stages[s];
    claims made = {.values = matrix_zero(stage->samples, self->in->degree)};
    for (size_t i = 0; i < stage->samples; i++) {
        if (s == 0) {
            separate(self, weft_whir_sample_separator(self->shape));
        }
        matrix point = matrix_zero(stage->variables, self->in->degree);
        number power = challenge(self);
        for (size_t v = point.rows; v--; power = number_multiply(self->in, power, power)) {
            number_put(point, v, power);
        }
        state(self, &made, i, point, self->cheats.false_answer_in == s + 1);
    }
    self->proof.stages[s].answers = matrix_montgomery(self->in, made.values).words;
    return made;
}

/* Returns the next power. */
static number combine(forger *self, const claims *made, number power, number ratio)
{
    for (size_t i = 0; i < made->values.rows; i++) {
        constrain(self, power, made->weights[i], number_at(made->values, i));
        power = number_multiply(self->in, power, ratio);
    }
    return power;
}

static void take_siblings(whir_stage_proof *proof, const merkle *tree, matrix indices)
{
    proof->siblings = keep(indices.rows * tree->levels + 1, WEFT_DIGEST_WORDS * sizeof(uint32_t));
    for (unsigned level = 0; level < tree->levels; level++) {
        bool *known = keep(tree->layers[level].rows, sizeof *known);
        for (size_t i = 0; i < indices.rows; i++) {
            known[indices.words[i] >> level] = true;
        }
        for (size_t node = 0; node < tree->layers[level].rows; node++) {
            if (!known[node] && known[node ^ 1]) {
                memcpy(proof->siblings + proof->sibling_count++ * WEFT_DIGEST_WORDS,
                       cell(tree->layers[level], node, 0), WEFT_DIGEST_WORDS * sizeof(uint32_t));
            }
        }
    }
}

/* Returns the indices. */
static matrix query(forger *self, size_t s, const committed_stage *committed)
{
    const whir_stage *stage = &self->shape->stages[s];
    whir_stage_proof *proof = &self->proof.stages[s];
    proof->witness = keep(1, sizeof *proof->witness);
    *proof->witness = grind(self, stage->query_work);
    matrix indices = matrix_zero(stage->queries, 1);
    matrix leaves = matrix_zero(stage->queries, committed->leaves.columns);
    for (size_t i = 0; i < stage->queries; i++) {
        indices.words[i] = opens_every_leaf(stage)
                               ? (uint32_t)i
                               : *challenger_indices(&self->transcript, 1, stage->log_leaves).words;
        memcpy(cell(leaves, i, 0), cell(committed->leaves, indices.words[i], 0),
               leaves.columns * sizeof *leaves.words);
    }
    proof->leaves = matrix_montgomery(self->in, leaves).words;
    take_siblings(proof, &committed->tree, indices);
    return indices;
}

/* `point` has folded the stage before. */
static void constrain_queries(forger *self, const whir_stage *queried, matrix leaves,
                              matrix indices, matrix point, number power, number ratio)
{
    const ring *in = self->in;
    matrix powers = matrix_zero(self->table.rows, 1);
    for (size_t i = 0; i < indices.rows; i++, power = number_multiply(in, power, ratio)) {
        uint32_t x = mod_power(in, mod_root(in, leaves.rows), indices.words[i]);
        for (size_t j = 0; j < powers.rows; j++) {
            powers.words[j] = j ? mod_multiply(in, powers.words[j - 1], x) : 1;
        }
        matrix leaf = {cell(leaves, indices.words[i], 0), two_to(queried->fold), queried->degree};
        constrain(self, power, powers, table_at(in, leaf, point));
    }
}

static matrix begin(forger *self, matrix points)
{
    const whir_shape *shape = self->shape;
    claims sampled = sample(self, 0);
    claims asked = {.values = matrix_zero(shape->points, self->in->degree)};
    for (size_t i = 0; i < shape->points; i++) {
        separate(self, weft_whir_value_separator(shape));
        state(self, &asked, i, matrix_rows(points, i * shape->variables, shape->variables),
              self->cheats.false_value && i + 1 == shape->points);
    }
    self->proof.values = matrix_montgomery(self->in, asked.values).words;
    separate(self, weft_whir_separator(shape));
    separate(self, weft_whir_batching_separator(shape));
    number alpha = challenge(self);
    combine(self, &sampled, combine(self, &asked, number_of(1), alpha), alpha);
    return sumcheck(self, &self->proof.stages[0].sumcheck, shape->stages->fold,
                    shape->stages->fold_work);
}

static void finish(forger *self, const committed_stage *committed)
{
    const ring *in = self->in;
    const whir_shape *shape = self->shape;
    if (self->cheats.fitted_final_table) {
        number lacking = number_subtract(in, self->claim, dot(in, self->table, self->weights));
        number_put(self->table, 0,
                   number_horner(in, lacking, number_invert(in, number_at(self->weights, 0)),
                                 number_at(self->table, 0)));
    }
    self->proof.final_table = send(self, self->table);
    query(self, shape->stage_count - 1, committed);
    if (shape->final_variables) {
        sumcheck(self, &self->proof.final_sumcheck, shape->final_variables, shape->final_work);
    }
}

made_opening forged_opening(const opening_case *given, whir_cheats cheats)
{
    const whir_shape *shape = &given->shape;
    forger self = {&given->in,
                   shape,
                   cheats,
                   .transcript.choice = {&given->in, .hash = shape->parameters.hash},
                   .table = given->table,
                   .weights = matrix_zero(given->table.rows, shape->degree)};
    separate(&self, weft_whir_commitment_separator(shape->field));
    committed_stage committed = commit(&self, 0);
    made_opening made = {.cap = committed.tree.layers[committed.tree.levels]};
    matrix point = begin(&self, given->points);
    for (size_t s = 1; s < shape->stage_count; s++) {
        const whir_stage *stage = &shape->stages[s];
        committed_stage next = commit(&self, s);
        claims sampled = sample(&self, s);
        matrix indices = query(&self, s - 1, &committed);
        number gamma = challenge(&self);
        constrain_queries(&self, stage - 1, committed.leaves, indices, point,
                          combine(&self, &sampled, gamma, gamma), gamma);
        point = sumcheck(&self, &self.proof.stages[s].sumcheck, stage->fold, stage->fold_work);
        committed = next;
    }
    finish(&self, &committed);

    wire measure = {shape->field, .hash = shape->parameters.hash};
    wire writer = measure;
    weft_whir_transfer(&measure, shape, &self.proof);
    made.bytes = writer.out = keep(made.size = measure.position, 1);
    weft_whir_transfer(&writer, shape, &self.proof);
    return made;
}

/* Checking an opening. See ../record.c for the protocol.
 *
 * The weights are never a table here, but a list of constraints. Each is a product with a factor
 * for each variable, so when a variable is fixed its coefficient takes that factor. */
#include <stdlib.h>

#include "pipelines/common/verifier/multilinear.h"
#include "pipelines/common/verifier/paths.h"
#include "pipelines/whir/proof.h"

typedef struct constraint {
    element coefficient;
    const element *point; /* by the number of the variable in the first table; NULL for a query */
    uint32_t powers[WEFT_MAX_VARIABLES]; /* of a query's point: what stands for each variable */
} constraint;

typedef struct checker {
    arithmetic in;
    weft_transcript *transcript;
    const whir_shape *shape;
    const whir_proof *proof;
    struct weft_hasher hasher;
    element claim;
    element drawn[WEFT_MAX_VARIABLES]; /* the challenges that have fixed variables */
    unsigned fixed;
    constraint *constraints; /* the next to be made is at `count` */
    size_t count;
    element *points, *next_point; /* room for a point for each claim and sample */
    /* For one stage's queries. */
    uint32_t *indices;
    element *folded;
    weft_tile leaves;
    weft_error *error;
} checker;

static void observe(const checker *self, const uint32_t *elements, size_t first, size_t count)
{
    weft_transcript_observe(self->transcript, elements + first * self->in.degree,
                            count * self->in.degree);
}

static void separate(const checker *self, whir_separator words)
{
    weft_transcript_observe(self->transcript, words.words, words.count);
}

static weft_status check_work(const checker *self, unsigned bits, uint32_t witness)
{
    if (!weft_transcript_check_witness(self->transcript, bits, witness)) {
        return weft_fail(
            self->error, WEFT_REJECTED,
            "a proof of work fails: the proof is damaged, or is for another statement");
    }
    return WEFT_OK;
}

static element *new_point(checker *self)
{
    self->next_point += self->shape->variables;
    return self->next_point - self->shape->variables;
}

static const element *sample_point(checker *self)
{
    element *point = new_point(self);
    element power = element_sample(&self->in, self->transcript);
    for (unsigned i = self->shape->variables; i-- > self->fixed;) {
        point[i] = power;
        power = element_multiply(&self->in, power, power);
    }
    return point;
}

static void require(checker *self, element coefficient, element value)
{
    self->constraints[self->count++].coefficient = coefficient;
    self->claim = element_horner(&self->in, coefficient, value, self->claim);
}

static void fix_variable(checker *self, element at)
{
    const arithmetic *in = &self->in;
    const element one = {{in->one}};
    element complement = element_subtract(in, one, at);
    for (constraint *each = self->constraints; each < self->constraints + self->count; each++) {
        element factor =
            each->point
                ? element_between(in, complement, at, each->point[self->fixed])
                : element_add(in, complement, element_scale(in, at, each->powers[self->fixed]));
        each->coefficient = element_multiply(in, each->coefficient, factor);
    }
    self->drawn[self->fixed++] = at;
}

/* A round's value at 1 is what the claim leaves, so a false claim only shows at the very end. */
static weft_status sumcheck(checker *self, const whir_sumcheck *proof, unsigned rounds,
                            unsigned work)
{
    const arithmetic *in = &self->in;
    separate(self, weft_whir_sumcheck_separator(self->shape, rounds, work));
    for (size_t round = 0; round < rounds; round++) {
        observe(self, proof->sums, 2 * round, 2);
        if (work && check_work(self, work, proof->witnesses[round])) {
            return WEFT_REJECTED;
        }
        element at = element_sample(in, self->transcript);
        element at_zero = element_in(in, proof->sums, 2 * round);
        element line = element_between(in, at_zero, element_subtract(in, self->claim, at_zero), at);
        element bend = element_subtract(in, element_multiply(in, at, at), at);
        self->claim = element_horner(in, element_in(in, proof->sums, 2 * round + 1), bend, line);
        fix_variable(self, at);
    }
    return WEFT_OK;
}

static weft_status begin(checker *self, const uint32_t *points)
{
    const arithmetic *in = &self->in;
    const whir_shape *shape = self->shape;
    const whir_stage *stage = shape->stages;
    const whir_stage_proof *proof = self->proof->stages;
    for (size_t i = 0; i < stage->samples; i++) {
        separate(self, weft_whir_sample_separator(shape));
        self->constraints[shape->points + i].point = sample_point(self);
        observe(self, proof->answers, i, 1);
    }
    for (size_t i = 0; i < shape->points; i++) {
        element *point = new_point(self);
        for (size_t v = 0; v < shape->variables; v++) {
            point[v] = element_in(in, points, i * shape->variables + v);
        }
        self->constraints[i].point = point;
        separate(self, weft_whir_value_separator(shape));
        observe(self, self->proof->values, i, 1);
    }
    separate(self, weft_whir_separator(shape));
    separate(self, weft_whir_batching_separator(shape));
    element alpha = element_sample(in, self->transcript);
    element power = {{in->one}};
    for (size_t i = 0; i < shape->points + stage->samples; i++) {
        require(self, power,
                i < shape->points ? element_in(in, self->proof->values, i)
                                  : element_in(in, proof->answers, i - shape->points));
        power = element_multiply(in, power, alpha);
    }
    return sumcheck(self, &proof->sumcheck, stage->fold, stage->fold_work);
}

/* Draws a stage's queries, checks their leaves against its cap, and folds them. */
static weft_status query(checker *self, size_t s, const uint32_t *cap)
{
    const whir_stage *stage = &self->shape->stages[s];
    const whir_stage_proof *proof = &self->proof->stages[s];
    if (check_work(self, stage->query_work, *proof->witness)) {
        return WEFT_REJECTED;
    }
    size_t width = two_to(stage->fold);
    element weights[1 << WEFT_WHIR_MAX_FOLD];
    eq_table(&self->in, weights, self->drawn + self->fixed - stage->fold, stage->fold);
    weft_tile leaves = self->leaves;
    leaves.columns = whir_leaf_words(stage);
    for (size_t i = 0; i < stage->queries; i++) {
        self->indices[i] =
            opens_every_leaf(stage)
                ? (uint32_t)i
                : weft_transcript_sample_uniform_bits(self->transcript, stage->log_leaves);
        const uint32_t *leaf = proof->leaves + i * leaves.columns;
        self->folded[i] = (s ? weigh_elements : weigh_words)(&self->in, weights, leaf, width);
        for (size_t word = 0; word < leaves.columns; word++) {
            leaves.words[word * leaves.stride + i] = leaf[word];
        }
    }
    opened_tree opened = {s ? "a folded polynomial" : "the polynomial",
                          cap,
                          {self->indices, stage->queries, 0, stage->levels},
                          leaves,
                          proof->siblings,
                          proof->sibling_count,
                          NULL};
    return weft_check_paths(&self->hasher, opened, self->error);
}

static uint32_t root_of(const checker *self, const whir_stage *stage)
{
    return weft_to_montgomery(self->in.field,
                              weft_root_of_unity(self->in.field, stage->log_leaves));
}

static uint32_t base_power(const arithmetic *in, uint32_t base, uint32_t exponent)
{
    uint32_t power = in->one;
    for (; exponent; exponent /= 2, base = base_multiply(in, base, base)) {
        power = exponent % 2 ? base_multiply(in, power, base) : power;
    }
    return power;
}

/* `cap` is that of the stage before. */
static weft_status advance(checker *self, size_t s, const uint32_t *cap)
{
    const arithmetic *in = &self->in;
    const whir_stage *stage = &self->shape->stages[s];
    const whir_stage_proof *proof = &self->proof->stages[s];
    weft_transcript_observe(self->transcript, proof->cap, stage->cap * WEFT_DIGEST_WORDS);
    for (size_t j = 0; j < stage->samples; j++) {
        self->constraints[self->count + j].point = sample_point(self);
        observe(self, proof->answers, j, 1);
    }
    weft_status status = query(self, s - 1, cap);
    if (status) {
        return status;
    }
    element gamma = element_sample(in, self->transcript);
    element power = gamma;
    for (size_t j = 0; j < stage->samples; j++, power = element_multiply(in, power, gamma)) {
        require(self, power, element_in(in, proof->answers, j));
    }
    uint32_t root = root_of(self, stage - 1);
    for (size_t i = 0; i < stage[-1].queries; i++, power = element_multiply(in, power, gamma)) {
        uint32_t x = base_power(in, root, self->indices[i]);
        for (unsigned v = self->shape->variables; v-- > self->fixed; x = base_multiply(in, x, x)) {
            self->constraints[self->count].powers[v] = x;
        }
        require(self, power, self->folded[i]);
    }
    return sumcheck(self, &proof->sumcheck, stage->fold, stage->fold_work);
}

static bool folds_to_final_table(const checker *self, const whir_stage *stage)
{
    const arithmetic *in = &self->in;
    uint32_t root = root_of(self, stage);
    bool agrees = true;
    for (size_t i = 0; i < stage->queries; i++) {
        uint32_t x = base_power(in, root, self->indices[i]);
        element value = {{0}};
        for (size_t j = two_to(self->shape->final_variables); j--;) {
            value = element_add(in, element_scale(in, value, x),
                                element_in(in, self->proof->final_table, j));
        }
        agrees &= element_equal(value, self->folded[i]);
    }
    return agrees;
}

static weft_status finish(checker *self, const uint32_t *cap)
{
    const arithmetic *in = &self->in;
    const whir_shape *shape = self->shape;
    const whir_proof *proof = self->proof;
    unsigned variables = shape->final_variables;
    observe(self, proof->final_table, 0, two_to(variables));
    weft_status status = query(self, shape->stage_count - 1, cap);
    if (!status && !folds_to_final_table(self, &shape->stages[shape->stage_count - 1])) {
        return weft_fail(self->error, WEFT_REJECTED,
                         "a queried leaf does not fold to the final polynomial");
    }
    if (!status && variables) {
        status = sumcheck(self, &proof->final_sumcheck, variables, shape->final_work);
    }
    if (status) {
        return status;
    }
    element weights[1 << WHIR_FINAL_VARIABLES];
    eq_table(in, weights, self->drawn + self->fixed - variables, variables);
    element value = weigh_elements(in, weights, proof->final_table, two_to(variables));
    element weight = {{0}};
    for (size_t i = 0; i < self->count; i++) {
        weight = element_add(in, weight, self->constraints[i].coefficient);
    }
    if (!element_equal(self->claim, element_multiply(in, value, weight))) {
        return weft_fail(self->error, WEFT_REJECTED,
                         "the opened values are not those of the committed polynomial");
    }
    return WEFT_OK;
}

static bool allocate(checker *self)
{
    const whir_shape *shape = self->shape;
    size_t points = shape->points;
    size_t all_queries = 0;
    size_t queries = 1;
    size_t words = 1;
    for (size_t s = 0; s < shape->stage_count; s++) {
        points += shape->stages[s].samples;
        all_queries += shape->stages[s].queries;
        queries = size_max(queries, shape->stages[s].queries);
        words = size_max(words, whir_leaf_words(&shape->stages[s]));
    }
    self->constraints = calloc(points + all_queries, sizeof *self->constraints);
    self->points = self->next_point = calloc(points * shape->variables, sizeof *self->points);
    self->indices = calloc(queries, sizeof *self->indices);
    self->folded = calloc(queries, sizeof *self->folded);
    self->leaves = (weft_tile){calloc(queries * words, sizeof(uint32_t)), queries, queries, words};
    return self->constraints && self->points && self->indices && self->folded && self->leaves.words;
}

weft_status weft_whir_check(weft_transcript *transcript, const whir_shape *shape,
                            const whir_proof *proof, const uint32_t *cap, const uint32_t *points,
                            weft_error *error)
{
    checker self = {arithmetic_of(shape->field, shape->degree), transcript, shape, proof,
                    .error = error};
    const char *problem =
        weft_hasher_prepare(&self.hasher, (kernel_target){shape->field, WEFT_ISA_BEST},
                            shape->parameters.hash, shape->parameters.constants);
    if (problem) {
        return weft_fail(error, WEFT_INVALID, "WHIR: %s", problem);
    }
    weft_status status = allocate(&self)
                             ? begin(&self, points)
                             : weft_fail(error, WEFT_EXHAUSTED, "out of memory for the verifier");
    for (size_t s = 1; !status && s < shape->stage_count; s++) {
        status = advance(&self, s, cap);
        cap = proof->stages[s].cap;
    }
    status = status ? status : finish(&self, cap);
    free(self.constraints);
    free(self.points);
    free(self.indices);
    free(self.folded);
    free(self.leaves.words);
    return status;
}

#include "tests/pipelines/stark_forger.h"

#include "tests/support/check.h"
#include "tests/support/reference/challenger.h"
#include "tests/support/reference/constraints.h"
#include "tests/support/reference/merkle.h"
#include "tests/support/reference/polynomial.h"

typedef struct forger {
    ring in;
    cheat how;
    const statement *of;
    forgery *made;
    const stark_shape *shape;
    challenger transcript;
    matrix coefficients[TREE_FRI], values[TREE_FRI];
    matrix leaves[MAX_TREES];
    merkle trees[MAX_TREES];
} forger;

static uint32_t *observe(forger *self, matrix canonical)
{
    matrix words = matrix_montgomery(&self->in, canonical);
    challenger_observe(&self->transcript, words);
    return words.words;
}

static void separate(forger *self, separator words)
{
    challenger_observe(&self->transcript, (matrix){words.words, words.count, 1});
}

static number sample(forger *self, element *record)
{
    matrix sampled = challenger_sample(&self->transcript, 1, self->in.degree);
    for (unsigned k = 0; k < self->in.degree; k++) {
        record->c[k] = montgomery_of(&self->in, sampled.words[k]);
    }
    return number_at(sampled, 0);
}

static uint32_t *grind(forger *self, int bits, cheat skipped_by)
{
    uint32_t *witness = keep(1, sizeof *witness);
    *witness = challenger_grind(&self->transcript, (unsigned)bits, self->how != skipped_by);
    return witness;
}

static void commit(forger *self, size_t tree, matrix values)
{
    const weft_stark_parameters *parameters = &self->shape->parameters;
    self->leaves[tree] =
        joined_rows(matrix_montgomery(&self->in, values), self->shape->trees[tree].log_arity);
    self->trees[tree] = merkle_of((hash_choice){&self->in, parameters->hash, parameters->constants},
                                  &self->leaves[tree], 1, (unsigned)parameters->cap_height);
    matrix cap = self->trees[tree].layers[self->trees[tree].levels];
    self->made->proof.trees[tree].cap = cap.words;
    challenger_observe(&self->transcript, cap);
}

static void extend_and_commit(forger *self, size_t tree, matrix coefficients)
{
    self->coefficients[tree] = coefficients;
    self->values[tree] =
        evaluated(&self->in, coefficients, two_to(self->shape->log_height), self->in.generator);
    commit(self, tree, self->values[tree]);
}

static matrix trace_coefficients(const forger *self)
{
    matrix honest = interpolated(&self->in, matrix_reversed(self->of->trace), 1);
    matrix longer = matrix_zero(honest.rows + 1, honest.columns);
    memcpy(longer.words, honest.words, honest.rows * honest.columns * sizeof(uint32_t));
    *cell(longer, honest.rows, honest.columns - 1) = self->how == CHEAT_HIGH_DEGREE;
    return longer;
}

/* Chunk i interpolates every point of the quotient's domain whose index leaves the remainder i. */
static matrix chunk_coefficients(const forger *self, number alpha)
{
    const ring *in = &self->in;
    size_t rows = self->of->trace.rows;
    size_t chunks = two_to(self->shape->log_chunks);
    weighted_circuit circuit = {weft_air_circuit(self->of->air), self->of->claim.public_values,
                                .alpha = alpha};
    matrix quotient = plain_quotient(
        in, circuit, evaluated(in, self->coefficients[TREE_TRACE], rows * chunks, in->generator),
        rows, in->generator);
    matrix all = matrix_zero(rows, chunks * in->degree);
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        size_t first = reversed_row(chunk, chunks) * rows;
        matrix own = interpolated(in, matrix_rows(quotient, first, rows),
                                  mod_multiply(in, in->generator, row_point(in, first)));
        for (size_t row = 0; row < rows; row++) {
            memcpy(cell(all, row, chunk * in->degree), cell(own, row, 0),
                   in->degree * sizeof(uint32_t));
        }
    }
    return all;
}

typedef struct opened {
    size_t tree;
    number point;
} opened;

static matrix claims_at(const forger *self, const opened *list, size_t count)
{
    matrix claims = matrix_zero(self->shape->claims, self->in.degree);
    size_t claim = 0;
    for (size_t i = 0; i < count; i++) {
        matrix coefficients = self->coefficients[list[i].tree];
        for (size_t column = 0; column < coefficients.columns; column++) {
            number_put(claims, claim++, value_at(&self->in, coefficients, column, list[i].point));
        }
    }
    return claims;
}

static number reduced_row(const forger *self, const opened *list, size_t count, matrix claims,
                          number alpha, size_t row)
{
    const ring *in = &self->in;
    number x = number_of(mod_multiply(in, in->generator, row_point(in, row)));
    number sum = {{0}};
    size_t claim = claims.rows;
    while (count--) {
        matrix values = self->values[list[count].tree];
        number inverse = number_invert(in, number_subtract(in, list[count].point, x));
        for (size_t column = values.columns; column--;) {
            number gap = number_subtract(in, number_at(claims, --claim),
                                         number_of(*cell(values, row, column)));
            sum = number_horner(in, sum, alpha, number_multiply(in, gap, inverse));
        }
    }
    return sum;
}

/* Returns the coefficients of what FRI tests, with its domain taken as the subgroup. */
static matrix open_at(forger *self, number zeta)
{
    const ring *in = &self->in;
    const stark_shape *shape = self->shape;
    number next = number_multiply(in, zeta, number_of(mod_root(in, self->of->trace.rows)));
    opened list[] = {{TREE_TRACE, zeta}, {TREE_TRACE, next}, {TREE_QUOTIENT, zeta}};
    size_t count = shape->info->opens_next_row ? 3 : 2;
    list[count - 1] = list[2];
    matrix claims = claims_at(self, list, count);
    if (self->how == CHEAT_FALSE_CLAIM || self->how == CHEAT_HIDDEN_CLAIM) {
        uint32_t *word = cell(claims, shape->info->columns - 1, 0);
        *word = mod_add(in, *word, 1);
    }
    separate(self, weft_opening_separator(shape));
    self->made->proof.claims = observe(self, claims);
    self->made->proof.batch_witness =
        grind(self, shape->parameters.batch_grinding, CHEAT_BATCH_WORK);
    number alpha = sample(self, &self->made->drawn.batching);

    claims = self->how == CHEAT_HIDDEN_CLAIM ? claims_at(self, list, count) : claims;
    matrix codeword = matrix_zero(two_to(shape->log_height), in->degree);
    for (size_t row = 0; row < codeword.rows; row++) {
        number_put(codeword, row, reduced_row(self, list, count, claims, alpha, row));
    }
    return interpolated(in, codeword, 1);
}

static void answer(forger *self, size_t tree, matrix indices)
{
    matrix leaves = self->leaves[tree];
    const merkle *plain = &self->trees[tree];
    tree_proof *proof = &self->made->proof.trees[tree];
    size_t height = two_to(self->shape->log_height);
    size_t arity = two_to(self->shape->trees[tree].log_arity);
    bool *known = keep(leaves.rows, sizeof *known);
    uint32_t *end = proof->values = keep(indices.rows * leaves.columns, sizeof *end);
    for (size_t query = 0; query < indices.rows; query++) {
        size_t row = indices.words[query] * leaves.rows * arity / height;
        known[row / arity] = true;
        for (size_t word = 0; word < leaves.columns; word++) {
            if (tree < TREE_FRI || word / self->in.degree != row % arity) {
                *end++ = *cell(leaves, row / arity, word);
            }
        }
    }
    /* With room for a test to add one. */
    matrix siblings = matrix_zero(indices.rows * plain->levels + 1, WEFT_DIGEST_WORDS);
    proof->siblings = siblings.words;
    for (unsigned level = 0; level < plain->levels; level++) {
        for (size_t node = 0; node < plain->layers[level].rows; node += 2) {
            if (known[node] != known[node + 1]) {
                memcpy(cell(siblings, proof->sibling_count++, 0),
                       cell(plain->layers[level], node + known[node], 0),
                       WEFT_DIGEST_WORDS * sizeof(uint32_t));
            }
            known[node / 2] = known[node] || known[node + 1];
        }
    }
}

static void run_fri(forger *self, matrix coefficients)
{
    const stark_shape *shape = self->shape;
    stark_proof *proof = &self->made->proof;
    separate(self, weft_fri_separator(shape));
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        commit(self, tree, evaluated(&self->in, coefficients, coefficients.rows, 1));
        proof->trees[tree].witness =
            grind(self, shape->parameters.commit_grinding, CHEAT_COMMIT_WORK);
        coefficients = folded(&self->in, coefficients, sample(self, &self->made->drawn.betas[tree]),
                              shape->trees[tree].log_arity);
    }
    proof->final_polynomial = observe(self, matrix_rows(coefficients, 0, shape->final_length));
    proof->query_witness = grind(self, shape->parameters.query_grinding, CHEAT_QUERY_WORK);
    matrix indices = challenger_indices(&self->transcript, shape->queries, shape->log_height);
    memcpy(self->made->drawn.indices, indices.words, indices.rows * sizeof(uint32_t));
    for (size_t tree = 0; tree < shape->tree_count; tree++) {
        answer(self, tree, indices);
    }
}

static void start_transcript(forger *self)
{
    const weft_stark_parameters *parameters = &self->shape->parameters;
    self->transcript.choice =
        (hash_choice){&self->in, (weft_hash)parameters->transcript, parameters->constants};
    if (parameters->seed) {
        challenger_seed(&self->transcript, parameters->seed, parameters->seed_size);
    } else {
        uint8_t seed[WEFT_SEED_SIZE];
        weft_error error;
        require_success(weft_stark_seed(seed, self->of->air, parameters, &error), &error);
        challenger_seed(&self->transcript, seed, sizeof seed);
    }
    separate(self, weft_stark_separator(self->shape));
}

forgery *forge(const statement *of, const weft_stark_parameters *parameters, cheat how)
{
    forgery *made = keep(1, sizeof *made);
    weft_error error;
    require_success(weft_shape_create(&made->shape, of->air, of->trace.rows, parameters, &error),
                    &error);
    forger self = {ring_of(of->in.field, made->shape.degree), how, of, made, .shape = &made->shape};
    start_transcript(&self);
    extend_and_commit(&self, TREE_TRACE, trace_coefficients(&self));
    observe(&self, (matrix){(uint32_t *)of->claim.public_values, of->claim.public_count, 1});
    extend_and_commit(&self, TREE_QUOTIENT,
                      chunk_coefficients(&self, sample(&self, &made->drawn.alpha)));
    made->proof.ood_witness = grind(&self, made->shape.parameters.ood_grinding, CHEAT_OOD_WORK);
    run_fri(&self, open_at(&self, sample(&self, &made->drawn.zeta)));
    return made;
}

weft_proof forged_bytes(forgery *of)
{
    weft_proof proof;
    weft_error error;
    require_success(weft_proof_encode(&proof, &of->shape, &of->proof, &error), &error);
    return kept_proof(proof);
}

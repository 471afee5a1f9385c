#include "tests/pipelines/stark_forger.h"

#include "pipelines/stark/witness.h"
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
    matrix *coefficients, *values; /* of each of the shape's matrices */
    matrix leaves[MAX_TREES][LOG_HEIGHTS];
    merkle trees[MAX_TREES];
    matrix *traces;
    weighted_circuit *circuits; /* of each table */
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

static void paste(matrix to, size_t column, matrix from)
{
    for (size_t row = 0; row < from.rows && from.columns; row++) {
        memcpy(cell(to, row, column), cell(from, row, 0), from.columns * sizeof(uint32_t));
    }
}

/* With zeros to the right and below. */
static matrix padded(matrix of, size_t rows, size_t columns)
{
    matrix larger = matrix_zero(rows, columns);
    paste(larger, 0, of);
    return larger;
}

/* The leaves have a matrix for each level, without columns where nothing joins. */
static void grow(forger *self, size_t tree)
{
    const weft_stark_parameters *parameters = &self->shape->parameters;
    matrix joining[LOG_HEIGHTS];
    size_t count = 0;
    for (size_t level = 0; level < LOG_HEIGHTS; level++) {
        joining[count] = self->leaves[tree][level];
        count += joining[count].columns > 0;
    }
    self->trees[tree] = merkle_of((hash_choice){&self->in, parameters->hash, parameters->constants},
                                  joining, count, (unsigned)parameters->cap_height);
    matrix cap = self->trees[tree].layers[self->trees[tree].levels];
    self->made->proof.trees[tree].cap = cap.words;
    challenger_observe(&self->transcript, cap);
}

static matrix *coefficients_of(const forger *self, size_t tree, size_t table)
{
    const matrix_shape *own = self->shape->matrices[table].in[tree];
    return own ? &self->coefficients[own - self->shape->trees[0].matrices] : NULL;
}

/* Masks, salts and random codewords are all zeros. */
static void commit(forger *self, size_t index)
{
    const tree_shape *tree = &self->shape->trees[index];
    for (unsigned level = 0; level <= tree->log_leaves; level++) {
        self->leaves[index][level] =
            matrix_zero(two_to(tree->log_leaves - level), tree->widths[level]);
    }
    for (const matrix_shape *own = tree->matrices; own < tree->matrices + tree->count; own++) {
        size_t m = (size_t)(own - self->shape->trees[0].matrices);
        self->coefficients[m] =
            padded(self->coefficients[m], size_max(1, self->coefficients[m].rows), own->columns);
        self->values[m] = evaluated(&self->in, self->coefficients[m], two_to(own->log_height),
                                    self->in.generator);
        paste(self->leaves[index][tree->log_leaves - own->log_height], own->first_column,
              matrix_montgomery(&self->in, self->values[m]));
    }
    if (tree->count) {
        grow(self, index);
    }
}

/* Bit-reversed, and repeated to this many rows. */
static matrix values_of(weft_trace given, size_t rows)
{
    matrix all = matrix_zero(rows, given.columns);
    for (size_t i = 0; i < rows * given.columns; i++) {
        *cell(all, i % rows, i / rows) = given.values[i / rows * given.rows + i % given.rows];
    }
    return given.columns ? matrix_reversed(all) : all;
}

static void take_table(forger *self, size_t t, const table_values *given)
{
    const ring *in = &self->in;
    const table_form *table = &self->shape->tables[t];
    const weft_table_info *info = table->info;
    size_t rows = given->trace->rows;
    matrix own = {(uint32_t *)given->trace->values, rows, info->columns};
    self->traces[t] = matrix_reversed(padded(own, rows, info->columns + info->added_columns));
    paste(self->traces[t], info->columns,
          values_of((weft_trace){given->added, rows, .columns = info->added_columns}, rows));
    matrix trace = padded(interpolated(in, self->traces[t], 1), rows + 1, self->traces[t].columns);
    *cell(trace, rows, trace.columns - 1) =
        self->how == CHEAT_HIGH_DEGREE && t == self->shape->info->tables - 1;
    *coefficients_of(self, TREE_TRACE, t) = trace;
    weighted_circuit *circuit = &self->circuits[t];
    *circuit = (weighted_circuit){&table->contents->circuit, given->public_values,
                                  .preprocessed = values_of(table->contents->preprocessed, rows),
                                  .periodic = values_of(table->contents->periodic, rows)};
    if (info->preprocessed_columns) {
        *coefficients_of(self, TREE_PREPROCESSED, t) = interpolated(
            in,
            padded(circuit->preprocessed, rows << self->shape->hiding, info->preprocessed_columns),
            1);
    }
}

static void commit_sums(forger *self)
{
    const stark_shape *shape = self->shape;
    const tree_shape *tree = &shape->trees[TREE_SUMS];
    self->made->proof.lookup_witness =
        grind(self, shape->parameters.lookup_grinding, CHEAT_LOOKUP_WORK);
    plain_lookups common = {.widest = weft_air_widest_tuple(shape->air)};
    common.alpha = sample(self, &self->made->drawn.stark.lookup_alpha);
    common.beta = sample(self, &self->made->drawn.stark.lookup_beta);
    matrix totals = matrix_zero(tree->count, self->in.degree);
    number balance = {{0}};
    for (size_t m = 0; m < tree->count; m++) {
        size_t t = tree->matrices[m].table;
        plain_lookups *own = &self->circuits[t].lookups;
        *own = common;
        own->fractions = shape->tables[t].fractions;
        own->count = shape->tables[t].fraction_count;
        matrix sums = plain_sums(&own->total, &self->in, self->circuits[t], self->traces[t]);
        balance = number_add(&self->in, balance, own->total);
        if (m + 1 == tree->count) {
            hide_imbalance(&self->in, self->how, sums, &own->total, balance);
        }
        *coefficients_of(self, TREE_SUMS, t) = interpolated(&self->in, sums, 1);
        number_put(totals, m, own->total);
    }
    commit(self, TREE_SUMS);
    self->made->proof.totals = observe(self, totals);
}

static matrix extended(const forger *self, const matrix *coefficients, size_t rows)
{
    return coefficients && coefficients->columns
               ? evaluated(&self->in, *coefficients, rows, self->in.generator)
               : (matrix){0};
}

/* Chunk i interpolates every point of the quotient's domain whose index leaves the remainder i. */
static void cut_quotient(forger *self, size_t t, number alpha)
{
    const ring *in = &self->in;
    size_t rows = self->traces[t].rows;
    size_t chunks = two_to(self->shape->tables[t].log_chunks);
    weighted_circuit circuit = self->circuits[t];
    matrix periodic =
        circuit.periodic.columns ? interpolated(in, circuit.periodic, 1) : circuit.periodic;
    circuit.alpha = alpha;
    circuit.periodic = extended(self, &periodic, rows * chunks);
    circuit.preprocessed =
        extended(self, coefficients_of(self, TREE_PREPROCESSED, t), rows * chunks);
    circuit.lookups.sums = extended(self, coefficients_of(self, TREE_SUMS, t), rows * chunks);
    matrix quotient = plain_quotient(
        in, circuit, extended(self, coefficients_of(self, TREE_TRACE, t), rows * chunks), rows,
        in->generator);
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        size_t first = reversed_row(chunk, chunks) * rows;
        coefficients_of(self, TREE_QUOTIENT, t)[chunk] =
            interpolated(in, matrix_rows(quotient, first, rows),
                         mod_multiply(in, in->generator, row_point(in, first)));
    }
}

static number point_of(const forger *self, const matrix_shape *own, unsigned point, number zeta)
{
    return point ? number_multiply(&self->in, zeta,
                                   number_of(mod_root(&self->in, self->traces[own->table].rows)))
                 : zeta;
}

static matrix claims_at(const forger *self, number zeta)
{
    matrix claims = matrix_zero(self->shape->claims, self->in.degree);
    for (size_t m = 0, claim = 0; m < self->shape->matrix_count; m++) {
        const matrix_shape *own = &self->shape->trees[0].matrices[m];
        for (size_t i = 0; i < own->points * own->columns; i++) {
            number_put(claims, claim++,
                       value_at(&self->in, self->coefficients[m], i % own->columns,
                                point_of(self, own, i >= own->columns, zeta)));
        }
    }
    return claims;
}

/* Horner's rule runs over each height's claims from the last to the first. */
static void reduce(const forger *self, matrix *codewords, matrix claims, number zeta, number alpha)
{
    const ring *in = &self->in;
    for (size_t m = self->shape->matrix_count; m--;) {
        const matrix_shape *own = &self->shape->trees[0].matrices[m];
        matrix *codeword = &codewords[own->log_height];
        *codeword = codeword->rows ? *codeword : matrix_zero(two_to(own->log_height), in->degree);
        for (size_t row = 0; row < codeword->rows; row++) {
            number x = number_of(mod_multiply(in, in->generator, row_point(in, row)));
            number sum = number_at(*codeword, row);
            for (unsigned point = own->points; point--;) {
                number inverse =
                    number_invert(in, number_subtract(in, point_of(self, own, point, zeta), x));
                for (size_t column = own->columns; column--;) {
                    number gap = number_subtract(
                        in, number_at(claims, own->first_claim + point * own->columns + column),
                        number_of(*cell(self->values[m], row, column)));
                    sum = number_horner(in, sum, alpha, number_multiply(in, gap, inverse));
                }
            }
            number_put(*codeword, row, sum);
        }
    }
}

static void open_at(forger *self, matrix *codewords, number zeta)
{
    const stark_shape *shape = self->shape;
    matrix claims = claims_at(self, zeta);
    if (self->how == CHEAT_FALSE_CLAIM || self->how == CHEAT_HIDDEN_CLAIM) {
        const matrix_shape *last = shape->matrices[shape->info->tables - 1].in[TREE_TRACE];
        uint32_t *word = cell(claims, last->first_claim + last->columns - 1, 0);
        *word = mod_add(&self->in, *word, 1);
    }
    separate(self, weft_opening_separator(shape));
    self->made->proof.claims = observe(self, claims);
    self->made->proof.batch_witness =
        grind(self, shape->parameters.batch_grinding, CHEAT_BATCH_WORK);
    number alpha = sample(self, &self->made->drawn.batching);
    reduce(self, codewords, self->how == CHEAT_HIDDEN_CLAIM ? claims_at(self, zeta) : claims, zeta,
           alpha);
}

static void answer(forger *self, size_t tree, matrix indices)
{
    const tree_shape *shape = &self->shape->trees[tree];
    const merkle *plain = &self->trees[tree];
    tree_proof *proof = &self->made->proof.trees[tree];
    size_t arity = two_to(shape->log_arity);
    bool *known = keep(two_to(shape->log_leaves), sizeof *known);
    uint32_t *end = proof->values = keep(indices.rows * shape->leaf_words, sizeof *end);
    for (size_t query = 0; query < indices.rows; query++) {
        size_t row = indices.words[query] >>
                     (self->shape->log_height - shape->log_leaves - shape->log_arity);
        known[row / arity] = true;
        for (unsigned level = 0; level <= shape->log_leaves; level++) {
            for (size_t word = 0; word < shape->widths[level]; word++) {
                if (tree < TREE_FRI || word / self->in.degree != row % arity) {
                    *end++ = *cell(self->leaves[tree][level], row / arity >> level, word);
                }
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

/* Of coefficients, with each codeword's domain taken as the subgroup. */
static matrix fold_and_take_in(const ring *in, matrix coefficients, number beta, unsigned log_arity,
                               matrix shorter)
{
    coefficients = folded(in, coefficients, beta, log_arity);
    while (log_arity--) {
        beta = number_multiply(in, beta, beta);
    }
    matrix added = shorter.rows ? interpolated(in, shorter, 1) : shorter;
    for (size_t row = 0; row < added.rows; row++) {
        number_put(coefficients, row,
                   number_horner(in, beta, number_at(added, row), number_at(coefficients, row)));
    }
    return coefficients;
}

static void run_fri(forger *self, const matrix *codewords)
{
    const ring *in = &self->in;
    const stark_shape *shape = self->shape;
    stark_proof *proof = &self->made->proof;
    matrix coefficients = interpolated(in, codewords[shape->log_height], 1);
    separate(self, weft_fri_separator(shape));
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        const tree_shape *own = &shape->trees[tree];
        matrix values = matrix_montgomery(in, evaluated(in, coefficients, coefficients.rows, 1));
        self->leaves[tree][0] =
            padded(joined_rows(values, own->log_arity), two_to(own->log_leaves), own->leaf_words);
        grow(self, tree);
        proof->trees[tree].witness =
            grind(self, shape->parameters.commit_grinding, CHEAT_COMMIT_WORK);
        coefficients = fold_and_take_in(
            in, coefficients, sample(self, &self->made->drawn.betas[tree]), own->log_arity,
            self->how == CHEAT_SKIPPED_TABLE ? (matrix){0} : codewords[own->log_leaves]);
    }
    proof->final_polynomial = observe(self, matrix_rows(coefficients, 0, shape->final_length));
    proof->query_witness = grind(self, shape->parameters.query_grinding, CHEAT_QUERY_WORK);
    matrix indices = challenger_indices(&self->transcript, shape->queries, shape->log_height);
    memcpy(self->made->drawn.indices, indices.words, indices.rows * sizeof(uint32_t));
    for (size_t tree = 0; tree < shape->tree_count; tree++) {
        if (shape->trees[tree].cap) {
            answer(self, tree, indices);
        }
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
    for (size_t t = 0; self->shape->info->batched && t < self->shape->info->tables; t++) {
        matrix height = matrix_zero(1, self->in.degree);
        *height.words = self->shape->tables[t].log_rows + self->shape->hiding;
        observe(self, height);
    }
}

static void prove(forger *self)
{
    const stark_shape *shape = self->shape;
    stark_challenges *drawn = &self->made->drawn.stark;
    matrix public_values = {(uint32_t *)self->of->claim.public_values, self->of->claim.public_count,
                            1};
    start_transcript(self);
    commit(self, TREE_TRACE);
    observe(self, shape->info->batched ? public_values : matrix_zero(0, 1));
    commit(self, TREE_PREPROCESSED);
    observe(self, shape->info->batched ? matrix_zero(0, 1) : public_values);
    if (shape->trees[TREE_SUMS].count) {
        commit_sums(self);
    }
    number alpha = sample(self, &drawn->alpha);
    for (size_t t = 0; t < shape->info->tables; t++) {
        cut_quotient(self, t, alpha);
    }
    commit(self, TREE_QUOTIENT);
    commit(self, TREE_RANDOM);
    self->made->proof.ood_witness = grind(self, shape->parameters.ood_grinding, CHEAT_OOD_WORK);
    matrix codewords[LOG_HEIGHTS] = {{0}};
    open_at(self, codewords, sample(self, &drawn->zeta));
    run_fri(self, codewords);
}

/* Moves what the shape has allocated to memory that lasts as long as the forgery. */
static void keep_shape(stark_shape *shape)
{
    stark_shape made = *shape;
    size_t tables = made.info->tables;
    const matrix_shape *before = made.trees[0].matrices;
    matrix_shape *after =
        memcpy(keep(made.matrix_count, sizeof *after), before, made.matrix_count * sizeof *after);
    shape->tables = keep(tables, sizeof *made.tables);
    shape->matrices = keep(tables, sizeof *made.matrices);
    for (size_t t = 0; t < tables; t++) {
        size_t size = made.tables[t].fraction_count * sizeof(weft_fraction);
        shape->tables[t] = made.tables[t];
        shape->tables[t].fractions = memcpy(keep(size + 1, 1), made.tables[t].fractions, size);
        for (size_t tree = 0; tree < TREE_FRI; tree++) {
            const matrix_shape *own = made.matrices[t].in[tree];
            shape->matrices[t].in[tree] = own ? after + (own - before) : NULL;
            shape->trees[tree].matrices = after + (made.trees[tree].matrices - before);
        }
    }
    weft_shape_destroy(&made);
}

forgery *forge(const statement *of, const weft_stark_parameters *parameters, cheat how)
{
    forgery *made = keep(1, sizeof *made);
    weft_witness witness = witness_of(of, (weft_layout){0});
    size_t tables = witness.trace_count;
    prepared_witness prepared;
    weft_error error;
    require_success(weft_shape_create(&made->shape, of->air, heights_of(of), parameters, &error),
                    &error);
    keep_shape(&made->shape);
    require_success(weft_witness_prepare(&prepared, of->air, &witness, false, &error), &error);
    forger self = {ring_of(of->in.field, made->shape.degree), how, of, made, .shape = &made->shape};
    self.coefficients = keep(made->shape.matrix_count, sizeof(matrix));
    self.values = keep(made->shape.matrix_count, sizeof(matrix));
    self.traces = keep(tables, sizeof(matrix));
    self.circuits = keep(tables, sizeof(weighted_circuit));
    for (size_t t = 0; t < tables; t++) {
        take_table(&self, t, &prepared.tables[t]);
    }
    weft_witness_release(&prepared);
    prove(&self);
    return made;
}

weft_proof forged_bytes(forgery *of)
{
    weft_proof proof;
    weft_error error;
    require_success(weft_proof_encode(&proof, &of->shape, &of->proof, &error), &error);
    return kept_proof(proof);
}

#include "tests/support/statement.h"

#include <stdio.h>
#include <string.h>

#include "tests/support/check.h"
#include "tests/support/random.h"
#include "tests/support/reference/hash.h"

#define MOST_FACTORS 16

typedef struct draft {
    statement made;
    weft_air_builder *builder;
    weft_expr *columns;
    uint32_t *public_values;
} draft;

/* Makes the column a product of earlier ones plus a constant; or else plus its own previous row. */
static void define_column(draft *self, size_t column, unsigned degree, bool accumulates)
{
    const ring *in = &self->made.in;
    matrix trace = self->made.trace;
    weft_air_builder *builder = self->builder;
    size_t factors[MOST_FACTORS];
    weft_expr product = weft_air_constant(builder, 1);
    for (unsigned i = 0; i < degree; i++) {
        factors[i] = random_between(0, column - 1);
        product = weft_air_mul(builder, product, self->columns[factors[i]]);
    }
    uint32_t constant = *matrix_random(in, 1, 1).words;
    weft_expr own = self->columns[column];
    weft_expr addend = accumulates ? own : weft_air_constant(builder, constant);
    weft_air_assert(builder, accumulates ? WEFT_TRANSITION : WEFT_EVERY,
                    accumulates ? weft_air_next(builder, own) : own,
                    weft_air_add(builder, product, addend));
    for (size_t row = 0; row + accumulates < trace.rows; row++) {
        uint32_t value = 1;
        for (unsigned i = 0; i < degree; i++) {
            value = mod_multiply(in, value, *cell(trace, row, factors[i]));
        }
        *cell(trace, row + accumulates, column) =
            mod_add(in, value, accumulates ? *cell(trace, row, column) : constant);
    }
}

static void publish(draft *self, weft_selector selector, const char *name)
{
    matrix trace = self->made.trace;
    size_t column = random_between(0, trace.columns - 2);
    self->public_values[self->made.claim.public_count++] =
        *cell(trace, selector == WEFT_FIRST ? 0 : trace.rows - 1, column);
    weft_air_assert(self->builder, selector, self->columns[column],
                    weft_air_public(self->builder, name));
}

statement random_statement(statement_shape shape)
{
    note("%s, 2^%u x %zu, degree %u", weft_field_describe(shape.field)->name, shape.log_rows,
         shape.columns, shape.degree);
    draft self = {{.in = ring_of(shape.field, 1)},
                  weft_air_begin(shape.field),
                  keep(shape.columns, sizeof(weft_expr)),
                  keep(2, sizeof(uint32_t))};
    self.made.trace = matrix_uniform(&self.made.in, (size_t)1 << shape.log_rows, shape.columns);
    self.made.claim.public_values = self.public_values;
    weft_air_set_witness_public(self.builder);
    bool reads_next_row = !random_one_in(3);
    for (size_t column = 0; column < shape.columns; column++) {
        char name[32];
        (void)snprintf(name, sizeof name, "c%zu", column);
        self.columns[column] = weft_air_column(self.builder, name);
        if (column && column + 1 < shape.columns) {
            unsigned degree = column == 1 ? shape.degree : random_between(1, shape.degree);
            define_column(&self, column, degree, reads_next_row && random_one_in(2));
        }
    }
    publish(&self, WEFT_FIRST, "first");
    if (random_one_in(2)) {
        publish(&self, WEFT_LAST, "last");
    }
    weft_error error;
    require_success(weft_air_finish(&self.made.air, self.builder, &error), &error);
    return self.made;
}

weft_stark_parameters random_parameters(const statement *of, weft_hash hash)
{
    unsigned log_rows = (unsigned)__builtin_ctzll(of->trace.rows);
    weft_stark_parameters made = {.hash = hash, .constants = random_constants(&of->in)};
    made.transcript = !weft_hash_is_poseidon2(hash)
                          ? (int)hash
                          : (int)random_between(WEFT_POSEIDON2_16, WEFT_POSEIDON2_24);
    made.extension_degree = (int)random_between(WEFT_MIN_EXTENSION, WEFT_MAX_EXTENSION);
    made.log_blowup = (int)random_between(1, 3);
    made.max_log_arity = (int)random_between(1, random_one_in(4) ? WEFT_MAX_LOG_ARITY : 3);
    made.log_final_length = (int)random_between(0, log_rows ? log_rows - 1 : 0);
    made.cap_height = (int)random_between(0, 5);
    made.queries = (int)random_size(6);
    made.ood_grinding = (int)random_between(0, 4);
    made.batch_grinding = (int)random_between(0, 4);
    made.commit_grinding = (int)random_between(0, 4);
    made.query_grinding = (int)random_between(0, 7);
    if (random_one_in(3)) {
        made.seed = matrix_random(&of->in, 1, 12).words;
        made.seed_size = sizeof(uint32_t) * random_between(0, 12);
    }
    note("%s, extension %d, blowup 2^%d, arity 2^%d, final 2^%d, cap 2^%d, %d queries",
         weft_hash_name(hash), made.extension_degree, made.log_blowup, made.max_log_arity,
         made.log_final_length, made.cap_height, made.queries);
    return made;
}

static weft_trace laid_out(const ring *in, matrix trace, weft_layout layout)
{
    matrix words = layout.montgomery ? matrix_montgomery(in, trace) : trace;
    words = layout.column_major ? matrix_transposed(words) : words;
    return (weft_trace){words.words, trace.rows, trace.columns, layout};
}

weft_trace trace_in(const statement *of, weft_layout layout)
{
    return laid_out(&of->in, of->trace, layout);
}

weft_witness witness_of(const statement *of, weft_layout layout)
{
    size_t tables = weft_air_describe(of->air)->tables;
    weft_trace *traces = keep(tables, sizeof *traces);
    for (size_t t = 0; t < tables; t++) {
        traces[t] = laid_out(&of->in, t ? of->others[t - 1] : of->trace, layout);
    }
    return (weft_witness){traces, tables, of->claim.public_values, of->claim.public_count};
}

const size_t *heights_of(const statement *of)
{
    size_t tables = weft_air_describe(of->air)->tables;
    size_t *rows = keep(tables, sizeof *rows);
    for (size_t t = 0; t < tables; t++) {
        rows[t] = t ? of->others[t - 1].rows : of->trace.rows;
    }
    return rows;
}

weft_status prove_trace(weft_proof *proof, weft_stark_prover *prover, const weft_trace *trace,
                        weft_stark_claim claim, const weft_observer *observer, weft_error *error)
{
    weft_witness witness = {trace, 1, claim.public_values, claim.public_count};
    return weft_stark_prove(proof, prover, &witness, observer, error);
}

const weft_plan_info *prover_plan_of(weft_stark_prover *prover, weft_trace trace)
{
    const weft_plan *plan;
    weft_error error;
    require_success(weft_stark_prover_plan(&plan, prover, &trace, &error), &error);
    return weft_plan_describe(plan);
}

weft_stark_prover *prover_of(weft_runtime *runtime, const statement *of,
                             const weft_stark_parameters *parameters, weft_layout layout)
{
    weft_stark_prover *prover;
    weft_error error;
    require_success(weft_stark_prover_create(&prover, runtime, of->air, parameters, &error),
                    &error);
    require_success(weft_stark_prover_plan(NULL, prover, witness_of(of, layout).traces, &error),
                    &error);
    return prover;
}

weft_proof proof_of(weft_runtime *runtime, const statement *of,
                    const weft_stark_parameters *parameters, weft_layout layout)
{
    weft_stark_prover *prover = prover_of(runtime, of, parameters, layout);
    weft_witness witness = witness_of(of, layout);
    weft_proof proof;
    weft_error error;
    require_success(weft_stark_prove(&proof, prover, &witness, NULL, &error), &error);
    weft_stark_prover_destroy(prover);
    return kept_proof(proof);
}

weft_proof kept_proof(weft_proof proof)
{
    uint8_t *bytes = memcpy(keep(proof.size, 1), proof.bytes, proof.size);
    weft_proof copy = {bytes, proof.size, bytes + (proof.bare - proof.bytes), proof.bare_size};
    weft_proof_free(&proof);
    return copy;
}

bool same_proof(weft_proof one, weft_proof other)
{
    return one.size == other.size && memcmp(one.bytes, other.bytes, one.size) == 0;
}

weft_status verify_leniently(const statement *of, weft_proof proof,
                             const weft_stark_parameters *parameters, weft_error *error)
{
    weft_stark_parameters lenient = weft_stark_defaults();
    lenient.security = 0;
    lenient.constants = parameters->constants;
    lenient.seed = parameters->seed;
    lenient.seed_size = parameters->seed_size;
    return weft_stark_verify(NULL, of->air, proof.bytes, proof.size, &of->claim, &lenient, error);
}

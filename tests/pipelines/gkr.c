/* The GKR prover and verifier, their bytes, and the verifier of the general sumcheck. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/gkr_case.h"

/* One for each field and extension. */
#define SEEDS 5

static const weft_gkr_instance mixed[] = {{WEFT_GRAND_PRODUCT, 4},
                                          {WEFT_LOGUP_SINGLES, 3},
                                          {WEFT_LOGUP_MULTIPLICITIES, 1},
                                          {WEFT_LOGUP_GENERIC, 4}};

static void require_true_claims(const gkr_case *self, const gkr_outcome *outcome)
{
    const ring *in = &self->in;
    matrix point = matrix_zero(outcome->point.rows, in->degree);
    for (size_t i = 0; i < point.rows * point.columns; i++) {
        point.words[i] = canonical_of(in, outcome->point.words[i]);
    }
    for (size_t i = 0, row = 0; i < self->batch.count; i++) {
        size_t variables = self->batch.instances[i].variables;
        matrix own = matrix_rows(point, point.rows - variables, variables);
        matrix tables[] = {self->layers[i].numerators, self->layers[i].values};
        for (int t = self->layers[i].kind == WEFT_GRAND_PRODUCT; t < 2; t++, row++) {
            number value =
                tables[t].rows ? number_at(table_fix_all(in, tables[t], own), 0) : number_of(1);
            for (size_t k = 0; k < in->degree; k++) {
                REQUIRE(*cell(outcome->claims, row, k) == montgomery_of(in, value.c[k]),
                        "claim %zu is false", row);
            }
        }
    }
}

Test(gkr, proofs_reduce_to_true_claims_on_any_machine)
{
    weft_runtime *one = runtime_with((weft_runtime_options){.cpus = 1});
    weft_runtime *three = runtime_with((weft_runtime_options){.cpus = 3, .grain = 2e-5});
    for (unsigned seed = 0; seed < 4 * SEEDS; seed++) {
        weft_gkr_instance instances[12];
        random_seed(seed);
        for (size_t i = 0; i < COUNT(instances); i++) {
            instances[i] = (weft_gkr_instance){(seed + i) % WEFT_LAYER_KIND_COUNT,
                                               i == 1 ? 16 - seed / 3 : random_between(1, 10)};
        }
        gkr_case self = gkr_case_of(seed, instances, random_between(2, COUNT(instances)));
        gkr_outcome proved = gkr_prove_on(one, &self);
        gkr_outcome spread = gkr_prove_on(three, &self);
        require_same_outcome(&spread, &proved);
        gkr_outcome reduced = gkr_room(&self);
        reduced.proof = proved.proof;
        weft_error error;
        require_success(gkr_verdict(&reduced, &self, &error), &error);
        require_same_outcome(&reduced, &proved);
        require_true_claims(&self, &reduced);
    }
    weft_runtime_destroy(three);
    weft_runtime_destroy(one);
}

Test(gkr, a_prover_takes_new_inputs_and_refuses_bad_ones)
{
    static const weft_gkr_instance instances[] = {{WEFT_LOGUP_GENERIC, 2},
                                                  {WEFT_LOGUP_MULTIPLICITIES, 12}};
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 2, .grain = 1e-6});
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        gkr_case self = gkr_case_of(seed, instances, COUNT(instances));
        weft_gkr_prover *prover = gkr_prover_of(runtime, &self);
        const uint32_t *words[] = {self.inputs[0].numerators + 3, self.inputs[0].values,
                                   self.inputs[1].numerators + 4095, self.inputs[1].values + 9999};
        gkr_outcome outcome;
        weft_error error;
        for (size_t i = 0; i < COUNT(words); i++) {
            *(uint32_t *)words[i] =
                i % 2 ? UINT32_MAX : self.in.modulus + (self.in.field == WEFT_M31);
            require_failure(gkr_attempt(&outcome, prover, &self, NULL, &error), &error,
                            WEFT_INVALID, i < 2 ? "input 0 has a word" : "input 1 has a word");
            cr_assert_eq(outcome.channel.blake2s.digest[0], 0);
            *(uint32_t *)words[i] = 0;
        }
        self.inputs[1].numerators = NULL;
        require_failure(gkr_attempt(&outcome, prover, &self, NULL, &error), &error, WEFT_INVALID,
                        "also numerators");
        self = gkr_case_of(seed + 20, instances, COUNT(instances));
        require_success(gkr_attempt(&outcome, prover, &self, NULL, &error), &error);
        require_true_claims(&self, &outcome);
        weft_gkr_prover_destroy(prover);
    }
    weft_runtime_destroy(runtime);
}

Test(gkr, bad_batches)
{
    const struct {
        weft_gkr_batch batch;
        const char *cause;
    } cases[] = {
        {{WEFT_M31, 5, mixed, 1}, "degree 4"},
        {{WEFT_KOALABEAR, 3, mixed, 1}, "degree 4 or 5"},
        {{WEFT_FIELD_COUNT, 4, mixed, 1}, "unknown field"},
        {{WEFT_M31, 4, mixed, 0}, "from 1 to 4096"},
        {{WEFT_M31, 4, mixed, WEFT_MAX_GKR_INSTANCES + 1}, "from 1 to 4096"},
        {{WEFT_M31, 4, &(weft_gkr_instance){WEFT_LAYER_KIND_COUNT, 1}, 1}, "unknown kind"},
        {{WEFT_M31, 4, &(weft_gkr_instance){WEFT_GRAND_PRODUCT, 0}, 1}, "2^0 rows"},
        {{WEFT_M31, 4, &(weft_gkr_instance){WEFT_GRAND_PRODUCT, 31}, 1}, "2^31 rows"},
        {{WEFT_KOALABEAR, 4, mixed, 1}, "transcript"},
    };
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    for (size_t i = 0; i < COUNT(cases); i++) {
        const weft_gkr_batch *batch = &cases[i].batch;
        weft_gkr_prover *prover = NULL;
        weft_error error;
        require_failure(
            weft_gkr_prover_create(&prover, runtime, batch, &(weft_gkr_options){0}, &error), &error,
            WEFT_INVALID, cases[i].cause);
        require_failure(weft_gkr_reduce(NULL, NULL, batch, NULL, (weft_host_challenger){0}, &error),
                        &error, WEFT_INVALID, cases[i].cause);
    }
    weft_runtime_destroy(runtime);
}

static gkr_outcome forged(const gkr_case *self, gkr_cheat cheat)
{
    fiat_shamir channel = {&self->in,
                           .plonky3.choice = {&self->in, .hash = self->options.transcript.hash}};
    gkr_outcome outcome = gkr_room(self);
    outcome.proof = matrix_montgomery(
        &self->in, gkr_by_definition(&channel, self->layers, self->batch.count, cheat).proof);
    return outcome;
}

static void require_caught(gkr_cheat cheat, const char *cause)
{
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        gkr_case self = gkr_case_of(seed, mixed, COUNT(mixed));
        weft_error error;
        gkr_outcome outcome = forged(&self, GKR_HONEST);
        require_success(gkr_verdict(&outcome, &self, &error), &error);
        outcome = forged(&self, cheat);
        require_failure(gkr_verdict(&outcome, &self, &error), &error, WEFT_REJECTED, cause);
    }
}

Test(soundness, gkr_with_a_false_output_and_a_gate_that_gives_it)
{
    require_caught(GKR_FALSE_GATE, "round 0 of layer 1");
}

Test(soundness, gkr_with_rounds_that_fit_a_false_claim)
{
    require_caught(GKR_FALSE_ROUNDS, "the gates of layer 1");
}

Test(soundness, gkr_with_numerators_where_there_are_none)
{
    weft_gkr_instance instance = {WEFT_LOGUP_MULTIPLICITIES, 5};
    gkr_case self = gkr_case_of(0, &instance, 1);
    *self.layers[0].numerators.words = 2;
    gkr_outcome outcome = forged(&self, GKR_HONEST);
    instance.kind = WEFT_LOGUP_SINGLES;
    weft_error error;
    require_failure(gkr_verdict(&outcome, &self, &error), &error, WEFT_REJECTED, "are not 1");
}

Test(soundness, gkr_with_any_changed_word)
{
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        gkr_case self = gkr_case_of(seed, mixed, COUNT(mixed));
        gkr_outcome outcome = forged(&self, GKR_HONEST);
        for (size_t i = 0; i < outcome.proof.rows * outcome.proof.columns; i++) {
            uint32_t word = outcome.proof.words[i];
            weft_error error;
            outcome.proof.words[i] = mod_add(&self.in, word, 1);
            cr_assert_eq(gkr_verdict(&outcome, &self, &error), WEFT_REJECTED, "word %zu", i);
            outcome.proof.words[i] = word + self.in.modulus;
            require_failure(gkr_verdict(&outcome, &self, &error), &error, WEFT_INVALID,
                            "not in the field");
            outcome.proof.words[i] = word;
        }
    }
}

Test(soundness, gkr_has_one_encoding)
{
    for (unsigned seed = 0; seed < SEEDS; seed++) {
        gkr_case self = gkr_case_of(seed, mixed, COUNT(mixed));
        matrix proof = forged(&self, GKR_HONEST).proof;
        size_t words = proof.rows * proof.columns;
        size_t size = weft_gkr_encoded_size(&self.batch);
        size_t header = 12 + 2 * COUNT(mixed);
        cr_assert_eq(size, header + 4 * words);
        uint8_t *bytes = keep(size + 1, 1);
        uint32_t *read = keep(words, sizeof *read);
        weft_error error;
        require_success(weft_gkr_encode(bytes, &self.batch, proof.words, &error), &error);
        cr_assert_eq(bytes[header], canonical_of(&self.in, *proof.words) & 0xff);
        require_success(weft_gkr_decode(read, &self.batch, bytes, size, &error), &error);
        cr_assert_arr_eq(read, proof.words, words * sizeof *read);
        for (size_t other = 0; other <= size + 1; other += other + 1 == size ? 2 : 1) {
            require_failure(weft_gkr_decode(read, &self.batch, bytes, other, &error), &error,
                            WEFT_INVALID, "bytes in place of");
        }
        for (size_t at = 0; at < size; at += at < header + 3 ? 1 : 4) {
            bytes[at] ^= 0x80;
            if (at < header || at >= header + 3) {
                require_failure(weft_gkr_decode(read, &self.batch, bytes, size, &error), &error,
                                WEFT_INVALID, at < header ? "GKR proof" : "not in the field");
            }
            bytes[at] ^= 0x80;
        }
    }
}

static number power_of(const ring *in, number x, unsigned exponent)
{
    return exponent ? number_multiply(in, x, power_of(in, x, exponent - 1)) : number_of(1);
}

static matrix rows_of(const weft_run *run, weft_view view)
{
    weft_tile tile = weft_run_read(run, view);
    matrix rows = matrix_zero(tile.rows, tile.columns);
    for (size_t i = 0; i < tile.rows * tile.columns; i++) {
        rows.words[i] = tile.words[i % tile.columns * tile.stride + i / tile.columns];
    }
    return rows;
}

/* The sum of a table's powers, claimed truly and then falsely. */
static void try_power_sum(weft_runtime *runtime, unsigned seed, unsigned degree)
{
    gkr_case self = gkr_case_of(seed, mixed, 1);
    const ring *in = &self.in;
    matrix table = self.layers[0].values;
    weft_graph *graph = graph_for(runtime);
    matrix given = matrix_transposed(matrix_montgomery(in, table));
    weft_sum sum = {in->field,
                    in->degree,
                    1,
                    1,
                    .products = {{degree, {0}}},
                    .tables = {weft_constant(graph, "table", given.words, table.rows, in->degree)}};
    weft_challenger channel = {0};
    if (in->field == WEFT_M31) {
        channel.blake2s = weft_blake2s_open(graph, (weft_view){0});
    } else {
        channel.channel = weft_channel_open(graph, &self.options.transcript, (weft_view){0});
    }
    weft_sumcheck_views views = weft_sumcheck(graph, &sum, channel);
    weft_output(graph, views.proof);
    weft_plan *plan = plan_of(runtime, graph);
    weft_run *run = run_of(plan);
    execute(run);
    for (uint32_t excess = 0; excess < 2; excess++) {
        number total = number_of(excess);
        for (size_t row = 0; row < table.rows; row++) {
            total = number_add(in, total, power_of(in, number_at(table, row), degree));
        }
        matrix claim = matrix_montgomery(in, (matrix){total.c, 1, in->degree});
        matrix point = matrix_zero(mixed->variables, in->degree);
        weft_blake2s_channel fresh = {0};
        weft_host_challenger host = {.blake2s = &fresh};
        weft_error error;
        if (in->field != WEFT_M31) {
            host.blake2s = NULL;
            require_success(
                weft_transcript_create(&host.transcript, &self.options.transcript, &error), &error);
        }
        weft_sumcheck_shape shape = {in->field, in->degree, mixed->variables, degree};
        require_success(weft_sumcheck_reduce(point.words, claim.words, shape,
                                             rows_of(run, views.proof).words, host, &error),
                        &error);
        weft_transcript_destroy(host.transcript);
        for (size_t i = 0; i < point.rows * point.columns; i++) {
            point.words[i] = canonical_of(in, point.words[i]);
        }
        number value = power_of(in, number_at(table_fix_all(in, table, point), 0), degree);
        matrix expected = matrix_montgomery(in, (matrix){value.c, 1, in->degree});
        bool same = memcmp(claim.words, expected.words, in->degree * sizeof *claim.words) == 0;
        REQUIRE(same == !excess, "degree %u, with a claim off by %u", degree, excess);
    }
    weft_run_close(run);
    weft_plan_destroy(plan);
}

Test(sumcheck, only_a_true_sum_reduces_to_a_true_value)
{
    weft_runtime *runtime = runtime_with((weft_runtime_options){.cpus = 1});
    for (unsigned seed = 0; seed < SEEDS * WEFT_MAX_SUM_FACTORS; seed++) {
        try_power_sum(runtime, seed, 1 + seed / SEEDS);
    }
    weft_runtime_destroy(runtime);
}

#include "tests/support/gkr_case.h"

#include <string.h>

static const uint32_t *laid_out(const gkr_case *self, matrix canonical)
{
    if (!canonical.rows) {
        return NULL;
    }
    size_t run = self->options.packed ? 16 : canonical.rows;
    uint32_t *words = keep((canonical.rows + 16) * canonical.columns, sizeof *words);
    for (size_t row = 0; row < canonical.rows; row++) {
        for (size_t k = 0; k < canonical.columns; k++) {
            words[(row / run * canonical.columns + k) * run + row % run] =
                montgomery_of(&self->in, *cell(canonical, row, k));
        }
    }
    return words;
}

gkr_case gkr_case_of(unsigned seed, const weft_gkr_instance *instances, size_t count)
{
    static const weft_field fields[] = {WEFT_M31, WEFT_BABYBEAR, WEFT_KOALABEAR, WEFT_BABYBEAR,
                                        WEFT_KOALABEAR};
    begin_case();
    random_seed(seed);
    note("seed %u", seed);
    ring in = ring_of(fields[seed % 5], seed % 5 < 3 ? 4 : 5);
    gkr_case self = {in,
                     {in.field, in.degree, instances, count},
                     .options = {seed % 2, {.field = in.field, .hash = seed % WEFT_HASH_COUNT}},
                     .layers = keep(count, sizeof *self.layers),
                     .inputs = keep(count, sizeof *self.inputs)};
    weft_error error;
    require_success(weft_gkr_measure(&self.sizes, &self.batch, &error), &error);
    for (size_t i = 0; i < count; i++) {
        circuit_layer *layer = &self.layers[i];
        *layer = layer_random(&in, instances[i].kind, instances[i].variables);
        layer->values = matrix_uniform(&in, layer->values.rows, in.degree);
        self.inputs[i] =
            (weft_gkr_input){laid_out(&self, layer->numerators), laid_out(&self, layer->values)};
    }
    return self;
}

gkr_outcome gkr_room(const gkr_case *self)
{
    gkr_outcome room = {.proof = matrix_zero(self->sizes.proof, self->in.degree),
                        .point = matrix_zero(self->sizes.point, self->in.degree),
                        .claims = matrix_zero(self->sizes.claims, self->in.degree)};
    memset(&room.channel, 0, sizeof room.channel);
    return room;
}

weft_gkr_prover *gkr_prover_of(weft_runtime *runtime, const gkr_case *self)
{
    weft_gkr_prover *prover = NULL;
    weft_error error;
    require_success(weft_gkr_prover_create(&prover, runtime, &self->batch, &self->options, &error),
                    &error);
    return prover;
}

weft_status gkr_attempt(gkr_outcome *outcome, weft_gkr_prover *prover, const gkr_case *self,
                        const weft_observer *observer, weft_error *error)
{
    *outcome = gkr_room(self);
    weft_gkr_result result = {outcome->proof.words, outcome->point.words, outcome->claims.words};
    return weft_gkr_prove(result, &outcome->channel, prover, self->inputs, observer, error);
}

gkr_outcome gkr_prove_on(weft_runtime *runtime, const gkr_case *self)
{
    weft_gkr_prover *prover = gkr_prover_of(runtime, self);
    gkr_outcome outcome;
    weft_error error;
    require_success(gkr_attempt(&outcome, prover, self, NULL, &error), &error);
    weft_gkr_prover_destroy(prover);
    return outcome;
}

weft_status gkr_verdict(gkr_outcome *outcome, const gkr_case *self, weft_error *error)
{
    weft_host_challenger host = {0};
    memset(&outcome->channel, 0, sizeof outcome->channel);
    if (self->in.field == WEFT_M31) {
        host.blake2s = &outcome->channel.blake2s;
    } else {
        require_success(weft_transcript_create(&host.transcript, &self->options.transcript, error),
                        error);
    }
    weft_status status = weft_gkr_reduce(outcome->point.words, outcome->claims.words, &self->batch,
                                         outcome->proof.words, host, error);
    if (host.transcript) {
        weft_transcript_export(&outcome->channel.transcript, host.transcript);
    }
    weft_transcript_destroy(host.transcript);
    return status;
}

static bool same_words(matrix a, matrix b)
{
    return memcmp(a.words, b.words, a.rows * a.columns * sizeof *a.words) == 0;
}

void require_same_outcome(const gkr_outcome *found, const gkr_outcome *expected)
{
    REQUIRE(same_words(found->proof, expected->proof), "the proofs differ");
    REQUIRE(same_words(found->point, expected->point), "the points differ");
    REQUIRE(same_words(found->claims, expected->claims), "the claims differ");
    REQUIRE(memcmp((const uint8_t *)&found->channel, (const uint8_t *)&expected->channel,
                   sizeof found->channel) == 0,
            "the channels differ");
}

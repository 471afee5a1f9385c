/* The verifier's side of the transcript. */
#include "pipelines/stark/verifier/verifier.h"

typedef struct replay {
    weft_transcript transcript;
    const stark_shape *shape;
    const stark_proof *proof;
    const char *failed_work;
} replay;

static void observe_cap(replay *self, size_t tree)
{
    if (self->shape->trees[tree].cap) {
        weft_transcript_observe(&self->transcript, self->proof->trees[tree].cap,
                                self->shape->trees[tree].cap * WEFT_DIGEST_WORDS);
    }
}

static void observe_elements(replay *self, const uint32_t *words, size_t count)
{
    weft_transcript_observe(&self->transcript, words, count * self->shape->degree);
}

static void separate(replay *self, separator words)
{
    weft_transcript_observe(&self->transcript, words.words, words.count);
}

static element sample(replay *self)
{
    element challenge = {{0}};
    for (unsigned k = 0; k < self->shape->degree; k++) {
        challenge.c[k] = weft_transcript_sample(&self->transcript);
    }
    return challenge;
}

static void check_work(replay *self, int bits, const uint32_t *witness, const char *before)
{
    if (!weft_transcript_check_witness(&self->transcript, (unsigned)bits, *witness) &&
        !self->failed_work) {
        self->failed_work = before;
    }
}

static void observe_public(replay *self, const uint32_t *values)
{
    for (size_t i = 0; i < self->shape->info->public_values; i++) {
        uint32_t word = weft_to_montgomery(self->shape->field, values[i]);
        weft_transcript_observe(&self->transcript, &word, 1);
    }
}

static void draw_stark(stark_challenges *drawn, replay *self, const uint32_t *public_values)
{
    const stark_shape *shape = self->shape;
    *drawn = (stark_challenges){0};
    observe_cap(self, TREE_TRACE);
    if (shape->info->batched) {
        observe_public(self, public_values);
    }
    observe_cap(self, TREE_PREPROCESSED);
    if (!shape->info->batched) {
        observe_public(self, public_values);
    }
    if (shape->trees[TREE_SUMS].count) {
        check_work(self, shape->parameters.lookup_grinding, self->proof->lookup_witness,
                   "the lookups");
        drawn->lookup_alpha = sample(self);
        drawn->lookup_beta = sample(self);
        observe_cap(self, TREE_SUMS);
        observe_elements(self, self->proof->totals, shape->trees[TREE_SUMS].count);
    }
    drawn->alpha = sample(self);
    observe_cap(self, TREE_QUOTIENT);
    observe_cap(self, TREE_RANDOM);
    check_work(self, shape->parameters.ood_grinding, self->proof->ood_witness,
               "the out-of-domain point");
    drawn->zeta = sample(self);
}

weft_status weft_draw_challenges(challenges *drawn, const stark_shape *shape,
                                 const stark_proof *proof, const uint32_t *public_values,
                                 weft_error *error)
{
    const weft_stark_parameters *parameters = &shape->parameters;
    replay self = {.shape = shape, .proof = proof};
    weft_status status = weft_shape_start(&self.transcript, shape, error);
    if (status) {
        return status;
    }
    draw_stark(&drawn->stark, &self, public_values);

    separate(&self, weft_opening_separator(shape));
    observe_elements(&self, proof->claims, shape->claims);
    check_work(&self, parameters->batch_grinding, proof->batch_witness, "the batching challenge");
    drawn->batching = sample(&self);

    separate(&self, weft_fri_separator(shape));
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        observe_cap(&self, tree);
        check_work(&self, parameters->commit_grinding, proof->trees[tree].witness, "a fold");
        drawn->betas[tree] = sample(&self);
    }
    observe_elements(&self, proof->final_polynomial, shape->final_length);
    check_work(&self, parameters->query_grinding, proof->query_witness, "the queries");
    for (size_t query = 0; query < shape->queries; query++) {
        drawn->indices[query] = weft_transcript_sample_bits(&self.transcript, shape->log_height);
    }
    if (self.failed_work) {
        return weft_fail(
            error, WEFT_REJECTED,
            "the proof of work before %s fails: the proof is damaged, or is for another "
            "AIR or other public values",
            self.failed_work);
    }
    return WEFT_OK;
}

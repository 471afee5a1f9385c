/* From a run's outputs to an opening, and to its bytes. */
#include <stdlib.h>
#include <string.h>

#include "pipelines/common/pruning.h"
#include "pipelines/common/rows.h"
#include "pipelines/whir/proof.h"
#include "pipelines/whir/record.h"

typedef struct collector {
    const weft_run *run;
    uint32_t *next;
    reached *nodes;
} collector;

static uint32_t *take(collector *self, const weft_view *views, size_t count)
{
    uint32_t *start = self->next;
    for (size_t i = 0; i < count; i++) {
        self->next = copy_rows(self->next, weft_run_read(self->run, views[i]));
    }
    return start;
}

static void take_sumcheck(collector *self, whir_sumcheck *proof, const sumcheck_views *views)
{
    proof->sums = take(self, views->sums, WEFT_WHIR_MAX_FOLD);
    proof->witnesses = take(self, views->witnesses, WEFT_WHIR_MAX_FOLD);
}

static void take_stage(collector *self, whir_stage_proof *proof, const stage_views *views,
                       const whir_stage *stage)
{
    proof->cap = take(self, &views->cap, 1);
    proof->answers = take(self, views->answers, stage->samples);
    take_sumcheck(self, &proof->sumcheck, &views->sumcheck);
    proof->witness = take(self, &views->witness, 1);
    weft_tile leaves = weft_run_read(self->run, views->queried.values);
    proof->leaves = self->next;
    for (size_t query = 0; query < leaves.columns; query++) {
        self->next = mempcpy(self->next, leaves.words + query * leaves.stride,
                             leaves.rows * sizeof *leaves.words);
    }
    tree_queries queries = {weft_run_read(self->run, views->indices).words, stage->queries, 0,
                            stage->levels};
    proof->siblings = self->next;
    proof->sibling_count = weft_prune_paths(self->next, self->nodes, queries,
                                            weft_run_read(self->run, views->queried.path));
    self->next += proof->sibling_count * WEFT_DIGEST_WORDS;
}

uint32_t *weft_whir_collect(whir_proof *proof, const weft_run *run,
                            const weft_whir_opening *opening)
{
    const whir_shape *shape = &opening->shape;
    const size_t sumcheck_words = WEFT_WHIR_MAX_FOLD * (2 * (size_t)shape->degree + 1);
    size_t words =
        sumcheck_words + (two_to(shape->final_variables) + shape->points) * shape->degree;
    size_t most_queries = 1;
    for (const whir_stage *stage = shape->stages; stage < shape->stages + shape->stage_count;
         stage++) {
        words +=
            stage->cap * WEFT_DIGEST_WORDS + (size_t)stage->samples * shape->degree +
            sumcheck_words + 1 +
            stage->queries * (whir_leaf_words(stage) + (size_t)stage->levels * WEFT_DIGEST_WORDS);
        most_queries = size_max(most_queries, stage->queries);
    }
    uint32_t *storage = malloc(words * sizeof *storage);
    collector self = {run, storage, malloc(most_queries * sizeof *self.nodes)};
    if (!storage || !self.nodes) {
        free(storage);
        free(self.nodes);
        return NULL;
    }
    for (size_t s = 0; s < shape->stage_count; s++) {
        take_stage(&self, &proof->stages[s], &opening->stages[s], &shape->stages[s]);
    }
    proof->final_table = take(&self, &opening->final_table, 1);
    take_sumcheck(&self, &proof->final_sumcheck, &opening->final_sumcheck);
    proof->values = take(&self, &opening->values, 1);
    free(self.nodes);
    return storage;
}

weft_status weft_whir_read(weft_proof *proof, const weft_run *run, const weft_whir_opening *opening,
                           weft_error *error)
{
    *proof = (weft_proof){0};
    if (!opening || !weft_run_read(run, opening->values).words) {
        return weft_fail(error, WEFT_INVALID, "WHIR: no run of this opening has been executed");
    }
    const whir_shape *shape = &opening->shape;
    whir_proof parts;
    uint32_t *storage = weft_whir_collect(&parts, run, opening);
    wire measure = {shape->field, .hash = shape->parameters.hash};
    wire writer = measure;
    if (storage) {
        weft_whir_transfer(&measure, shape, &parts);
        writer.out = malloc(measure.position);
    }
    if (writer.out) {
        weft_whir_transfer(&writer, shape, &parts);
        *proof = (weft_proof){writer.out, writer.position, writer.out, writer.position};
    }
    free(storage);
    return proof->bytes ? WEFT_OK : weft_fail(error, WEFT_EXHAUSTED, "out of memory for the proof");
}

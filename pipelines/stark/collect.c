/* From a run's outputs to a proof. */
#include <stdlib.h>
#include <string.h>

#include "pipelines/stark/record.h"

typedef struct collector {
    const weft_run *run;
    const stark_shape *shape;
    const uint32_t *indices;
    uint32_t *next;
    reached *nodes;
} collector;

static uint32_t *take_rows(collector *self, weft_view view)
{
    weft_tile tile = weft_run_read(self->run, view);
    uint32_t *start = self->next;
    for (size_t row = 0; row < tile.rows; row++) {
        for (size_t column = 0; column < tile.columns; column++) {
            *self->next++ = tile.words[column * tile.stride + row];
        }
    }
    return start;
}

static void append(collector *self, const uint32_t *words, size_t count)
{
    self->next = mempcpy(self->next, words, count * sizeof *words);
}

static uint32_t *take_leaves(collector *self, size_t tree, weft_tile leaves)
{
    uint32_t *start = self->next;
    size_t left_out = leaves.rows - weft_sent_words(self->shape, tree);
    for (size_t query = 0; query < leaves.columns; query++) {
        const uint32_t *leaf = leaves.words + query * leaves.stride;
        size_t before = left_out * weft_place_in_leaf(self->shape, tree, self->indices[query]);
        append(self, leaf, before);
        append(self, leaf + before + left_out, leaves.rows - before - left_out);
    }
    return start;
}

static void take_siblings(collector *self, tree_proof *proof, size_t tree, weft_tile paths)
{
    proof->siblings = self->next;
    proof->sibling_count = weft_prune_paths(
        self->next, self->nodes, weft_queries_of(self->shape, tree, self->indices), paths);
    self->next += proof->sibling_count * WEFT_DIGEST_WORDS;
}

static size_t most_words(const stark_shape *shape)
{
    size_t words = (shape->claims + shape->final_length + shape->info->tables) * shape->degree + 4;
    for (size_t t = 0; t < shape->tree_count; t++) {
        const tree_shape *tree = &shape->trees[t];
        words += 1 + tree->cap * WEFT_DIGEST_WORDS +
                 shape->queries * (tree->leaf_words + (size_t)tree->levels * WEFT_DIGEST_WORDS);
    }
    return words;
}

weft_status weft_stark_collect(stark_proof *proof, const weft_run *run, const stark_views *views,
                               const stark_shape *shape, weft_error *error)
{
    *proof = (stark_proof){.storage = malloc(most_words(shape) * sizeof(uint32_t))};
    collector self = {run, shape, weft_run_read(run, views->indices).words, proof->storage,
                      malloc(shape->queries * sizeof(reached))};
    if (!proof->storage || !self.nodes) {
        free(self.nodes);
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the proof");
    }
    proof->claims = self.next;
    for (size_t m = 0; m < shape->matrix_count; m++) {
        const matrix_shape *own = &shape->trees[0].matrices[m];
        take_rows(&self, weft_rows(views->claims[own->log_height], own->first_power,
                                   own->columns * own->points));
    }
    proof->totals = self.next;
    for (size_t t = 0; t < shape->info->tables; t++) {
        take_rows(&self, views->totals[t]);
    }
    proof->lookup_witness = take_rows(&self, views->lookup_witness);
    proof->final_polynomial = take_rows(&self, views->final_polynomial);
    proof->ood_witness = take_rows(&self, views->ood_witness);
    proof->batch_witness = take_rows(&self, views->batch_witness);
    proof->query_witness = take_rows(&self, views->query_witness);
    for (size_t t = 0; t < shape->tree_count; t++) {
        tree_proof *tree = &proof->trees[t];
        if (!shape->trees[t].cap) {
            continue;
        }
        tree->cap = take_rows(&self, views->trees[t].cap);
        tree->witness = take_rows(&self, views->trees[t].witness);
        tree->values = take_leaves(&self, t, weft_run_read(run, views->trees[t].answers.values));
        take_siblings(&self, tree, t, weft_run_read(run, views->trees[t].answers.path));
    }
    free(self.nodes);
    return WEFT_OK;
}

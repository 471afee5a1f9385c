#include "pipelines/stark/key.h"

#include <stdlib.h>

#include "tasks/kept_tree.h"

/* A tree that is cut for GPUs serves CPUs too, but not the other way round. So there is one graph,
 * for the whole machine. */
static weft_status plan_key(prover_key *key, weft_runtime *runtime, const stark_shape *shape,
                            weft_error *error)
{
    weft_graph *graph = weft_graph_create(weft_runtime_machine(runtime));
    key->views = weft_record_key(graph, shape);
    weft_tree_keep(graph, key->views.committed.tree);
    for (size_t t = 0; key->views.values && t < shape->info->tables; t++) {
        weft_output(graph, key->views.values[t]);
    }
    return weft_plan_create(&key->plan, runtime, graph, error);
}

weft_status weft_key_create(prover_key **key, weft_runtime *runtime, const stark_shape *shape,
                            weft_error *error)
{
    size_t digests = shape->trees[TREE_PREPROCESSED].cap;
    size_t words = digests * WEFT_DIGEST_WORDS;
    prover_key *made = *key = calloc(1, sizeof *made + words * sizeof(uint32_t));
    if (!made) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the preprocessed columns");
    }
    weft_status status = plan_key(made, runtime, shape, error);
    status = status ? status : weft_run_open(&made->run, made->plan, error);
    status = status ? status : weft_run_execute(made->run, NULL, error);
    if (status) {
        weft_key_destroy(made);
        *key = NULL;
        return status;
    }
    uint32_t *cap = (uint32_t *)(made + 1);
    weft_tile found = weft_run_read(made->run, weft_tree_cap(made->views.committed.tree));
    for (size_t i = 0; i < words; i++) {
        cap[i] = found.words[i % WEFT_DIGEST_WORDS * found.stride + i / WEFT_DIGEST_WORDS];
    }
    const weft_stark_parameters *parameters = &shape->parameters;
    made->digest =
        (weft_stark_key){cap, digests, parameters->hash, parameters->log_blowup, parameters->salts};
    return WEFT_OK;
}

void weft_key_destroy(prover_key *key)
{
    weft_run_close(key->run);
    weft_plan_destroy(key->plan);
    free(key);
}

bool weft_key_suits(const weft_stark_key *key, const stark_shape *shape)
{
    const weft_stark_parameters *parameters = &shape->parameters;
    return key->cap && key->digests == shape->trees[TREE_PREPROCESSED].cap &&
           key->hash == parameters->hash && key->log_blowup == parameters->log_blowup &&
           key->salts == parameters->salts;
}

typedef struct borrower {
    weft_graph *graph;
    const weft_run *run;
} borrower;

/* Each of the key's views starts at its buffer's first row, so it is the top of a dense matrix. */
static weft_view borrow(void *context, weft_view original)
{
    const borrower *self = context;
    weft_tile kept = weft_run_read(self->run, original);
    return weft_rows(
        weft_borrow(self->graph, "preprocessed", kept.words, kept.stride, kept.columns), 0,
        kept.rows);
}

key_views weft_key_borrow(weft_graph *graph, const prover_key *key, const stark_shape *shape)
{
    borrower self = {graph, key->run};
    key_views made = {key->views.committed,
                      weft_graph_allocate(graph, shape->info->tables, sizeof *made.values)};
    for (size_t t = 0; made.values && t < shape->info->tables; t++) {
        made.values[t] = borrow(&self, key->views.values[t]);
    }
    for (size_t log_height = 0; log_height < LOG_HEIGHTS; log_height++) {
        made.committed.heights[log_height] = borrow(&self, made.committed.heights[log_height]);
    }
    made.committed.tree = weft_tree_carry(graph, made.committed.tree, borrow, &self);
    return made;
}

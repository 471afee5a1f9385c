/* The opening argument, with a codeword for each height, and FRI, which takes them in as it folds
 * down to theirs. */
#include "pipelines/stark/record.h"
#include "weft/fri.h"

static void separate(const recorder *self, separator words)
{
    weft_observe(self->base.graph, self->channel,
                 weft_constant(self->base.graph, "separator", words.words, words.count, 1));
}

/* Neighbours that are opened at one point make one matrix. */
static const weft_opening *open_height(const recorder *self, weft_opened_matrix *list,
                                       unsigned log_height)
{
    const stark_shape *shape = self->base.shape;
    size_t rows = two_to(log_height - (unsigned)shape->parameters.log_blowup);
    size_t count = 0;
    for (size_t index = 0; index < TREE_FRI; index++) {
        const tree_shape *tree = &shape->trees[index];
        bool joins = false;
        for (const matrix_shape *own = tree->matrices; own < tree->matrices + tree->count; own++) {
            if (own->log_height != log_height) {
                continue;
            }
            if (joins && own->points == 1) {
                list[count - 1].values.columns += own->columns;
            } else {
                weft_view extension = weft_extension_of(&self->base, &self->committed[index], own);
                list[count++] = (weft_opened_matrix){weft_rows(extension, 0, rows), own->points};
            }
            joins = own->points == 1 && !shape->salts;
        }
    }
    return weft_open(self->base.graph, self->base.domain, list, count, self->views->zeta,
                     shape->hiding);
}

/* In the order of the matrices, a run of one height at a time. */
static void observe_claims(const recorder *self, size_t count)
{
    const matrix_shape *matrices = self->base.shape->trees[0].matrices;
    for (size_t first = 0, end = 0; first < count; first = end) {
        size_t claims = 0;
        for (; end < count && matrices[end].log_height == matrices[first].log_height; end++) {
            claims += matrices[end].columns * matrices[end].points;
        }
        weft_observe(self->base.graph, self->channel,
                     weft_rows(self->views->claims[matrices[first].log_height],
                               matrices[first].first_power, claims));
    }
}

static const weft_tree *commit_codeword(const recorder *self, weft_view codeword,
                                        unsigned log_arity)
{
    const committer *base = &self->base;
    weft_tree_shape shape = {.cap_height = (unsigned)base->shape->parameters.cap_height};
    if (!base->shape->hiding) {
        shape.log_rows_per_leaf = log_arity;
        return weft_commit(base->graph, base->hasher, &codeword, 1, shape);
    }
    weft_view parts[2] = {weft_join_rows(base->graph, codeword, log_arity)};
    parts[1] = weft_buffer(base->graph, "salts", parts[0].rows, base->shape->salts);
    weft_randomise(base->graph, base->generator, parts[1]);
    return weft_commit(base->graph, base->hasher, parts, 2, shape);
}

static void test_low_degree(const recorder *self, const weft_view *codewords)
{
    weft_graph *graph = self->base.graph;
    const stark_shape *shape = self->base.shape;
    stark_views *views = self->views;
    const weft_tree *trees[MAX_TREES];
    weft_phase(graph, "fri");
    separate(self, weft_fri_separator(shape));
    weft_view codeword = codewords[shape->log_height];
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        unsigned log_arity = shape->trees[tree].log_arity;
        trees[tree] = commit_codeword(self, codeword, log_arity);
        weft_record_cap(self, tree, trees[tree]);
        views->trees[tree].witness = weft_record_work(self, shape->parameters.commit_grinding);
        weft_view beta = weft_record_challenge(self);
        codeword = weft_fold(graph, self->base.domain, codeword, beta, log_arity);
        weft_view shorter = codewords[shape->trees[tree].log_leaves];
        if (shorter.buffer) {
            weft_roll_in(graph, shape->field, codeword, shorter, beta, log_arity);
        }
    }
    codeword = weft_rows(codeword, 0, shape->final_length);
    views->final_polynomial =
        weft_output(graph, weft_inverse_ntt(graph, self->base.domain, codeword));
    weft_observe(graph, self->channel, views->final_polynomial);

    weft_phase(graph, "queries");
    views->query_witness = weft_record_work(self, shape->parameters.query_grinding);
    views->indices = weft_output(
        graph, weft_sample_indices(graph, self->channel, shape->queries, shape->log_height));
    for (size_t tree = 0; tree < shape->tree_count; tree++) {
        if (shape->trees[tree].cap) {
            weft_answers answers =
                weft_query(graph, tree < TREE_FRI ? self->committed[tree].tree : trees[tree],
                           views->indices, shape->log_height - shape->trees[tree].log_leaves);
            views->trees[tree].answers = (weft_answers){weft_output(graph, answers.values),
                                                        weft_output(graph, answers.path)};
        }
    }
}

void weft_record_opening(const recorder *self)
{
    weft_graph *graph = self->base.graph;
    const stark_shape *shape = self->base.shape;
    weft_opened_matrix *list = weft_graph_allocate(graph, shape->matrix_count, sizeof *list);
    if (!list) {
        return;
    }
    weft_phase(graph, "open");
    separate(self, weft_opening_separator(shape));
    const weft_opening *openings[LOG_HEIGHTS] = {0};
    for (unsigned log_height = LOG_HEIGHTS; log_height--;) {
        if (shape->claims_at[log_height]) {
            openings[log_height] = open_height(self, list, log_height);
            self->views->claims[log_height] =
                weft_output(graph, weft_opening_claims(openings[log_height]));
        }
    }
    observe_claims(self, shape->matrix_count);
    self->views->batch_witness = weft_record_work(self, shape->parameters.batch_grinding);
    weft_view alpha = weft_record_challenge(self);
    weft_view codewords[LOG_HEIGHTS] = {{0}};
    for (unsigned log_height = LOG_HEIGHTS; log_height--;) {
        if (openings[log_height]) {
            codewords[log_height] = weft_opening_reduce(graph, openings[log_height], alpha,
                                                        (unsigned)shape->parameters.log_blowup);
        }
    }
    test_low_degree(self, codewords);
}

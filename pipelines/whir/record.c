/* The prover's graph.
 *
 * Throughout, the claim is that the sum of table times weights over the hypercube has some value.
 * Each stage commits to the table, adds constraints to the weights, and fixes the first variables
 * of both. The table, cut into parts by those variables, is also the coefficients of the columns of
 * the codeword. So fixing them folds each leaf, and a query is a constraint on the next table. */
#include "pipelines/whir/record.h"

#include "tasks/tables.h"
#include "weft/fri.h"
#include "weft/sumcheck.h"

#define MAX_CLAIMS (WEFT_WHIR_MAX_POINTS + WHIR_MAX_SAMPLES)

typedef struct recorder {
    weft_graph *graph;
    const weft_channel *channel;
    const weft_whir *committed;
    weft_whir_opening *views;
    const whir_shape *shape;
    weft_field field;
    const weft_tree *tree; /* of the last commitment */
    weft_view table, weights;
} recorder;

/* A claim about the first table, which is too large for a table of weights to be worth making.
 * `parts` is the table with all but its first variables fixed at the point. */
typedef struct first_claim {
    weft_view head, tail; /* the point's first variables, and its others */
    weft_view parts;
} first_claim;

static void separate(weft_graph *graph, const weft_channel *channel, whir_separator words)
{
    weft_observe(graph, channel, weft_constant(graph, "separator", words.words, words.count, 1));
}

static weft_view send(const recorder *self, weft_view message)
{
    weft_observe(self->graph, self->channel, message);
    return weft_output(self->graph, message);
}

static weft_view challenge(const recorder *self)
{
    return weft_sample(self->graph, self->channel, 1, self->shape->degree);
}

static const weft_tree *commit_table(weft_graph *graph, const weft_whir *committed,
                                     const whir_stage *stage, weft_view table)
{
    weft_view codeword =
        weft_encode_parts(graph, committed->domain, table, stage->fold, stage->log_blowup);
    return weft_commit_reversed(graph, committed->hasher, codeword, log2_of(stage->cap));
}

/* Fixes the first variables of the table and the weights, and returns the point. */
static weft_view sumcheck(recorder *self, sumcheck_views *views, unsigned rounds, unsigned work)
{
    weft_graph *graph = self->graph;
    weft_sum sum = {self->field, self->shape->degree,          2,
                    1,           {self->table, self->weights}, .products = {{2, {0, 1}}}};
    weft_view point = weft_buffer(graph, "point", rounds, self->shape->degree);
    weft_view drawn = {0};
    separate(graph, self->channel, weft_whir_sumcheck_separator(self->shape, rounds, work));
    for (unsigned round = 0; round < rounds; round++) {
        views->sums[round] = send(self, weft_round_sums(graph, &sum, drawn));
        if (work) {
            views->witnesses[round] = weft_output(graph, weft_grind(graph, self->channel, work));
        }
        drawn = challenge(self);
        weft_copy(graph, weft_rows(point, round, 1), drawn);
    }
    self->table = weft_fix_variables(graph, self->field, sum.tables[0], drawn);
    self->weights = weft_fix_variables(graph, self->field, sum.tables[1], drawn);
    return point;
}

static weft_view unit(const recorder *self)
{
    const uint32_t one[WEFT_MAX_EXTENSION] = {weft_to_montgomery(self->field, 1)};
    return weft_constant(self->graph, "one", one, 1, self->shape->degree);
}

/* Returns the value at the point. */
static weft_view state_claim(const recorder *self, first_claim *claim, weft_view point)
{
    weft_graph *graph = self->graph;
    unsigned fold = self->shape->stages[0].fold;
    claim->head = weft_rows(point, 0, fold);
    claim->tail = weft_rows(point, fold, self->shape->variables - fold);
    weft_weigh_parts(graph, self->field, claim->parts, self->committed->table,
                     weft_eq(graph, self->field, claim->tail, unit(self)));
    return weft_evaluate(graph, self->field, claim->parts, claim->head);
}

/* Makes the number of a claim the last variables of a table that has claim after claim. */
static weft_view interleave(const recorder *self, weft_view tables, size_t claims)
{
    size_t rows = tables.rows / claims;
    size_t padded = two_to(log2_of(2 * claims - 1));
    uint32_t *places = weft_graph_allocate(self->graph, tables.rows, sizeof *places);
    if (!places) {
        return tables;
    }
    for (size_t i = 0; i < tables.rows; i++) {
        places[i] = (uint32_t)(i % rows * padded + i / rows);
    }
    return weft_scatter(self->graph, self->field, rows * padded,
                        weft_constant(self->graph, "places", places, tables.rows, 1), tables);
}

/* The first sumcheck runs on the claims' small tables. What is left of each one's weights is then
 * the factor of the rest of its point. */
static void fold_first(recorder *self, const first_claim *claims, size_t count, weft_view parts)
{
    weft_graph *graph = self->graph;
    const whir_stage *stage = self->shape->stages;
    size_t rows = two_to(stage->fold);
    weft_view powers = weft_powers(graph, self->field, challenge(self), count);
    weft_view heads = weft_buffer(graph, "weights", parts.rows, parts.columns);
    for (size_t i = 0; i < count; i++) {
        weft_copy(graph, weft_rows(heads, i * rows, rows),
                  weft_eq(graph, self->field, claims[i].head, weft_rows(powers, i, 1)));
    }
    self->table = interleave(self, parts, count);
    self->weights = interleave(self, heads, count);
    weft_view point =
        sumcheck(self, &self->views->stages[0].sumcheck, stage->fold, stage->fold_work);

    weft_view factors = self->weights;
    self->table = weft_fix_variables(graph, self->field, self->committed->table, point);
    self->weights = weft_eq(graph, self->field, claims[0].tail, weft_rows(factors, 0, 1));
    for (size_t i = 1; i < count; i++) {
        weft_add_eq(graph, self->field, self->weights, claims[i].tail, weft_rows(factors, i, 1));
    }
}

/* The samples are observed before the caller's points, but combined after them. */
static void begin(recorder *self, const weft_view *points)
{
    weft_graph *graph = self->graph;
    const whir_shape *shape = self->shape;
    size_t rows = two_to(shape->stages[0].fold);
    size_t count = shape->points + shape->stages[0].samples;
    first_claim claims[MAX_CLAIMS] = {0};
    weft_view parts = weft_buffer(graph, "parts", count * rows, shape->degree);
    for (size_t i = 0; i < count; i++) {
        claims[i].parts = weft_rows(parts, i * rows, rows);
    }
    weft_view values = weft_buffer(graph, "values", shape->points, shape->degree);
    self->views->values = weft_output(graph, values);
    for (size_t i = shape->points; i < count; i++) {
        separate(graph, self->channel, weft_whir_sample_separator(shape));
        weft_view point = weft_expand_point(graph, self->field, challenge(self), shape->variables);
        self->views->stages[0].answers[i - shape->points] =
            send(self, state_claim(self, &claims[i], point));
    }
    for (size_t i = 0; i < shape->points; i++) {
        separate(graph, self->channel, weft_whir_value_separator(shape));
        weft_copy(graph, weft_rows(values, i, 1), state_claim(self, &claims[i], points[i]));
        send(self, weft_rows(values, i, 1));
    }
    separate(graph, self->channel, weft_whir_separator(shape));
    separate(graph, self->channel, weft_whir_batching_separator(shape));
    fold_first(self, claims, count, parts);
}

static weft_view draw_indices(const recorder *self, const whir_stage *stage)
{
    weft_graph *graph = self->graph;
    if (!opens_every_leaf(stage)) {
        return weft_sample_uniform_indices(graph, self->channel, stage->queries, stage->log_leaves);
    }
    uint32_t *all = weft_graph_allocate(graph, stage->queries, sizeof *all);
    weft_view indices = weft_buffer(graph, "indices", stage->queries, 1);
    if (all) {
        for (size_t i = 0; i < stage->queries; i++) {
            all[i] = (uint32_t)i;
        }
        weft_copy(graph, indices, weft_constant(graph, "every leaf", all, stage->queries, 1));
    }
    return indices;
}

/* Returns the indices. */
static weft_view query(const recorder *self, size_t s)
{
    weft_graph *graph = self->graph;
    const whir_stage *stage = &self->shape->stages[s];
    stage_views *views = &self->views->stages[s];
    views->witness = weft_output(graph, weft_grind(graph, self->channel, stage->query_work));
    views->indices = weft_output(graph, draw_indices(self, stage));
    weft_answers answers = weft_query(graph, self->tree, views->indices, 0);
    views->queried =
        (weft_answers){weft_output(graph, answers.values), weft_output(graph, answers.path)};
    return views->indices;
}

static void advance(recorder *self, size_t s)
{
    weft_graph *graph = self->graph;
    const whir_stage *stage = &self->shape->stages[s];
    stage_views *views = &self->views->stages[s];
    const weft_tree *tree = commit_table(graph, self->committed, stage, self->table);
    views->cap = send(self, weft_tree_cap(tree));
    weft_view points[WHIR_MAX_SAMPLES];
    for (size_t i = 0; i < stage->samples; i++) {
        points[i] = weft_expand_point(graph, self->field, challenge(self), stage->variables);
        views->answers[i] = send(self, weft_evaluate(graph, self->field, self->table, points[i]));
    }
    weft_view indices = query(self, s - 1);
    self->tree = tree;

    /* The claim so far has the power 0. */
    weft_view powers =
        weft_powers(graph, self->field, challenge(self), 1 + stage->samples + indices.rows);
    for (size_t i = 0; i < stage->samples; i++) {
        weft_add_eq(graph, self->field, self->weights, points[i], weft_rows(powers, 1 + i, 1));
    }
    weft_add_powers(graph, self->committed->domain, self->weights, stage[-1].log_leaves, indices,
                    weft_rows(powers, 1 + stage->samples, indices.rows));
    sumcheck(self, &views->sumcheck, stage->fold, stage->fold_work);
}

static void finish(recorder *self)
{
    const whir_shape *shape = self->shape;
    self->views->final_table = send(self, self->table);
    query(self, shape->stage_count - 1);
    if (shape->final_variables) {
        sumcheck(self, &self->views->final_sumcheck, shape->final_variables, shape->final_work);
    }
}

static bool find_shape(whir_shape *shape, weft_graph *graph, const weft_whir *committed,
                       size_t points)
{
    weft_error error;
    weft_status status =
        weft_whir_accept(shape, &committed->asked, log2_of(committed->table.rows), points, &error);
    if (status) {
        weft_graph_fail(graph, status, "%s", error.message);
    }
    return !status;
}

weft_loaded weft_load_table(weft_graph *graph, weft_field field, weft_source source)
{
    weft_view input = source.input;
    bool down = source.layout.column_major;
    if (!is_power_of_two(source.rows) || source.rows != (down ? input.rows : input.columns) ||
        source.columns != (down ? input.columns : input.rows) ||
        source.columns > two_to(WEFT_MAX_VARIABLES) / source.rows) {
        weft_graph_fail(
            graph, WEFT_INVALID,
            "load: a table takes a source from weft_source_open, of at most 2^%d values",
            WEFT_MAX_VARIABLES);
        return (weft_loaded){0};
    }
    return weft_stack_source(graph, field, source, log2_of(source.rows));
}

const weft_whir *weft_whir_commit(weft_graph *graph, const weft_whir_parameters *parameters,
                                  weft_view table)
{
    if (!parameters || table.columns != 1 || !is_power_of_two(table.rows)) {
        weft_graph_fail(graph, WEFT_INVALID,
                        "WHIR: it needs parameters, and one column whose height is a power of two");
    }
    weft_whir *made = weft_graph_allocate(graph, 1, sizeof *made);
    if (!made || !parameters) {
        return NULL;
    }
    *made = (weft_whir){*parameters, .table = table};
    whir_shape shape;
    if (!find_shape(&shape, graph, made, 1)) {
        return NULL;
    }
    size_t log_size = 0;
    for (size_t s = 0; s < shape.stage_count; s++) {
        log_size = size_max(log_size, shape.stages[s].log_leaves);
    }
    made->domain = weft_domain_open(graph, shape.field, (unsigned)log_size);
    made->hasher = weft_hasher_open(graph, shape.field, parameters->hash, parameters->constants);
    made->tree = commit_table(graph, made, shape.stages, table);
    weft_output(graph, weft_tree_cap(made->tree));
    return made;
}

weft_view weft_whir_cap(const weft_whir *committed)
{
    return weft_tree_cap(committed ? committed->tree : NULL);
}

static bool require_commitment(weft_graph *graph, const weft_whir *committed)
{
    if (!committed) {
        weft_graph_fail(graph, WEFT_INVALID, "WHIR: it needs a commitment");
    }
    return committed && weft_graph_status(graph, NULL) == WEFT_OK;
}

void weft_whir_observe(weft_graph *graph, const weft_channel *channel, const weft_whir *committed)
{
    if (require_commitment(graph, committed)) {
        separate(graph, channel, weft_whir_commitment_separator(committed->asked.field));
        weft_observe(graph, channel, weft_whir_cap(committed));
    }
}

const weft_whir_opening *weft_whir_open(weft_graph *graph, const weft_channel *channel,
                                        const weft_whir *committed, const weft_view *points,
                                        size_t count)
{
    weft_whir_opening *made = weft_graph_allocate(graph, 1, sizeof *made);
    if (!require_commitment(graph, committed) ||
        !find_shape(&made->shape, graph, committed, count)) {
        return NULL;
    }
    const whir_shape *shape = &made->shape;
    for (size_t i = 0; i < count; i++) {
        if (points[i].rows != shape->variables || points[i].columns != shape->degree) {
            weft_graph_fail(graph, WEFT_INVALID, "WHIR: a point must have %u rows of %u columns",
                            shape->variables, shape->degree);
            return NULL;
        }
    }
    recorder self = {graph, channel, committed, made, shape, shape->field, .tree = committed->tree};
    begin(&self, points);
    for (size_t s = 1; s < shape->stage_count; s++) {
        advance(&self, s);
    }
    finish(&self);
    return made;
}

weft_view weft_whir_values(const weft_whir_opening *opening)
{
    return opening ? opening->values : (weft_view){0};
}

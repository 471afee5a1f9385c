/* The STARK up to its out-of-domain point. The tables share only the trees and the transcript, so
 * between those their tasks overlap. */
#include "pipelines/stark/record.h"

#include "weft/fri.h"

/* What a table's constraints and lookups read. */
typedef struct table_views {
    weft_view values; /* on the trace's own rows, if they were loaded by themselves */
    weft_view preprocessed;
    weft_lookups lookups;
} table_views;

void weft_record_cap(const recorder *self, size_t index, const weft_tree *tree)
{
    self->views->trees[index].cap = weft_output(self->base.graph, weft_tree_cap(tree));
    weft_observe(self->base.graph, self->channel, self->views->trees[index].cap);
}

weft_view weft_record_challenge(const recorder *self)
{
    weft_graph *graph = self->base.graph;
    return weft_output(graph, weft_sample(graph, self->channel, 1, self->base.shape->degree));
}

weft_view weft_record_work(const recorder *self, int bits)
{
    return weft_output(self->base.graph,
                       weft_grind(self->base.graph, self->channel, (unsigned)bits));
}

static void commit(recorder *self, size_t tree)
{
    weft_commitment_close(&self->base, &self->committed[tree]);
    weft_record_cap(self, tree, self->committed[tree].tree);
}

static weft_view extension_of(const recorder *self, size_t tree, size_t table)
{
    return weft_extension_of(&self->base, &self->committed[tree],
                             self->base.shape->matrices[table].in[tree]);
}

/* The rows of the trace, and the columns that are no random codewords. */
static weft_view own_part(const recorder *self, weft_view view, size_t tree, size_t table,
                          size_t cosets)
{
    const stark_shape *shape = self->base.shape;
    return weft_rows(weft_columns(view, 0, shape->matrices[table].in[tree]->own), 0,
                     cosets << shape->tables[table].log_rows);
}

/* With hiding, all but the own part of the values is random. */
static void mask_and_extend(const recorder *self, weft_view values, size_t tree, size_t table)
{
    const committer *base = &self->base;
    if (base->shape->hiding) {
        weft_view own = own_part(self, values, tree, table, 1);
        weft_randomise(base->graph, base->generator, weft_rows(values, own.rows, own.rows));
        weft_randomise(base->graph, base->generator,
                       weft_columns(weft_rows(values, 0, own.rows), own.columns,
                                    values.columns - own.columns));
    }
    weft_extend_into(base->graph, base->domain, extension_of(self, tree, table), values,
                     weft_field_describe(base->shape->field)->generator);
}

static void commit_traces(recorder *self, table_views *tables)
{
    weft_graph *graph = self->base.graph;
    const stark_shape *shape = self->base.shape;
    weft_phase(graph, "extend trace");
    self->committed[TREE_TRACE] = weft_commitment_open(&self->base, TREE_TRACE);
    for (size_t t = 0; t < shape->info->tables; t++) {
        table_inputs *inputs = &self->views->inputs.tables[t];
        if (shape->hiding || shape->tables[t].fraction_count) {
            weft_view values = weft_values_of(&self->base, shape->matrices[t].in[TREE_TRACE]);
            weft_table_load(graph, values, inputs, &shape->tables[t]);
            mask_and_extend(self, values, TREE_TRACE, t);
            tables[t].values = own_part(self, values, TREE_TRACE, t, 1);
        } else {
            inputs->largest = weft_output(
                graph, weft_extend_source_into(graph, self->base.domain,
                                               extension_of(self, TREE_TRACE, t), inputs->trace,
                                               weft_field_describe(shape->field)->generator));
        }
    }
    weft_phase(graph, "commit trace");
    commit(self, TREE_TRACE);
}

/* A batch observes the public values first, and a single table the preprocessed columns. */
static void observe_statement(const recorder *self)
{
    weft_view parts[] = {self->views->inputs.public_values,
                         weft_tree_cap(self->committed[TREE_PREPROCESSED].tree)};
    bool batched = self->base.shape->info->batched;
    weft_observe(self->base.graph, self->channel, parts[!batched]);
    weft_observe(self->base.graph, self->channel, parts[batched]);
}

static weft_constraints constraints_of(const recorder *self, size_t table, size_t cosets)
{
    const table_form *own = &self->base.shape->tables[table];
    return (weft_constraints){
        .circuit = &own->contents->circuit,
        .public_values = self->views->inputs.tables[table].public_values,
        .alpha = self->views->alpha,
        .periodic = weft_table_periodic(self->base.graph, self->base.domain, own, cosets),
        .later = own->fraction_count ? own->fraction_count + WEFT_TOTAL_CONSTRAINTS : 0,
    };
}

static void commit_sums(recorder *self, table_views *tables)
{
    weft_graph *graph = self->base.graph;
    const stark_shape *shape = self->base.shape;
    const tree_shape *tree = &shape->trees[TREE_SUMS];
    stark_views *views = self->views;
    views->lookup_witness = weft_record_work(self, shape->parameters.lookup_grinding);
    views->lookup_alpha = weft_record_challenge(self);
    views->lookup_beta = weft_record_challenge(self);
    weft_view powers =
        weft_powers(graph, shape->field, views->lookup_beta, weft_air_widest_tuple(shape->air) + 1);
    self->committed[TREE_SUMS] = weft_commitment_open(&self->base, TREE_SUMS);
    for (const matrix_shape *matrix = tree->matrices; matrix < tree->matrices + tree->count;
         matrix++) {
        size_t t = matrix->table;
        weft_phase(graph, "lookups");
        tables[t].lookups =
            (weft_lookups){shape->tables[t].fractions, shape->tables[t].fraction_count,
                           views->lookup_alpha, powers};
        weft_constraints constraints = constraints_of(self, t, 0);
        constraints.preprocessed = tables[t].preprocessed;
        weft_view sums = weft_values_of(&self->base, matrix);
        views->totals[t] = weft_output(
            graph, weft_logup_sums(graph, self->base.domain, own_part(self, sums, TREE_SUMS, t, 1),
                                   constraints, tables[t].lookups, tables[t].values));
        weft_phase(graph, "commit lookups");
        mask_and_extend(self, sums, TREE_SUMS, t);
    }
    commit(self, TREE_SUMS);
    for (size_t m = 0; m < tree->count; m++) {
        weft_observe(graph, self->channel, views->totals[tree->matrices[m].table]);
    }
}

static weft_view quotient_rows(const recorder *self, size_t tree, size_t table)
{
    const stark_shape *shape = self->base.shape;
    return shape->matrices[table].in[tree] ? own_part(self, extension_of(self, tree, table), tree,
                                                      table, shape->tables[table].cosets)
                                           : (weft_view){0};
}

static void commit_quotients(recorder *self, const table_views *tables)
{
    weft_graph *graph = self->base.graph;
    const stark_shape *shape = self->base.shape;
    self->committed[TREE_QUOTIENT] = weft_commitment_open(&self->base, TREE_QUOTIENT);
    for (size_t t = 0; t < shape->info->tables; t++) {
        const table_form *table = &shape->tables[t];
        weft_phase(graph, "quotient");
        weft_constraints constraints = constraints_of(self, t, table->cosets);
        constraints.preprocessed = quotient_rows(self, TREE_PREPROCESSED, t);
        weft_logup_columns columns = {quotient_rows(self, TREE_TRACE, t),
                                      quotient_rows(self, TREE_SUMS, t), self->views->totals[t]};
        weft_view quotient = weft_quotient(graph, self->base.domain, constraints, columns.extension,
                                           table->log_rows);
        if (table->fraction_count) {
            weft_logup_quotient(graph, self->base.domain, quotient, constraints, tables[t].lookups,
                                columns, table->log_rows);
        }
        weft_phase(graph, "commit quotient");
        weft_record_chunks(self, t, quotient);
    }
    commit(self, TREE_QUOTIENT);
}

/* Random polynomials, which make what FRI folds random too. */
static void commit_masks(recorder *self)
{
    const committer *base = &self->base;
    weft_phase(base->graph, "commit masks");
    self->committed[TREE_RANDOM] = weft_commitment_open(base, TREE_RANDOM);
    for (size_t t = 0; t < base->shape->info->tables; t++) {
        weft_view coefficients = weft_values_of(base, base->shape->matrices[t].in[TREE_RANDOM]);
        weft_randomise(base->graph, base->generator, coefficients);
        weft_ntt_into(base->graph, base->domain, extension_of(self, TREE_RANDOM, t), coefficients);
    }
    commit(self, TREE_RANDOM);
}

static void prove(recorder *self, table_views *tables)
{
    const stark_shape *shape = self->base.shape;
    commit_traces(self, tables);
    observe_statement(self);
    if (shape->trees[TREE_SUMS].count) {
        commit_sums(self, tables);
    }
    self->views->alpha = weft_record_challenge(self);
    commit_quotients(self, tables);
    if (shape->hiding) {
        commit_masks(self);
    }
    self->views->ood_witness = weft_record_work(self, shape->parameters.ood_grinding);
    self->views->zeta = weft_record_challenge(self);
    weft_record_opening(self);
}

void weft_stark_record(stark_views *views, weft_graph *graph, const stark_shape *shape,
                       const weft_trace *traces, const prover_key *key)
{
    weft_transcript start;
    weft_error error;
    weft_status status = weft_shape_start(&start, shape, &error);
    if (status) {
        weft_graph_fail(graph, status, "%s", error.message);
        return;
    }
    size_t count = shape->info->tables;
    weft_phase(graph, "extend trace");
    *views = (stark_views){weft_witness_open(graph, shape->air, traces, shape->hiding),
                           .totals = weft_graph_allocate(graph, count, sizeof *views->totals)};
    recorder self = {weft_committer_open(graph, shape, views->inputs.seed), .views = views};
    weft_transcript_config config = weft_shape_transcript(shape);
    self.channel = weft_channel_open(
        graph, &config,
        weft_constant(graph, "seed", (uint32_t *)&start.state, WEFT_TRANSCRIPT_WORDS, 1));
    key_views fixed = key ? weft_key_borrow(graph, key, shape) : (key_views){0};
    self.committed[TREE_PREPROCESSED] = fixed.committed;
    table_views *tables = weft_graph_allocate(graph, count, sizeof *tables);
    for (size_t t = 0; tables && fixed.values && t < count; t++) {
        tables[t].preprocessed = fixed.values[t];
    }
    if (tables) {
        prove(&self, tables);
    }
}

#include "pipelines/stark/commitment.h"

#include "graph/serial.h"
#include "pipelines/stark/witness.h"

/* Of the cache that a verifier's transforms may count on. */
#define VERIFIER_CACHE ((size_t)1 << 20)

static size_t extended_rows(const stark_shape *shape, size_t table)
{
    const table_form *own = &shape->tables[table];
    size_t cosets = size_max(divide_up(own->cosets, two_to(shape->hiding)),
                             two_to((unsigned)shape->parameters.log_blowup));
    return cosets << (own->log_rows + shape->hiding);
}

committer weft_committer_open(weft_graph *graph, const stark_shape *shape, weft_view seed)
{
    size_t rows = 0;
    for (size_t t = 0; t < shape->info->tables; t++) {
        rows = size_max(rows, extended_rows(shape, t));
    }
    committer made = {graph, shape,
                      .domain = weft_domain_open(graph, shape->field, log2_of(2 * rows - 1))};
    made.hasher =
        weft_hasher_open(graph, shape->field, shape->parameters.hash, shape->parameters.constants);
    made.generator = seed.buffer ? weft_generator_open(graph, shape->field, seed) : NULL;
    return made;
}

static size_t rows_of(const stark_shape *shape, size_t tree, const matrix_shape *matrix)
{
    bool constrained = tree != TREE_QUOTIENT && tree != TREE_RANDOM;
    return constrained ? extended_rows(shape, matrix->table) : two_to(matrix->log_height);
}

commitment weft_commitment_open(const committer *self, size_t tree)
{
    const tree_shape *shape = &self->shape->trees[tree];
    size_t rows[LOG_HEIGHTS] = {0};
    for (const matrix_shape *own = shape->matrices; own < shape->matrices + shape->count; own++) {
        rows[own->log_height] = size_max(rows[own->log_height], rows_of(self->shape, tree, own));
    }
    commitment made = {.index = tree};
    for (unsigned log_height = 0; log_height <= shape->log_leaves; log_height++) {
        made.heights[log_height] = weft_buffer(self->graph, "extension", rows[log_height],
                                               shape->widths[shape->log_leaves - log_height]);
    }
    return made;
}

weft_view weft_extension_of(const committer *self, const commitment *in, const matrix_shape *matrix)
{
    return weft_rows(
        weft_columns(in->heights[matrix->log_height], matrix->first_column, matrix->columns), 0,
        rows_of(self->shape, in->index, matrix));
}

weft_view weft_values_of(const committer *self, const matrix_shape *matrix)
{
    return weft_buffer(self->graph, "values",
                       two_to(matrix->log_height - (unsigned)self->shape->parameters.log_blowup),
                       matrix->columns);
}

static void fill_with_zeros(const committer *self, weft_view view)
{
    if (view.buffer) {
        weft_mix_columns(self->graph, self->shape->field, view, (weft_view){0}, NULL, 0);
    }
}

void weft_commitment_close(const committer *self, commitment *made)
{
    const stark_shape *shape = self->shape;
    const tree_shape *tree = &shape->trees[made->index];
    for (const matrix_shape *own = tree->matrices; own < tree->matrices + tree->count; own++) {
        weft_view salts = weft_columns(made->heights[own->log_height],
                                       own->first_column + own->columns, shape->salts);
        if (self->generator) {
            weft_randomise(self->graph, self->generator,
                           weft_rows(salts, 0, two_to(own->log_height)));
        } else {
            fill_with_zeros(self, salts);
        }
    }
    weft_view matrices[LOG_HEIGHTS];
    size_t count = 0;
    for (unsigned log_height = LOG_HEIGHTS; log_height--;) {
        if (made->heights[log_height].buffer) {
            matrices[count++] = weft_rows(made->heights[log_height], 0, two_to(log_height));
        }
    }
    made->tree =
        weft_commit(self->graph, self->hasher, matrices, count,
                    (weft_tree_shape){.cap_height = (unsigned)shape->parameters.cap_height});
}

/* A hiding proof takes these columns with zeros between their rows. Each is extended over all of
 * its buffer, which can then be kept whole. */
key_views weft_record_key(weft_graph *graph, const stark_shape *shape)
{
    weft_phase(graph, "preprocess");
    committer self = weft_committer_open(graph, shape, (weft_view){0});
    key_views made = {weft_commitment_open(&self, TREE_PREPROCESSED),
                      weft_graph_allocate(graph, shape->info->tables, sizeof *made.values)};
    const tree_shape *tree = &shape->trees[TREE_PREPROCESSED];
    for (size_t m = 0; made.values && m < tree->count; m++) {
        const matrix_shape *own = &tree->matrices[m];
        const table_form *table = &shape->tables[own->table];
        size_t rows = two_to(table->log_rows);
        weft_view values = weft_values_of(&self, own);
        made.values[own->table] = weft_rows(values, 0, rows);
        weft_table_load_preprocessed(graph, made.values[own->table], table);
        fill_with_zeros(&self, weft_rows(values, rows, values.rows - rows));
        weft_extend_into(
            graph, self.domain,
            weft_columns(made.committed.heights[own->log_height], own->first_column, own->columns),
            values, weft_field_describe(shape->field)->generator);
    }
    weft_commitment_close(&self, &made.committed);
    return made;
}

weft_status weft_compute_key(uint32_t *cap, const stark_shape *shape, weft_error *error)
{
    weft_graph *graph = weft_graph_create(&(weft_machine){.cpus = 1,
                                                          .isa = weft_isa_best(),
                                                          .private_cache = VERIFIER_CACHE,
                                                          .shared_cache = VERIFIER_CACHE,
                                                          .grain = 1});
    weft_view result = weft_tree_cap(weft_record_key(graph, shape).committed.tree);
    weft_status status = weft_graph_compute(cap, graph, result, error);
    weft_graph_destroy(graph);
    return status;
}

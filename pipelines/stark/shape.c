#include "pipelines/stark/shape.h"

#include <stdlib.h>

#include "pipelines/stark/security.h"

static void size_tree(const stark_shape *shape, tree_shape *tree, unsigned log_leaves)
{
    unsigned cap_height = (unsigned)size_min((size_t)shape->parameters.cap_height, log_leaves);
    tree->log_leaves = log_leaves;
    tree->levels = log_leaves - cap_height;
    tree->cap = two_to(cap_height);
}

/* How many matrices like this one the table has in a tree. */
static size_t describe_matrix(matrix_shape *matrix, const stark_shape *shape, size_t tree)
{
    const table_form *table = &shape->tables[matrix->table];
    const weft_table_info *info = table->info;
    matrix->own = shape->degree;
    matrix->points = 1;
    switch (tree) {
    case TREE_RANDOM:
        return shape->hiding;
    case TREE_QUOTIENT:
        return two_to(table->log_chunks);
    case TREE_TRACE:
        matrix->own = info->columns + info->added_columns;
        matrix->points += info->opens_next_row;
        return 1;
    case TREE_PREPROCESSED:
        matrix->own = info->preprocessed_columns;
        matrix->points += info->opens_next_preprocessed_row;
        return matrix->own > 0;
    default:
        matrix->own *= table->fraction_count + 1;
        matrix->points = 2;
        return table->fraction_count > 0;
    }
}

static void add_matrices(stark_shape *shape, size_t index)
{
    tree_shape *tree = &shape->trees[index];
    size_t columns[LOG_HEIGHTS] = {0};
    unsigned tallest = 0;
    for (size_t t = 0; t < shape->info->tables; t++) {
        unsigned log_height =
            shape->tables[t].log_rows + shape->hiding + (unsigned)shape->parameters.log_blowup;
        matrix_shape matrix = {.table = t, .log_height = log_height};
        size_t count = describe_matrix(&matrix, shape, index);
        matrix.columns =
            matrix.own +
            (index == TREE_PREPROCESSED ? 0 : (size_t)shape->parameters.random_codewords);
        shape->matrices[t].in[index] = count ? &tree->matrices[tree->count] : NULL;
        while (count--) {
            matrix.first_claim = shape->claims;
            matrix.first_power = shape->claims_at[log_height];
            matrix.first_column = columns[log_height];
            tree->matrices[tree->count++] = matrix;
            shape->claims += matrix.columns * matrix.points;
            shape->claims_at[log_height] += matrix.columns * matrix.points;
            columns[log_height] += matrix.columns + shape->salts;
            tallest = log_height > tallest ? log_height : tallest;
        }
    }
    size_t starts[LOG_HEIGHTS];
    for (unsigned level = 0; level <= tallest; level++) {
        starts[tallest - level] = tree->leaf_words;
        tree->leaf_words += tree->widths[level] = columns[tallest - level];
    }
    for (matrix_shape *matrix = tree->matrices; matrix < tree->matrices + tree->count; matrix++) {
        matrix->first_word = starts[matrix->log_height] + matrix->first_column;
    }
    if (tree->count) {
        size_tree(shape, tree, tallest);
        shape->opened_trees++;
        shape->matrix_count += tree->count;
    }
}

/* A fold stops at each height that has a matrix. */
static void add_rounds(stark_shape *shape)
{
    const weft_stark_parameters *parameters = &shape->parameters;
    unsigned last = (unsigned)(parameters->log_blowup + parameters->log_final_length);
    shape->tree_count = TREE_FRI;
    for (unsigned log_height = shape->log_height; log_height > last;) {
        tree_shape *tree = &shape->trees[shape->tree_count++];
        do {
            tree->log_arity++;
            log_height--;
        } while (log_height > last && (int)tree->log_arity < parameters->max_log_arity &&
                 !shape->claims_at[log_height]);
        size_tree(shape, tree, log_height);
        tree->leaf_words = tree->widths[0] =
            ((size_t)shape->degree << tree->log_arity) + shape->salts;
    }
}

weft_status weft_shape_create(stark_shape *shape, const weft_air *air, const size_t *rows,
                              const weft_stark_parameters *parameters, weft_error *error)
{
    const weft_air_info *info = weft_air_describe(air);
    *shape = (stark_shape){air, info, *parameters, info->field, .hiding = !info->witness_public};
    weft_status status = weft_forms_create(&shape->tables, air, rows, error);
    if (status) {
        return status;
    }
    weft_statement_shape statement = weft_statement_of(air, shape->tables);
    status = weft_parameters_resolve(&shape->parameters, &statement, error);
    if (status) {
        return status;
    }
    shape->degree = (unsigned)shape->parameters.extension_degree;
    shape->log_height = statement.log_rows + (unsigned)shape->parameters.log_blowup;
    shape->queries = (size_t)shape->parameters.queries;
    shape->final_length = two_to((unsigned)shape->parameters.log_final_length);
    shape->salts = (size_t)shape->parameters.salts;
    shape->matrices = calloc(info->tables, sizeof *shape->matrices);
    matrix_shape *room = calloc(statement.openings, sizeof *room);
    shape->trees[0].matrices = room;
    if (!shape->matrices || !room) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the proof's shape");
    }
    for (size_t tree = 0; tree < TREE_FRI; room += shape->trees[tree++].count) {
        shape->trees[tree].matrices = room;
        add_matrices(shape, tree);
    }
    add_rounds(shape);
    return WEFT_OK;
}

void weft_shape_destroy(stark_shape *shape)
{
    weft_forms_destroy(shape->tables, shape->air);
    free(shape->matrices);
    free(shape->trees[0].matrices);
}

weft_transcript_config weft_shape_transcript(const stark_shape *shape)
{
    return (weft_transcript_config){.field = shape->field,
                                    .hash = (weft_hash)shape->parameters.transcript,
                                    .constants = shape->parameters.constants};
}

weft_status weft_shape_start(weft_transcript *transcript, const stark_shape *shape,
                             weft_error *error)
{
    const weft_stark_parameters *parameters = &shape->parameters;
    weft_transcript_config config = weft_shape_transcript(shape);
    uint8_t digest[WEFT_SEED_SIZE];
    weft_status status = weft_transcript_start(transcript, &config, error);
    if (!status && !parameters->seed) {
        status = weft_stark_seed(digest, shape->air, parameters, error);
    }
    if (!status) {
        status = parameters->seed ? weft_transcript_seed(transcript, parameters->seed,
                                                         parameters->seed_size, error)
                                  : weft_transcript_seed(transcript, digest, sizeof digest, error);
    }
    if (!status) {
        separator words = weft_stark_separator(shape);
        weft_transcript_observe(transcript, words.words, words.count);
    }
    for (size_t t = 0; !status && shape->info->batched && t < shape->info->tables; t++) {
        const uint32_t height[WEFT_MAX_EXTENSION] = {
            weft_to_montgomery(shape->field, shape->tables[t].log_rows + shape->hiding)};
        weft_transcript_observe(transcript, height, shape->degree);
    }
    return status;
}

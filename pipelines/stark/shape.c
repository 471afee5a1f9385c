#include "pipelines/stark/shape.h"

static void add_tree(stark_shape *shape, unsigned log_leaves, unsigned log_arity, size_t columns)
{
    unsigned cap_height = (unsigned)size_min((size_t)shape->parameters.cap_height, log_leaves);
    shape->trees[shape->tree_count++] = (tree_shape){
        .log_leaves = log_leaves,
        .log_arity = log_arity,
        .levels = log_leaves - cap_height,
        .cap = two_to(cap_height),
        .leaf_words = columns << log_arity,
    };
}

weft_status weft_shape_create(stark_shape *shape, const weft_air *air, size_t rows,
                              const weft_stark_parameters *parameters, weft_error *error)
{
    const weft_air_info *info = weft_air_describe(air);
    *shape = (stark_shape){air, info, *parameters, .field = info->field};
    weft_status status = weft_stark_resolve(&shape->parameters, NULL, air, rows, error);
    if (status) {
        return status;
    }
    parameters = &shape->parameters;
    shape->degree = (unsigned)parameters->extension_degree;
    shape->log_rows = log2_of(rows);
    shape->log_chunks = weft_air_log_chunks(air);
    shape->log_height = shape->log_rows + (unsigned)parameters->log_blowup;
    shape->queries = (size_t)parameters->queries;
    shape->final_length = two_to((unsigned)parameters->log_final_length);
    size_t quotient_columns = (size_t)shape->degree << shape->log_chunks;
    shape->claims = info->columns * (info->opens_next_row ? 2 : 1) + quotient_columns;

    add_tree(shape, shape->log_height, 0, info->columns);
    add_tree(shape, shape->log_height, 0, quotient_columns);
    unsigned last = (unsigned)(parameters->log_blowup + parameters->log_final_length);
    for (unsigned log_height = shape->log_height; log_height > last;) {
        unsigned log_arity =
            (unsigned)size_min((size_t)parameters->max_log_arity, log_height - last);
        log_height -= log_arity;
        add_tree(shape, log_height, log_arity, shape->degree);
    }
    return WEFT_OK;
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
    return status;
}

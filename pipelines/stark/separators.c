/* The domain separators of the STARK, of its opening argument, and of FRI. */
#include "pipelines/stark/shape.h"

_Static_assert(12 * (WEFT_AIR_MAX_DEGREE + 4) <= SEPARATOR_INSTANCE_BYTES,
               "a number for each chunk");

separator weft_stark_separator(const stark_shape *shape)
{
    /* The zeros are for preprocessed and periodic columns. */
    const uint64_t numbers[] = {shape->log_rows,
                                shape->log_rows,
                                shape->info->columns,
                                0,
                                0,
                                two_to(shape->log_chunks),
                                shape->info->opens_next_row,
                                0};
    protocol self;
    weft_protocol_begin(&self, "p3-uni-stark", 1, shape->field, shape->degree);
    weft_protocol_numbers(&self, numbers, sizeof numbers / sizeof *numbers);
    weft_protocol_step(&self, "Atomic Message", "trace_commitment", STEP_SCALAR, STEP_OPAQUE);
    weft_protocol_step(&self, "Atomic Public", "public_values", shape->info->public_values,
                       STEP_BASE);
    weft_protocol_step(&self, "Atomic Challenge", "alpha", STEP_SCALAR, STEP_EXTENSION);
    weft_protocol_step(&self, "Atomic Message", "quotient_commitment", STEP_SCALAR, STEP_OPAQUE);
    weft_protocol_work(&self, "ood_pow", (unsigned)shape->parameters.ood_grinding);
    weft_protocol_step(&self, "Atomic Challenge", "zeta", STEP_SCALAR, STEP_EXTENSION);
    weft_protocol_bracket(&self, "opening_argument");
    return weft_protocol_finish(&self);
}

separator weft_opening_separator(const stark_shape *shape)
{
    unsigned points = shape->info->opens_next_row ? 2 : 1;
    size_t chunks = two_to(shape->log_chunks);
    protocol self;
    weft_protocol_begin(&self, "p3-fri-pcs", 1, shape->field, shape->degree);
    weft_protocol_numbers(&self, (uint64_t[]){2, 1, points, chunks}, 4);
    for (unsigned point = 0; point < points; point++) {
        weft_protocol_step(&self, "Atomic Message", "claimed_evaluations", shape->info->columns,
                           STEP_EXTENSION);
    }
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        weft_protocol_step(&self, "Atomic Message", "claimed_evaluations", shape->degree,
                           STEP_EXTENSION);
        weft_protocol_number(&self, 1);
    }
    weft_protocol_work(&self, "batch_pow", (unsigned)shape->parameters.batch_grinding);
    weft_protocol_step(&self, "Atomic Challenge", "alpha", STEP_SCALAR, STEP_EXTENSION);
    weft_protocol_bracket(&self, "low_degree_test");
    return weft_protocol_finish(&self);
}

separator weft_fri_separator(const stark_shape *shape)
{
    const weft_stark_parameters *parameters = &shape->parameters;
    protocol self;
    weft_protocol_begin(&self, "p3-fri", 1, shape->field, shape->degree);
    weft_protocol_number(&self, (uint64_t)parameters->log_blowup);
    weft_protocol_number(&self, (uint64_t)parameters->max_log_arity);
    for (size_t t = TREE_FRI; t < shape->tree_count; t++) {
        weft_protocol_step(&self, "Atomic Message", "commit_phase_commitment", STEP_SCALAR,
                           STEP_OPAQUE);
        weft_protocol_work(&self, "commit_pow", (unsigned)parameters->commit_grinding);
        weft_protocol_step(&self, "Atomic Challenge", "fold_challenge", STEP_SCALAR,
                           STEP_EXTENSION);
        weft_protocol_number(&self, shape->trees[t].log_arity);
    }
    weft_protocol_step(&self, "Atomic Message", "final_poly", shape->final_length, STEP_EXTENSION);
    weft_protocol_work(&self, "query_pow", (unsigned)parameters->query_grinding);
    weft_protocol_indices(&self, "query_indices", shape->queries, STEP_BITS, shape->log_height);
    return weft_protocol_finish(&self);
}

/* The domain separators of the STARK, of its opening argument, and of FRI. */
#include "pipelines/stark/security.h"
#include "pipelines/stark/shape.h"

_Static_assert(MAX_OPENINGS + 8 <= SEPARATOR_STEPS &&
                   12 * (MAX_OPENINGS + 8) <= SEPARATOR_INSTANCE_BYTES &&
                   3 * WEFT_AIR_MAX_TABLES + 16 <= MAX_OPENINGS,
               "a step and a number for each opening, or three for each table");

static void commitment(protocol *self, const stark_shape *shape, size_t tree, const char *label)
{
    if (shape->trees[tree].cap) {
        weft_protocol_step(self, "Atomic Message", label, STEP_SCALAR, STEP_OPAQUE);
    }
}

static void challenge(protocol *self, const char *label)
{
    weft_protocol_step(self, "Atomic Challenge", label, STEP_SCALAR, STEP_EXTENSION);
}

static void describe_single(protocol *self, const stark_shape *shape)
{
    const table_form *table = shape->tables;
    const weft_table_info *info = table->info;
    const uint64_t numbers[] = {
        table->log_rows + shape->hiding,
        table->log_rows,
        info->columns,
        info->preprocessed_columns,
        info->periodic_columns,
        two_to(table->log_chunks),
        info->opens_next_row,
        info->opens_next_preprocessed_row,
    };
    weft_protocol_begin(self, "p3-uni-stark", 1, shape->field, shape->degree);
    weft_protocol_numbers(self, numbers, sizeof numbers / sizeof *numbers);
    commitment(self, shape, TREE_TRACE, "trace_commitment");
    commitment(self, shape, TREE_PREPROCESSED, "preprocessed_commitment");
    weft_protocol_step(self, "Atomic Public", "public_values", info->public_values, STEP_BASE);
    challenge(self, "alpha");
    commitment(self, shape, TREE_QUOTIENT, "quotient_commitment");
    commitment(self, shape, TREE_RANDOM, "random_commitment");
    weft_protocol_work(self, "ood_pow", (unsigned)shape->parameters.ood_grinding);
}

/* A batch lists its proofs of work even where they have no bits. */
static void describe_batch(protocol *self, const stark_shape *shape)
{
    size_t tables = shape->info->tables;
    weft_protocol_begin(self, "p3-batch-stark", 1, shape->field, shape->degree);
    weft_protocol_number(self, tables);
    for (size_t t = 0; t < tables; t++) {
        weft_protocol_number(self, shape->matrices[t].in[TREE_TRACE]->own);
        weft_protocol_step(self, "Atomic Message", "degree_bits", STEP_SCALAR, STEP_EXTENSION);
    }
    commitment(self, shape, TREE_TRACE, "main_commitment");
    for (size_t t = 0; t < tables; t++) {
        const weft_table_info *info = shape->tables[t].info;
        weft_protocol_number(self, info->preprocessed_columns);
        weft_protocol_step(self, "Atomic Public", "public_values", info->public_values, STEP_BASE);
    }
    commitment(self, shape, TREE_PREPROCESSED, "preprocessed_commitment");
    if (shape->trees[TREE_SUMS].count) {
        weft_protocol_step(self, "Atomic Pow", "lookup_pow",
                           (size_t)shape->parameters.lookup_grinding, STEP_BASE);
        challenge(self, "lookup_alpha");
        challenge(self, "lookup_beta");
    }
    commitment(self, shape, TREE_SUMS, "permutation_commitment");
    for (size_t m = 0; m < shape->trees[TREE_SUMS].count; m++) {
        weft_protocol_step(self, "Atomic Message", "lookup_terminal", STEP_SCALAR, STEP_EXTENSION);
    }
    challenge(self, "constraint_challenge");
    commitment(self, shape, TREE_QUOTIENT, "quotient_commitment");
    commitment(self, shape, TREE_RANDOM, "randomization_commitment");
    weft_protocol_step(self, "Atomic Pow", "ood_pow", (size_t)shape->parameters.ood_grinding,
                       STEP_BASE);
}

separator weft_stark_separator(const stark_shape *shape)
{
    protocol self;
    (shape->info->batched ? describe_batch : describe_single)(&self, shape);
    challenge(&self, "zeta");
    weft_protocol_bracket(&self, "opening_argument");
    return weft_protocol_finish(&self);
}

separator weft_opening_separator(const stark_shape *shape)
{
    protocol self;
    weft_protocol_begin(&self, "p3-fri-pcs", 1, shape->field, shape->degree);
    weft_protocol_number(&self, shape->opened_trees);
    for (const tree_shape *tree = shape->trees; tree < shape->trees + TREE_FRI; tree++) {
        if (tree->count) {
            weft_protocol_number(&self, tree->count);
        }
        for (size_t m = 0; m < tree->count; m++) {
            weft_protocol_number(&self, tree->matrices[m].points);
            for (unsigned point = 0; point < tree->matrices[m].points; point++) {
                weft_protocol_step(&self, "Atomic Message", "claimed_evaluations",
                                   tree->matrices[m].columns, STEP_EXTENSION);
            }
        }
    }
    weft_protocol_work(&self, "batch_pow", (unsigned)shape->parameters.batch_grinding);
    challenge(&self, "alpha");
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

/* The domain separators of WHIR, of its sumchecks, and of Plonky3's layout of tables. */
#include <string.h>

#include "pipelines/common/separator.h"
#include "pipelines/whir/shape.h"

_Static_assert((WHIR_MAX_STAGES + 1) * (6 + 2 * WHIR_MAX_SAMPLES) <= SEPARATOR_STEPS,
               "the steps of every stage");

#define MESSAGE "Atomic Message"
#define CHALLENGE "Atomic Challenge"

static whir_separator finish(const protocol *self)
{
    separator made = weft_protocol_finish(self);
    whir_separator kept = {.count = made.count};
    memcpy(kept.words, made.words, sizeof kept.words);
    return kept;
}

whir_separator weft_whir_commitment_separator(weft_field field)
{
    protocol self;
    weft_protocol_begin(&self, "p3-sumcheck-layout-commitment", 1, field, WEFT_MIN_EXTENSION);
    weft_protocol_step(&self, MESSAGE, "commitment", STEP_SCALAR, STEP_OPAQUE);
    return finish(&self);
}

/* The layout has its selectors reversed, fixes the first variables first, and holds one table of
 * one column. */
static void begin_layout(protocol *self, const char *name, const whir_shape *shape)
{
    weft_protocol_begin(self, name, 1, shape->field, shape->degree);
    weft_protocol_number(self, shape->variables);
    weft_protocol_byte(self, 1);
    weft_protocol_byte(self, 0);
    weft_protocol_numbers(self, (uint64_t[]){1, shape->variables, 1}, 3);
}

whir_separator weft_whir_sample_separator(const whir_shape *shape)
{
    protocol self;
    begin_layout(&self, "p3-sumcheck-layout-ood", shape);
    weft_protocol_step(&self, CHALLENGE, "virtual_point", STEP_SCALAR, STEP_EXTENSION);
    weft_protocol_step(&self, MESSAGE, "virtual_eval", STEP_SCALAR, STEP_EXTENSION);
    return finish(&self);
}

whir_separator weft_whir_value_separator(const whir_shape *shape)
{
    protocol self;
    begin_layout(&self, "p3-sumcheck-layout-opening", shape);
    /* Table 0; of its columns, one at this row, which is column 0, and none at the next. */
    weft_protocol_numbers(&self, (uint64_t[]){0, shape->variables, 1, 0, 0}, 5);
    weft_protocol_step(&self, MESSAGE, "current_evals", 1, STEP_EXTENSION);
    return finish(&self);
}

whir_separator weft_whir_batching_separator(const whir_shape *shape)
{
    protocol self;
    begin_layout(&self, "p3-sumcheck-layout-batching", shape);
    weft_protocol_numbers(&self, (uint64_t[]){shape->points, shape->stages[0].samples}, 2);
    weft_protocol_step(&self, CHALLENGE, "batching", STEP_SCALAR, STEP_EXTENSION);
    return finish(&self);
}

whir_separator weft_whir_sumcheck_separator(const whir_shape *shape, unsigned rounds, unsigned work)
{
    protocol self;
    weft_protocol_begin(&self, "p3-sumcheck-quadratic", 1, shape->field, shape->degree);
    weft_protocol_byte(&self, 0); /* the evaluation basis */
    for (unsigned round = 0; round < rounds; round++) {
        weft_protocol_step(&self, MESSAGE, "round_poly", 2, STEP_EXTENSION);
        weft_protocol_work(&self, "round_pow", work);
        weft_protocol_step(&self, CHALLENGE, "round_challenge", STEP_SCALAR, STEP_EXTENSION);
    }
    return finish(&self);
}

static void add_queries(protocol *self, const whir_stage *stage, const char *work,
                        const char *indices)
{
    weft_protocol_work(self, work, stage->query_work);
    if (!opens_every_leaf(stage)) {
        weft_protocol_indices(self, indices, stage->queries, STEP_UNIFORM_BITS, stage->log_leaves);
    }
}

static void add_steps(protocol *self, const whir_shape *shape)
{
    const whir_stage *last = &shape->stages[shape->stage_count - 1];
    weft_protocol_bracket(self, "initial_fold");
    for (const whir_stage *stage = shape->stages; stage < last; stage++) {
        weft_protocol_step(self, MESSAGE, "commitment", STEP_SCALAR, STEP_OPAQUE);
        for (unsigned i = 0; i < stage[1].samples; i++) {
            weft_protocol_step(self, CHALLENGE, "ood_point", STEP_SCALAR, STEP_EXTENSION);
            weft_protocol_step(self, MESSAGE, "ood_answer", STEP_SCALAR, STEP_EXTENSION);
        }
        add_queries(self, stage, "query_pow", "query_indices");
        weft_protocol_step(self, CHALLENGE, "round_batching", STEP_SCALAR, STEP_EXTENSION);
        weft_protocol_bracket(self, "round_fold");
    }
    weft_protocol_step(self, MESSAGE, "final_poly", two_to(shape->final_variables), STEP_EXTENSION);
    add_queries(self, last, "final_query_pow", "final_query_indices");
    if (shape->final_variables) {
        weft_protocol_bracket(self, "final_fold");
    }
}

whir_separator weft_whir_separator(const whir_shape *shape)
{
    const weft_whir_parameters *parameters = &shape->parameters;
    const whir_stage *first = shape->stages;
    protocol self;
    weft_protocol_begin(&self, "p3-whir", 3, shape->field, shape->degree);
    add_steps(&self, shape);
    weft_protocol_numbers(
        &self, (uint64_t[]){shape->variables, first->samples, shape->points, two_to(first->fold)},
        4);
    weft_protocol_number(&self, (uint64_t)parameters->term_security);
    weft_protocol_number(&self, (uint64_t)parameters->grinding);
    weft_protocol_numbers(&self, (uint64_t[]){first->log_blowup, parameters->decoding}, 2);
    /* FoldingFactor::Constant, or ConstantFromSecondRound. */
    bool differs = parameters->first_fold != parameters->fold;
    weft_protocol_numbers(&self, (uint64_t[]){differs, first->fold, (uint64_t)parameters->fold},
                          2 + (size_t)differs);
    weft_protocol_numbers(&self,
                          (uint64_t[]){first->fold, first->fold_work, shape->final_variables,
                                       shape->final_work, shape->stage_count - 1},
                          5);
    for (const whir_stage *stage = first + 1; stage < first + shape->stage_count; stage++) {
        weft_protocol_numbers(&self, (uint64_t[]){stage->log_blowup, stage->fold, stage->fold_work},
                              3);
    }
    return finish(&self);
}

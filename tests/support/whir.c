#include "tests/support/whir.h"

#include <string.h>

#include "tests/support/runtime.h"

weft_whir_parameters random_whir_parameters(unsigned variables)
{
    weft_whir_parameters drawn = weft_whir_defaults(random_between(0, WEFT_FIELD_COUNT - 1));
    drawn.hash = random_between(0, WEFT_HASH_COUNT - 1);
    drawn.decoding = random_between(WEFT_UNIQUE_DECODING, WEFT_CAPACITY_BOUND);
    drawn.log_blowup = (int)random_between(1, 2);
    drawn.first_fold = (int)random_between(1, size_min(variables, 4));
    drawn.cap_height = (int)random_between(0, 3);
    drawn.extension_degree = (int)random_between(WEFT_MIN_EXTENSION, WEFT_MAX_EXTENSION);
    drawn.fold = (int)random_between(1, 8);
    drawn.blowup_step = (int)random_between(0, 2);
    drawn.security = random_between(8, 30);
    drawn.grinding = (int)random_between(0, 4);
    return drawn;
}

opening_case opening_case_of(const weft_whir_parameters *parameters, unsigned variables,
                             size_t points)
{
    opening_case made;
    weft_error error;
    require_success(weft_whir_accept(&made.shape, parameters, variables, points, &error), &error);
    note("%u variables in %zu stages, %zu points, %s", variables, made.shape.stage_count, points,
         weft_hash_name(parameters->hash));
    made.in = ring_of(parameters->field, made.shape.degree);
    made.table = matrix_uniform(&made.in, two_to(variables), 1);
    made.points = matrix_uniform(&made.in, points * variables, made.shape.degree);
    return made;
}

static weft_transcript_config transcript_of(const opening_case *self)
{
    return (weft_transcript_config){self->in.field, .hash = self->shape.parameters.hash};
}

made_opening library_opening(const opening_case *self, weft_runtime *runtime)
{
    const whir_shape *shape = &self->shape;
    weft_graph *graph = graph_for(runtime);
    weft_source source = weft_source_open(graph, "table", self->table.rows, 1, (weft_layout){0});
    const weft_whir *committed = weft_whir_commit(
        graph, &shape->parameters, weft_load_table(graph, shape->field, source).values);
    weft_transcript_config config = transcript_of(self);
    const weft_channel *channel = weft_channel_open(graph, &config, (weft_view){0});
    weft_whir_observe(graph, channel, committed);
    weft_view all = weft_constant(
        graph, "points", matrix_transposed(matrix_montgomery(&self->in, self->points)).words,
        self->points.rows, self->points.columns);
    weft_view points[WEFT_WHIR_MAX_POINTS];
    for (size_t i = 0; i < shape->points; i++) {
        points[i] = weft_rows(all, i * shape->variables, shape->variables);
    }
    const weft_whir_opening *opening =
        weft_whir_open(graph, channel, committed, points, shape->points);

    weft_plan *plan = plan_of(runtime, graph);
    weft_run *run = run_of(plan);
    weft_error error;
    require_success(weft_run_bind(run, source.input, self->table.words, &error), &error);
    execute(run);
    weft_proof proof;
    require_success(weft_whir_read(&proof, run, opening, &error), &error);
    weft_tile cap = weft_run_read(run, weft_whir_cap(committed));
    made_opening made = {matrix_zero(cap.rows, cap.columns),
                         memcpy(keep(proof.size, 1), proof.bytes, proof.size), proof.size};
    for (size_t i = 0; i < cap.rows * cap.columns; i++) {
        made.cap.words[i] = cap.words[i % cap.columns * cap.stride + i / cap.columns];
    }
    weft_proof_free(&proof);
    weft_run_close(run);
    weft_plan_destroy(plan);
    return made;
}

matrix eq_weights(const ring *in, matrix point)
{
    matrix weights = matrix_zero(two_to((unsigned)point.rows), in->degree);
    number_put(weights, 0, number_of(1));
    for (size_t v = 0; v < point.rows; v++) {
        for (size_t i = two_to((unsigned)v); i--;) {
            number whole = number_at(weights, i);
            number high = number_multiply(in, whole, number_at(point, v));
            number_put(weights, 2 * i + 1, high);
            number_put(weights, 2 * i, number_subtract(in, whole, high));
        }
    }
    return weights;
}

number table_at(const ring *in, matrix table, matrix point)
{
    matrix weights = eq_weights(in, point);
    number sum = number_of(0);
    for (size_t i = 0; i < table.rows; i++) {
        sum = number_horner(in, number_at(weights, i), number_at(table, i), sum);
    }
    return sum;
}

weft_status verify_opening(const opening_case *self, made_opening made, weft_error *error)
{
    const whir_shape *shape = &self->shape;
    weft_transcript_config config = transcript_of(self);
    weft_transcript *transcript;
    require_success(weft_transcript_create(&transcript, &config, error), error);
    require_success(weft_whir_observe_cap(transcript, made.cap.words, made.cap.rows, error), error);
    weft_whir_claim claim = {shape->variables, made.cap.words, made.cap.rows,
                             matrix_montgomery(&self->in, self->points).words, shape->points};
    matrix values = matrix_zero(shape->points, shape->degree);
    weft_status status = weft_whir_verify(values.words, transcript, &claim, made.bytes, made.size,
                                          &shape->parameters, error);
    weft_transcript_destroy(transcript);
    for (size_t i = 0; !status && i < shape->points; i++) {
        matrix point = matrix_rows(self->points, i * shape->variables, shape->variables);
        number expected = table_at(&self->in, self->table, point);
        for (size_t k = 0; k < shape->degree; k++) {
            REQUIRE(canonical_of(&self->in, *cell(values, i, k)) == expected.c[k],
                    "a false value is accepted at point %zu", i);
        }
    }
    return status;
}

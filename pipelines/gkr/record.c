/* The GKR prover as a graph: evaluate the circuits, then a sumcheck for each layer from the output.
 */
#include "pipelines/gkr/record.h"

#define GRAINS_FOR_ONE_CORE 8

weft_status weft_gkr_measure(weft_gkr_sizes *sizes, const weft_gkr_batch *batch, weft_error *error)
{
    *sizes = (weft_gkr_sizes){0};
    const char *problem = weft_extension_problem(batch->field, batch->extension_degree);
    if (problem) {
        return weft_fail(error, WEFT_INVALID, "GKR: %s", problem);
    }
    if (!batch->count || batch->count > WEFT_MAX_GKR_INSTANCES) {
        return weft_fail(error, WEFT_INVALID, "GKR: a batch has from 1 to %d instances, not %zu",
                         WEFT_MAX_GKR_INSTANCES, batch->count);
    }
    weft_gkr_sizes found = {0};
    for (size_t i = 0; i < batch->count; i++) {
        weft_gkr_instance own = batch->instances[i];
        if ((unsigned)own.kind >= WEFT_LAYER_KIND_COUNT) {
            return weft_fail(error, WEFT_INVALID, "GKR: instance %zu is of an unknown kind", i);
        }
        if (!own.variables || own.variables > WEFT_MAX_VARIABLES) {
            return weft_fail(error, WEFT_INVALID,
                             "GKR: instance %zu has 2^%u rows, and needs from 2 to 2^%d", i,
                             own.variables, WEFT_MAX_VARIABLES);
        }
        found.point = size_max(found.point, own.variables);
        found.claims += claims_of(own.kind);
        found.proof += claims_of(own.kind) * (1 + 2 * (size_t)own.variables);
    }
    found.proof += POLYNOMIAL_ROWS * found.point * (found.point - 1) / 2;
    *sizes = found;
    return WEFT_OK;
}

static weft_view next_rows(gkr_recording *self, size_t count)
{
    self->written += count;
    return weft_rows(self->views.proof, self->written - count, count);
}

static unsigned first_layer(const gkr_recording *self, size_t instance)
{
    return (unsigned)self->sizes.point - self->batch.instances[instance].variables;
}

/* Most of a small batch is a chain of short rounds, so that workers would only hand it around. */
static bool is_for_one_core(const gkr_recording *self)
{
    const weft_machine *machine = weft_graph_machine(self->graph);
    double operations = 0;
    for (size_t i = 0; i < self->batch.count; i++) {
        weft_gkr_instance own = self->batch.instances[i];
        operations += (1 + ROUNDS_PER_GATE) * weft_gate_cost(own.kind, self->target.degree) *
                      (double)two_to(own.variables);
    }
    return !machine->gpus && machine->cpus > 1 &&
           weft_task_count(self->graph, 2 * operations / GRAINS_FOR_ONE_CORE, 2) == 1;
}

void weft_gkr_record_circuits(gkr_recording *self, weft_graph *graph, const weft_gkr_batch *batch,
                              const weft_layer *inputs, bool checked)
{
    size_t count = batch->count;
    *self = (gkr_recording){graph, weft_table_target(graph, batch->field, batch->extension_degree),
                            .batch = *batch};
    weft_gkr_measure(&self->sizes, batch, NULL);
    self->whole = is_for_one_core(self);
    if (self->whole) {
        weft_round_begin(graph);
    }
    self->circuits = weft_graph_allocate(graph, count, sizeof *self->circuits);
    uint32_t *roster = weft_graph_allocate(graph, count, ROSTER_COLUMNS * sizeof *roster);
    self->views.proof = weft_buffer(graph, "GKR proof", self->sizes.proof, batch->extension_degree);
    for (size_t i = 0; i < count && !weft_graph_status(graph, NULL); i++) {
        size_t claims = claims_of(inputs[i].kind);
        roster[ROSTER_FIRST_LAYER * count + i] = first_layer(self, i);
        roster[ROSTER_CLAIMS * count + i] = (uint32_t)claims;
        gkr_input input = {inputs[i], batch->instances[i].variables, checked};
        weft_circuit_record(&self->circuits[i], graph, self->target, input,
                            next_rows(self, claims));
    }
    self->roster = weft_constant(graph, "roster", roster, count, ROSTER_COLUMNS);
}

/* One layer's sumcheck, which has a round for each layer before it. */
typedef struct layer_recording {
    gkr_recording *all;
    unsigned number;
    weft_view state, sums;
    weft_view suffixes[3];
    gkr_round shared;
} layer_recording;

static void step(const layer_recording *self, step_action action, unsigned round,
                 const weft_view views[MAX_STEP_VIEWS])
{
    step_arguments arguments = {self->all->target, action, self->number, .round = round};
    weft_gkr_step(self->all->graph, views, arguments);
}

static weft_view sample(const gkr_recording *all)
{
    return weft_challenger_sample(all->graph, all->challenger, all->target.degree);
}

/* Of the table that an instance has in this layer. */
static unsigned variables_of(const layer_recording *self, size_t instance)
{
    return self->number - first_layer(self->all, instance) + 1;
}

/* Shares variables out to the three tables of weights, from the last one on. */
static void share_variables(unsigned shares[3], unsigned variables)
{
    shares[0] = (unsigned)size_min(variables, LOG_GROUP);
    shares[1] = (unsigned)size_min(variables, LOG_CHUNK) - shares[0];
    shares[2] = variables - shares[0] - shares[1];
}

static void begin_layer(layer_recording *self)
{
    gkr_recording *all = self->all;
    weft_graph *graph = all->graph;
    for (size_t i = 0, row = 0; i < all->batch.count; i++) {
        size_t claims = claims_of(all->batch.instances[i].kind);
        if (first_layer(all, i) <= self->number) {
            weft_challenger_observe(graph, all->challenger,
                                    weft_rows(all->views.claims, row, claims), false);
        }
        row += claims;
    }
    weft_view alpha = sample(all);
    self->shared.lambda = sample(all);
    size_t degree = all->target.degree;
    self->state = weft_buffer(graph, "layer", STATE_ROWS(self->number, all->batch.count), degree);
    self->sums = weft_buffer(graph, "round sums", 2 * all->batch.count, degree);
    step(self, STEP_BEGIN, 0,
         (weft_view[MAX_STEP_VIEWS]){all->roster, all->views.point, all->views.claims, alpha,
                                     self->shared.lambda, self->state});
    unsigned shares[3];
    share_variables(shares, self->number ? self->number - 1 : 0);
    for (unsigned i = 0, end = self->number; self->number && i < 3; end -= shares[i++]) {
        self->suffixes[i] =
            weft_eq_suffixes(graph, all->target, all->views.point, end - shares[i], shares[i]);
    }
}

static gates_arguments shape_of(const layer_recording *self, size_t instance, unsigned round)
{
    return weft_round_shape(&self->all->circuits[instance], variables_of(self, instance),
                            round - first_layer(self->all, instance));
}

/* Into how many tasks the round's work would be cut, if it were one instance's. */
static size_t round_tasks(const layer_recording *self, unsigned round, double *operations)
{
    const gkr_recording *all = self->all;
    bool sharded = false;
    *operations = 0;
    for (size_t i = 0; i < all->batch.count; i++) {
        if (first_layer(all, i) <= round) {
            gates_arguments shape = shape_of(self, i, round);
            *operations += weft_gate_sums_cost(&shape);
            sharded |= shape.shard_bits > 0;
        }
    }
    if (weft_graph_machine(all->graph)->gpus) {
        return sharded ? 2 : 1;
    }
    return weft_round_tiles(all->graph, *operations, SIZE_MAX / 2);
}

/* The rounds up to the last that is worth spreading. The rest of the layer is scheduled as one. */
static unsigned spread_rounds(const layer_recording *self)
{
    unsigned rounds = self->number;
    double operations = 0;
    while (rounds && round_tasks(self, rounds - 1, &operations) == 1) {
        rounds--;
    }
    return rounds;
}

/* Instances that are too small to be a task each share one, on CPUs. Returns their sums. */
static weft_view sum_instances(layer_recording *self, unsigned round)
{
    gkr_recording *all = self->all;
    double share = 0;
    size_t tasks = round_tasks(self, round, &share);
    share = weft_graph_machine(all->graph)->gpus ? 0 : share / (double)tasks;
    double gathered = 0;
    size_t count = 0;
    for (size_t i = 0; i < all->batch.count; i++) {
        if (first_layer(all, i) > round) {
            continue;
        }
        gates_arguments shape = shape_of(self, i, round);
        double own = weft_gate_sums_cost(&shape);
        if (gathered > 0 && (gathered >= share || own >= share)) {
            weft_round_end(all->graph);
            gathered = 0;
        }
        if (gathered == 0 && own < share) {
            weft_round_begin(all->graph);
        }
        gathered += own < share ? own : 0;
        weft_round_record(all->graph, weft_rows(self->sums, 2 * count++, 2), &all->circuits[i],
                          variables_of(self, i), shape.round, &self->shared);
    }
    if (gathered > 0) {
        weft_round_end(all->graph);
    }
    return weft_rows(self->sums, 0, 2 * count);
}

static void record_round(layer_recording *self, unsigned round)
{
    gkr_recording *all = self->all;
    unsigned shares[3];
    share_variables(shares, self->number - 1 - round);
    for (int i = 0; i < 3; i++) {
        size_t rows = two_to(shares[i]);
        self->shared.weights[i] = weft_rows(self->suffixes[i], rows, rows);
    }
    weft_view sums = sum_instances(self, round);
    weft_view polynomial = next_rows(all, POLYNOMIAL_ROWS);
    step(self, STEP_ROUND, round,
         (weft_view[MAX_STEP_VIEWS]){all->roster, all->views.point, sums, self->shared.challenge,
                                     self->state, polynomial});
    weft_challenger_observe(all->graph, all->challenger, polynomial, true);
    self->shared.challenge = sample(all);
}

static void finish_layer(layer_recording *self)
{
    gkr_recording *all = self->all;
    size_t start = all->written;
    for (size_t i = 0; i < all->batch.count; i++) {
        if (first_layer(all, i) > self->number) {
            continue;
        }
        unsigned rounds = variables_of(self, i) - 1;
        weft_layer left = all->circuits[i].layers[rounds + 1].layer;
        weft_view mask = next_rows(all, 2 * claims_of(left.kind));
        weft_gkr_step(all->graph,
                      (weft_view[MAX_STEP_VIEWS]){left.numerators, left.values,
                                                  rounds ? self->shared.challenge : NO_VIEW,
                                                  self->shared.lambda, mask},
                      (step_arguments){all->target, STEP_MASK, self->number, rounds, left.kind});
        weft_challenger_observe(all->graph, all->challenger, mask, false);
    }
    weft_view masks = weft_rows(all->views.proof, start, all->written - start);
    weft_view challenge = sample(all);
    all->views.point = weft_buffer(all->graph, "point", self->number + 1, all->target.degree);
    step(self, STEP_FINISH, 0,
         (weft_view[MAX_STEP_VIEWS]){all->roster, masks, self->shared.challenge, challenge,
                                     self->state, all->views.claims, all->views.point});
}

void weft_gkr_record_layers(gkr_recording *self, weft_challenger challenger)
{
    weft_graph *graph = self->graph;
    self->challenger = challenger;
    self->views.claims = weft_buffer(graph, "claims", self->sizes.claims, self->target.degree);
    weft_copy(graph, self->views.claims, weft_rows(self->views.proof, 0, self->sizes.claims));
    for (unsigned number = 0; number < self->sizes.point && !weft_graph_status(graph, NULL);
         number++) {
        layer_recording layer = {self, .number = number};
        unsigned spread = spread_rounds(&layer);
        weft_round_begin(graph);
        begin_layer(&layer);
        for (unsigned round = 0; round < number; round++) {
            if (round < spread && round == 0) {
                weft_round_end(graph);
            }
            record_round(&layer, round);
            if (round + 1 == spread) {
                weft_round_begin(graph);
            }
        }
        finish_layer(&layer);
        weft_round_end(graph);
    }
    if (self->whole) {
        weft_round_end(graph);
    }
}

weft_gkr_views weft_gkr(weft_graph *graph, weft_field field, const weft_layer *inputs, size_t count,
                        weft_challenger challenger)
{
    if (!weft_require(graph, count && count <= WEFT_MAX_GKR_INSTANCES, "GKR",
                      "a batch has from 1 to WEFT_MAX_GKR_INSTANCES instances")) {
        return (weft_gkr_views){0};
    }
    weft_gkr_instance *instances = weft_graph_allocate(graph, count, sizeof *instances);
    weft_gkr_batch batch = {field, (unsigned)inputs[0].values.columns, instances, count};
    for (size_t i = 0; i < count; i++) {
        if (!weft_require_layer(graph, field, inputs[i], "GKR") ||
            !weft_require(graph, inputs[i].values.columns == batch.extension_degree, "GKR",
                          "the inputs must be of one extension")) {
            return (weft_gkr_views){0};
        }
        instances[i] = (weft_gkr_instance){inputs[i].kind, log2_of(inputs[i].values.rows)};
    }
    if (!weft_require_challenger(graph, field, challenger, "GKR")) {
        return (weft_gkr_views){0};
    }
    gkr_recording recording;
    weft_gkr_record_circuits(&recording, graph, &batch, inputs, false);
    weft_gkr_record_layers(&recording, challenger);
    return weft_graph_status(graph, NULL) ? (weft_gkr_views){0} : recording.views;
}

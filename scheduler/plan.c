/* Planning: on which devices a graph runs, and where its buffers lie. */
#include <math.h>
#include <stdlib.h>

#include "scheduler/state.h"

/* Waking the workers and hearing back from them takes about a grain. */
#define GRAINS_WORTH_DISPATCHING 4

#define UPLOAD_BYTES_PER_SECOND 25e9

static double seconds_on_cpus(const weft_plan *plan)
{
    unsigned cpus = plan->runtime->machine.cpus;
    return cpus ? fmax(plan->schedule.longest, plan->schedule.seconds / cpus) : INFINITY;
}

/* The inputs, and what tasks on CPUs write other than copies. */
static size_t bytes_to_upload(const sharding *shards)
{
    const weft_graph *graph = shards->graph;
    size_t bytes = 0;
    for (size_t p = 1; p < graph->buffer_count; p++) {
        const piece *own = &shards->pieces[p];
        bool counts =
            own->place == ON_HOST && !own->copy && graph->buffers[p].role != BUFFER_CONSTANT;
        bytes += counts ? weft_buffer_bytes(&graph->buffers[p]) : 0;
    }
    return bytes;
}

static double seconds_on_gpus(const sharding *shards, const schedule *sharded)
{
    double upload = (double)bytes_to_upload(shards) / UPLOAD_BYTES_PER_SECOND;
    double work = fmax(sharded->longest, sharded->seconds / shards->gpus);
    return fmax(upload / shards->gpus, work) +
           GRAINS_WORTH_DISPATCHING * shards->graph->machine.grain;
}

void weft_plan_learn(const weft_plan *plan, double seconds)
{
    /* A run much shorter than a grain shows the clock's noise. The mean is geometric, and gives the
     * latest run a quarter of the weight, so that one run beside others does not turn the choice.
     */
    _Atomic double *pace = &plan->runtime->pace[plan->info.gpus > 0];
    if (plan->estimate > plan->runtime->machine.grain && isfinite(plan->estimate)) {
        atomic_store(pace, pow(atomic_load(pace), 0.75) * pow(seconds / plan->estimate, 0.25));
    }
}

static bool gpus_are_faster(const weft_plan *plan, double estimate)
{
    _Atomic double *pace = plan->runtime->pace;
    return estimate * atomic_load(&pace[1]) < plan->estimate * atomic_load(&pace[0]);
}

/* Replaces the schedule with that of the sharded graph, unless the CPUs would be faster. */
static void try_gpus(weft_plan *plan)
{
    const weft_machine *machine = &plan->runtime->machine;
    sharding *shards = &plan->shards;
    schedule sharded = {0};
    weft_error error;
    weft_shard(shards, &plan->schedule);
    if (!weft_graph_status(shards->graph, NULL)) {
        weft_schedule_build(&sharded, shards->graph);
    }
    weft_status status = weft_graph_status(shards->graph, &error);
    /* StarPU would wait for ever for the memory of such a unit. */
    bool fits = shards->largest_unit <= machine->gpu_memory;
    if (status) {
        weft_graph_fail(plan->graph, status, "%s", error.message);
    } else if (!fits && !machine->cpus) {
        weft_graph_fail(plan->graph, WEFT_EXHAUSTED,
                        "a task needs %zu KiB on one GPU, which has %zu KiB",
                        shards->largest_unit >> 10, machine->gpu_memory >> 10);
    } else if (fits && shards->gpus && gpus_are_faster(plan, seconds_on_gpus(shards, &sharded))) {
        plan->estimate = seconds_on_gpus(shards, &sharded);
        weft_schedule_release(&plan->schedule);
        plan->schedule = sharded;
        return;
    }
    weft_schedule_release(&sharded);
    weft_sharding_release(shards);
}

static size_t claim_bytes(weft_plan *plan, const graph_buffer *buffer)
{
    size_t offset = plan->buffer_bytes;
    plan->buffer_bytes += weft_round_up(weft_buffer_bytes(buffer), SLOT_ALIGNMENT);
    return offset;
}

static void lay_out_pieces(weft_plan *plan)
{
    const weft_graph *graph = plan->shards.graph;
    plan->homes = weft_graph_allocate(plan->graph, graph->buffer_count, sizeof *plan->homes);
    for (size_t p = 1; plan->homes && p < graph->buffer_count; p++) {
        const piece *each = &plan->shards.pieces[p];
        bool homed =
            each->kept || (graph->buffers[p].role == BUFFER_WORK && each->place == ON_HOST);
        plan->homes[p] = homed ? claim_bytes(plan, &graph->buffers[p]) : NO_INDEX;
    }
}

/* With GPUs, the arena has only what the caller reads and what CPUs write. */
static void lay_out(weft_plan *plan)
{
    const schedule *made = &plan->schedule;
    weft_graph *graph = plan->graph;
    size_t *slots = weft_graph_allocate(graph, made->slot_count + 1, sizeof *slots);
    plan->offsets = weft_graph_allocate(graph, graph->buffer_count, sizeof *plan->offsets);
    if (!plan->offsets) {
        return;
    }
    for (size_t s = 0; s < made->slot_count; s++) {
        slots[s + 1] = slots[s] + made->slot_bytes[s];
    }
    plan->buffer_bytes = made->bytes;
    for (size_t b = 0; b < graph->buffer_count; b++) {
        plan->offsets[b] = NO_INDEX;
        if (!plan->shards.gpus && made->buffers[b].slot != NO_INDEX) {
            plan->offsets[b] = slots[made->buffers[b].slot];
        } else if (graph->buffers[b].output) {
            plan->offsets[b] = claim_bytes(plan, &graph->buffers[b]);
        }
    }
    if (plan->shards.gpus) {
        lay_out_pieces(plan);
    }
}

/* What StarPU holds on the host: the outputs, and what the GPUs have no room for. */
static size_t bytes_beside_gpus(const weft_plan *plan, size_t working_set)
{
    const weft_graph *graph = plan->shards.graph;
    size_t bytes = plan->shards.crowded ? 2 * working_set : 0;
    for (size_t p = 1; p < graph->buffer_count; p++) {
        bytes += graph->buffers[p].output ? weft_buffer_bytes(&graph->buffers[p]) : 0;
    }
    return bytes;
}

static void describe(weft_plan *plan, const schedule *on_cpus)
{
    const schedule *made = &plan->schedule;
    const weft_machine *machine = &plan->runtime->machine;
    unsigned gpus = plan->shards.gpus;
    bool alone = !gpus && (machine->cpus < 2 || made->unit_count < 2 ||
                           made->seconds < GRAINS_WORTH_DISPATCHING * made->graph->machine.grain);
    plan->arena_bytes =
        plan->buffer_bytes + made->scratch * (alone ? 1 : plan->runtime->cpu_workers);
    plan->info = (weft_plan_info){
        .tasks = made->graph->task_count,
        .units = made->unit_count,
        .buffers = made->graph->buffer_count - 1,
        .slots = made->slot_count,
        .peak_bytes = plan->arena_bytes + (gpus ? bytes_beside_gpus(plan, on_cpus->bytes) : 0),
        .estimated_seconds = on_cpus->seconds,
        .gpus = gpus,
        .on_calling_thread = alone,
    };
}

weft_status weft_plan_create(weft_plan **plan, weft_runtime *runtime, weft_graph *graph,
                             weft_error *error)
{
    *plan = NULL;
    if (weft_graph_machine(graph)->gpus > runtime->machine.gpus) {
        weft_graph_fail(graph, WEFT_INVALID, "the graph is for more GPUs than the runtime has");
    }
    weft_plan *made = weft_graph_allocate(graph, 1, sizeof *made);
    if (!made) {
        weft_status status = weft_graph_status(graph, error);
        weft_graph_destroy(graph);
        return status;
    }
    *made = (weft_plan){runtime, .graph = graph};
    weft_schedule_build(&made->schedule, graph);
    schedule on_cpus = made->schedule;
    made->estimate = seconds_on_cpus(made);
    if (!graph->status && graph->machine.gpus) {
        try_gpus(made);
    }
    lay_out(made);
    weft_status status = weft_graph_status(graph, error);
    if (status) {
        weft_plan_destroy(made);
        return status;
    }
    describe(made, &on_cpus);
    *plan = made;
    return WEFT_OK;
}

static weft_status plan_for(weft_plan **plan, weft_runtime *runtime, unsigned gpus,
                            weft_recorder *record, void *context, weft_error *error)
{
    weft_machine machine = runtime->machine;
    machine.gpus = gpus;
    weft_graph *graph = weft_graph_create(&machine);
    record(graph, context);
    return weft_plan_create(plan, runtime, graph, error);
}

weft_status weft_plan_record(weft_plan **plan, weft_runtime *runtime, weft_recorder *record,
                             void *context, weft_error *error)
{
    unsigned gpus = runtime->machine.gpus;
    weft_status status = plan_for(plan, runtime, gpus, record, context, error);
    if (status || !gpus || !runtime->machine.cpus) {
        return status;
    }
    double on_gpus = (*plan)->info.gpus ? (*plan)->estimate : INFINITY;
    weft_plan_destroy(*plan);
    status = plan_for(plan, runtime, 0, record, context, error);
    if (status || !gpus_are_faster(*plan, on_gpus)) {
        return status;
    }
    weft_plan_destroy(*plan);
    return plan_for(plan, runtime, gpus, record, context, error);
}

void weft_plan_destroy(weft_plan *plan)
{
    if (plan) {
        weft_runs_discard(plan);
        weft_schedule_release(&plan->schedule);
        weft_sharding_release(&plan->shards);
        weft_graph_destroy(plan->graph);
    }
}

const weft_plan_info *weft_plan_describe(const weft_plan *plan)
{
    return &plan->info;
}

void weft_plan_write_dot(const weft_plan *plan, FILE *stream)
{
    weft_schedule_write_dot(&plan->schedule, stream);
}

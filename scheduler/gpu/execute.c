/* One execution of a sharded plan. StarPU orders the units by their handles, and moves the data. */
#include <stdlib.h>
#include <string.h>

#include "scheduler/gpu/prepare.h"

/* Larger pieces give their memory back after their last use. Smaller ones stay where they are,
 * which spares the rounds that use them a new capture. */
#define RESIDENT_BYTES ((size_t)1 << 18)

static void run_on_host(void *data[], void *argument)
{
    gpu_unit *unit = argument;
    weft_run *run = unit->owner->run;
    weft_unit_begins();
    if (!atomic_load(&unit->owner->failed)) {
        weft_unit_place_tiles(unit, data);
        weft_run_unit(run, unit->index, (unsigned)starpu_worker_get_devid(starpu_worker_get_id()));
    }
}

static void finish_unit(void *argument)
{
    gpu_unit *unit = argument;
    weft_run *run = unit->owner->run;
    run->events[unit->index].end = weft_clock() - run->started;
    weft_unit_ends();
    weft_unit_done(run, unit->index);
}

static struct starpu_codelet host_codelet = {
    .cpu_funcs = {run_on_host}, .nbuffers = STARPU_VARIABLE_NBUFFERS, .name = "weft host"};

static struct starpu_codelet gpu_codelet = {.cuda_funcs = {weft_unit_launch},
                                            .cuda_flags = {STARPU_CUDA_ASYNC},
                                            .nbuffers = STARPU_VARIABLE_NBUFFERS,
                                            .name = "weft gpu"};

/* Where memory is short, a piece is packed for all its readers while it is still there, and the
 * rest runs in the recorded order, which finishes with one piece before it needs the next. */
static int priority_of(const weft_plan *plan, size_t unit)
{
    if (!plan->shards.crowded) {
        return weft_unit_priority(&plan->schedule, unit);
    }
    const graph_task *task = &plan->shards.graph->tasks[plan->schedule.units[unit].first_task];
    return task->moves_data && plan->shards.pieces[task->views[1].buffer].stale ? 1 : -(int)unit;
}

static void submit_unit(gpu_run *self, gpu_unit *unit)
{
    const schedule *plan = &self->run->plan->schedule;
    const weft_machine *machine = &self->run->plan->runtime->machine;
    unsigned place = plan->graph->tasks[plan->units[unit->index].first_task].place;
    for (size_t p = 0; p < unit->piece_count; p++) {
        unit->handles[p] = self->handles[unit->pieces[p]];
    }
    unit->handles[unit->piece_count] = self->scratch;
    /* StarPU frees both arrays with the task. */
    size_t count = unit->piece_count + 1;
    starpu_data_handle_t *handles =
        (starpu_data_handle_t *)calloc(count, sizeof(starpu_data_handle_t));
    enum starpu_data_access_mode *modes = calloc(count, sizeof *modes);
    if (!handles || !modes) {
        free((void *)handles);
        free(modes);
        weft_gpu_fail(self, "out of memory", "no room for a task");
        weft_unit_done(self->run, unit->index);
        return;
    }
    struct starpu_task *task = starpu_task_create();
    task->cl = place == ON_HOST ? &host_codelet : &gpu_codelet;
    task->cl_arg = task->callback_arg = unit;
    task->callback_func = finish_unit;
    task->nbuffers = (int)unit->piece_count + (unit->scratch > 0);
    task->priority = priority_of(self->run->plan, unit->index);
    memcpy((void *)handles, (void *)unit->handles, count * sizeof(starpu_data_handle_t));
    task->dyn_handles = handles;
    task->dyn_modes = memcpy(modes, unit->modes, count * sizeof *modes);
    if (place != ON_HOST) {
        task->execute_on_a_specific_worker = 1;
        task->workerid = (unsigned)starpu_worker_get_by_devid(
            STARPU_CUDA_WORKER, (int)((self->first_gpu + place) % machine->gpus));
    }
    /* Submitting fails only where no worker could run the task. */
    int unused = starpu_task_submit(task);
    (void)unused;
}

static void release_handle(void *handle)
{
    starpu_data_release(handle);
}

static void retire_pieces(const gpu_run *self, const gpu_unit *unit)
{
    const schedule *plan = &self->run->plan->schedule;
    for (size_t p = 0; p < unit->piece_count; p++) {
        const graph_buffer *buffer = &plan->graph->buffers[unit->pieces[p]];
        const index_list *users = &plan->buffers[unit->pieces[p]].users;
        if (users->items[users->count - 1] != unit->index || buffer->role != BUFFER_WORK) {
            continue;
        }
        if (buffer->output) {
            /* This starts the download as soon as the unit is done. */
            (void)starpu_data_acquire_cb(unit->handles[p], STARPU_R, release_handle,
                                         unit->handles[p]);
        } else if (weft_buffer_bytes(buffer) > RESIDENT_BYTES) {
            starpu_data_invalidate_submit(unit->handles[p]);
        }
    }
}

/* Oldest first, since a later piece may overwrite part of an earlier one. */
static void download_outputs(gpu_run *self)
{
    const weft_plan *plan = self->run->plan;
    const weft_graph *graph = plan->schedule.graph;
    for (size_t p = 1; p < graph->buffer_count; p++) {
        if (!graph->buffers[p].output) {
            continue;
        }
        (void)starpu_data_acquire(self->handles[p], STARPU_R);
        weft_view area = plan->shards.pieces[p].area;
        weft_copy_on_host(weft_view_tile(plan->graph, area, self->run->words[area.buffer]),
                          weft_piece_on_host(self->handles[p]));
        starpu_data_release(self->handles[p]);
    }
}

weft_status weft_gpu_execute(weft_run *run, progress *state, weft_error *error)
{
    if (!run->gpu && !weft_gpu_prepare(run)) {
        weft_gpu_run_destroy(run);
        return weft_fail(error, WEFT_EXHAUSTED,
                         run->swappable
                             ? "out of pinned memory to keep secrets out of the swap space"
                             : "out of memory for the plan's tasks");
    }
    gpu_run *self = run->gpu;
    atomic_store(&self->starving_since, 0);
    if (!self->scratch) {
        weft_gpu_register_lasting(self);
    }
    weft_gpu_take_inputs(self);
    for (size_t u = 0; u < run->plan->schedule.unit_count; u++) {
        submit_unit(self, &self->units[u]);
        retire_pieces(self, &self->units[u]);
    }
    weft_wait_for_units(run, state);
    download_outputs(self);
    weft_gpu_unregister(self, true);
    for (size_t d = 0; d <= run->plan->runtime->machine.gpus; d++) {
        run->devices[d].bytes_from_host = atomic_exchange(&self->bytes[d][0], 0);
        run->devices[d].bytes_from_gpus = atomic_exchange(&self->bytes[d][1], 0);
    }
    if (!atomic_load(&self->failed)) {
        return WEFT_OK;
    }
    /* Its handles may hold data that never arrived. */
    weft_fail(error, WEFT_EXHAUSTED, "%s", self->failure.message);
    weft_gpu_run_destroy(run);
    return WEFT_EXHAUSTED;
}

/* Making and destroying what a run on GPUs keeps. */
#include "scheduler/gpu/prepare.h"

#include <stdlib.h>

#include "scheduler/engine.h"

static void note_access(gpu_unit *unit, const schedule *plan, size_t piece_index, char access)
{
    size_t at = 0;
    while (at < unit->piece_count && unit->pieces[at] != piece_index) {
        at++;
    }
    if (at == unit->piece_count) {
        unit->pieces[unit->piece_count++] = piece_index;
        unit->modes[at] = STARPU_R;
    }
    /* Only a piece's first user finds nothing in it to keep. */
    if (access != 'r') {
        unit->modes[at] =
            plan->buffers[piece_index].users.items[0] == unit->index ? STARPU_W : STARPU_RW;
    }
}

static bool prepare_unit(gpu_unit *unit, const schedule *plan)
{
    const graph_task *tasks = &plan->graph->tasks[plan->units[unit->index].first_task];
    size_t count = plan->units[unit->index].task_count;
    size_t most = 1;
    for (size_t t = 0; t < count; t++) {
        most += tasks[t].view_count;
    }
    unit->pieces = calloc(most, sizeof *unit->pieces);
    unit->handles = (starpu_data_handle_t *)calloc(most, sizeof(starpu_data_handle_t));
    unit->modes = calloc(most, sizeof *unit->modes);
    unit->captured = calloc(most, sizeof *unit->captured);
    if (!unit->pieces || !unit->handles || !unit->modes || !unit->captured) {
        return false;
    }
    for (size_t t = 0; t < count; t++) {
        for (size_t i = 0; i < tasks[t].view_count; i++) {
            if (tasks[t].views[i].buffer) {
                note_access(unit, plan, tasks[t].views[i].buffer, weft_task_access(&tasks[t], i));
            }
        }
        if (tasks[t].place != ON_HOST && tasks[t].cuda_scratch > unit->scratch) {
            unit->scratch = tasks[t].cuda_scratch;
        }
    }
    unit->modes[unit->piece_count] = STARPU_SCRATCH;
    return true;
}

/* Its handle lasts for one execution, since it lies in the caller's memory. */
static bool is_lent(const weft_plan *plan, size_t index)
{
    return plan->schedule.graph->buffers[index].role == BUFFER_INPUT &&
           !plan->shards.pieces[index].kept;
}

static void register_pieces(gpu_run *self, bool lent)
{
    const weft_plan *plan = self->run->plan;
    const weft_graph *graph = plan->schedule.graph;
    for (size_t p = 1; p < graph->buffer_count; p++) {
        weft_view area = plan->shards.pieces[p].area;
        buffer_role role = graph->buffers[p].role;
        if (is_lent(plan, p) != lent) {
            continue;
        }
        weft_tile home = weft_view_tile(plan->graph, area,
                                        role == BUFFER_WORK ? NULL : self->run->words[area.buffer]);
        if (plan->homes[p] != NO_INDEX) {
            home.words = (uint32_t *)(void *)(self->run->arena + plan->homes[p]);
            home.stride = graph->buffers[p].stride;
        }
        self->handles[p] = weft_piece_register(self, home, graph->buffers[p].stride);
    }
}

void weft_gpu_unregister(gpu_run *self, bool only_inputs)
{
    const weft_graph *graph = self->run->plan->schedule.graph;
    for (size_t p = 1; self->handles && p < graph->buffer_count; p++) {
        if (self->handles[p] && (!only_inputs || is_lent(self->run->plan, p))) {
            starpu_data_unregister(self->handles[p]);
            self->handles[p] = NULL;
        }
    }
}

bool weft_gpu_prepare(weft_run *run)
{
    static atomic_uint runs_made;
    const schedule *plan = &run->plan->schedule;
    unsigned gpus = run->plan->runtime->machine.gpus;
    gpu_run *self = run->gpu = calloc(1, sizeof *self);
    if (!self) {
        return false;
    }
    self->run = run;
    weft_allow_pinning((long long)(run->plan->info.peak_bytes - run->plan->arena_bytes));
    /* Unpinned memory is uploaded all the same, only more slowly. */
    size_t pinning = run->swappable ? run->plan->arena_bytes : run->plan->buffer_bytes;
    self->pinned =
        pinning && cudaHostRegister(run->arena, pinning, cudaHostRegisterPortable) == cudaSuccess;
    self->first_gpu = atomic_fetch_add(&runs_made, run->plan->shards.gpus) % gpus;
    self->handles =
        (starpu_data_handle_t *)calloc(plan->graph->buffer_count, sizeof(starpu_data_handle_t));
    self->units = calloc(plan->unit_count, sizeof *self->units);
    self->bytes = calloc(1 + gpus, sizeof *self->bytes);
    if (!self->handles || !self->units || !self->bytes || (run->swappable && !self->pinned)) {
        return false;
    }
    for (size_t u = 0; u < plan->unit_count; u++) {
        self->units[u] = (gpu_unit){self, .index = u};
        if (!prepare_unit(&self->units[u], plan)) {
            return false;
        }
    }
    return true;
}

void weft_gpu_register_lasting(gpu_run *self)
{
    size_t scratch = 0;
    for (size_t u = 0; u < self->run->plan->schedule.unit_count; u++) {
        scratch = self->units[u].scratch > scratch ? self->units[u].scratch : scratch;
    }
    size_t words = scratch / sizeof(uint32_t) + 1;
    self->scratch = weft_piece_register(self, (weft_tile){NULL, words, words, 1}, words);
    register_pieces(self, false);
}

void weft_gpu_take_inputs(gpu_run *self)
{
    const weft_plan *plan = self->run->plan;
    register_pieces(self, true);
    for (size_t p = 1; p < plan->schedule.graph->buffer_count; p++) {
        weft_view area = plan->shards.pieces[p].area;
        if (plan->shards.pieces[p].kept) {
            (void)starpu_data_acquire(self->handles[p], STARPU_W);
            weft_copy_on_host(weft_piece_on_host(self->handles[p]),
                              weft_view_tile(plan->graph, area, self->run->words[area.buffer]));
            starpu_data_release(self->handles[p]);
        }
    }
}

static void unregister_all(gpu_run *self)
{
    weft_gpu_unregister(self, false);
    if (self->scratch) {
        starpu_data_unregister(self->scratch);
        self->scratch = NULL;
    }
}

void weft_gpu_run_wipe(weft_run *run)
{
    if (run->gpu && !weft_engine_wake(run->plan->runtime->topology, NULL)) {
        unregister_all(run->gpu);
        weft_engine_rest();
    }
}

void weft_gpu_run_destroy(weft_run *run)
{
    gpu_run *self = run->gpu;
    /* The workers have run before, so waking them cannot fail. Unregistering may need them. */
    if (!self || weft_engine_wake(run->plan->runtime->topology, NULL)) {
        return;
    }
    unregister_all(self);
    if (self->pinned) {
        (void)cudaHostUnregister(run->arena);
    }
    weft_allow_pinning(-(long long)(run->plan->info.peak_bytes - run->plan->arena_bytes));
    weft_engine_rest();
    for (size_t u = 0; self->units && u < run->plan->schedule.unit_count; u++) {
        gpu_unit *unit = &self->units[u];
        if (unit->graph) {
            (void)cudaGraphExecDestroy(unit->graph);
        }
        free(unit->pieces);
        free((void *)unit->handles);
        free(unit->modes);
        free(unit->captured);
    }
    free(self->units);
    free((void *)self->handles);
    free((void *)self->bytes);
    free(self);
    run->gpu = NULL;
}

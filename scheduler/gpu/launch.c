/* A unit on a CUDA worker. One of several tasks is captured as a CUDA graph, and replayed for as
 * long as StarPU leaves its data where it was. */
#include <starpu_cuda.h>
#include <string.h>

#include "scheduler/gpu/run.h"

void weft_unit_place_tiles(gpu_unit *unit, void *const *data)
{
    weft_run *run = unit->owner->run;
    const schedule *plan = &run->plan->schedule;
    const schedule_unit *own = &plan->units[unit->index];
    for (size_t t = own->first_task; t < own->first_task + own->task_count; t++) {
        const graph_task *task = &plan->graph->tasks[t];
        for (size_t i = 0; i < task->view_count; i++) {
            weft_view view = task->views[i];
            weft_tile tile = {0};
            for (size_t p = 0; view.buffer && !tile.words && p < unit->piece_count; p++) {
                tile = unit->pieces[p] == view.buffer ? ((piece_data *)data[p])->tile : tile;
            }
            tile.words = tile.words ? tile.words + view.column * tile.stride + view.row : NULL;
            run->tiles[run->first_tile[t] + i] =
                (weft_tile){tile.words, tile.stride, view.rows, view.columns};
        }
    }
}

static cudaError_t launch_tasks(gpu_unit *unit, void *const *data, cudaStream_t stream)
{
    weft_run *run = unit->owner->run;
    const schedule *plan = &run->plan->schedule;
    const schedule_unit *own = &plan->units[unit->index];
    weft_unit_place_tiles(unit, data);
    cudaError_t failure = cudaSuccess;
    for (size_t t = own->first_task; !failure && t < own->first_task + own->task_count; t++) {
        const graph_task *task = &plan->graph->tasks[t];
        task->kind->cuda(&(weft_task){
            .arguments = task->arguments,
            .tiles = &run->tiles[run->first_tile[t]],
            .tile_count = task->view_count,
            .scratch = unit->scratch ? ((piece_data *)data[unit->piece_count])->tile.words : NULL,
            .stream = stream,
        });
        failure = cudaGetLastError();
    }
    return failure;
}

/* Notes where the data is now, and says whether any of it has moved. */
static bool has_moved(gpu_unit *unit, void *const *data)
{
    bool moved = !unit->graph;
    for (size_t h = 0; h < unit->piece_count + (unit->scratch > 0); h++) {
        weft_tile now = ((piece_data *)data[h])->tile;
        moved |= now.words != unit->captured[h].words || now.stride != unit->captured[h].stride;
        unit->captured[h] = now;
    }
    return moved;
}

static cudaError_t adopt(gpu_unit *unit, cudaGraph_t graph, weft_device_use *use)
{
    cudaGraphExecUpdateResultInfo outcome;
    if (unit->graph && cudaGraphExecUpdate(unit->graph, graph, &outcome) == cudaSuccess) {
        use->updates++;
        return cudaSuccess;
    }
    if (unit->graph) {
        (void)cudaGetLastError();
        (void)cudaGraphExecDestroy(unit->graph);
        unit->graph = NULL;
    }
    use->instantiations++;
    return cudaGraphInstantiate(&unit->graph, graph, 0);
}

static cudaError_t capture(gpu_unit *unit, void *const *data, cudaStream_t stream,
                           weft_device_use *use)
{
    cudaError_t failure = cudaStreamBeginCapture(stream, cudaStreamCaptureModeThreadLocal);
    if (failure) {
        return failure;
    }
    use->captures++;
    failure = launch_tasks(unit, data, stream);
    cudaGraph_t graph = NULL;
    cudaError_t ending = cudaStreamEndCapture(stream, &graph);
    failure = failure ? failure : ending;
    failure = failure ? failure : adopt(unit, graph, use);
    if (graph) {
        (void)cudaGraphDestroy(graph);
    }
    return failure;
}

void weft_unit_launch(void *data[], void *argument)
{
    gpu_unit *unit = argument;
    weft_run *run = unit->owner->run;
    unsigned gpu = (unsigned)starpu_worker_get_devid(starpu_worker_get_id());
    weft_unit_begins();
    run->events[unit->index].worker = gpu;
    run->events[unit->index].start = weft_clock() - run->started;
    if (atomic_load(&unit->owner->failed)) {
        return;
    }
    /* An allocation that StarPU has since retried leaves its error behind. */
    (void)cudaGetLastError();
    cudaStream_t stream = starpu_cuda_get_local_stream();
    cudaError_t failure = cudaSuccess;
    if (run->plan->schedule.units[unit->index].task_count == 1 ||
        run->plan->runtime->launch_singly) {
        failure = launch_tasks(unit, data, stream);
    } else {
        bool moved = has_moved(unit, data);
        run->devices[1 + gpu].replays += !moved;
        failure = moved ? capture(unit, data, stream, &run->devices[1 + gpu]) : cudaSuccess;
        failure = failure ? failure : cudaGraphLaunch(unit->graph, stream);
    }
    if (failure) {
        (void)cudaGetLastError();
        weft_gpu_fail(unit->owner, "a GPU refused a launch", cudaGetErrorString(failure));
    }
}

#include "tests/cuda/kernels_in_step.h"

#include <cuda_runtime_api.h>
#include <string.h>

#include "graph/graph.h"
#include "kernels/bits.h"

#define GUARD_WORDS ((size_t)64)
#define JUNK 0xf5

#define CUDA(call) require_cuda(call, #call)

/* All the buffers, one after another, on each side. The GPU's scratch takes the empty one's place.
 */
typedef struct mirror {
    const weft_graph *graph;
    size_t *starts;
    uint32_t *host, *device, *downloaded;
    void *cpu_scratch;
    cudaStream_t stream;
} mirror;

static void require_cuda(cudaError_t status, const char *call)
{
    REQUIRE(status == cudaSuccess, "%s: %s", call, cudaGetErrorString(status));
}

static size_t words_of(const graph_buffer *buffer)
{
    return buffer->stride * buffer->columns;
}

static void *keep_aligned(size_t bytes)
{
    char *unaligned = keep(bytes + 64, 1);
    return unaligned + (0 - (uintptr_t)unaligned) % 64;
}

/* Returns the words of all. The GPU's side will start `skew` words past a line, which the scratch
 * makes up for. */
static size_t lay_out(mirror *self, size_t skew)
{
    const weft_graph *graph = self->graph;
    size_t cpu_bytes = 0;
    size_t gpu_bytes = 0;
    for (size_t t = 0; t < graph->task_count; t++) {
        cpu_bytes = size_max(cpu_bytes, graph->tasks[t].scratch);
        gpu_bytes = size_max(gpu_bytes, graph->tasks[t].cuda_scratch);
    }
    self->cpu_scratch = keep_aligned(cpu_bytes);
    self->starts = keep(graph->buffer_count, sizeof *self->starts);
    self->starts[0] = GUARD_WORDS - skew;
    size_t end = 2 * GUARD_WORDS + gpu_bytes / sizeof(uint32_t);
    for (size_t b = 1; b < graph->buffer_count; b++) {
        self->starts[b] = divide_up(end, GUARD_WORDS) * GUARD_WORDS;
        end = self->starts[b] + words_of(&graph->buffers[b]) + GUARD_WORDS;
    }
    return end;
}

static void fill(const mirror *self, size_t buffer, const uint32_t *words)
{
    if (buffer && words) {
        memcpy(self->host + self->starts[buffer], words,
               words_of(&self->graph->buffers[buffer]) * sizeof *words);
    }
}

static void upload(const mirror *self, size_t first, size_t count)
{
    CUDA(cudaMemcpyAsync(self->device + first, self->host + first, count * sizeof *self->host,
                         cudaMemcpyHostToDevice, self->stream));
}

static void compare(const mirror *self, size_t first, size_t count, const char *writer,
                    const char *name)
{
    CUDA(cudaMemcpyAsync(self->downloaded, self->device + first, count * sizeof *self->host,
                         cudaMemcpyDeviceToHost, self->stream));
    CUDA(cudaStreamSynchronize(self->stream));
    for (size_t i = 0; i < count; i++) {
        REQUIRE(self->downloaded[i] == self->host[first + i],
                "after %s, word %zu of %s and its guards is %#x in place of %#x", writer, i, name,
                self->downloaded[i], self->host[first + i]);
    }
}

static weft_task task_on(const mirror *self, const graph_task *task, uint32_t *side, void *scratch)
{
    weft_tile *tiles = keep(task->view_count, sizeof *tiles);
    for (size_t i = 0; i < task->view_count; i++) {
        weft_view view = task->views[i];
        tiles[i] = weft_view_tile(self->graph, view,
                                  view.buffer ? side + self->starts[view.buffer] : NULL);
    }
    return (weft_task){task->arguments, tiles, task->view_count, scratch, self->stream};
}

static void run_captured(const mirror *self, const graph_task *task)
{
    weft_task call = task_on(self, task, self->device, self->device + self->starts[0]);
    cudaGraph_t captured;
    cudaGraphExec_t ready;
    CUDA(cudaStreamBeginCapture(self->stream, cudaStreamCaptureModeThreadLocal));
    task->kind->cuda(&call);
    CUDA(cudaGetLastError());
    CUDA(cudaStreamEndCapture(self->stream, &captured));
    CUDA(cudaGraphInstantiate(&ready, captured, 0));
    CUDA(cudaGraphLaunch(ready, self->stream));
    CUDA(cudaStreamSynchronize(self->stream));
    CUDA(cudaGraphExecDestroy(ready));
    CUDA(cudaGraphDestroy(captured));
}

static void run_task(const mirror *self, const graph_task *task)
{
    const char *kind = task->kind->name;
    REQUIRE(task->kind->cuda, "%s has no CUDA function", kind);
    weft_task call = task_on(self, task, self->host, self->cpu_scratch);
    task->kind->cpu(&call);
    run_captured(self, task);
    upload(self, self->starts[0], task->cuda_scratch / sizeof(uint32_t));
    for (size_t i = 0; i < task->view_count; i++) {
        size_t index = task->views[i].buffer;
        const graph_buffer *buffer = &self->graph->buffers[index];
        if (index && weft_task_access(task, i) != 'r') {
            compare(self, self->starts[index] - GUARD_WORDS, words_of(buffer) + 2 * GUARD_WORDS,
                    kind, buffer->name);
        }
    }
}

static weft_tile find(void *context, weft_view view)
{
    const mirror *self = context;
    return weft_view_tile(self->graph, view, self->host + self->starts[view.buffer]);
}

void execute_in_step(trial *self, void *context)
{
    (void)context;
    const weft_graph *graph = self->graph;
    mirror sides = {.graph = graph};
    size_t skew = random_between(0, 3);
    size_t words = lay_out(&sides, skew);
    sides.host = memset(keep_aligned(words * sizeof(uint32_t)), JUNK, words * sizeof(uint32_t));
    sides.downloaded = keep(words, sizeof(uint32_t));
    for (size_t b = 1; b < graph->buffer_count; b++) {
        fill(&sides, b, graph->buffers[b].words);
    }
    for (const contents *input = self->inputs; input; input = input->next) {
        fill(&sides, input->view.buffer, input->words.words);
    }
    CUDA(cudaStreamCreateWithFlags(&sides.stream, cudaStreamNonBlocking));
    CUDA(cudaMalloc((void **)&sides.device, (skew + words) * sizeof(uint32_t)));
    sides.device += skew;
    upload(&sides, 0, words);
    for (size_t t = 0; t < graph->task_count; t++) {
        run_task(&sides, &graph->tasks[t]);
    }
    compare(&sides, 0, words, "all tasks", "all memory");
    trial_compare(self, find, &sides);
    CUDA(cudaFree(sides.device - skew));
    CUDA(cudaStreamDestroy(sides.stream));
    weft_graph_destroy(self->graph);
}

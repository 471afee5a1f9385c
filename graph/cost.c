/* From operation counts to seconds, and from seconds to tilings. */
#include <math.h>

#include "graph/graph.h"

#define INSTRUCTIONS_PER_SECOND 8e9

/* More tasks than this would not balance the load any better. */
#define TASKS_PER_CPU 8.0
#define SPARE_TASKS 32.0

/* An H100 in all, one of its threads, and a launch. */
#define GPU_INSTRUCTIONS_PER_SECOND 2e13
#define THREAD_INSTRUCTIONS_PER_SECOND 4e8
#define LAUNCH_SECONDS 4e-6

/* Enough for uploads and exchanges to overlap with the work on earlier tiles. */
#define TASKS_PER_GPU 16.0

/* The smallest tile that a block allows is some 128 rows, and a GPU runs 2^18 threads at once. */
#define SMALLEST_TILES_PER_GPU 2048.0

/* Work of a hundredth of a grain is already spread over the GPUs, since its input is. */
#define SPREADING_GRAINS 0.01

/* No task does less than this for a word, so it bounds a task's memory by its operations. */
#define OPERATIONS_PER_WORD 20.0

double weft_cpu_seconds(const weft_graph *graph, weft_cost cost)
{
    static const double lanes[WEFT_ISA_COUNT] = {
        [WEFT_ISA_BEST] = 8, [WEFT_ISA_PORTABLE] = 1, [WEFT_ISA_NEON] = 4,
        [WEFT_ISA_AVX2] = 8, [WEFT_ISA_AVX512] = 16,  [WEFT_ISA_IFMA] = 16,
    };
    double width = lanes[(unsigned)graph->machine.isa % WEFT_ISA_COUNT];
    return cost.operations / (fmax(1, fmin(width, cost.parallelism)) * INSTRUCTIONS_PER_SECOND);
}

double weft_gpu_seconds(weft_cost cost)
{
    double threads = fmax(1, cost.threads > 0 ? cost.threads : cost.parallelism);
    return LAUNCH_SECONDS + cost.operations / fmin(GPU_INSTRUCTIONS_PER_SECOND,
                                                   threads * THREAD_INSTRUCTIONS_PER_SECOND);
}

double weft_task_seconds(const weft_graph *graph, const graph_task *task)
{
    return graph->sharded && task->place != ON_HOST ? weft_gpu_seconds(task->cost)
                                                    : weft_cpu_seconds(graph, task->cost);
}

size_t weft_gpu_slices(const weft_machine *machine)
{
    size_t slices = 1;
    while (slices < machine->gpus) {
        slices *= 2;
    }
    return slices > machine->gpus ? 2 * slices : slices;
}

static double gpu_tasks(const weft_machine *machine, double operations, size_t limit)
{
    double grains = operations / GPU_INSTRUCTIONS_PER_SECOND / machine->grain;
    double spread = grains < SPREADING_GRAINS ? 1 : (double)weft_gpu_slices(machine);
    double bytes = operations / OPERATIONS_PER_WORD * sizeof(uint32_t);
    double fitting = machine->gpu_memory ? 8 * bytes / (double)machine->gpu_memory : 1;
    double filling = fmin((double)limit / SMALLEST_TILES_PER_GPU, TASKS_PER_GPU * machine->gpus);
    return fmax(fmax(spread, fitting), fmin(grains, filling));
}

static double cpu_tasks(const weft_graph *graph, double operations)
{
    double seconds = weft_cpu_seconds(graph, (weft_cost){operations, operations, 0});
    unsigned cpus = graph->machine.cpus;
    return cpus == 1 ? 1 : fmin(seconds / graph->machine.grain, SPARE_TASKS + TASKS_PER_CPU * cpus);
}

size_t weft_task_count(const weft_graph *graph, double operations, size_t limit)
{
    if (weft_graph_status(graph, NULL) || graph->round_depth) {
        return 1;
    }
    double wanted = graph->machine.gpus ? gpu_tasks(&graph->machine, operations, limit)
                                        : cpu_tasks(graph, operations);
    size_t count = 1;
    while (2 * count <= limit && (double)(2 * count) <= wanted) {
        count *= 2;
    }
    return count;
}

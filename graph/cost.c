/* From operation counts to seconds, and from seconds to tilings. */
#include <math.h>

#include "graph/graph.h"

#define INSTRUCTIONS_PER_SECOND 8e9

/* More tasks than this for each worker would not balance the load any better. */
#define TASKS_PER_CPU 24.0

double weft_cpu_seconds(const weft_graph *graph, weft_cost cost)
{
    static const double lanes[WEFT_ISA_COUNT] = {
        [WEFT_ISA_BEST] = 8, [WEFT_ISA_PORTABLE] = 1, [WEFT_ISA_NEON] = 4,
        [WEFT_ISA_AVX2] = 8, [WEFT_ISA_AVX512] = 16,
    };
    double width = lanes[(unsigned)graph->machine.isa % WEFT_ISA_COUNT];
    return cost.operations / (fmax(1, fmin(width, cost.parallelism)) * INSTRUCTIONS_PER_SECOND);
}

size_t weft_task_count(const weft_graph *graph, double operations, size_t limit)
{
    if (weft_graph_status(graph, NULL) || graph->round_depth || graph->machine.cpus == 1) {
        return 1;
    }
    double seconds = weft_cpu_seconds(graph, (weft_cost){operations, operations});
    double wanted = fmin(seconds / graph->machine.grain, TASKS_PER_CPU * graph->machine.cpus);
    size_t count = 1;
    while (2 * count <= limit && (double)(2 * count) <= wanted) {
        count *= 2;
    }
    return count;
}

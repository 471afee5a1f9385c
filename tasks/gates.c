/* The kinds of task that only GKR has. */
#include <string.h>

#include "tasks/multilinear.h"

GKR_FUNCTIONS(gate_sums)
GKR_FUNCTIONS(arrange)
GKR_FUNCTIONS(step)

/* Preparing a task and adding up its lanes takes as long as this many pairs of gates. */
#define OVERHEAD_GATES 48

double weft_gate_sums_cost(const gates_arguments *round)
{
    /* Products for a pair of gates: in the first round, and in the later ones. */
    static const double products[WEFT_LAYER_KIND_COUNT][2] = {[WEFT_GRAND_PRODUCT] = {2.5, 7.5},
                                                              [WEFT_LOGUP_GENERIC] = {5, 13},
                                                              [WEFT_LOGUP_MULTIPLICITIES] = {5, 11},
                                                              [WEFT_LOGUP_SINGLES] = {3, 8}};
    return products[round->kind][round->round > 0] * extension_cost(round->target.degree) *
           (round->gates + OVERHEAD_GATES);
}

static weft_cost gate_sums_cost(const weft_task *task)
{
    const gates_arguments *round = task->arguments;
    return (weft_cost){weft_gate_sums_cost(round), round->gates + OVERHEAD_GATES, 0};
}

static const weft_task_kind gate_sums_kind = {"gate sums",
                                              "rrrrrrrrrrrrrrrwwwww",
                                              KERNEL(gate_sums),
                                              .cost = gate_sums_cost,
                                              .scratch = weft_table_scratch,
                                              .cuda_scratch = weft_cuda_sum_scratch};

void weft_gate_sums(weft_graph *graph, const weft_view views[GATES_VIEWS],
                    const gates_arguments *round)
{
    weft_add_task(graph, &gate_sums_kind, views, GATES_VIEWS, round, sizeof *round);
}

static const weft_task_kind arrange_kind = {"arrange", "rw", KERNEL(arrange)};

void weft_arrange(weft_graph *graph, weft_view to, weft_view from, arrange_arguments how)
{
    how.target = serial_target(how.target);
    weft_add_task(graph, &arrange_kind, (weft_view[]){from, to}, 2, &how, sizeof how);
}

static weft_cost step_cost(const weft_task *task)
{
    const step_arguments *step = task->arguments;
    double instances = step->action == STEP_MASK ? 0 : (double)task->tiles[0].rows;
    double inversion = step->action == STEP_BEGIN ? 3.0 * step->layer + 12 : 0;
    return (weft_cost){(8 + 3 * instances + inversion) * extension_cost(step->target.degree), 1, 0};
}

static const weft_task_kind step_kinds[] = {
    [STEP_BEGIN] = {"begin layer", "rrrrrw", KERNEL(step), .cost = step_cost},
    [STEP_ROUND] = {"round polynomial", "rrrrmw", KERNEL(step), .cost = step_cost},
    [STEP_MASK] = {"mask", "rrrrw", KERNEL(step), .cost = step_cost},
    [STEP_FINISH] = {"finish layer", "rrrrrmw", KERNEL(step), .cost = step_cost},
};

void weft_gkr_step(weft_graph *graph, const weft_view views[MAX_STEP_VIEWS], step_arguments step)
{
    const weft_task_kind *kind = &step_kinds[step.action];
    step.target = serial_target(step.target);
    weft_add_task(graph, kind, views, strlen(kind->access), &step, sizeof step);
}

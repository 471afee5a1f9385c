/* What the blocks for multilinear tables share, and the tasks that GKR is made of. */
#ifndef WEFT_TASKS_MULTILINEAR_H
#define WEFT_TASKS_MULTILINEAR_H

#include "kernels/multilinear/kernels.h"
#include "tasks/tasks.h"
#include "weft/sumcheck.h"

#define TABLE_FUNCTIONS(name)                                                                      \
    FAMILY_FUNCTIONS(name, weft_table_kernels(TASK_TARGET),                                        \
                     weft_cuda_table_kernels(TASK_TARGET.field))
#define GKR_FUNCTIONS(name)                                                                        \
    FAMILY_FUNCTIONS(name, weft_gkr_kernels(TASK_TARGET), weft_cuda_gkr_kernels(TASK_TARGET.field))

/* What is wrong with an extension of this field and degree, or NULL. */
const char *weft_extension_problem(weft_field field, size_t degree);

/* Requires such an extension, and that this CPU runs the machine's ISA. */
bool weft_require_extension(weft_graph *graph, weft_field field, size_t degree, const char *block);
bool weft_require_layer(weft_graph *graph, weft_field field, weft_layer layer, const char *block);
bool weft_require_challenger(weft_graph *graph, weft_field field, weft_challenger challenger,
                             const char *block);

table_target weft_table_target(const weft_graph *graph, weft_field field, size_t degree);

static inline table_target serial_target(table_target target)
{
    target.variant.isa = WEFT_ISA_PORTABLE;
    return target;
}

static inline bool is_table(weft_view view, size_t degree)
{
    return is_power_of_two(view.rows) && view.rows <= two_to(WEFT_MAX_VARIABLES) &&
           (view.columns == 1 || view.columns == degree);
}

/* 0 for a layer without numerators. */
static inline size_t numerator_columns(weft_layer_kind kind, size_t degree)
{
    return kind == WEFT_LOGUP_GENERIC ? degree : kind == WEFT_LOGUP_MULTIPLICITIES;
}

static inline weft_layer layer_part(weft_layer layer, size_t index, size_t count)
{
    return (weft_layer){layer.kind, weft_row_part(layer.numerators, index, count),
                        weft_row_part(layer.values, index, count)};
}

/* Instructions per lane for a product in the extension. */
static inline double extension_cost(size_t degree)
{
    return 8.0 * (double)(degree * degree);
}

size_t weft_table_scratch(const weft_task *task);
size_t weft_cuda_sum_scratch(const weft_task *task);

/* weft_task_count for a round of a sumcheck. All else waits for it, so shorter tasks pay. */
size_t weft_round_tiles(const weft_graph *graph, double operations, size_t limit);

/* The tasks of kernels/multilinear/kernels.h, on tables of either layout. */

/* Of the coordinates `first` to `first + count`. */
weft_view weft_eq_suffixes(weft_graph *graph, table_target target, weft_view point, size_t first,
                           size_t count);
void weft_total(weft_graph *graph, table_target target, weft_view out, weft_view parts);

double weft_gate_cost(weft_layer_kind kind, size_t degree);
void weft_evaluate_gates(weft_graph *graph, table_target target, weft_layer out, weft_layer in,
                         size_t gates, weft_view outside);

double weft_gate_sums_cost(const gates_arguments *round);
void weft_gate_sums(weft_graph *graph, const weft_view views[GATES_VIEWS],
                    const gates_arguments *round);
void weft_arrange(weft_graph *graph, weft_view to, weft_view from, arrange_arguments how);
void weft_gkr_step(weft_graph *graph, const weft_view views[MAX_STEP_VIEWS], step_arguments step);

/* Stwo's channel leaves out a polynomial's leading zeros, which `trimmed` asks for. */
void weft_challenger_observe(weft_graph *graph, weft_challenger challenger, weft_view elements,
                             bool trimmed);
weft_view weft_challenger_sample(weft_graph *graph, weft_challenger challenger, size_t degree);

#endif

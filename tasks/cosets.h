/* The tiles of a matrix's cosets, for tasks that read selectors and the next row. */
#ifndef WEFT_TASKS_COSETS_H
#define WEFT_TASKS_COSETS_H

#include "tasks/tasks.h"
#include "weft/quotient.h"

typedef struct coset_rows {
    weft_domain *domain;
    size_t rows; /* of the trace, and of each coset */
    size_t cosets;
    bool shifted; /* by the field's generator; otherwise these are the trace's own rows */
} coset_rows;

/* Checks all that the blocks of constraints are given. No cosets means that the graph has failed.
 */
coset_rows weft_coset_rows(weft_graph *graph, weft_domain *domain, weft_constraints constraints,
                           weft_view matrix, size_t rows, bool shifted);

/* Into how many tiles to cut them all. */
size_t weft_coset_tiles(const weft_graph *graph, coset_rows all, double row_operations);

/* The arguments of tasks whose cost is not told by their views. */
typedef struct row_task {
    quotient_arguments kernel;
    double row_operations;
} row_task;

/* For a task whose first view has its rows. */
weft_cost weft_row_task_cost(const weft_task *task);

typedef struct coset_tile {
    size_t first, next, rows; /* `next` starts the tile of the next rows */
    weft_view table;
} coset_tile;

/* Sets the arguments that depend on the place. Tiles must be taken in order. */
coset_tile weft_coset_tile(weft_graph *graph, quotient_arguments *arguments, coset_rows all,
                           size_t index, size_t count);

/* A column for each of these nodes, and perhaps a few more. */
weft_view weft_evaluate_nodes(weft_graph *graph, coset_rows all, weft_constraints constraints,
                              weft_view matrix, const uint32_t *nodes, size_t count);

#endif

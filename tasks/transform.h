/* One general transform, of which every block of weft/ntt.h is a case. */
#ifndef WEFT_TASKS_TRANSFORM_H
#define WEFT_TASKS_TRANSFORM_H

#include "tasks/tasks.h"

typedef struct transform {
    weft_domain *domain;
    size_t rows; /* of the source, and of each coset */
    weft_view views[TRANSFORM_VIEWS];
    transform_arguments steps;
    size_t scratch; /* the most bytes that a task may take */
} transform;

/* Instructions for all of it. */
double weft_transform_operations(const transform *job);

/* Records it as one task, or as `count` that share the columns. */
void weft_transform_task(weft_graph *graph, transform job);
void weft_transform_columns(weft_graph *graph, const transform *job, size_t count);

/* Records it with each column cut into `blocks`, for a machine with more cores than columns. */
void weft_transform_blocks(weft_graph *graph, const transform *job, size_t blocks);

#endif

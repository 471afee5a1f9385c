/* A graph prepared for running: units, their dependencies, and the slots that hold the buffers. */
#ifndef WEFT_GRAPH_SCHEDULE_H
#define WEFT_GRAPH_SCHEDULE_H

#include <stdio.h>

#include "graph/graph.h"

#define NO_INDEX SIZE_MAX

typedef struct index_list {
    size_t *items;
    size_t count;
} index_list;

/* Tasks that were recorded one after another, and run so. */
typedef struct schedule_unit {
    size_t first_task, task_count;
    index_list after; /* the earlier units that it waits for, in ascending order */
    size_t level;     /* the longest chain of data dependencies before it */
    double seconds;   /* on one CPU core, or where it is placed */
    double remaining; /* seconds on the longest path from its start to the end */
} schedule_unit;

typedef struct schedule_buffer {
    index_list users; /* units, in ascending order */
    size_t slot;      /* NO_INDEX unless tasks write it */
    size_t previous;  /* the buffer that had the slot before, or NO_INDEX */
} schedule_buffer;

typedef struct schedule {
    weft_graph *graph;
    schedule_unit *units;
    size_t unit_count;
    schedule_buffer *buffers;
    size_t *slot_bytes; /* multiples of SLOT_ALIGNMENT */
    size_t slot_count;
    size_t bytes;   /* of all slots */
    size_t scratch; /* the most that any task needs on a CPU */
    double seconds; /* of all units */
    double longest; /* of the critical path */
} schedule;

#define SLOT_ALIGNMENT ((size_t)256)

static inline size_t weft_round_up(size_t value, size_t multiple)
{
    return (value + multiple - 1) / multiple * multiple;
}

/* Failures stick to the graph. Release the schedule in either case, before the graph. */
void weft_schedule_build(schedule *plan, weft_graph *graph);
void weft_schedule_release(schedule *plan);

/* Its steps. */
void weft_schedule_find_units(schedule *plan);
void weft_schedule_assign_slots(schedule *plan);

/* The name of the unit's costliest task. */
const char *weft_unit_name(const schedule *plan, const schedule_unit *unit);

void weft_schedule_write_dot(const schedule *plan, FILE *stream);

void weft_list_add(weft_graph *graph, index_list *list, size_t item);

/* Sorts the list and drops repeats. */
void weft_list_normalise(index_list *list);

#endif

/* What the blocks of vote rounds share, and what their pipelines use besides the public ones. */
#ifndef WEFT_TASKS_VOTES_H
#define WEFT_TASKS_VOTES_H

#include "kernels/votes/directory.h"
#include "kernels/votes/kernels.h"
#include "tasks/tasks.h"
#include "weft/vote_blocks.h"

#define VOTE_FUNCTIONS(name)                                                                       \
    FAMILY_FUNCTIONS(name, weft_vote_kernels(*(const weft_isa *)task->arguments),                  \
                     &weft_kernels_votes_cuda)

static inline bool has_shape(weft_view view, size_t rows, size_t columns)
{
    return view.rows == rows && view.columns == columns;
}

static inline bool is_absent_or(weft_view view, size_t rows, size_t columns)
{
    return !view.buffer || has_shape(view, rows, columns);
}

/* weft_require, also of an ISA that this CPU runs and of columns that a word can number. */
bool weft_require_columns(weft_graph *graph, size_t columns, bool condition, const char *block,
                          const char *problem);

/* Records `tiles` tasks, each with its part of the views from `first_cut` on. */
void weft_add_column_tasks(weft_graph *graph, const weft_task_kind *kind, const weft_view *views,
                           size_t count, size_t first_cut, size_t tiles, const void *arguments,
                           size_t argument_size);

/* The column of each live query among the directory's keys, or WEFT_NONE. The graph borrows the
 * directory, with the whole stride of each key. */
weft_view weft_find(weft_graph *graph, const directory *table, weft_view queries, weft_view live);

#endif

#include "tasks/tasks.h"

KERNEL_FUNCTIONS(copy)

static const char *copy_check(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    return tiles[0].rows == tiles[1].rows && tiles[0].columns == tiles[1].columns
               ? NULL
               : "the views differ in shape";
}

static const weft_task_kind copy_kind = {"copy", "rw", KERNEL(copy), .check = copy_check};

void weft_copy(weft_graph *graph, weft_view to, weft_view from)
{
    kernel_target any = {WEFT_BABYBEAR, WEFT_ISA_PORTABLE};
    weft_add_task(graph, &copy_kind, (weft_view[]){from, to}, 2, &any, sizeof any);
}

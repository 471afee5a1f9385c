/* The tasks of NTTs over a field, and of the tables that they read. */
#include "kernels/cuda/ntt.cuh"

#include "kernels/cuda/moves.cuh"
#include "kernels/elements/table.h"

static __global__ void fill_table(const __grid_constant__ table_arguments table, weft_tile out)
{
    size_t row = thread_number();
    if (row < ELEMENTS(out.rows)) {
        table_store(out, row, table_entry(&table, table.start, table.first_row + row));
    }
}

void VARIANT(table)(const weft_task *task)
{
    launch_threads(fill_table, ELEMENTS(task->tiles[0].rows), task->stream,
                   arguments_of<table_arguments>(task), task->tiles[0]);
}

static pass describe(const weft_task *task)
{
    const auto &steps = arguments_of<transform_arguments>(task);
    pass job = {};
    job.in = task->tiles[TRANSFORM_SOURCE];
    job.out = task->tiles[TRANSFORM_OUTPUT];
    job.inverse = task->tiles[TRANSFORM_INVERSE];
    job.factors = task->tiles[TRANSFORM_SCALE];
    job.forward = task->tiles[TRANSFORM_FORWARD];
    job.scale = steps.scale;
    job.source_coset = steps.source_coset;
    job.first_coset = steps.first_coset;
    job.log_rows = log2_of(steps.order == SOURCE_ROWS ? job.in.columns : ELEMENTS(job.in.rows));
    job.cosets = ELEMENTS(job.out.rows) >> job.log_rows;
    job.kept = size_min(steps.keeps_source ? steps.source_coset - steps.first_coset : SIZE_MAX,
                        job.cosets);
    return job;
}

void VARIANT(transform)(const weft_task *task)
{
    pass job = describe(task);
    bool keeps = job.kept < job.cosets;
    bool only_moves = job.cosets == 1 &&
                      (keeps || !(job.inverse.words || job.factors.words || job.forward.words));
    if (arguments_of<transform_arguments>(task).order != SOURCE_READY) {
        job.in = keeps ? cosets_of(job, job.kept, 1) : spare_coset(job);
        VARIANT(load)(task, job.in, only_moves && !keeps ? job.scale : 0);
        if (only_moves) {
            return;
        }
    }
    if (keeps) {
        VARIANT(copy_tile)(cosets_of(job, job.kept, 1), job.in, task->stream);
    }
    if (keeps && only_moves) {
        return;
    }
    queue_transform(job, task->stream);
}

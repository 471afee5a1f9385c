/* The sums of LogUp, and their constraints. */
#include "kernels/logup.h"

#include "tasks/fractions.h"

/* Besides a fraction's terms: inverting it, or constraining it. */
#define FRACTION_COST 400.0
#define TOTAL_COST 900.0
#define SCAN_COST 60.0

KERNEL_FUNCTIONS(fractions)
KERNEL_FUNCTIONS(scan)
KERNEL_FUNCTIONS(logup)

static weft_cost scan_cost(const weft_task *task)
{
    double words = tile_words(task->tiles[0]);
    return (weft_cost){SCAN_COST * words, words / 8, 0};
}

static const weft_task_kind fractions_kind = {"fractions", "wrrrrrrr", KERNEL(fractions),
                                              .cost = weft_row_task_cost};
static const weft_task_kind scan_kind = {"scan", "mw", KERNEL(scan), .cost = scan_cost};
static const weft_task_kind logup_kind = {"logup", "rrrrrrrrrrrrm", KERNEL(logup),
                                          .cost = weft_row_task_cost};

typedef struct lookup_job {
    coset_rows all;
    row_task task;
    size_t tiles;
    weft_view whole[FRACTION_VIEWS];
} lookup_job;

/* No tiles means that the graph has failed. */
static lookup_job describe(weft_graph *graph, coset_rows all, weft_constraints constraints,
                           weft_lookups lookups, weft_view matrix, weft_view sums)
{
    size_t degree = lookups.alpha.columns;
    if (!weft_require(graph, is_challenge(lookups.alpha) && lookups.beta_powers.columns == degree,
                      "logup", "alpha and the powers of beta must lie in one extension") ||
        !weft_require(graph,
                      lookups.count && sums.rows == matrix.rows &&
                          sums.columns == (lookups.count + 1) * degree,
                      "logup",
                      "the sums need the matrix's rows, and an element for each fraction "
                      "and for the total")) {
        return (lookup_job){0};
    }
    fraction_program compiled = weft_compile_fractions(graph, all, constraints, lookups, matrix);
    lookup_job job = {
        all,
        {.kernel.uses_ends = true,
         .row_operations = compiled.operations + FRACTION_COST * (double)lookups.count +
                           (all.shifted ? TOTAL_COST : 0)},
        .whole = {sums, compiled.code, lookups.alpha, lookups.beta_powers, matrix,
                  constraints.preprocessed, constraints.periodic, compiled.derived},
    };
    job.tiles = weft_coset_tiles(graph, all, job.task.row_operations);
    return job;
}

static coset_tile cut(weft_graph *graph, weft_view *views, lookup_job *job, size_t index)
{
    coset_tile tile = weft_coset_tile(graph, &job->task.kernel, job->all, index, job->tiles);
    for (size_t i = 0; i < FRACTION_VIEWS; i++) {
        bool has_rows = i == LOGUP_SUMS || i >= LOGUP_MATRICES;
        views[i] = has_rows ? weft_rows(job->whole[i], tile.first, tile.rows) : job->whole[i];
    }
    return tile;
}

weft_view weft_logup_sums(weft_graph *graph, weft_domain *domain, weft_view sums,
                          weft_constraints constraints, weft_lookups lookups, weft_view trace)
{
    coset_rows all = weft_coset_rows(graph, domain, constraints, trace, trace.rows, false);
    lookup_job job = describe(graph, all, constraints, lookups, trace, sums);
    if (!job.tiles) {
        return NO_VIEW;
    }
    for (size_t t = 0; t < job.tiles; t++) {
        weft_view views[FRACTION_VIEWS];
        cut(graph, views, &job, t);
        weft_add_task(graph, &fractions_kind, views, FRACTION_VIEWS, &job.task, sizeof job.task);
    }
    size_t degree = lookups.alpha.columns;
    weft_view running = weft_columns(sums, 0, degree);
    weft_view total = weft_buffer(graph, "lookup total", 1, degree);
    size_t tasks = weft_task_count(graph, SCAN_COST * (double)(trace.rows * degree), degree);
    for (size_t t = 0; t < tasks; t++) {
        weft_view views[] = {weft_column_part(running, t, tasks),
                             weft_column_part(total, t, tasks)};
        weft_add_task(graph, &scan_kind, views, VIEW_COUNT(views), &job.task, sizeof job.task);
    }
    return total;
}

void weft_logup_quotient(weft_graph *graph, weft_domain *domain, weft_view quotient,
                         weft_constraints constraints, weft_lookups lookups,
                         weft_logup_columns columns, unsigned log_rows)
{
    coset_rows all = weft_coset_rows(graph, domain, constraints, columns.extension,
                                     two_to((unsigned)size_min(log_rows, 63)), true);
    size_t degree = lookups.alpha.columns;
    weft_require(graph,
                 quotient.rows == columns.extension.rows && quotient.columns == degree &&
                     columns.total.columns == degree && constraints.alpha.columns == degree,
                 "logup", "the quotient, the total and the challenges must lie in one extension");
    lookup_job job = describe(graph, all, constraints, lookups, columns.extension, columns.sums);
    for (size_t t = 0; t < job.tiles; t++) {
        weft_view views[LOGUP_VIEWS];
        coset_tile tile = cut(graph, views, &job, t);
        views[LOGUP_NEXT] = weft_rows(weft_columns(columns.sums, 0, degree), tile.next, tile.rows);
        views[LOGUP_TOTAL] = columns.total;
        views[LOGUP_WEIGHT] = constraints.alpha;
        views[LOGUP_TABLE] = tile.table;
        views[LOGUP_QUOTIENT] = weft_rows(quotient, tile.first, tile.rows);
        weft_add_task(graph, &logup_kind, views, LOGUP_VIEWS, &job.task, sizeof job.task);
    }
}

#include "cli/bench/blocks.h"

#include <stdlib.h>

#include "weft/commit.h"
#include "weft/fri.h"
#include "weft/gkr.h"
#include "weft/transcript.h"

#define FIELD WEFT_BABYBEAR

static const weft_hasher *open_hasher(weft_graph *graph, const block_bench *bench)
{
    return weft_hasher_open(graph, FIELD, bench->hash, (weft_round_constants){0});
}

void record_row_hashes(weft_graph *graph, const block_bench *bench, weft_view matrix)
{
    weft_hash_rows(graph, open_hasher(graph, bench), matrix);
}

void record_commitment(weft_graph *graph, const block_bench *bench, weft_view matrix)
{
    weft_domain *domain = weft_domain_open(graph, FIELD, bench->log_rows + 1);
    weft_view extension =
        weft_extend(graph, domain, matrix, 1, weft_field_describe(FIELD)->generator);
    const weft_tree *tree =
        weft_commit(graph, open_hasher(graph, bench), &extension, 1, (weft_tree_shape){0});
    weft_output(graph, weft_tree_cap(tree));
}

void record_fri_rounds(weft_graph *graph, const block_bench *bench, weft_view matrix)
{
    const weft_transcript_config config = {.field = FIELD, .hash = bench->hash};
    const weft_hasher *hasher = open_hasher(graph, bench);
    weft_domain *domain = weft_domain_open(graph, FIELD, bench->log_rows);
    weft_round_begin(graph);
    const weft_channel *channel = weft_channel_open(graph, &config, (weft_view){0});
    weft_view codeword = matrix;
    while (codeword.rows > 2) {
        const weft_tree *tree =
            weft_commit(graph, hasher, &codeword, 1, (weft_tree_shape){.log_rows_per_leaf = 1});
        weft_observe(graph, channel, weft_tree_cap(tree));
        weft_view beta = weft_sample(graph, channel, 1, (unsigned)bench->columns);
        codeword = weft_fold(graph, domain, codeword, beta, 1);
    }
    weft_round_end(graph);
    weft_output(graph, codeword);
}

void record_logup(weft_graph *graph, const block_bench *bench, weft_view matrix)
{
    size_t degree = bench->columns / 2;
    weft_layer input = {WEFT_LOGUP_GENERIC, weft_columns(matrix, 0, degree),
                        weft_columns(matrix, degree, degree)};
    weft_challenger channel = {.blake2s = weft_blake2s_open(graph, (weft_view){0})};
    weft_output(graph, weft_gkr(graph, WEFT_M31, &input, 1, channel).proof);
}

/* Unlike an input, a constant is uploaded by the first run only. */
static weft_view resident_matrix(weft_graph *graph, size_t rows, size_t columns)
{
    uint32_t *words = malloc(rows * columns * sizeof *words);
    if (!words) {
        weft_graph_fail(graph, WEFT_EXHAUSTED, "out of memory for %zu x %zu values", rows, columns);
        return (weft_view){0};
    }
    /* Scattered by the golden ratio, and below 2^30, which is within the field. */
    for (size_t index = 0; index < rows * columns; index++) {
        words[index] = (uint32_t)index * 0x9e3779b9U >> 2;
    }
    weft_view matrix = weft_constant(graph, "matrix", words, rows, columns);
    free(words);
    return matrix;
}

static weft_status execute(void *run, const weft_observer *observer, weft_error *error)
{
    return weft_run_execute(run, observer, error);
}

weft_status time_blocks(timing *result, weft_runtime *runtime, const block_bench *bench,
                        weft_error *error)
{
    weft_graph *graph = weft_graph_create(weft_runtime_machine(runtime));
    bench->record(graph, bench,
                  resident_matrix(graph, (size_t)1 << bench->log_rows, bench->columns));
    weft_plan *plan = NULL;
    weft_run *run = NULL;
    weft_status status = weft_plan_create(&plan, runtime, graph, error);
    if (status == WEFT_OK) {
        status = weft_run_open(&run, plan, error);
    }
    if (status == WEFT_OK) {
        status = time_work(result, execute, run, error);
    }
    weft_run_close(run);
    weft_plan_destroy(plan);
    return status;
}

/* A sharded graph computes what the recorded one does. Its tasks run here in order, on the CPU,
 * with an allocation for each piece, so no GPU is needed. */
#include "graph/shard.h"

#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/stir.h"

static weft_task_kind on_gpus[2];

/* Most tasks get a kind that GPUs could run. */
static void offer_to_gpus(weft_graph *graph)
{
    on_gpus[0] = stir_write;
    on_gpus[1] = stir_modify;
    on_gpus[0].cuda = on_gpus[1].cuda = stir_write.cpu;
    for (size_t t = 0; t < graph->task_count; t++) {
        if (!random_one_in(6)) {
            graph->tasks[t].kind = &on_gpus[graph->tasks[t].kind == &stir_modify];
        }
    }
}

static uint32_t run_pieces(const sharding *shards, const uint32_t *input)
{
    const weft_graph *graph = shards->graph;
    uint32_t **words = (uint32_t **)keep(graph->buffer_count, sizeof *words);
    const uint32_t *output = NULL;
    for (size_t p = 1; p < graph->buffer_count; p++) {
        size_t bytes = weft_buffer_bytes(&graph->buffers[p]);
        words[p] = memset(keep(1, bytes), 0xa5, bytes);
        if (graph->buffers[p].role == BUFFER_INPUT) {
            memcpy(words[p], input + shards->pieces[p].area.row, bytes);
        }
        output = graph->buffers[p].output ? words[p] : output;
    }
    for (size_t t = 0; t < graph->task_count; t++) {
        const graph_task *task = &graph->tasks[t];
        weft_tile tiles[2];
        for (size_t i = 0; i < 2; i++) {
            tiles[i] = weft_view_tile(graph, task->views[i], words[task->views[i].buffer]);
        }
        task->kind->cpu(&(weft_task){task->arguments, tiles, .tile_count = 2});
    }
    REQUIRE(output, "no piece is an output");
    return *output;
}

Test(sharding, random_graphs_give_the_same_result)
{
    size_t copies = 0;
    for (unsigned seed = 0; seed < 400; seed++) {
        begin_case();
        random_seed(seed);
        note("seed %u", seed);
        uint32_t input[STIR_INPUT_ROWS];
        for (size_t i = 0; i < STIR_INPUT_ROWS; i++) {
            input[i] = random_word();
        }
        weft_machine machine = {.cpus = 1,
                                .gpus = 1 + seed % 8,
                                .grain = 1e-4,
                                .memory = SIZE_MAX,
                                .gpu_memory = (size_t)1 << random_between(12, 30)};
        weft_graph *graph = weft_graph_create(&machine);
        stirring program = record_stirring(graph, 20, seed % 3, false);
        offer_to_gpus(graph);

        schedule recorded;
        schedule sharded;
        sharding shards;
        weft_error error;
        weft_schedule_build(&recorded, graph);
        weft_shard(&shards, &recorded);
        weft_schedule_build(&sharded, shards.graph);
        require_success(weft_graph_status(shards.graph, &error), &error);
        REQUIRE(run_pieces(&shards, input) == stirred_in_order(&program, input),
                "the results differ");
        copies += shards.graph->task_count - graph->task_count;

        weft_schedule_release(&sharded);
        weft_sharding_release(&shards);
        weft_schedule_release(&recorded);
        weft_graph_destroy(graph);
    }
    cr_assert_gt(copies, 1000, "the graphs hardly needed an exchange");
}

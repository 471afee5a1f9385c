/* Hashing, finding, grouping and summing votes, a thread for each; and the table of kernels. */
#include "kernels/votes/cuda/variant.cuh"
#include "kernels/votes/math/sha256.h"
#include "kernels/votes/math/tally.h"

using tally_tiles = tile_list<SUM_SUMS + 1>;

template <void (*Step)(const weft_tile *, size_t)>
static __global__ void each_column(tally_tiles list, size_t count)
{
    if (thread_number() < count) {
        Step(list.tiles, thread_number());
    }
}

static __global__ void fill(uint32_t *words, size_t count, uint32_t word)
{
    if (thread_number() < count) {
        words[thread_number()] = word;
    }
}

static __global__ void hash_columns(tile_list<3> list, uint32_t record_size)
{
    if (thread_number() < list.tiles[1].columns) {
        hash_records(list.tiles[2], list.tiles[0], list.tiles[1], thread_number(), record_size);
    }
}

void VARIANT(sha256)(const weft_task *task)
{
    launch_threads(hash_columns, task->tiles[1].columns, task->stream, tile_list<3>(task),
                   arguments_of<sha256_arguments>(task).record_size);
}

void VARIANT(find)(const weft_task *task)
{
    size_t count = task->tiles[FIND_FOUND].columns;
    launch_threads(each_column<find_column>, count, task->stream, tally_tiles(task), count);
}

/* A slot never passes to another key, and ends with its key's least column. */
static __global__ void claim_slots(directory table, weft_tile live)
{
    uint32_t column = thread_number();
    if (column >= table.keys.columns || (live.words && !*column_of(live, column))) {
        return;
    }
    const uint32_t *key = column_of(table.keys, column);
    for (size_t slot = directory_start(&table, key);; slot = (slot + 1) & (table.slot_count - 1)) {
        uint32_t held = atomicCAS(&table.slots[slot], WEFT_NONE, column);
        if (held == WEFT_NONE) {
            return;
        }
        if (directory_holds(&table, held, key)) {
            if (column < held) {
                atomicMin(&table.slots[slot], column);
            }
            return;
        }
    }
}

static __global__ void read_leaders(directory table, weft_tile live, weft_tile leaders)
{
    if (thread_number() < leaders.columns) {
        *column_of(leaders, thread_number()) =
            find_if_live(&table, table.keys, live, thread_number());
    }
}

void VARIANT(group)(const weft_task *task)
{
    weft_tile keys = task->tiles[GROUP_KEYS], live = task->tiles[GROUP_LIVE];
    directory table = {task->tiles[GROUP_SALT].words, static_cast<uint32_t *>(task->scratch),
                       weft_directory_slots(keys.columns), keys};
    launch_threads(fill, table.slot_count, task->stream, table.slots, table.slot_count, WEFT_NONE);
    launch_threads(claim_slots, keys.columns, task->stream, table, live);
    launch_threads(read_leaders, keys.columns, task->stream, table, live,
                   task->tiles[GROUP_LEADERS]);
}

static __global__ void sum_step(running_sum *running, tally_tiles list, int step)
{
    size_t column = thread_number();
    if (column >= list.tiles[SUM_SUMS].columns) {
        return;
    }
    if (step == 0) {
        mark_leader(running, list.tiles, column);
    } else if (step == 1) {
        add_leader(running, list.tiles, column);
    } else {
        write_sum(running, list.tiles, column);
    }
}

void VARIANT(sum)(const weft_task *task)
{
    size_t count = task->tiles[SUM_SUMS].columns;
    size_t words = count * sizeof(running_sum) / sizeof(uint32_t);
    launch_threads(fill, words, task->stream, static_cast<uint32_t *>(task->scratch), words, 0);
    for (int step = 0; step < 3; step++) {
        launch_threads(sum_step, count, task->stream, static_cast<running_sum *>(task->scratch),
                       tally_tiles(task), step);
    }
}

void VARIANT(reach)(const weft_task *task)
{
    size_t count = task->tiles[0].columns;
    launch_threads(each_column<compare_sum>, count, task->stream, tally_tiles(task), count);
}

#define ENTRY(name) VARIANT(name),

const vote_kernels VARIANT(kernels) = {WEFT_VOTE_KERNELS(ENTRY) nullptr, nullptr};

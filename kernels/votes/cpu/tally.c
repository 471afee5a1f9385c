/* Hashing, finding, grouping and summing votes, and the variant's table. */
#include <string.h>

#include "kernels/votes/cpu/variant.h"
#include "kernels/votes/math/sha256.h"
#include "kernels/votes/math/tally.h"

void VARIANT(sha256)(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    for (size_t first = 0; first < tiles[1].columns; first += LANES) {
        hash_records(tiles[2], tiles[0], tiles[1], first,
                     ((const sha256_arguments *)task->arguments)->record_size);
    }
}

void VARIANT(find)(const weft_task *task)
{
    directory table = searched(task->tiles);
    weft_tile queries = task->tiles[FIND_QUERIES];
    for (size_t i = 0; i < queries.columns; i++) {
        if (i + 2 * VOTES_AHEAD < queries.columns) {
            directory_prefetch(&table, column_of(queries, i + 2 * VOTES_AHEAD));
            size_t slot = directory_start(&table, column_of(queries, i + VOTES_AHEAD));
            prefetch_column(table.keys, table.slots[slot], table.keys.rows);
        }
        find_column(task->tiles, i);
    }
}

void VARIANT(group)(const weft_task *task)
{
    weft_tile keys = task->tiles[GROUP_KEYS], live = task->tiles[GROUP_LIVE];
    directory table = {task->tiles[GROUP_SALT].words, task->scratch,
                       weft_directory_slots(keys.columns), keys};
    memset(table.slots, 0xff, table.slot_count * sizeof *table.slots);
    for (size_t i = 0; i < keys.columns; i++) {
        uint32_t leader = WEFT_NONE;
        if (!live.words || *column_of(live, i)) {
            uint32_t *slot = directory_slot(&table, column_of(keys, i));
            leader = *slot = *slot == WEFT_NONE ? (uint32_t)i : *slot;
        }
        *column_of(task->tiles[GROUP_LEADERS], i) = leader;
    }
}

void VARIANT(sum)(const weft_task *task)
{
    size_t count = task->tiles[SUM_SUMS].columns;
    running_sum *running = memset(task->scratch, 0, count * sizeof *running);
    for (size_t i = 0; i < count; i++) {
        mark_leader(running, task->tiles, i);
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t later = *column_of(task->tiles[SUM_SIGNERS], size_min(i + VOTES_AHEAD, count - 1));
        prefetch_column(task->tiles[SUM_WEIGHTS], later, WEFT_WEIGHT_WORDS);
        add_leader(running, task->tiles, i);
    }
    for (size_t i = 0; i < count; i++) {
        write_sum(running, task->tiles, i);
    }
}

void VARIANT(reach)(const weft_task *task)
{
    for (size_t i = 0; i < task->tiles[0].columns; i++) {
        compare_sum(task->tiles, i);
    }
}

#define ENTRY(name) VARIANT(name),

const vote_kernels VARIANT(kernels) = {WEFT_VOTE_KERNELS(ENTRY) VARIANT(verify_scratch),
                                       VARIANT(base_comb)};

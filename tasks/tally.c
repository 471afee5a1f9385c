/* Hashing, finding, grouping and summing votes. */
#include "tasks/votes.h"

VOTE_FUNCTIONS(sha256)
VOTE_FUNCTIONS(find)
VOTE_FUNCTIONS(group)
VOTE_FUNCTIONS(sum)
VOTE_FUNCTIONS(reach)

#define SHA256_BLOCK_COST 2500.0
#define PROBE_COST 150.0
#define MAX_HASHED_BYTES ((size_t)1 << 24)

/* Prefixes are mostly much shorter than their room. */
static double hashing_operations(size_t record_size, size_t records)
{
    return SHA256_BLOCK_COST * (double)(records * divide_up(record_size + 32, 64));
}

static weft_cost sha256_cost(const weft_task *task)
{
    const sha256_arguments *arguments = task->arguments;
    size_t records = task->tiles[1].columns;
    return (weft_cost){hashing_operations(arguments->record_size, records), (double)records, 0};
}

/* A CPU takes these a vote at a time. */
static weft_cost scalar_cost(const weft_task *task)
{
    double votes = (double)task->tiles[task->tile_count - 1].columns;
    return (weft_cost){PROBE_COST * votes, 1, votes};
}

static size_t group_scratch(const weft_task *task)
{
    return weft_directory_slots(task->tiles[GROUP_KEYS].columns) * sizeof(uint32_t);
}

static size_t sum_scratch(const weft_task *task)
{
    return task->tiles[SUM_SUMS].columns * sizeof(running_sum);
}

static const weft_task_kind sha256_kind = {"sha256", "rrw", KERNEL(sha256), .cost = sha256_cost};
static const weft_task_kind find_kind = {"find", "rrrrrw", KERNEL(find), .cost = scalar_cost};
static const weft_task_kind group_kind = {"group",
                                          "rrrw",
                                          KERNEL(group),
                                          .cost = scalar_cost,
                                          .scratch = group_scratch,
                                          .cuda_scratch = group_scratch};
static const weft_task_kind sum_kind = {"sum weights",
                                        "rrrrrrrw",
                                        KERNEL(sum),
                                        .cost = scalar_cost,
                                        .scratch = sum_scratch,
                                        .cuda_scratch = sum_scratch};
static const weft_task_kind reach_kind = {"reach", "rrw", KERNEL(reach)};

bool weft_require_columns(weft_graph *graph, size_t columns, bool condition, const char *block,
                          const char *problem)
{
    return weft_require_field(graph, WEFT_BABYBEAR, block) &&
           weft_require(graph, columns && columns <= two_to(30), block,
                        "it takes from 1 to 2^30 columns") &&
           weft_require(graph, condition, block, problem);
}

void weft_add_column_tasks(weft_graph *graph, const weft_task_kind *kind, const weft_view *views,
                           size_t count, size_t first_cut, size_t tiles, const void *arguments,
                           size_t argument_size)
{
    for (size_t t = 0; t < tiles; t++) {
        weft_view parts[SUM_SUMS + 1];
        for (size_t i = 0; i < count; i++) {
            parts[i] =
                i < first_cut || !views[i].buffer ? views[i] : weft_column_part(views[i], t, tiles);
        }
        weft_add_task(graph, kind, parts, count, arguments, argument_size);
    }
}

/* One task for all the columns, whose last view is a new buffer. */
static weft_view add_whole(weft_graph *graph, const weft_task_kind *kind, const weft_view *views,
                           size_t count)
{
    weft_add_task(graph, kind, views, count, &weft_graph_machine(graph)->isa, sizeof(weft_isa));
    return views[count - 1];
}

weft_view weft_sha256(weft_graph *graph, weft_view prefix, weft_view records, size_t record_size)
{
    bool fits = record_size <= size_min(4 * records.rows, MAX_HASHED_BYTES) &&
                prefix.columns <= 1 && 4 * prefix.rows <= MAX_HASHED_BYTES;
    if (!weft_require_columns(graph, records.columns, fits, "sha256",
                              "a record and the prefix each lie in one column, of up to 16 MiB")) {
        return NO_VIEW;
    }
    weft_view views[] = {prefix, records, weft_buffer(graph, "messages", 9, records.columns)};
    sha256_arguments arguments = {weft_graph_machine(graph)->isa, (uint32_t)record_size};
    size_t tiles = weft_task_count(graph, hashing_operations(record_size, records.columns),
                                   records.columns / 32);
    weft_add_column_tasks(graph, &sha256_kind, views, 3, 1, tiles, &arguments, sizeof arguments);
    return views[2];
}

weft_view weft_find(weft_graph *graph, const directory *table, weft_view queries, weft_view live)
{
    size_t count = queries.columns;
    if (!weft_require_columns(graph, count,
                              queries.rows == table->keys.rows && is_absent_or(live, 1, count),
                              "find", "a query is as long as a key, with a word if any is live")) {
        return NO_VIEW;
    }
    weft_tile keys = table->keys;
    weft_view views[] = {
        weft_borrow(graph, "salt", table->salt, WEFT_SALT_WORDS, 1),
        weft_borrow(graph, "slots", table->slots, table->slot_count, 1),
        weft_rows(weft_borrow(graph, "keys", keys.words, keys.stride, keys.columns), 0, keys.rows),
        queries,
        live,
        weft_buffer(graph, "found", 1, count)};
    size_t tiles = weft_task_count(graph, 16 * PROBE_COST * (double)count, count / 32);
    weft_add_column_tasks(graph, &find_kind, views, VIEW_COUNT(views), FIND_QUERIES, tiles,
                          &weft_graph_machine(graph)->isa, sizeof(weft_isa));
    return views[FIND_FOUND];
}

weft_view weft_group(weft_graph *graph, weft_view keys, weft_view live, weft_view salt)
{
    bool fits = keys.rows <= WEFT_MAX_GROUP_WORDS && is_absent_or(live, 1, keys.columns) &&
                has_shape(salt, WEFT_SALT_WORDS, 1);
    if (!weft_require_columns(graph, keys.columns, fits, "group",
                              "it takes keys of up to 16 words, a word for each if any is live, "
                              "and 32 words of salt")) {
        return NO_VIEW;
    }
    weft_view views[] = {salt, keys, live, weft_buffer(graph, "leaders", 1, keys.columns)};
    return add_whole(graph, &group_kind, views, VIEW_COUNT(views));
}

weft_view weft_sum_weights(weft_graph *graph, weft_view weights, weft_ballots ballots)
{
    size_t count = ballots.signers.columns;
    bool fits =
        weights.rows == WEFT_WEIGHT_WORDS && ballots.signers.rows == 1 &&
        has_shape(ballots.preferences, 1, count) && has_shape(ballots.vote_leaders, 1, count) &&
        has_shape(ballots.block_leaders, 1, count) && is_absent_or(ballots.counted, 1, count) &&
        is_absent_or(ballots.before, WEFT_SUM_WORDS, count);
    if (!weft_require_columns(graph, count, fits, "sum weights",
                              "a weight has 2 words, a sum 8, and all else a word for each vote")) {
        return NO_VIEW;
    }
    weft_view views[] = {weights,
                         ballots.signers,
                         ballots.preferences,
                         ballots.vote_leaders,
                         ballots.block_leaders,
                         ballots.counted,
                         ballots.before,
                         weft_buffer(graph, "sums", WEFT_SUM_WORDS, count)};
    return add_whole(graph, &sum_kind, views, VIEW_COUNT(views));
}

weft_view weft_reach(weft_graph *graph, weft_view sums, weft_view needed)
{
    if (!weft_require_columns(graph, sums.columns,
                              sums.rows >= WEFT_TOTAL_WORDS &&
                                  has_shape(needed, WEFT_TOTAL_WORDS, 1),
                              "reach", "a sum starts with 4 words, and so many are needed")) {
        return NO_VIEW;
    }
    weft_view views[] = {sums, needed, weft_buffer(graph, "reached", 1, sums.columns)};
    return add_whole(graph, &reach_kind, views, VIEW_COUNT(views));
}

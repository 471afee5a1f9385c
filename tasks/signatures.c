/* Preparing Ed25519 keys, and verifying signatures. */
#include <threads.h>

#include "tasks/votes.h"

VOTE_FUNCTIONS(prepare)
VOTE_FUNCTIONS(verify)

/* Of a product modulo 2^255 - 19. IFMA takes a third of the instructions, on half the lanes. */
static double product_cost(const weft_task *task)
{
    return *(const weft_isa *)task->arguments == WEFT_ISA_IFMA ? 190 : 400;
}

static double prepare_products(size_t rows)
{
    return rows < KEY_WORDS_WITH_COMB ? 220 : 11000;
}

static weft_cost prepare_cost(const weft_task *task)
{
    weft_tile out = task->tiles[1];
    double keys = (double)out.columns;
    return (weft_cost){product_cost(task) * prepare_products(out.rows) * keys, 2 * keys, keys};
}

static weft_cost verify_cost(const weft_task *task)
{
    weft_tile keys = task->tiles[VERIFY_KEYS];
    size_t count = task->tiles[VERIFY_VERDICTS].columns;
    size_t products = weft_single_products(keys, count);
    if (task->tiles[VERIFY_COEFFICIENTS].rows) {
        products = size_min(products, weft_batch_products(keys, count));
    }
    return (weft_cost){product_cost(task) * (double)products, 2 * (double)count, (double)count};
}

static size_t verify_scratch(const weft_task *task)
{
    return weft_vote_kernels(*(const weft_isa *)task->arguments)
        ->verify_scratch(task->tiles[VERIFY_VERDICTS].columns);
}

static const weft_task_kind prepare_kind = {"prepare keys", "rw", KERNEL(prepare),
                                            .cost = prepare_cost};
static const weft_task_kind verify_kind = {"verify signatures", "rrrrrrw", KERNEL(verify),
                                           .cost = verify_cost, .scratch = verify_scratch};

weft_view weft_prepare_keys(weft_graph *graph, weft_view keys, bool combs)
{
    if (!weft_require_columns(graph, keys.columns, keys.rows == WEFT_KEY_WORDS, "prepare keys",
                              "a key has 8 words")) {
        return NO_VIEW;
    }
    size_t rows = combs ? KEY_WORDS_WITH_COMB : KEY_WORDS;
    weft_view views[] = {keys, weft_buffer(graph, "prepared keys", rows, keys.columns)};
    size_t tiles = weft_task_count(graph, 200 * prepare_products(rows) * (double)keys.columns,
                                   keys.columns / 32);
    weft_isa isa = weft_resolve_isa(weft_graph_machine(graph)->isa);
    weft_add_column_tasks(graph, &prepare_kind, views, 2, 0, tiles, &isa, sizeof isa);
    return views[1];
}

static _Alignas(64) uint32_t base_comb[BASE_COMB(COMB_WORDS)];

static void build_base_comb(void)
{
    weft_vote_kernels(WEFT_ISA_BEST)->base_comb(base_comb);
}

/* A batch is the cheaper the larger it is, so there are no more than it takes to share the work. */
static size_t verify_tiles(const weft_graph *graph, size_t count)
{
    const weft_machine *machine = weft_graph_machine(graph);
    size_t enough = size_max(2 * (size_t)machine->cpus, count / VERIFY_BATCH);
    return weft_task_count(graph, 200.0 * COMB_PRODUCTS * (double)count,
                           size_min(machine->gpus ? count : enough, count / 32));
}

weft_view weft_verify_signatures(weft_graph *graph, weft_view prepared_keys, weft_signatures given)
{
    size_t count = given.signers.columns;
    bool fits = given.signers.rows == 1 &&
                has_shape(given.signatures, WEFT_SIGNATURE_WORDS, count) && given.messages.rows &&
                given.messages.rows < two_to(24) && given.messages.columns == count &&
                is_absent_or(given.coefficients, WEFT_COEFFICIENT_WORDS, count);
    if (!weft_require_columns(graph, prepared_keys.columns,
                              prepared_keys.rows == KEY_WORDS ||
                                  prepared_keys.rows >= KEY_WORDS_WITH_COMB,
                              "verify signatures", "the keys are not prepared") ||
        !weft_require_columns(graph, count, fits, "verify signatures",
                              "each needs a signer, 16 words, a message below 64 MiB, and 4 words "
                              "of a coefficient if any has")) {
        return NO_VIEW;
    }
    static once_flag built = ONCE_FLAG_INIT;
    call_once(&built, build_base_comb);
    weft_view views[] = {weft_borrow(graph, "base comb", base_comb, BASE_COMB(COMB_WORDS), 1),
                         prepared_keys,
                         given.signers,
                         given.signatures,
                         given.messages,
                         weft_graph_machine(graph)->gpus ? NO_VIEW : given.coefficients,
                         weft_buffer(graph, "verdicts", 1, count)};
    weft_isa isa = weft_resolve_isa(weft_graph_machine(graph)->isa);
    weft_add_column_tasks(graph, &verify_kind, views, VIEW_COUNT(views), VERIFY_SIGNERS,
                          verify_tiles(graph, count), &isa, sizeof isa);
    return views[VERIFY_VERDICTS];
}

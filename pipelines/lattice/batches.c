/* Ring operations on the caller's polynomials. A run's inputs are their addresses.
 *
 * CPUs work where the polynomials lie. For GPUs, CPUs collect them into pinned buffers and hand the
 * results back, a share at a time, so that this overlaps with the transfers and the work.
 *
 * A refused batch must lose no operand, even in place. So its range is checked before it runs,
 * unless it can be undone afterwards, which spares good batches a pass over their memory. */
#include <stdlib.h>
#include <string.h>

#include "kernels/bits.h"
#include "tasks/ring.h"
#include "weft/lattice.h"

#define ADDRESS_WORDS (sizeof(uint64_t *) / sizeof(uint32_t))
_Static_assert(ADDRESS_WORDS == 2, "the kernels read an address as two words");

/* The words in a share of the copying. */
#define SHARE_WORDS ((size_t)1 << 20)

enum { RESULTS = WEFT_RING_OPERANDS, LISTS };

struct weft_ring_plan {
    const weft_ring *ring;
    weft_ring_batch batch;
    size_t polynomials[LISTS];
    weft_view lists[LISTS];
    weft_view faults[WEFT_RING_OPERANDS]; /* only a check has more than one */
    weft_plan *plan;
    /* It skips the polynomials that it refuses, and the opposite operation restores the others. */
    bool reversible;
    weft_ring_plan *guard; /* that operation, or else the check */
};

/* Views: the addresses, and the polynomials in a buffer. */
static void move_polynomials(const weft_task *task, bool collects)
{
    weft_tile addresses = task->tiles[0];
    weft_tile buffer = task->tiles[1];
    size_t primes = addresses.rows / ADDRESS_WORDS;
    size_t words = buffer.rows / primes;
    for (size_t c = 0; c < buffer.columns; c++) {
        void *const *theirs = (void *const *)(addresses.words + c * addresses.stride);
        for (size_t p = 0; p < primes; p++) {
            uint32_t *ours = buffer.words + c * buffer.stride + p * words;
            memcpy(collects ? ours : theirs[p], collects ? theirs[p] : ours, words * sizeof *ours);
        }
    }
}

static void collect(const weft_task *task)
{
    move_polynomials(task, true);
}

static void hand_back(const weft_task *task)
{
    move_polynomials(task, false);
}

static const weft_task_kind collect_kind = {"collect", "rw", .cpu = collect};
static const weft_task_kind hand_back_kind = {"hand back", "rr", .cpu = hand_back};

static void record_moves(weft_graph *graph, const weft_task_kind *kind, weft_view addresses,
                         weft_view buffer)
{
    size_t share = size_max(1, SHARE_WORDS / size_max(1, buffer.rows));
    for (size_t first = 0; first < buffer.columns; first += share) {
        size_t count = size_min(share, buffer.columns - first);
        weft_view views[] = {weft_columns(addresses, first, count),
                             weft_columns(buffer, first, count)};
        weft_add_task(graph, kind, views, 2, NULL, 0);
    }
}

static weft_view record_for_gpus(weft_graph *graph, const weft_ring_plan *self)
{
    size_t rows = self->ring->info.count * self->ring->info.degree * 2;
    weft_view operands[WEFT_RING_OPERANDS];
    for (size_t i = 0; i < WEFT_RING_OPERANDS; i++) {
        operands[i] = weft_buffer(graph, "operands", rows, self->polynomials[i]);
        record_moves(graph, &collect_kind, self->lists[i], operands[i]);
    }
    weft_ring_result result =
        weft_ring_apply(graph, self->ring, self->batch, operands[0], operands[1], operands[2]);
    record_moves(graph, &hand_back_kind, self->lists[RESULTS], result.values);
    return result.faults;
}

static void open_lists(weft_graph *graph, weft_ring_plan *self)
{
    static const char *const names[LISTS] = {"first", "second", "addends", "results"};
    weft_phase(graph, "ring");
    for (size_t i = 0; i < LISTS; i++) {
        self->lists[i] = weft_input(graph, names[i], ADDRESS_WORDS * self->ring->info.count,
                                    self->polynomials[i]);
    }
}

static void record_check(weft_graph *graph, void *context)
{
    weft_ring_plan *self = context;
    open_lists(graph, self);
    for (size_t i = 0; i < WEFT_RING_OPERANDS && self->polynomials[i]; i++) {
        self->faults[i] = weft_output(
            graph, weft_ring_check_at(graph, self->ring, self->lists[i], self->batch.is_public));
    }
}

static void record_for_cpus(weft_graph *graph, void *context)
{
    weft_ring_plan *self = context;
    open_lists(graph, self);
    self->faults[0] = weft_output(graph, weft_ring_apply_at(graph, self->ring, self->batch,
                                                            self->lists[RESULTS], self->lists));
}

static void record(weft_graph *graph, void *context)
{
    weft_ring_plan *self = context;
    bool copies = weft_graph_machine(graph)->gpus;
    self->reversible = !copies && self->batch.operation < WEFT_RING_MULTIPLY;
    if (copies) {
        open_lists(graph, self);
        self->faults[0] = weft_output(graph, record_for_gpus(graph, self));
    } else {
        record_for_cpus(graph, self);
    }
}

/* The plan is the caller's to destroy, also when this fails. */
static weft_status create(weft_ring_plan **plan, weft_runtime *runtime, const weft_ring *ring,
                          weft_ring_batch batch, weft_recorder *recorder, weft_error *error)
{
    weft_ring_sizes sizes;
    weft_status status = weft_ring_measure(&sizes, batch, error);
    if (status) {
        return status;
    }
    weft_ring_plan *made = *plan = calloc(1, sizeof *made);
    if (!made) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a plan");
    }
    *made = (weft_ring_plan){ring, batch, .polynomials[RESULTS] = sizes.results};
    memcpy(made->polynomials, sizes.operands, sizeof sizes.operands);
    return weft_plan_record(&made->plan, runtime, recorder, made, error);
}

weft_status weft_ring_plan_create(weft_ring_plan **plan, weft_runtime *runtime,
                                  const weft_ring *ring, weft_ring_batch batch, weft_error *error)
{
    static const weft_ring_operation opposites[] = {
        [WEFT_RING_NTT] = WEFT_RING_INVERSE_NTT,
        [WEFT_RING_INVERSE_NTT] = WEFT_RING_NTT,
        [WEFT_RING_TO_MONTGOMERY] = WEFT_RING_FROM_MONTGOMERY,
        [WEFT_RING_FROM_MONTGOMERY] = WEFT_RING_TO_MONTGOMERY,
    };
    *plan = NULL;
    if (!runtime || !ring) {
        return weft_fail(error, WEFT_INVALID, "a plan needs a runtime and a ring");
    }
    weft_status status = create(plan, runtime, ring, batch, record, error);
    if (!status && *plan) {
        bool reversible = (*plan)->reversible;
        batch.operation = reversible ? opposites[batch.operation] : batch.operation;
        status = create(&(*plan)->guard, runtime, ring, batch,
                        reversible ? record_for_cpus : record_check, error);
    }
    if (status) {
        weft_ring_plan_destroy(*plan);
        *plan = NULL;
    }
    return status;
}

void weft_ring_plan_destroy(weft_ring_plan *plan)
{
    if (plan) {
        weft_ring_plan_destroy(plan->guard);
        weft_plan_destroy(plan->plan);
        free(plan);
    }
}

const weft_plan_info *weft_ring_plan_describe(const weft_ring_plan *plan)
{
    return weft_plan_describe(plan->plan);
}

static weft_status bind_list(weft_run *run, weft_view input, uint64_t *const *list,
                             weft_error *error)
{
    for (size_t i = 0; list && i < input.rows / ADDRESS_WORDS * input.columns; i++) {
        if (!list[i]) {
            return weft_fail(error, WEFT_INVALID, "address %zu in a list of polynomials is NULL",
                             i);
        }
    }
    return weft_run_bind(run, input, (const uint32_t *)list, error);
}

/* All that is revealed of the coefficients. The test of constant time knows this by its name. */
__attribute__((noinline)) static void reveal_range(bool *refused, weft_tile faults)
{
    uint32_t any = 0;
    for (size_t i = 0; i < faults.rows; i++) {
        any |= faults.words[i];
    }
    if (any) {
        *refused = true;
    }
}

static weft_status run_batch(bool *refused, const weft_ring_plan *plan,
                             uint64_t *const *const *lists, const weft_observer *observer,
                             weft_error *error)
{
    weft_run *run = NULL;
    weft_status status = weft_run_open(&run, plan->plan, error);
    for (size_t i = 0; !status && i < LISTS; i++) {
        status = bind_list(run, plan->lists[i], lists[i], error);
    }
    status = status ? status : weft_run_execute(run, observer, error);
    for (size_t i = 0; !status && i < WEFT_RING_OPERANDS && plan->faults[i].buffer; i++) {
        reveal_range(refused, weft_run_read(run, plan->faults[i]));
    }
    weft_run_close(run);
    return status;
}

static bool replaces_operands(const weft_ring_plan *plan, uint64_t *const *const *lists)
{
    size_t count = plan->polynomials[RESULTS];
    for (size_t i = 0; lists[RESULTS] && i < WEFT_RING_OPERANDS; i++) {
        size_t comparable = lists[i] && plan->polynomials[i] == count ? count : 0;
        for (size_t at = 0; at < comparable * plan->ring->info.count; at++) {
            if (lists[i][at] == lists[RESULTS][at]) {
                return true;
            }
        }
    }
    return false;
}

weft_status weft_ring_execute(weft_ring_plan *plan, uint64_t *const *results,
                              uint64_t *const *first, uint64_t *const *second,
                              uint64_t *const *addends, const weft_observer *observer,
                              weft_error *error)
{
    uint64_t *const *lists[LISTS] = {first, second, addends, results};
    bool refused = false;
    weft_status status = WEFT_OK;
    if (!plan->reversible && replaces_operands(plan, lists)) {
        status = run_batch(&refused, plan->guard, lists, NULL, error);
    }
    if (!status && !refused) {
        status = run_batch(&refused, plan, lists, observer, error);
    }
    if (refused && plan->reversible && replaces_operands(plan, lists)) {
        lists[WEFT_RING_FIRST] = results;
        status = run_batch(&refused, plan->guard, lists, NULL, error);
    }
    return status || !refused
               ? status
               : weft_fail(error, WEFT_INVALID, "a coefficient is not below its modulus");
}

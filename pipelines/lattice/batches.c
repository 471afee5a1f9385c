/* Ring operations on the caller's polynomials. A run's inputs are their addresses.
 *
 * CPUs work where the polynomials lie. For GPUs, CPUs collect them into pinned buffers and hand the
 * results back, a share at a time, so that this overlaps with the transfers and the work. */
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
    weft_view faults;
    weft_plan *plan;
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

static void record(weft_graph *graph, void *context)
{
    static const char *const names[LISTS] = {"first", "second", "addends", "results"};
    weft_ring_plan *self = context;
    weft_phase(graph, "ring");
    for (size_t i = 0; i < LISTS; i++) {
        self->lists[i] = weft_input(graph, names[i], ADDRESS_WORDS * self->ring->info.count,
                                    self->polynomials[i]);
    }
    self->faults = weft_output(graph, weft_graph_machine(graph)->gpus
                                          ? record_for_gpus(graph, self)
                                          : weft_ring_apply_at(graph, self->ring, self->batch,
                                                               self->lists[RESULTS], self->lists));
}

weft_status weft_ring_plan_create(weft_ring_plan **plan, weft_runtime *runtime,
                                  const weft_ring *ring, weft_ring_batch batch, weft_error *error)
{
    *plan = NULL;
    weft_ring_sizes sizes;
    weft_status status = runtime && ring
                             ? weft_ring_measure(&sizes, batch, error)
                             : weft_fail(error, WEFT_INVALID, "a plan needs a runtime and a ring");
    if (status) {
        return status;
    }
    weft_ring_plan *made = calloc(1, sizeof *made);
    if (!made) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a plan");
    }
    *made = (weft_ring_plan){ring, batch, .polynomials[RESULTS] = sizes.results};
    memcpy(made->polynomials, sizes.operands, sizeof sizes.operands);
    status = weft_plan_record(&made->plan, runtime, record, made, error);
    if (status) {
        free(made);
        return status;
    }
    *plan = made;
    return WEFT_OK;
}

void weft_ring_plan_destroy(weft_ring_plan *plan)
{
    if (plan) {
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
__attribute__((noinline)) static weft_status reveal_range(weft_tile faults, weft_error *error)
{
    uint32_t any = 0;
    for (size_t i = 0; i < faults.rows; i++) {
        any |= faults.words[i];
    }
    return any ? weft_fail(error, WEFT_INVALID, "a coefficient is not below its modulus") : WEFT_OK;
}

weft_status weft_ring_execute(weft_ring_plan *plan, uint64_t *const *results,
                              uint64_t *const *first, uint64_t *const *second,
                              uint64_t *const *addends, const weft_observer *observer,
                              weft_error *error)
{
    uint64_t *const *lists[LISTS] = {first, second, addends, results};
    weft_run *run = NULL;
    weft_status status = weft_run_open(&run, plan->plan, error);
    for (size_t i = 0; !status && i < LISTS; i++) {
        status = bind_list(run, plan->lists[i], lists[i], error);
    }
    status = status ? status : weft_run_execute(run, observer, error);
    status = status ? status : reveal_range(weft_run_read(run, plan->faults), error);
    weft_run_close(run);
    return status;
}

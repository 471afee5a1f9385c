#include "tests/support/lattice.h"

#include <string.h>

#include "tests/support/check.h"
#include "tests/support/random.h"

weft_ring *ring_with(size_t degree, const uint64_t *moduli, size_t count)
{
    weft_ring *made;
    weft_error error;
    require_success(weft_ring_create(&made, degree, moduli, count, &error), &error);
    return made;
}

static uint64_t **random_list(const weft_ring_info *info, size_t addresses)
{
    uint64_t **list = (uint64_t **)keep(addresses, sizeof *list);
    for (size_t i = 0; i < addresses; i++) {
        list[i] = wide_random(info->moduli[i % info->count], info->degree, 1).values;
    }
    return list;
}

ring_call random_call(const weft_ring *in, weft_ring_batch batch)
{
    const weft_ring_info *info = weft_ring_describe(in);
    weft_ring_sizes sizes;
    weft_error error;
    require_success(weft_ring_measure(&sizes, batch, &error), &error);
    ring_call call = {in, batch, .result_count = sizes.results * info->count};
    call.results = random_list(info, call.result_count);
    for (size_t i = 0; i < WEFT_RING_OPERANDS; i++) {
        call.counts[i] = sizes.operands[i] * info->count;
        call.operands[i] = random_list(info, call.counts[i]);
    }
    return call;
}

weft_ring_batch sample_batch(weft_ring_operation operation)
{
    weft_ring_batch batch = {operation, .count = 5};
    if (operation >= WEFT_RING_MULTIPLY) {
        batch.rows = 3;
        batch.columns = 5;
    }
    if (operation == WEFT_RING_MULTIPLY || operation == WEFT_RING_MULTIPLY_MONTGOMERY) {
        batch.inner = 9;
        batch.adds = true;
        batch.shares_first = operation == WEFT_RING_MULTIPLY_MONTGOMERY;
    }
    return batch;
}

static void keep_devices(void *context, const weft_report *report)
{
    ring_call *call = context;
    memset(call->devices, 0, sizeof call->devices);
    for (size_t d = 0; d < report->device_count && d < COUNT(call->devices); d++) {
        call->devices[d] = report->devices[d];
    }
}

weft_status attempt_call(ring_call *call, weft_runtime *runtime, weft_error *error)
{
    weft_ring_plan *plan;
    weft_observer observer = {.finished = keep_devices, .context = call};
    weft_status status = weft_ring_plan_create(&plan, runtime, call->ring, call->batch, error);
    if (!status) {
        status = weft_ring_execute(plan, call->results, call->operands[0], call->operands[1],
                                   call->operands[2], &observer, error);
    }
    weft_ring_plan_destroy(plan);
    return status;
}

wide_matrix results_of(ring_call *call, weft_runtime *runtime)
{
    weft_error error;
    require_success(attempt_call(call, runtime, &error), &error);
    wide_matrix copy = wide_zeros(weft_ring_describe(call->ring)->degree, call->result_count);
    for (size_t i = 0; i < copy.columns; i++) {
        memcpy(wide_cell(copy, 0, i), call->results[i], copy.rows * sizeof(uint64_t));
        memset(call->results[i], 0, copy.rows * sizeof(uint64_t));
    }
    return copy;
}

void require_same_values(wide_matrix found, wide_matrix expected)
{
    REQUIRE(found.rows == expected.rows && found.columns == expected.columns, "the shapes differ");
    for (size_t i = 0; i < found.rows * found.columns; i++) {
        REQUIRE(found.values[i] == expected.values[i], "value %zu differs", i);
    }
}

/* Changes with any one word of the operands. */
static uint64_t checksum_of(const ring_call *call)
{
    size_t degree = weft_ring_describe(call->ring)->degree;
    uint64_t sum = 0;
    for (size_t i = 0; i < WEFT_RING_OPERANDS; i++) {
        for (size_t at = 0; at < call->counts[i] * degree; at++) {
            sum = sum * UINT64_C(0x9e3779b97f4a7c15) + call->operands[i][at / degree][at % degree];
        }
    }
    return sum;
}

static void require_refusal(ring_call call, weft_runtime *runtime, uint64_t **results)
{
    weft_error error;
    uint64_t before = checksum_of(&call);
    call.results = results;
    require_failure(attempt_call(&call, runtime, &error), &error, WEFT_INVALID,
                    "not below its modulus");
    REQUIRE(checksum_of(&call) == before, "a refused batch has changed its operands");
}

void require_range_checks(ring_call *call, weft_runtime *runtime)
{
    const weft_ring_info *info = weft_ring_describe(call->ring);
    size_t replaced = call->batch.adds ? WEFT_RING_ADDEND : WEFT_RING_FIRST;
    for (size_t i = 0; i < WEFT_RING_OPERANDS && call->counts[i]; i++) {
        uint64_t *ends[] = {call->operands[i][0],
                            call->operands[i][call->counts[i] - 1] + info->degree - 1};
        for (size_t end = 0; end < COUNT(ends); end++) {
            /* IFMA would not see the second's bit. */
            *ends[end] = end ? UINT64_C(1) << 63 : info->moduli[0];
            require_refusal(*call, runtime, call->results);
            if (call->counts[replaced] == call->result_count) {
                require_refusal(*call, runtime, call->operands[replaced]);
            }
            *ends[end] = 0;
        }
    }
}

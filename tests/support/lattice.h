/* Polynomials in the caller's memory, and ring operations on them. */
#ifndef WEFT_TESTS_SUPPORT_LATTICE_H
#define WEFT_TESTS_SUPPORT_LATTICE_H

#include "tests/support/reference/wide.h"
#include "weft/lattice.h"

/* Ringtail's, which has NTTs up to degree 256; and the largest for every degree. */
#define RINGTAIL_PRIME UINT64_C(0x1000000004a01)
#define LARGEST_PRIME UINT64_C(0x1fffffffffe00001)

weft_ring *ring_with(size_t degree, const uint64_t *moduli, size_t count);

/* A batch's random operands and room for its results. It lasts until the next case begins. */
typedef struct ring_call {
    const weft_ring *ring;
    weft_ring_batch batch;
    uint64_t **operands[WEFT_RING_OPERANDS], **results;
    size_t counts[WEFT_RING_OPERANDS], result_count; /* of addresses */
    weft_device_use devices[3];                      /* of the last execution */
} ring_call;

ring_call random_call(const weft_ring *in, weft_ring_batch batch);

/* One batch of each operation, with matrices that no number of tasks divides. */
weft_ring_batch sample_batch(weft_ring_operation operation);

weft_status attempt_call(ring_call *call, weft_runtime *runtime, weft_error *error);

/* Executes it, and returns a copy of the results with a column for each address. */
wide_matrix results_of(ring_call *call, weft_runtime *runtime);

void require_same_values(wide_matrix found, wide_matrix expected);

/* Requires that a word out of range is refused at either end of each operand, and that no operand
 * changes, even in place. */
void require_range_checks(ring_call *call, weft_runtime *runtime);

#endif

/* The operations of weft/ring.h on polynomials that lie anywhere in the caller's memory. */
#ifndef WEFT_LATTICE_H
#define WEFT_LATTICE_H

#include "weft/plan.h"
#include "weft/ring.h"

/* A plan for batches of one operation and shape, on the CPUs or on the GPUs, whichever is expected
 * to be faster. Threads may share it. Destroy it before its ring and its runtime. */
typedef struct weft_ring_plan weft_ring_plan;

WEFT_API weft_status weft_ring_plan_create(weft_ring_plan **plan, weft_runtime *runtime,
                                           const weft_ring *ring, weft_ring_batch batch,
                                           weft_error *error);
WEFT_API void weft_ring_plan_destroy(weft_ring_plan *plan);

WEFT_API const weft_plan_info *weft_ring_plan_describe(const weft_ring_plan *plan);

/* Each list has, for one polynomial after another, the address of its coefficients modulo each
 * prime. weft_ring_measure says how many polynomials that is; a list of none may be NULL.
 *
 * A result may take the place of its own addend, and of its own operands in a transform, a
 * conversion or a pointwise product. It may overlap nothing else. CPUs work in the caller's memory
 * and leave no copy; what GPUs and their uploads have held is wiped before this returns.
 *
 * A coefficient that is not below its modulus gives WEFT_INVALID. Every operand is then as it was,
 * also in place, and other results mean nothing. */
WEFT_API weft_status weft_ring_execute(weft_ring_plan *plan, uint64_t *const *results,
                                       uint64_t *const *first, uint64_t *const *second,
                                       uint64_t *const *addends, const weft_observer *observer,
                                       weft_error *error);

#endif

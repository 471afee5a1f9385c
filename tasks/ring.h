/* A lattice ring's tables, and its block for polynomials that are given by their addresses. */
#ifndef WEFT_TASKS_RING_H
#define WEFT_TASKS_RING_H

#include "kernels/ring/ring.h"
#include "weft/ring.h"

typedef struct ring_prime {
    ring_modulus modulus;
    uint64_t radix;      /* 2^64 modulo it */
    uint64_t *tables[2]; /* forward and inverse, with `degree` in each column */
    size_t columns;
} ring_prime;

struct weft_ring {
    weft_ring_info info;
    ring_prime primes[WEFT_RING_MAX_MODULI];
};

/* weft_ring_apply, where each column holds a polynomial's address for each prime; that is so for
 * the results too. The graph does not see what lies there, and CPUs do the work. Returns the
 * faults. */
weft_view weft_ring_apply_at(weft_graph *graph, const weft_ring *ring, weft_ring_batch batch,
                             weft_view results, const weft_view *operands);

/* Only the faults of such polynomials. */
weft_view weft_ring_check_at(weft_graph *graph, const weft_ring *ring, weft_view addresses,
                             bool is_public);

#endif

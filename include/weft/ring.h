/* The rings Z_q[X]/(X^N + 1) of lattice schemes, and the block that works on batches in them.
 *
 * The conventions and the bytes are Lattigo's. With g the smallest primitive root from 3 on, and
 * psi = g^((q - 1) / 2N), value i of a transform is a(psi^(2 reverse(i) + 1)). The Montgomery form
 * of x is x * 2^64 mod q. A ring of several moduli works modulo each on its own.
 *
 * Coefficients are taken for secrets: no branch and no address depends on one. */
#ifndef WEFT_RING_H
#define WEFT_RING_H

#include "weft/graph.h"

#define WEFT_RING_MIN_DEGREE 16
#define WEFT_RING_MAX_DEGREE 65536
#define WEFT_RING_MAX_BITS 61
#define WEFT_RING_MAX_MODULI 128
#define WEFT_RING_MAX_SIDE 1024

/* A ring with its tables. Threads may share it, and it must outlive the graphs and plans on it. */
typedef struct weft_ring weft_ring;

/* The degree is a power of two, and the moduli are distinct primes that are 1 modulo twice that. */
WEFT_API weft_status weft_ring_create(weft_ring **ring, size_t degree, const uint64_t *moduli,
                                      size_t count, weft_error *error);
WEFT_API void weft_ring_destroy(weft_ring *ring);

typedef struct weft_ring_info {
    size_t degree;
    size_t count;
    uint64_t moduli[WEFT_RING_MAX_MODULI];
    uint64_t roots[WEFT_RING_MAX_MODULI]; /* psi */
} weft_ring_info;

WEFT_API const weft_ring_info *weft_ring_describe(const weft_ring *ring);

typedef enum weft_ring_operation {
    WEFT_RING_NTT,
    WEFT_RING_INVERSE_NTT,
    WEFT_RING_TO_MONTGOMERY,
    WEFT_RING_FROM_MONTGOMERY,
    /* Products of matrices, coefficient by coefficient: first * second + addend. */
    WEFT_RING_MULTIPLY,
    WEFT_RING_MULTIPLY_MONTGOMERY, /* first * second / 2^64 + addend */
    /* For each matrix one polynomial. Its coefficient i is the rank modulo q of the matrix that the
     * entries' coefficients i make. */
    WEFT_RING_RANK,
    WEFT_RING_OPERATION_COUNT
} weft_ring_operation;

/* An operation on `count` polynomials or matrices. Matrices lie one after another, row by row.
 * A side of 0 stands for 1, so a product without sides is pointwise. */
typedef struct weft_ring_batch {
    weft_ring_operation operation;
    size_t count;
    size_t rows, columns; /* of a product, or of what is ranked */
    size_t inner;         /* the columns of a first factor, and the rows of a second */
    bool shares_first;    /* one first factor serves all the products */
    bool adds;            /* the products have addends */
    bool is_public;       /* spares the graph weft_keep_secret */
} weft_ring_batch;

/* Indices of arrays with an entry for each operand. */
enum { WEFT_RING_FIRST, WEFT_RING_SECOND, WEFT_RING_ADDEND, WEFT_RING_OPERANDS };

/* How many polynomials a batch takes and gives. */
typedef struct weft_ring_sizes {
    size_t operands[WEFT_RING_OPERANDS];
    size_t results;
} weft_ring_sizes;

/* Also checks the batch. */
WEFT_API weft_status weft_ring_measure(weft_ring_sizes *sizes, weft_ring_batch batch,
                                       weft_error *error);

typedef struct weft_ring_result {
    weft_view values;
    /* A column. Unless it is all zeros, a coefficient was not below its modulus, and the values
     * mean nothing. */
    weft_view faults;
} weft_ring_result;

/* A view has a polynomial in each column: its coefficients modulo each prime in turn, each as two
 * words, the low one first. Operands that the batch does not take are empty. */
WEFT_API weft_ring_result weft_ring_apply(weft_graph *graph, const weft_ring *ring,
                                          weft_ring_batch batch, weft_view first, weft_view second,
                                          weft_view addend);

#endif

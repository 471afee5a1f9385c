/* The kernels of lattice rings. Each works modulo one prime, on a polynomial to a column. */
#ifndef WEFT_KERNELS_RING_RING_H
#define WEFT_KERNELS_RING_RING_H

#include "kernels/arguments.h"
#include "kernels/family.h"

/* The roots of X^N + 1 are the second coset of the subgroup of order N. */
#define NEGACYCLIC_COSET 1

/* The views of every kernel. Those that it has no use for are empty. */
enum {
    RING_FIRST,  /* what is transformed or ranked; the left factors */
    RING_SECOND, /* the right factors */
    RING_ADDEND,
    RING_TABLE,
    RING_FAULT, /* one word: 1 if a coefficient was not below the modulus, else 0 */
    RING_OUTPUT,
    RING_VIEWS
};

typedef struct ring_arguments {
    weft_isa isa;
    ring_modulus modulus;
    size_t degree;
    /* On a CPU, a column may hold the address of a polynomial in place of its coefficients. */
    bool indirect;
    bool inverse; /* the way of a transform's table; without one it only scales */
    /* Montgomery forms: the factor for all results but a forward transform's, and that times the
     * inverse's last twiddle. */
    uint64_t scale, turned_scale;
    /* product: the output's first row is `first_row` of its matrix. rank: `inner` is unused. */
    size_t rows, inner, columns;
    size_t first_row;
    bool shares_left;
} ring_arguments;

typedef struct ring_kernels {
    kernel *transform, *product, *rank;
} ring_kernels;

const ring_kernels *weft_ring_cpu_kernels(const ring_arguments *arguments);
const ring_kernels *weft_ring_cuda_kernels(void);

/* A rank's scratch has this many elements for each coefficient that is worked on at once. */
static inline size_t ring_rank_elements(const ring_arguments *shape)
{
    return shape->rows * shape->columns + shape->rows + shape->columns;
}

#endif

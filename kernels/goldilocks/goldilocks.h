/* What the Goldilocks kernels offer besides their table, which weft_cpu_kernels finds. */
#ifndef WEFT_KERNELS_GOLDILOCKS_GOLDILOCKS_H
#define WEFT_KERNELS_GOLDILOCKS_GOLDILOCKS_H

#include <stdint.h>

/* Poseidon2 of twelve values, which come out canonical. */
void weft_goldilocks_permute_one(uint64_t *elements);

#endif

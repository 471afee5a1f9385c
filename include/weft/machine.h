/* What a graph is tiled for. */
#ifndef WEFT_MACHINE_H
#define WEFT_MACHINE_H

#include <stdbool.h>
#include <stddef.h>

#include "weft/status.h"

/* Leaves an integer option for Weft to choose. */
#define WEFT_AUTO (-1)

typedef enum weft_isa {
    WEFT_ISA_BEST = 0,
    WEFT_ISA_PORTABLE,
    WEFT_ISA_NEON,
    WEFT_ISA_AVX2,
    WEFT_ISA_AVX512,
    WEFT_ISA_IFMA, /* AVX-512 with 52-bit products */
    WEFT_ISA_COUNT
} weft_isa;

/* "best", "portable", "neon", "avx2", "avx512" or "ifma"; NULL for an unknown one. */
WEFT_API const char *weft_isa_name(weft_isa isa);

/* Whether this build has kernels for `isa` and this CPU runs them. */
WEFT_API bool weft_isa_available(weft_isa isa);

/* What WEFT_ISA_BEST stands for on this CPU. */
WEFT_API weft_isa weft_isa_best(void);

typedef struct weft_machine {
    unsigned cpus; /* CPU workers */
    unsigned gpus;
    unsigned numa_nodes;
    weft_isa isa;
    size_t private_cache; /* bytes of the largest cache that a core has to itself */
    size_t shared_cache;  /* a core's share of the last-level cache, in bytes */
    size_t memory;        /* the budget for the host memory of all runs, in bytes */
    size_t gpu_memory;    /* usable bytes on the smallest GPU */
    double grain;         /* seconds that a task must last to be worth dispatching */
} weft_machine;

#endif

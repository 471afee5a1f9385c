/* The table of kernels that each variant exports: one for each field and ISA, and for CUDA. */
#ifndef WEFT_KERNELS_KERNELS_H
#define WEFT_KERNELS_KERNELS_H

#include "kernels/arguments.h"
#include "kernels/family.h"

/* See arguments.h and the headers beside it. The serial ones are in no table but the portable and
 * the CUDA one. */
#define WEFT_VECTOR_KERNELS(X)                                                                     \
    X(table)                                                                                       \
    X(transform)                                                                                   \
    X(tree)                                                                                        \
    X(path)                                                                                        \
    X(grind)                                                                                       \
    X(powers)                                                                                      \
    X(invert)                                                                                      \
    X(fold)                                                                                        \
    X(weights)                                                                                     \
    X(evaluate)                                                                                    \
    X(claims)                                                                                      \
    X(weigh)                                                                                       \
    X(reduce)                                                                                      \
    X(quotient)                                                                                    \
    X(stack_columns)                                                                               \
    X(fingerprint_rows)                                                                            \
    X(add_table)                                                                                   \
    X(fractions)                                                                                   \
    X(scan)                                                                                        \
    X(logup)                                                                                       \
    X(randomise)                                                                                   \
    X(mix)                                                                                         \
    X(repeat_rows)                                                                                 \
    X(join_rows)                                                                                   \
    X(roll_in)
#define WEFT_SERIAL_KERNELS(X)                                                                     \
    X(copy)                                                                                        \
    X(transcript)                                                                                  \
    X(point)                                                                                       \
    X(gather)                                                                                      \
    X(find_rows)                                                                                   \
    X(count_rows)                                                                                  \
    X(scatter_rows)                                                                                \
    X(expand_point)
/* A GPU never gets part of a column. */
#define WEFT_CPU_KERNELS(X) X(layers)

typedef struct kernel_table {
#define WEFT_KERNEL_MEMBER(name) kernel *name;
    WEFT_VECTOR_KERNELS(WEFT_KERNEL_MEMBER)
    WEFT_SERIAL_KERNELS(WEFT_KERNEL_MEMBER)
    WEFT_CPU_KERNELS(WEFT_KERNEL_MEMBER)
} kernel_table;

typedef struct cpu_variant {
    kernel_table kernels;
    weft_field_info field;
    /* The sum of each row's words times the weights; rows are a multiple of 16. */
    void (*combine)(weft_tile sums, weft_tile matrix, weft_tile weights);
    void (*multiply)(uint32_t *product, const uint32_t *a, const uint32_t *b, unsigned degree);
    /* Everything but the round constants. */
    void (*describe_poseidon2)(weft_poseidon2_info *info, unsigned width);
} cpu_variant;

/* The target must be available. */
const cpu_variant *weft_cpu_variant(kernel_target target);

/* Its kernels; this and the next also know FIELD_GOLDILOCKS. */
const kernel_table *weft_cpu_kernels(kernel_target target);

/* In a build with CUDA. These kernels queue their work on the task's stream, and never wait. */
const kernel_table *weft_cuda_kernels(weft_field field);

/* The CPU kernels' scratch, in bytes. */

#define TREE_BLOCK_LEAVES 512
#define QUOTIENT_TILE_ROWS 256
#define INVERSION_ROWS 2048

/* For leaves of this many words, when a task has at most `leaves` of them. */
size_t weft_tree_scratch(size_t words, unsigned log_rows_per_leaf, size_t leaves);

/* The CUDA kernels' scratch, in bytes, and the shapes of the grids that it follows from. */

#define CUDA_SKIPPED_LEAVES ((size_t)1 << 18)
#define CUDA_DOT_COLUMNS 4
#define CUDA_QUOTIENT_THREADS 128
#define CUDA_QUOTIENT_ROWS 512
#define CUDA_QUOTIENT_CACHED_REGISTERS 16

/* Where a tree skips layers: how many leaves its path task hashes at once, and the bytes for so
 * many. */
size_t weft_cuda_path_leaves(const weft_task *task);
size_t weft_cuda_tree_scratch(const weft_task *task, size_t leaves);

size_t weft_cuda_evaluate_slices(const weft_task *task);
size_t weft_cuda_evaluate_scratch(const weft_task *task);
size_t weft_cuda_quotient_blocks(const weft_task *task);
size_t weft_cuda_quotient_scratch(const weft_task *task);

#endif

/* What the blocks share. */
#ifndef WEFT_TASKS_TASKS_H
#define WEFT_TASKS_TASKS_H

#include "kernels/bits.h"
#include "kernels/kernels.h"
#include "kernels/scalar.h"
#include "weft/ntt.h"

/* FAMILY_FUNCTIONS defines the functions that call a kernel, and KERNEL puts them in a task kind.
 * The tables are expressions, which may read `task`. */
#define TASK_FUNCTION(function, kernel)                                                            \
    static void function(const weft_task *task)                                                    \
    {                                                                                              \
        (kernel)(task);                                                                            \
    }
#ifdef WEFT_HAS_CUDA
#define FAMILY_FUNCTIONS(name, cpu_table, cuda_table)                                              \
    TASK_FUNCTION(name##_cpu, (cpu_table)->name)                                                   \
    TASK_FUNCTION(name##_cuda, (cuda_table)->name)
#define KERNEL(name) .cpu = name##_cpu, .cuda = name##_cuda
#else
#define FAMILY_FUNCTIONS(name, cpu_table, cuda_table) TASK_FUNCTION(name##_cpu, (cpu_table)->name)
#define KERNEL(name) .cpu = name##_cpu
#endif

#define TASK_TARGET (*(const kernel_target *)task->arguments)
#define KERNEL_FUNCTIONS(name)                                                                     \
    FAMILY_FUNCTIONS(name, weft_cpu_kernels(TASK_TARGET), weft_cuda_kernels(TASK_TARGET.field))

#define VIEW_COUNT(views) (sizeof(views) / sizeof(weft_view))
#define NO_VIEW ((weft_view){0})

/* Instructions per lane, for the cost formulas. */
#define MULTIPLY_COST 13.0
#define PRODUCT_SUM_COST 6.0
#define BUTTERFLY_COST 14.0

/* Fails the graph with "block: problem" unless the condition holds. Says whether to go on. */
bool weft_require(weft_graph *graph, bool condition, const char *block, const char *problem);

/* Requires that this CPU runs the machine's ISA; and for the second, that the field is known. */
bool weft_require_isa(weft_graph *graph, const char *block);
bool weft_require_field(weft_graph *graph, weft_field field, const char *block);

/* The variant for tiles whose height is this power of two. */
kernel_target weft_target(const weft_graph *graph, weft_field field, size_t rows);

/* Into how many tiles to cut these rows, so that each is still worth vectors. */
size_t weft_row_tiles(const weft_graph *graph, double operations, size_t rows);

/* Part `index` of `count` equal ones, give or take a row or column. */
weft_view weft_row_part(weft_view view, size_t index, size_t count);
weft_view weft_column_part(weft_view view, size_t index, size_t count);

static inline bool is_extension_degree(size_t columns)
{
    return columns >= WEFT_MIN_EXTENSION && columns <= WEFT_MAX_EXTENSION;
}

static inline bool is_challenge(weft_view view)
{
    return view.rows == 1 && is_extension_degree(view.columns);
}

static inline double tile_words(weft_tile tile)
{
    return (double)tile.rows * (double)tile.columns;
}

/* The rows of a view that an element takes. */
static inline size_t element_words(weft_field field)
{
    return field == FIELD_GOLDILOCKS ? 2 : 1;
}

struct weft_domain {
    weft_field field;
    uint64_t modulus, generator;
    unsigned log_size;
    weft_view tables[2]; /* forward and inverse, once a block has asked for them */
};

/* Requires that `rows` is a power of two, and that the domain has that many cosets of it. Only
 * the second takes Goldilocks. */
bool weft_require_domain(weft_graph *graph, const weft_domain *domain, size_t rows, size_t cosets,
                         const char *block);
bool weft_require_any_domain(weft_graph *graph, const weft_domain *domain, size_t rows,
                             size_t cosets, const char *block);

/* A canonical value in the form that the field's buffers and kernels have. */
uint64_t weft_element_form(weft_field field, uint64_t canonical);

/* The part of a table that has the points of these rows. */
weft_view weft_twiddles(weft_graph *graph, weft_domain *domain, bool inverse, size_t first,
                        size_t rows);

/* A table of the factors start * ratio^i, from canonical values. */
weft_view weft_geometric_table(weft_graph *graph, const weft_domain *domain, size_t rows,
                               uint64_t start, uint64_t ratio);

/* A canonical shift in the form that kernels take. */
uint32_t weft_point_shift(weft_field field, uint32_t shift);

/* Instructions per lane to hash this many words. */
double weft_hash_cost(const struct weft_hasher *hasher, size_t words);

#endif

/* The block of weft/ring.h: a task for each prime and each share of the batch. */
#include "tasks/ring.h"

#include "kernels/modular.h"
#include "tasks/tasks.h"

/* No operand has more polynomials. */
#define MOST_POLYNOMIALS ((size_t)1 << 28)

/* A coefficient is two words, and the most that a CPU works on at once is a cache line. */
#define COEFFICIENT_WORDS 2
#define WIDEST_PACK 8

/* Instructions for a coefficient, which takes two lanes, with the time that memory adds. IFMA
 * halves them for a small prime. */
#define LAYER_COST 22.0
#define TERM_COST 60.0
#define VISIT_COST 80.0

#define RING_FUNCTIONS(name)                                                                       \
    FAMILY_FUNCTIONS(name, weft_ring_cpu_kernels(task->arguments), weft_ring_cuda_kernels())
RING_FUNCTIONS(transform)
RING_FUNCTIONS(product)
RING_FUNCTIONS(rank)

static bool multiplies(weft_ring_operation operation)
{
    return operation == WEFT_RING_MULTIPLY || operation == WEFT_RING_MULTIPLY_MONTGOMERY;
}

static weft_cost cost_of(const ring_arguments *shape, size_t results, double each)
{
    bool halved = weft_resolve_isa(shape->isa) == WEFT_ISA_IFMA && shape->modulus.value >> 50 == 0;
    double coefficients = (double)results * (double)shape->degree;
    return (weft_cost){coefficients * (VISIT_COST + (halved ? each / 2 : each)),
                       shape->isa == WEFT_ISA_PORTABLE ? 2 : coefficients, coefficients};
}

static double transform_work(const ring_arguments *shape, bool has_table)
{
    return has_table ? LAYER_COST * log2_of(shape->degree) : 0;
}

static double product_work(const ring_arguments *shape)
{
    return TERM_COST * (double)(shape->inner + 2);
}

static double rank_work(const ring_arguments *shape)
{
    return TERM_COST * (double)(shape->rows * shape->columns) *
           (double)(size_min(shape->rows, shape->columns) + 1);
}

static weft_cost transform_cost(const weft_task *task)
{
    return cost_of(task->arguments, task->tiles[RING_FIRST].columns,
                   transform_work(task->arguments, task->tiles[RING_TABLE].rows));
}

static weft_cost product_cost(const weft_task *task)
{
    return cost_of(task->arguments, task->tiles[RING_OUTPUT].columns,
                   product_work(task->arguments));
}

static weft_cost rank_cost(const weft_task *task)
{
    return cost_of(task->arguments, task->tiles[RING_OUTPUT].columns, rank_work(task->arguments));
}

static size_t rank_scratch(const weft_task *task)
{
    return ring_rank_elements(task->arguments) * WIDEST_PACK * sizeof(uint64_t);
}

static size_t rank_cuda_scratch(const weft_task *task)
{
    const ring_arguments *shape = task->arguments;
    return ring_rank_elements(shape) * task->tiles[RING_OUTPUT].columns * shape->degree *
           sizeof(uint64_t);
}

/* The second of each pair only reads the addresses of its results. */
static const weft_task_kind transform_kinds[] = {
    {"ring ntt", "rrrrww", KERNEL(transform), .cost = transform_cost},
    {"ring ntt", "rrrrwr", .cpu = transform_cpu, .cost = transform_cost},
};
static const weft_task_kind product_kinds[] = {
    {"ring product", "rrrrww", KERNEL(product), .cost = product_cost},
    {"ring product", "rrrrwr", .cpu = product_cpu, .cost = product_cost},
};
static const weft_task_kind rank_kinds[] = {
    {"ring rank", "rrrrww", KERNEL(rank), .cost = rank_cost, .scratch = rank_scratch,
     .cuda_scratch = rank_cuda_scratch},
    {"ring rank", "rrrrwr", .cpu = rank_cpu, .cost = rank_cost, .scratch = rank_scratch},
};

static weft_ring_batch with_sides(weft_ring_batch batch)
{
    batch.rows = size_max(1, batch.rows);
    batch.inner = size_max(1, batch.inner);
    batch.columns = size_max(1, batch.columns);
    return batch;
}

static const char *check_batch(weft_ring_batch batch)
{
    if ((unsigned)batch.operation >= WEFT_RING_OPERATION_COUNT) {
        return "unknown operation";
    }
    if (!batch.count) {
        return "a batch may not be empty";
    }
    if (size_max(size_max(batch.rows, batch.columns), batch.inner) > WEFT_RING_MAX_SIDE) {
        return "a side of a matrix is longer than WEFT_RING_MAX_SIDE, 1024";
    }
    if (!multiplies(batch.operation) && (batch.inner > 1 || batch.shares_first || batch.adds)) {
        return "only products have an inner side, a shared factor or addends";
    }
    if (batch.operation < WEFT_RING_MULTIPLY && batch.rows * batch.columns > 1) {
        return "only products and ranks take matrices";
    }
    size_t largest =
        size_max(batch.rows * batch.columns, batch.inner * size_max(batch.rows, batch.columns));
    return batch.count > MOST_POLYNOMIALS / largest ? "an operand has more than 2^28 polynomials"
                                                    : NULL;
}

weft_status weft_ring_measure(weft_ring_sizes *sizes, weft_ring_batch batch, weft_error *error)
{
    batch = with_sides(batch);
    *sizes = (weft_ring_sizes){0};
    const char *problem = check_batch(batch);
    if (problem) {
        return weft_fail(error, WEFT_INVALID, "ring: %s", problem);
    }
    size_t entries = batch.count * batch.rows * batch.columns;
    *sizes = (weft_ring_sizes){{entries}, batch.count};
    if (multiplies(batch.operation)) {
        *sizes =
            (weft_ring_sizes){{(batch.shares_first ? 1 : batch.count) * batch.rows * batch.inner,
                               batch.count * batch.inner * batch.columns, batch.adds ? entries : 0},
                              entries};
    }
    return WEFT_OK;
}

static uint64_t scale_of(const ring_prime *prime, size_t degree, weft_ring_operation operation)
{
    uint64_t q = prime->modulus.value;
    switch (operation) {
    case WEFT_RING_INVERSE_NTT:
        return weft_modular_multiply(q - (q - 1) / degree, prime->radix, q);
    case WEFT_RING_TO_MONTGOMERY:
    case WEFT_RING_MULTIPLY:
        return weft_modular_multiply(prime->radix, prime->radix, q);
    case WEFT_RING_FROM_MONTGOMERY:
        return 1;
    case WEFT_RING_MULTIPLY_MONTGOMERY:
        return prime->radix;
    default:
        return 0;
    }
}

/* All the work modulo one prime. It is shared out by units: polynomials that are transformed, rows
 * of products, or matrices that are ranked. */
typedef struct ring_job {
    const weft_task_kind *kind;
    ring_arguments arguments;
    weft_view views[RING_VIEWS];
    size_t units, tasks;
} ring_job;

static ring_job describe(weft_graph *graph, const weft_ring *ring, size_t index,
                         weft_ring_batch batch, size_t results, bool indirect)
{
    const ring_prime *prime = &ring->primes[index];
    size_t degree = ring->info.degree;
    ring_job job = {.units = batch.count};
    job.arguments = (ring_arguments){
        .isa = weft_target(graph, WEFT_BABYBEAR, COEFFICIENT_WORDS * degree / 2)
                   .isa, /* for each half */
        .modulus = prime->modulus,
        .degree = degree,
        .indirect = indirect,
        .inverse = batch.operation == WEFT_RING_INVERSE_NTT,
        .scale = scale_of(prime, degree, batch.operation),
        .rows = batch.rows,
        .inner = batch.inner,
        .columns = batch.columns,
        .shares_left = batch.shares_first,
    };
    job.arguments.turned_scale = weft_modular_multiply(
        job.arguments.scale, prime->tables[1][NEGACYCLIC_COSET], prime->modulus.value);
    bool has_table = batch.operation <= WEFT_RING_INVERSE_NTT;
    double work = transform_work(&job.arguments, has_table);
    job.kind = &transform_kinds[indirect];
    if (has_table) {
        job.views[RING_TABLE] =
            weft_borrow(graph, "ring twiddles", (uint32_t *)prime->tables[job.arguments.inverse],
                        COEFFICIENT_WORDS * degree, prime->columns);
    } else if (multiplies(batch.operation)) {
        job.kind = &product_kinds[indirect];
        job.units *= batch.rows;
        work = product_work(&job.arguments);
    } else if (batch.operation == WEFT_RING_RANK) {
        job.kind = &rank_kinds[indirect];
        work = rank_work(&job.arguments);
    }
    double operations = cost_of(&job.arguments, size_max(results, batch.count), work).operations;
    job.tasks = size_min(weft_task_count(graph, operations, SIZE_MAX), job.units);
    return job;
}

static weft_view share_of(weft_view view, size_t first, size_t count, size_t total)
{
    return weft_columns(view, first * (view.columns / total), count * (view.columns / total));
}

static void record_share(weft_graph *graph, ring_job job, size_t index)
{
    weft_view *views = job.views;
    ring_arguments *shape = &job.arguments;
    size_t first = job.units * index / job.tasks;
    size_t count = job.units * (index + 1) / job.tasks - first;
    if (!shape->shares_left) {
        views[RING_FIRST] = share_of(views[RING_FIRST], first, count, job.units);
    }
    if (views[RING_SECOND].buffer) {
        size_t matrix = first / shape->rows;
        views[RING_SECOND] =
            share_of(views[RING_SECOND], matrix, divide_up(first + count, shape->rows) - matrix,
                     job.units / shape->rows);
        shape->first_row = first % shape->rows;
    }
    views[RING_ADDEND] = share_of(views[RING_ADDEND], first, count, job.units);
    views[RING_OUTPUT] = share_of(views[RING_OUTPUT], first, count, job.units);
    views[RING_FAULT] = weft_rows(views[RING_FAULT], index, 1);
    weft_add_task(graph, job.kind, views, RING_VIEWS, shape, sizeof *shape);
}

static weft_view record(weft_graph *graph, const weft_ring *ring, weft_ring_batch batch,
                        weft_view results, const weft_view *operands, bool indirect)
{
    size_t primes = ring->info.count;
    ring_job *jobs = weft_graph_allocate(graph, primes, sizeof *jobs);
    if (!jobs || !weft_require_isa(graph, "ring")) {
        return NO_VIEW;
    }
    if (!batch.is_public) {
        weft_keep_secret(graph, true);
    }
    size_t tasks = 0;
    for (size_t p = 0; p < primes; p++) {
        jobs[p] = describe(graph, ring, p, with_sides(batch), results.columns, indirect);
        tasks += jobs[p].tasks;
    }
    weft_view faults = weft_buffer(graph, "ring faults", tasks, 1);
    tasks = 0;
    for (size_t p = 0; p < primes; p++) {
        for (size_t i = 0; i < WEFT_RING_OPERANDS; i++) {
            jobs[p].views[RING_FIRST + i] = weft_row_part(operands[i], p, primes);
        }
        jobs[p].views[RING_OUTPUT] = weft_row_part(results, p, primes);
        jobs[p].views[RING_FAULT] = weft_rows(faults, tasks, jobs[p].tasks);
        tasks += jobs[p].tasks;
        for (size_t t = 0; t < jobs[p].tasks; t++) {
            record_share(graph, jobs[p], t);
        }
    }
    return faults;
}

weft_view weft_ring_apply_at(weft_graph *graph, const weft_ring *ring, weft_ring_batch batch,
                             weft_view results, const weft_view *operands)
{
    return record(graph, ring, batch, results, operands, true);
}

/* It is a conversion without results. */
weft_view weft_ring_check_at(weft_graph *graph, const weft_ring *ring, weft_view addresses,
                             bool is_public)
{
    weft_ring_batch batch = {WEFT_RING_TO_MONTGOMERY, addresses.columns, .is_public = is_public};
    return record(graph, ring, batch, NO_VIEW, (weft_view[WEFT_RING_OPERANDS]){addresses}, true);
}

weft_ring_result weft_ring_apply(weft_graph *graph, const weft_ring *ring, weft_ring_batch batch,
                                 weft_view first, weft_view second, weft_view addend)
{
    weft_ring_sizes sizes;
    weft_error error;
    if (weft_ring_measure(&sizes, batch, &error)) {
        weft_graph_fail(graph, WEFT_INVALID, "%s", error.message);
    }
    if (!weft_require(graph, ring, "ring", "the block needs a ring")) {
        return (weft_ring_result){0};
    }
    size_t rows = COEFFICIENT_WORDS * ring->info.degree * ring->info.count;
    const weft_view operands[] = {first, second, addend};
    for (size_t i = 0; i < WEFT_RING_OPERANDS; i++) {
        size_t wanted = sizes.operands[i];
        if (operands[i].columns != wanted || operands[i].rows != (wanted ? rows : 0)) {
            weft_graph_fail(graph, WEFT_INVALID,
                            "ring: operand %zu has %zu columns of %zu words, where the batch takes "
                            "%zu of %zu",
                            i + 1, operands[i].columns, operands[i].rows, wanted, rows);
        }
    }
    weft_view values = weft_buffer(graph, "polynomials", rows, sizes.results);
    return (weft_ring_result){values, record(graph, ring, batch, values, operands, false)};
}

/* The kernels of lattice rings on a GPU. Products and ranks have a coefficient in each thread. */
#include "kernels/cuda/ntt.cuh"
#include "kernels/ring/matrices.h"

using ring_tiles = tile_list<RING_VIEWS>;

/* Checking the range, a thread reads so many coefficients. */
constexpr unsigned CHECKED = 16;

/* All of a warp must call this. It writes whatever it has found. */
INLINE void report_range(const ring_arguments &shape, const ring_tiles &list, pack largest)
{
    bool fault = __any_sync(ALL_LANES, out_of_range(largest, &shape.modulus));
    if (threadIdx.x % WARP == 0) {
        atomicOr(list.tiles[RING_FAULT].words, fault);
    }
}

static __global__ void clear_fault(uint32_t *word)
{
    *word = 0;
}

static __global__ void check_range(const __grid_constant__ ring_arguments shape,
                                   const __grid_constant__ ring_tiles list)
{
    weft_tile source = list.tiles[RING_FIRST];
    unsigned log_degree = __ffs(shape.degree) - 1;
    pack largest = 0;
    for (size_t i = thread_number(); i >> log_degree < source.columns; i += thread_count()) {
        watched_load(element_at(source, i & (shape.degree - 1), i >> log_degree), &largest);
    }
    report_range(shape, list, largest);
}

static __global__ void __launch_bounds__(BLOCK_THREADS)
    multiply_matrices(const __grid_constant__ ring_arguments shape,
                      const __grid_constant__ ring_tiles list)
{
    size_t entry = thread_number() >> (__ffs(shape.degree) - 1);
    pack largest = 0;
    if (entry < list.tiles[RING_OUTPUT].columns) {
        multiply_entry(
            &shape, list.tiles, locate_entry(&shape, entry / shape.columns, entry % shape.columns),
            thread_number() & (shape.degree - 1), product_factor(&shape), false, &largest);
    }
    report_range(shape, list, largest);
}

static __global__ void __launch_bounds__(BLOCK_THREADS)
    rank_matrices(const __grid_constant__ ring_arguments shape,
                  const __grid_constant__ ring_tiles list, element *scratch)
{
    size_t threads = list.tiles[RING_OUTPUT].columns * shape.degree;
    pack largest = 0;
    if (thread_number() < threads) {
        rank_matrix(&shape, list.tiles, thread_number() >> (__ffs(shape.degree) - 1),
                    thread_number() & (shape.degree - 1), scratch + thread_number(), threads, false,
                    &largest);
    }
    report_range(shape, list, largest);
}

/* Clears the task's fault, and queues a thread for so many coefficients of its output. */
template <typename... Parameters, typename... Others>
static void queue(void (*function)(Parameters...), const weft_task *task, size_t coefficients,
                  Others... others)
{
    const auto &shape = arguments_of<ring_arguments>(task);
    launch(clear_fault, 1, 1, 0, task->stream, task->tiles[RING_FAULT].words);
    launch_threads(function, task->tiles[RING_OUTPUT].columns * shape.degree / coefficients,
                   task->stream, shape, ring_tiles(task), others...);
}

static void transform(const weft_task *task)
{
    const auto &steps = arguments_of<ring_arguments>(task);
    queue(check_range, task, CHECKED);
    pass job = {};
    job.in = task->tiles[RING_FIRST];
    job.out = task->tiles[RING_OUTPUT];
    (steps.inverse ? job.inverse : job.forward) = task->tiles[RING_TABLE];
    job.modulus = steps.modulus;
    job.scale = steps.scale;
    job.source_coset = job.first_coset = NEGACYCLIC_COSET;
    job.cosets = job.kept = 1;
    job.log_rows = log2_of(steps.degree);
    queue_transform(job, task->stream);
}

static void product(const weft_task *task)
{
    queue(multiply_matrices, task, 1);
}

static void rank(const weft_task *task)
{
    queue(rank_matrices, task, 1, static_cast<element *>(task->scratch));
}

extern "C" const ring_kernels VARIANT(kernels) = {transform, product, rank};

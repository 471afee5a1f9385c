/* NTTs, and the tables that they read.
 *
 * A low pass takes the 13 layers that pair near rows, and a high pass up to 9 of the others. The
 * inverse ends with the highest layers and the forward transform starts there, so one pass does
 * both, with the scaling between them. Columns shorter than a patch stay in shared memory. */
#include "kernels/cuda/windows.cuh"

/* A high pass's patch is 2^9 runs of 2^4 adjacent rows. */
constexpr unsigned LOG_ADJACENT = 4;
constexpr unsigned HIGH_LAYERS = LOG_PATCH - LOG_ADJACENT;

/* So many neighbouring patches of a column run together, to use all of each page that they open.
 * The same ones of the next column follow, and find their twiddles and factors in the cache. */
constexpr unsigned NEIGHBOURS = 8;

using top_window = window<8>;

/* The steps that have a table, on `in` and into each of the cosets in `out` but the one kept. */
struct pass {
    weft_tile in, out;
    weft_tile inverse, factors, forward;
    uint32_t scale;
    uint32_t source_coset, first_coset;
    uint32_t cosets, kept;
    unsigned log_rows;
};

static __global__ void fill_table(const __grid_constant__ table_arguments table, weft_tile out)
{
    size_t row = thread_number();
    if (row < out.rows) {
        table_store(out, row, table_entry(&table, table.start, table.first_row + row));
    }
}

void VARIANT(table)(const weft_task *task)
{
    launch_threads(fill_table, task->tiles[0].rows, task->stream,
                   arguments_of<table_arguments>(task), task->tiles[0]);
}

INLINE vec scaled(vec x, factor by)
{
    return field_lower(factor_apply(x, by));
}

template <bool Inverse>
INLINE void short_layers(vec *words, weft_tile table, uint32_t coset, unsigned log_rows)
{
    for (unsigned step = 0; table.words && step < log_rows; step++) {
        unsigned bit = Inverse ? step : log_rows - 1 - step;
        for (uint32_t pair = threadIdx.x; pair < 1U << (log_rows - 1); pair += blockDim.x) {
            vec *low = words + pair + (pair >> bit << bit);
            factor twiddle = table_load(table, (coset << (log_rows - 1 - bit)) + (pair >> bit), 1);
            if (Inverse) {
                butterfly_inverse(low, low + (1 << bit), twiddle, false);
            } else {
                butterfly_forward(low, low + (1 << bit), twiddle, false);
            }
        }
        __syncthreads();
    }
}

static __global__ void __launch_bounds__(BLOCK_THREADS) transform_short(const pass job)
{
    uint32_t rows = 1 << job.log_rows;
    vec *coefficients = dynamic_shared<vec>();
    vec *values = coefficients + rows;
    for (uint32_t row = threadIdx.x; row < rows; row += blockDim.x) {
        coefficients[row] = *tile_at(job.in, row, blockIdx.x);
    }
    __syncthreads();
    short_layers<true>(coefficients, job.inverse, job.source_coset, job.log_rows);
    factor constant = factor_of(job.scale ? job.scale : ONE);
    for (uint32_t coset = 0; coset < job.cosets; coset++) {
        if (coset == job.kept) {
            continue;
        }
        for (uint32_t row = threadIdx.x; row < rows; row += blockDim.x) {
            values[row] = scaled(coefficients[row],
                                 job.factors.words ? table_load(job.factors, row, 1) : constant);
        }
        __syncthreads();
        short_layers<false>(values, job.forward, job.first_coset + coset, job.log_rows);
        for (uint32_t row = threadIdx.x; row < rows; row += blockDim.x) {
            *tile_at(job.out, coset * rows + row, blockIdx.x) = field_lower(values[row]);
        }
    }
}

/* The rows from `first_row` on of the domain. The grid is columns by patches. */
template <bool Inverse>
static __global__ void __launch_bounds__(BLOCK_THREADS, 3)
    low_pass(weft_tile out, weft_tile in, weft_tile table, uint32_t first_row)
{
    using middle_window = window<3>;
    using bottom_window = window<0, 3>;
    __shared__ uint32_t shared[PADDED_PATCH];
    uint32_t block = first_row / PATCH + blockIdx.y;
    const uint32_t *from = tile_at(in, blockIdx.y * PATCH + top_window::of_thread(), blockIdx.x);
    vec words[HELD];
    EACH_HELD(i) {
        words[i] = from[top_window::of_word(i)];
    }
    if (Inverse) {
        exchange<top_window, bottom_window>(words, shared);
        take_layers<bottom_window, 3, true>(words, table, block);
        exchange<bottom_window, middle_window>(words, shared);
        take_layers<middle_window, LOG_HELD, true>(words, table, block);
        exchange<middle_window, top_window>(words, shared);
        take_layers<top_window, LOG_HELD, true>(words, table, block);
    } else {
        take_layers<top_window, LOG_HELD, false>(words, table, block);
        exchange<top_window, middle_window>(words, shared);
        take_layers<middle_window, LOG_HELD, false>(words, table, block);
        exchange<middle_window, bottom_window>(words, shared);
        take_layers<bottom_window, 3, false>(words, table, block);
        exchange<bottom_window, top_window>(words, shared);
    }
    uint32_t *to = tile_at(out, blockIdx.y * PATCH + top_window::of_thread(), blockIdx.x);
    EACH_HELD(i) {
        to[top_window::of_word(i)] = Inverse ? words[i] : field_lower(words[i]);
    }
}

/* The rows that a thread holds in a high pass: `first`, and every `apart`-th from there. */
struct held_rows {
    uint32_t first, apart;
};

template <typename Window> INLINE held_rows rows_held(uint32_t patch, unsigned log_rows)
{
    unsigned log_apart = log_rows - HIGH_LAYERS;
    unsigned log_patches = log_rows - LOG_PATCH;
    uint32_t position = Window::of_thread();
    return {(patch >> log_patches << log_rows) + (position >> LOG_ADJACENT << log_apart) +
                ((patch & ((1 << log_patches) - 1)) << LOG_ADJACENT) +
                position % (1 << LOG_ADJACENT),
            1U << (Window::start - LOG_ADJACENT + log_apart)};
}

INLINE void load_held(vec *words, const uint32_t *column, held_rows rows)
{
    column += rows.first;
    EACH_HELD(i) {
        words[i] = *column;
        column += rows.apart;
    }
}

INLINE void store_held(uint32_t *column, const vec *words, held_rows rows)
{
    column += rows.first;
    EACH_HELD(i) {
        *column = words[i];
        column += rows.apart;
    }
}

INLINE void scale_held(vec *words, const pass &job, held_rows rows)
{
    if (job.factors.words) {
        weft_tile factors = tile_rows(job.factors, rows.first, 0);
        EACH_HELD(i) {
            words[i] = scaled(words[i], table_load(factors, 0, 1));
            factors.words += rows.apart;
        }
    } else if (job.scale) {
        factor constant = factor_of(job.scale);
        EACH_HELD(i) {
            words[i] = scaled(words[i], constant);
        }
    }
}

/* The highest layers of cosets of 2^log_rows rows, of which `in` may hold several if the pass goes
 * one way only. Forward layers leave words in [0, 2p), for the next ones. */
static __global__ void __launch_bounds__(BLOCK_THREADS, 2)
    high_pass(const pass job, unsigned neighbours)
{
    using run_window = window<LOG_ADJACENT>;
    constexpr unsigned RUN_LAYERS = HIGH_LAYERS - LOG_HELD;
    __shared__ uint32_t shared[PADDED_PATCH];
    uint32_t column = blockIdx.x / neighbours;
    uint32_t patch = blockIdx.y * neighbours + blockIdx.x % neighbours;
    uint32_t own_coset = patch >> (job.log_rows - LOG_PATCH);
    /* The layers of the lower bits are a low pass's. */
    unsigned lowest = 2 * LOG_PATCH - vec_min(job.log_rows, LOG_PATCH + HIGH_LAYERS);
    held_rows run_rows = rows_held<run_window>(patch, job.log_rows);
    held_rows top_rows = rows_held<top_window>(patch, job.log_rows);
    vec coefficients[HELD];
    load_held(coefficients, tile_at(job.in, 0, column), job.inverse.words ? run_rows : top_rows);
    if (job.inverse.words) {
        uint32_t block = job.source_coset + own_coset;
        take_layers<run_window, RUN_LAYERS, true>(coefficients, job.inverse, block, lowest);
        exchange<run_window, top_window>(coefficients, shared);
        take_layers<top_window, LOG_HELD, true>(coefficients, job.inverse, block, lowest);
    }
    scale_held(coefficients, job, top_rows);
    ROLLED
    for (uint32_t coset = 0; coset < job.cosets; coset++) {
        if (coset == job.kept) {
            continue;
        }
        vec words[HELD];
        EACH_HELD(i) {
            words[i] = coefficients[i];
        }
        if (job.forward.words) {
            uint32_t block = job.first_coset + coset + own_coset;
            take_layers<top_window, LOG_HELD, false>(words, job.forward, block, lowest);
            __syncthreads();
            exchange<top_window, run_window>(words, shared);
            take_layers<run_window, RUN_LAYERS, false>(words, job.forward, block, lowest);
        }
        store_held(tile_at(job.out, coset << job.log_rows, column), words,
                   job.forward.words ? run_rows : top_rows);
    }
}

static void queue_high_pass(const pass &job, void *stream)
{
    size_t patches = job.in.rows / PATCH;
    size_t neighbours = size_min(NEIGHBOURS, two_to(job.log_rows - LOG_PATCH));
    launch(high_pass, dim3(job.in.columns * neighbours, patches / neighbours), BLOCK_THREADS, 0,
           stream, job, neighbours);
}

/* All the layers below the highest pass's, one way, on whole cosets from `first_coset` on. */
template <bool Inverse>
static void queue_lower_passes(weft_tile out, weft_tile in, weft_tile table, size_t first_coset,
                               unsigned log_rows, void *stream)
{
    static_assert(TWO_ADICITY <= LOG_PATCH + 2 * HIGH_LAYERS, "three passes are enough");
    pass middle = {};
    middle.in = middle.out = out;
    (Inverse ? middle.inverse : middle.forward) = table;
    middle.source_coset = middle.first_coset = first_coset << HIGH_LAYERS;
    middle.cosets = middle.kept = 1;
    middle.log_rows = log_rows - HIGH_LAYERS;
    if (!Inverse && middle.log_rows > LOG_PATCH) {
        queue_high_pass(middle, stream);
    }
    launch(low_pass<Inverse>, dim3(out.columns, out.rows / PATCH), BLOCK_THREADS, 0, stream, out,
           in, table, first_coset << log_rows);
    if (Inverse && middle.log_rows > LOG_PATCH) {
        queue_high_pass(middle, stream);
    }
}

static weft_tile cosets_of(const pass &job, size_t first, size_t count)
{
    return tile_rows(job.out, first << job.log_rows, count << job.log_rows);
}

/* The output's coset that can hold the coefficients. */
static weft_tile spare_coset(const pass &job)
{
    return cosets_of(job, job.cosets - 1 - (job.kept == job.cosets - 1), 1);
}

static void queue_long(pass job, void *stream)
{
    if (job.inverse.words) {
        queue_lower_passes<true>(spare_coset(job), job.in, job.inverse, job.source_coset,
                                 job.log_rows, stream);
        job.in = spare_coset(job);
    }
    queue_high_pass(job, stream);
    const size_t ranges[][2] = {{0, job.kept}, {job.kept + 1, job.cosets}};
    for (auto [first, end] : ranges) {
        if (job.forward.words && first < end) {
            weft_tile values = cosets_of(job, first, end - first);
            queue_lower_passes<false>(values, values, job.forward, job.first_coset + first,
                                      job.log_rows, stream);
        }
    }
}

static pass describe(const weft_task *task)
{
    const auto &steps = arguments_of<transform_arguments>(task);
    pass job = {};
    job.in = task->tiles[TRANSFORM_SOURCE];
    job.out = task->tiles[TRANSFORM_OUTPUT];
    job.inverse = task->tiles[TRANSFORM_INVERSE];
    job.factors = task->tiles[TRANSFORM_SCALE];
    job.forward = task->tiles[TRANSFORM_FORWARD];
    job.scale = steps.scale;
    job.source_coset = steps.source_coset;
    job.first_coset = steps.first_coset;
    job.log_rows = log2_of(steps.order == SOURCE_ROWS ? job.in.columns : job.in.rows);
    job.cosets = job.out.rows >> job.log_rows;
    job.kept = size_min(steps.keeps_source ? steps.source_coset - steps.first_coset : SIZE_MAX,
                        job.cosets);
    return job;
}

void VARIANT(transform)(const weft_task *task)
{
    pass job = describe(task);
    bool keeps = job.kept < job.cosets;
    bool only_moves = job.cosets == 1 &&
                      (keeps || !(job.inverse.words || job.factors.words || job.forward.words));
    if (arguments_of<transform_arguments>(task).order != SOURCE_READY) {
        job.in = keeps ? cosets_of(job, job.kept, 1) : spare_coset(job);
        VARIANT(load)(task, job.in, only_moves && !keeps ? job.scale : 0);
        if (only_moves) {
            return;
        }
    }
    if (keeps) {
        VARIANT(copy_tile)(cosets_of(job, job.kept, 1), job.in, task->stream);
    }
    if (keeps && only_moves) {
        return;
    }
    if (job.log_rows >= LOG_PATCH) {
        queue_long(job, task->stream);
    } else {
        launch(transform_short, job.in.columns, size_min(BLOCK_THREADS, divide_up(job.in.rows, 2)),
               2 * job.in.rows * sizeof(vec), task->stream, job);
    }
}

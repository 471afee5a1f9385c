/* NTTs, for any elements. The numbers are those of 31-bit ones.
 *
 * A low pass takes the 13 layers that pair near rows, and a high pass up to 9 of the others. The
 * inverse ends with the highest layers and the forward transform starts there, so one pass does
 * both, with the scaling between them. Columns shorter than a patch stay in shared memory. */
#ifndef WEFT_KERNELS_CUDA_NTT_CUH
#define WEFT_KERNELS_CUDA_NTT_CUH

#include "kernels/cuda/windows.cuh"

/* A high pass's patch is 2^9 runs of 2^4 adjacent rows. */
constexpr unsigned LOG_ADJACENT = 4;
constexpr unsigned HIGH_LAYERS = LOG_PATCH - LOG_ADJACENT;

/* So many neighbouring patches of a column run together, to use all of each page that they open.
 * The same ones of the next column follow, and find their twiddles and factors in the cache. */
constexpr unsigned NEIGHBOURS = 8;

using top_window = window<LOG_THREADS>;

/* The steps that have a table, on `in` and into each of the cosets in `out` but the one kept. */
struct pass {
    weft_tile in, out;
    weft_tile inverse, factors, forward;
    ring_modulus modulus;
    uint64_t scale;
    uint32_t source_coset, first_coset;
    uint32_t cosets, kept;
    unsigned log_rows;
};

template <bool Inverse>
INLINE void short_layers(pack *words, factor_table table, uint32_t coset, unsigned log_rows)
{
    for (unsigned step = 0; table.words && step < log_rows; step++) {
        unsigned bit = Inverse ? step : log_rows - 1 - step;
        for (uint32_t pair = threadIdx.x; pair < 1U << (log_rows - 1); pair += blockDim.x) {
            pack *low = words + pair + (pair >> bit << bit);
            factor twiddle = table_load(table, (coset << (log_rows - 1 - bit)) + (pair >> bit), 1);
            butterfly<Inverse>(low, low + (1 << bit), twiddle);
        }
        __syncthreads();
    }
}

static __global__ void __launch_bounds__(BLOCK_THREADS) transform_short(const pass job)
{
    uint32_t rows = 1 << job.log_rows;
    pack *coefficients = dynamic_shared<pack>();
    pack *values = coefficients + rows;
    for (uint32_t row = threadIdx.x; row < rows; row += blockDim.x) {
        coefficients[row] = pack_load(element_at(job.in, row, blockIdx.x));
    }
    __syncthreads();
    short_layers<true>(coefficients, table_of(job.inverse, &job.modulus), job.source_coset,
                       job.log_rows);
    factor_table factors = table_of(job.factors, &job.modulus);
    factor_table forward = table_of(job.forward, &job.modulus);
    factor constant = constant_factor(factors, job.scale);
    for (uint32_t coset = 0; coset < job.cosets; coset++) {
        if (coset == job.kept) {
            continue;
        }
        for (uint32_t row = threadIdx.x; row < rows; row += blockDim.x) {
            factor by = factors.words ? table_load(factors, row, 1) : constant;
            values[row] =
                factors.words || job.scale ? pack_scaled(coefficients[row], by) : coefficients[row];
        }
        __syncthreads();
        short_layers<false>(values, forward, job.first_coset + coset, job.log_rows);
        for (uint32_t row = threadIdx.x; row < rows; row += blockDim.x) {
            pack_store(element_at(job.out, coset * rows + row, blockIdx.x),
                       pack_finished(values[row], forward));
        }
    }
}

/* The rows from `first_row` on of the domain. The grid is columns by patches. */
template <bool Inverse>
static __global__ void __launch_bounds__(BLOCK_THREADS, ELEMENT_WORDS == 1 ? 3 : 2)
    low_pass(weft_tile out, weft_tile in, weft_tile twiddles, ring_modulus modulus,
             uint32_t first_row)
{
    constexpr unsigned BOTTOM_LAYERS = LOG_THREADS - LOG_HELD;
    using middle_window = window<BOTTOM_LAYERS>;
    using bottom_window = window<0, BOTTOM_LAYERS>;
    factor_table table = table_of(twiddles, &modulus);
    __shared__ pack shared[PADDED_PATCH];
    uint32_t block = first_row / PATCH + blockIdx.y;
    const element *from = element_at(in, blockIdx.y * PATCH + top_window::of_thread(), blockIdx.x);
    pack words[HELD];
    EACH_HELD(i) {
        words[i] = pack_load(from + top_window::of_word(i));
    }
    if (Inverse) {
        exchange<top_window, bottom_window>(words, shared);
        take_layers<bottom_window, BOTTOM_LAYERS, true>(words, table, block);
        exchange<bottom_window, middle_window>(words, shared);
        take_layers<middle_window, LOG_HELD, true>(words, table, block);
        exchange<middle_window, top_window>(words, shared);
        take_layers<top_window, LOG_HELD, true>(words, table, block);
    } else {
        take_layers<top_window, LOG_HELD, false>(words, table, block);
        exchange<top_window, middle_window>(words, shared);
        take_layers<middle_window, LOG_HELD, false>(words, table, block);
        exchange<middle_window, bottom_window>(words, shared);
        take_layers<bottom_window, BOTTOM_LAYERS, false>(words, table, block);
        exchange<bottom_window, top_window>(words, shared);
    }
    element *to = element_at(out, blockIdx.y * PATCH + top_window::of_thread(), blockIdx.x);
    EACH_HELD(i) {
        pack_store(to + top_window::of_word(i),
                   Inverse ? words[i] : pack_finished(words[i], table));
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

INLINE void load_held(pack *words, const element *column, held_rows rows)
{
    column += rows.first;
    EACH_HELD(i) {
        words[i] = pack_load(column);
        column += rows.apart;
    }
}

INLINE void store_held(element *column, const pack *words, held_rows rows)
{
    column += rows.first;
    EACH_HELD(i) {
        pack_store(column, words[i]);
        column += rows.apart;
    }
}

INLINE void scale_held(pack *words, const pass &job, held_rows rows)
{
    factor_table factors = table_of(job.factors, &job.modulus);
    if (factors.words) {
        factors = table_from(factors, rows.first);
        EACH_HELD(i) {
            words[i] = pack_scaled(words[i], table_load(factors, 0, 1));
            factors = table_from(factors, rows.apart);
        }
    } else if (job.scale) {
        factor constant = constant_factor(factors, job.scale);
        EACH_HELD(i) {
            words[i] = pack_scaled(words[i], constant);
        }
    }
}

/* The highest layers of cosets of 2^log_rows rows, of which `in` may hold several if the pass goes
 * one way only. Forward layers leave their values unfinished, for the next ones. */
static __global__ void __launch_bounds__(BLOCK_THREADS, ELEMENT_WORDS == 1 ? 2 : 1)
    high_pass(const pass job, unsigned neighbours)
{
    using run_window = window<LOG_ADJACENT>;
    constexpr unsigned RUN_LAYERS = HIGH_LAYERS - LOG_HELD;
    __shared__ pack shared[PADDED_PATCH];
    uint32_t column = blockIdx.x / neighbours;
    uint32_t patch = blockIdx.y * neighbours + blockIdx.x % neighbours;
    uint32_t own_coset = patch >> (job.log_rows - LOG_PATCH);
    /* The layers of the lower bits are a low pass's. */
    unsigned lowest = 2 * LOG_PATCH - vec_min(job.log_rows, LOG_PATCH + HIGH_LAYERS);
    held_rows run_rows = rows_held<run_window>(patch, job.log_rows);
    held_rows top_rows = rows_held<top_window>(patch, job.log_rows);
    pack coefficients[HELD];
    load_held(coefficients, element_at(job.in, 0, column), job.inverse.words ? run_rows : top_rows);
    if (job.inverse.words) {
        uint32_t block = job.source_coset + own_coset;
        factor_table table = table_of(job.inverse, &job.modulus);
        take_layers<run_window, RUN_LAYERS, true>(coefficients, table, block, lowest);
        exchange<run_window, top_window>(coefficients, shared);
        take_layers<top_window, LOG_HELD, true>(coefficients, table, block, lowest);
    }
    scale_held(coefficients, job, top_rows);
    ROLLED
    for (uint32_t coset = 0; coset < job.cosets; coset++) {
        if (coset == job.kept) {
            continue;
        }
        pack words[HELD];
        EACH_HELD(i) {
            words[i] = coefficients[i];
        }
        if (job.forward.words) {
            uint32_t block = job.first_coset + coset + own_coset;
            factor_table table = table_of(job.forward, &job.modulus);
            take_layers<top_window, LOG_HELD, false>(words, table, block, lowest);
            __syncthreads();
            exchange<top_window, run_window>(words, shared);
            take_layers<run_window, RUN_LAYERS, false>(words, table, block, lowest);
        }
        store_held(element_at(job.out, coset << job.log_rows, column), words,
                   job.forward.words ? run_rows : top_rows);
    }
}

static void queue_high_pass(const pass &job, void *stream)
{
    size_t patches = ELEMENTS(job.in.rows) / PATCH;
    size_t neighbours = size_min(NEIGHBOURS, two_to(job.log_rows - LOG_PATCH));
    launch(high_pass, dim3(job.in.columns * neighbours, patches / neighbours), BLOCK_THREADS, 0,
           stream, job, neighbours);
}

/* All the layers below the highest pass's, one way, on whole cosets from `first_coset` on. */
template <bool Inverse>
static void queue_lower_passes(const pass &job, weft_tile out, weft_tile in, size_t first_coset,
                               void *stream)
{
    static_assert(KERNEL_MAX_LOG_ROWS <= LOG_PATCH + 2 * HIGH_LAYERS, "three passes are enough");
    weft_tile table = Inverse ? job.inverse : job.forward;
    unsigned log_rows = job.log_rows;
    pass middle = {};
    middle.modulus = job.modulus;
    middle.in = middle.out = out;
    (Inverse ? middle.inverse : middle.forward) = table;
    middle.source_coset = middle.first_coset = first_coset << HIGH_LAYERS;
    middle.cosets = middle.kept = 1;
    middle.log_rows = log_rows - HIGH_LAYERS;
    if (!Inverse && middle.log_rows > LOG_PATCH) {
        queue_high_pass(middle, stream);
    }
    launch(low_pass<Inverse>, dim3(out.columns, ELEMENTS(out.rows) / PATCH), BLOCK_THREADS, 0,
           stream, out, in, table, job.modulus, first_coset << log_rows);
    if (Inverse && middle.log_rows > LOG_PATCH) {
        queue_high_pass(middle, stream);
    }
}

static weft_tile cosets_of(const pass &job, size_t first, size_t count)
{
    return tile_rows(job.out, first * ELEMENT_WORDS << job.log_rows,
                     count * ELEMENT_WORDS << job.log_rows);
}

/* The output's coset that can hold the coefficients. */
static weft_tile spare_coset(const pass &job)
{
    return cosets_of(job, job.cosets - 1 - (job.kept == job.cosets - 1), 1);
}

static void queue_long(pass job, void *stream)
{
    if (job.inverse.words) {
        queue_lower_passes<true>(job, spare_coset(job), job.in, job.source_coset, stream);
        job.in = spare_coset(job);
    }
    queue_high_pass(job, stream);
    const size_t ranges[][2] = {{0, job.kept}, {job.kept + 1, job.cosets}};
    for (auto [first, end] : ranges) {
        if (job.forward.words && first < end) {
            weft_tile values = cosets_of(job, first, end - first);
            queue_lower_passes<false>(job, values, values, job.first_coset + first, stream);
        }
    }
}

static void queue_transform(const pass &job, void *stream)
{
    size_t rows = two_to(job.log_rows);
    if (job.log_rows >= LOG_PATCH) {
        queue_long(job, stream);
    } else {
        launch(transform_short, job.in.columns, size_min(BLOCK_THREADS, divide_up(rows, 2)),
               2 * rows * sizeof(pack), stream, job);
    }
}

#endif

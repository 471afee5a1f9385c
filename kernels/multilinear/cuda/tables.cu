/* The kernels of multilinear tables and of the general sumcheck. */
#include "kernels/multilinear/cuda/sums.cuh"

/* eq has at least this many threads before it gives each several rows. */
constexpr size_t EQ_THREADS = 1 << 16;

/* A warp for each word of the sum. */
static __global__ void add_rows(weft_tile out, weft_tile parts)
{
    size_t row = blockIdx.x % out.rows;
    size_t column = blockIdx.x / out.rows;
    vec sum = 0;
    for (size_t at = row + threadIdx.x * out.rows; at < parts.rows; at += WARP * out.rows) {
        sum = field_add(sum, *tile_at(parts, at, column));
    }
    vec_store_some(tile_at(out, row, column), warp_total(sum), threadIdx.x == 0);
}

void VARIANT(add_parts)(weft_tile out, weft_tile parts, void *stream)
{
    if (parts.words != out.words) {
        launch(add_rows, out.rows * out.columns, WARP, 0, stream, out, parts);
    }
}

static void total(const weft_task *task)
{
    VARIANT(add_parts)(task->tiles[1], task->tiles[0], task->stream);
}

template <int degree> static __global__ void find_suffixes(weft_tile out, weft_tile point)
{
    size_t row = thread_number();
    if (row < out.rows) {
        size_t count = 31 - __clz(static_cast<uint32_t>(row | 1));
        ext eq = eq_at(ext_of(row ? ONE : 0), point, point.rows - count, count, row, degree);
        ext_store(out, row, 0, eq, 1, degree);
    }
}

static void suffixes(const weft_task *task)
{
    weft_tile out = task->tiles[1];
    launch_threads(FOR_DEGREE(out.columns, find_suffixes), out.rows, task->stream, out,
                   task->tiles[0]);
}

template <int degree>
static __global__ void find_eq(weft_tile out, weft_tile point, weft_tile scale, size_t first)
{
    size_t row = thread_number();
    if (row < out.rows) {
        ext start = scale.rows ? ext_all(scale, 0, degree) : ext_of(ONE);
        ext_store(out, row, 0, eq_at(start, point, 0, point.rows, first + row, degree), 1, degree);
    }
}

/* A thread keeps the eq of its own low bits, and multiplies it by each of the factors. */
template <int degree>
static __global__ void spread_eq(weft_tile out, weft_tile low_point, weft_tile factors, bool add)
{
    size_t threads = out.rows / factors.rows;
    size_t row = thread_number();
    if (row >= threads) {
        return;
    }
    ext_matrix own =
        multiplier_of(eq_at(ext_of(ONE), low_point, 0, low_point.rows, row, degree), degree);
    ROLLED
    for (size_t run = 0; run < factors.rows; run++, row += threads) {
        ext onto = add ? ext_load(out, row, 0, 1, degree) : ext_zero();
        ext sum = add_multiple(onto, ext_all(factors, run, degree), degree, &own, degree);
        ext_store(out, row, 0, sum, 1, degree);
    }
}

static void eq(const weft_task *task)
{
    const eq_arguments &how = arguments_of<eq_arguments>(task);
    weft_tile point = task->tiles[EQ_POINT], out = task->tiles[EQ_OUTPUT];
    size_t threads = size_min(out.rows, EQ_THREADS);
    size_t runs = out.rows / threads;
    size_t low = log2_of(threads);
    weft_tile factors = {static_cast<uint32_t *>(task->scratch), runs, runs, out.columns};
    launch_threads(FOR_DEGREE(out.columns, find_eq), runs, task->stream, factors,
                   tile_rows(point, 0, point.rows - low), task->tiles[EQ_SCALE],
                   how.first_row / threads);
    launch_threads(FOR_DEGREE(out.columns, spread_eq), threads, task->stream, out,
                   tile_rows(point, low ? point.rows - low : 0, low), factors, how.add);
}

using fix_tiles = tile_list<FIX_PARTS + (1 << FIXED_AT_ONCE)>;

template <int degree>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    fix_rows(const __grid_constant__ fix_tiles views)
{
    __shared__ uint32_t words[degree << FIXED_AT_ONCE];
    weft_tile out = views.tiles[FIX_OUTPUT], point = views.tiles[FIX_POINT];
    weft_tile eq = {words, 1 << FIXED_AT_ONCE, size_t{1} << point.rows, degree};
    if (threadIdx.x < eq.rows) {
        ext weight = eq_at(ext_of(ONE), point, 0, point.rows, threadIdx.x, degree);
        ext_store(eq, threadIdx.x, 0, weight, 1, degree);
    }
    __syncthreads();
    for (size_t row = thread_number(); row < out.rows; row += thread_count()) {
        ext_tally sum = {};
        ROLLED
        for (size_t part = 0; part < eq.rows; part += 2) {
            UNROLL
            for (size_t i = 0; i < 2; i++) {
                weft_tile own = views.tiles[FIX_PARTS + part + i];
                ext weight = ext_all(eq, part + i, degree);
                ext x = table_load(table_of(own, own.columns), row, own.columns, degree);
                if (own.columns == 1) {
                    EACH_COEFFICIENT(k) {
                        tally_add(&sum.c[k], wide_multiply(x.c[0], weight.c[k]));
                    }
                } else {
                    ext_matrix matrix = ext_matrix_of(weight, degree);
                    tally_add_product(&sum, &matrix, x, true, degree);
                }
            }
        }
        ext_store(out, row, 0, tally_value(&sum, degree), 1, degree);
    }
}

static void fix(const weft_task *task)
{
    weft_tile out = task->tiles[FIX_OUTPUT];
    launch_threads(FOR_DEGREE(out.columns, fix_rows),
                   size_min(out.rows, CUDA_SUM_BLOCKS * BLOCK_THREADS), task->stream,
                   fix_tiles(task));
}

static __global__ void clear_word(uint32_t *word)
{
    *word = 0;
}

template <int degree>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    find_next_layer(layer_tables layer, weft_layer_kind kind, size_t gates, uint32_t *outside)
{
    size_t gate = thread_number();
    if (gate < gates && evaluate_gates(layer, kind, gate, 0, degree) > LARGEST_WORD && outside) {
        *outside = 1;
    }
}

static void next_layer(const weft_task *task)
{
    const layer_arguments &layer = arguments_of<layer_arguments>(task);
    uint32_t *outside = task->tiles[NEXT_OUTSIDE].words;
    if (outside) {
        launch(clear_word, 1, 1, 0, task->stream, outside);
    }
    launch_threads(FOR_DEGREE(layer.target.degree, find_next_layer), layer.rows, task->stream,
                   layer_tables_of(task->tiles, &layer), layer.kind, layer.rows, outside);
}

using sum_tiles = tile_list<SUM_VIEWS>;

INLINE ext load_either(weft_tile tile, size_t row, int degree)
{
    return table_load(table_of(tile, tile.columns), row, tile.columns, degree);
}

INLINE void fix_tables(const weft_tile *tiles, unsigned count, size_t row, int degree)
{
    ext_matrix challenge = multiplier_of(ext_all(tiles[SUM_CHALLENGE], 0, degree), degree);
    ROLLED
    for (unsigned t = 0; t < count; t++) {
        ext given[4];
        UNROLL
        for (int i = 0; i < 4; i++) {
            given[i] = load_either(tiles[SUM_TABLES + 4 * t + i], row, degree);
        }
        UNROLL
        for (int i = 0; i < 2; i++) {
            ext fixed = interpolate(given[i], given[i + 2], degree, &challenge, degree);
            ext_store(tiles[SUM_FIXED + 2 * t + i], row, 0, fixed, 1, degree);
        }
    }
}

/* A factor at 0, its slope, and its values at 2 and 3. It has just been written if it is fixed. */
INLINE void load_factor(ext *values, const weft_tile *tiles, unsigned t, size_t row, int degree)
{
    const weft_tile *halves =
        tiles[SUM_CHALLENGE].rows ? &tiles[SUM_FIXED + 2 * t] : &tiles[SUM_TABLES + 4 * t];
    ext high = load_either(halves[1], row, degree);
    values[0] = load_either(halves[0], row, degree);
    values[1] = ext_subtract(high, values[0], degree);
    values[2] = ext_add(high, values[1], degree);
    values[3] = ext_add(values[2], values[1], degree);
}

template <int degree>
static __global__ void __launch_bounds__(BLOCK_THREADS, 1)
    sum_products(weft_tile out, const __grid_constant__ sum_tiles views,
                 const __grid_constant__ sum_arguments sum)
{
    const weft_tile *tiles = views.tiles;
    unsigned points = tiles[SUM_OUTPUT].rows;
    ext sums[WEFT_MAX_SUM_FACTORS] = {};
    for (size_t row = thread_number(); row < tiles[SUM_TABLES].rows; row += thread_count()) {
        if (tiles[SUM_CHALLENGE].rows) {
            fix_tables(tiles, sum.table_count, row, degree);
        }
        ROLLED
        for (unsigned p = 0; p < sum.product_count; p++) {
            const weft_product &product = sum.products[p];
            ext terms[WEFT_MAX_SUM_FACTORS];
            load_factor(terms, tiles, product.factors[0], row, degree);
            unsigned count = product.count + (tiles[SUM_COEFFICIENTS].rows > 0);
            ROLLED
            for (unsigned f = 1; f < count; f++) {
                ext values[WEFT_MAX_SUM_FACTORS];
                if (f < product.count) {
                    load_factor(values, tiles, product.factors[f], row, degree);
                } else {
                    values[0] = values[1] = values[2] = values[3] =
                        ext_all(tiles[SUM_COEFFICIENTS], p, degree);
                }
                UNROLL
                for (unsigned i = 0; i < WEFT_MAX_SUM_FACTORS; i++) {
                    if (i < points) {
                        terms[i] = ext_restore(raw_multiply(terms[i], values[i], degree), degree);
                    }
                }
            }
            UNROLL
            for (unsigned i = 0; i < WEFT_MAX_SUM_FACTORS; i++) {
                if (i < points && (i != 1 || product.count == points)) {
                    sums[i] = ext_add(sums[i], terms[i], degree);
                }
            }
        }
    }
    UNROLL
    for (unsigned i = 0; i < WEFT_MAX_SUM_FACTORS; i++) {
        if (i < points) {
            store_block_total(out, blockIdx.x * points + i, sums[i], degree);
        }
    }
}

static void round_sums(const weft_task *task)
{
    weft_tile out = task->tiles[SUM_OUTPUT];
    size_t rows = task->tiles[SUM_TABLES].rows;
    size_t blocks = size_min(divide_up(rows, BLOCK_THREADS), CUDA_SUM_BLOCKS);
    weft_tile parts = block_sums(task, out, blocks);
    launch(FOR_DEGREE(out.columns, sum_products), blocks, block_for(rows), 0, task->stream, parts,
           sum_tiles(task), arguments_of<sum_arguments>(task));
    VARIANT(add_parts)(out, parts, task->stream);
}

extern "C" const table_kernels VARIANT(tables) = {fix, eq, suffixes, next_layer, round_sums, total};

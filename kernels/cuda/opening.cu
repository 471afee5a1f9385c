/* Evaluating columns outside their domain, and combining their quotients. */
#include "kernels/cuda/variant.cuh"
#include "kernels/math/opening.h"

/* So many loads of a row are in flight at once. */
constexpr unsigned COMBINED_COLUMNS = 8;

template <int degree>
static __global__ void prepare_points(opening_arguments opening, weft_tile constants,
                                      weft_tile zeta)
{
    point_prepare(&opening, constants, zeta, threadIdx.x, degree);
}

void VARIANT(point)(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    launch(FOR_DEGREE(tiles[0].columns, prepare_points), 1, tiles[1].rows / POINT_ROWS, 0,
           task->stream, arguments_of<opening_arguments>(task), tiles[1], tiles[0]);
}

template <int degree>
static __global__ void find_weights(weft_tile out, weft_tile constants, weft_tile table,
                                    uint32_t shift)
{
    size_t row = thread_number();
    if (row >= out.rows) {
        return;
    }
    ext powers = descending_powers(domain_points(table, row, shift), degree);
    ROLLED
    for (size_t point = 0; point < out.columns / degree; point++) {
        vec inverse = field_invert(weight_denominator(constants, point, powers, degree));
        ext_matrix numerator = weight_numerator(constants, point, degree);
        ext weight = ext_scale(ext_apply(&numerator, powers, true, degree), inverse, degree);
        ext_store(out, row, point * degree, weight, 1, degree);
    }
}

void VARIANT(weights)(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    launch_threads(FOR_DEGREE(tiles[0].columns, find_weights), tiles[2].rows, task->stream,
                   tiles[2], tiles[0], tiles[1], arguments_of<opening_arguments>(task).shift);
}

/* A warp takes one point, a few columns and a slice of the rows. The warps of a block differ in the
 * first two, so they share what they read. Each slice has its own columns of `products`. */
template <int degree>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    dot_slices(weft_tile products, weft_tile values, weft_tile weights, uint32_t slice_rows)
{
    uint32_t points = weights.columns / degree;
    uint32_t groups = (values.columns + CUDA_DOT_COLUMNS - 1) / CUDA_DOT_COLUMNS;
    uint32_t warp = thread_number() / WARP;
    uint32_t point = warp % points;
    uint32_t first = warp / points % groups * CUDA_DOT_COLUMNS;
    uint32_t slice = warp / points / groups;
    if (size_t{slice} * slice_rows >= values.rows) {
        return;
    }
    const uint32_t *columns[CUDA_DOT_COLUMNS];
    UNROLL
    for (unsigned c = 0; c < CUDA_DOT_COLUMNS; c++) {
        columns[c] = tile_at(values, slice * slice_rows, vec_min(first + c, values.columns - 1));
    }
    weights.words = tile_at(weights, slice * slice_rows, point * degree);
    wide sums[CUDA_DOT_COLUMNS][degree] = {};
    /* The shortest slices have no second row for a lane, and take the first again, times zero. */
    uint32_t second = slice_rows > WARP ? WARP : 0;
    ROLLED
    for (uint32_t row = threadIdx.x % WARP; row < slice_rows; row += 2 * WARP) {
        ext low = ext_load(weights, row, 0, 1, degree);
        ext high = ext_load(weights, row + second, 0, 1, degree);
        UNROLL
        for (unsigned c = 0; c < CUDA_DOT_COLUMNS; c++) {
            vec x = columns[c][row];
            vec y = columns[c][row + second] & (second ? ~0U : 0);
            EACH_COEFFICIENT(k) {
                sums[c][k] = wide_accumulate(sums[c][k], wide_multiply(x, low.c[k]),
                                             wide_multiply(y, high.c[k]));
            }
        }
    }
    UNROLL
    for (unsigned c = 0; c < CUDA_DOT_COLUMNS; c++) {
        EACH_COEFFICIENT(k) {
            vec_store_some(tile_at(products, first + c, (slice * points + point) * degree + k),
                           warp_total(field_reduce(sums[c][k])),
                           threadIdx.x % WARP == 0 && first + c < values.columns);
        }
    }
}

/* A warp for each word of the products. */
static __global__ void add_slices(weft_tile products, weft_tile slices)
{
    uint32_t word = thread_number() / WARP;
    uint32_t row = word % products.rows;
    uint32_t column = word / products.rows;
    if (column >= products.columns) {
        return;
    }
    vec sum = 0;
    for (size_t at = column + threadIdx.x % WARP * products.columns; at < slices.columns;
         at += WARP * products.columns) {
        sum = field_add(sum, *tile_at(slices, row, at));
    }
    vec_store_some(tile_at(products, row, column), warp_total(sum), threadIdx.x % WARP == 0);
}

void VARIANT(evaluate)(const weft_task *task)
{
    weft_tile values = task->tiles[0];
    weft_tile products = task->tiles[2];
    size_t points = arguments_of<opening_arguments>(task).matrices[0].points;
    size_t count = weft_cuda_evaluate_slices(task);
    weft_tile slices = {static_cast<uint32_t *>(task->scratch), products.rows, products.rows,
                        count * products.columns};
    size_t warps = count * divide_up(values.columns, CUDA_DOT_COLUMNS) * points;
    launch_threads(FOR_DEGREE(products.columns / points, dot_slices), warps * WARP, task->stream,
                   count > 1 ? slices : products, values, task->tiles[1], values.rows / count);
    if (count > 1) {
        launch_threads(add_slices, products.rows * products.columns * WARP, task->stream, products,
                       slices);
    }
}

template <int degree> static __global__ void finish_claims(const tile_list<3> views)
{
    if (thread_number() < views.tiles[0].rows) {
        claims_finish(views.tiles, thread_number(), degree);
    }
}

void VARIANT(claims)(const weft_task *task)
{
    launch_threads(FOR_DEGREE(task->tiles[2].columns, finish_claims), task->tiles[0].rows,
                   task->stream, tile_list<3>(task));
}

/* A block for each point. */
template <int degree>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    weigh_claims(const __grid_constant__ opening_arguments opening, weft_tile sums,
                 weft_tile claims, weft_tile powers)
{
    __shared__ vec of_warp[BLOCK_THREADS / WARP][degree];
    ext sum = claims_weigh(&opening, claims, powers, blockIdx.x, threadIdx.x, blockDim.x, degree);
    EACH_COEFFICIENT(k) {
        vec_store_some(&of_warp[threadIdx.x / WARP][k], warp_total(sum.c[k]),
                       threadIdx.x % WARP == 0);
    }
    __syncthreads();
    if (threadIdx.x < degree) {
        vec total = 0;
        for (const vec *part : of_warp) {
            total = field_add(total, part[threadIdx.x]);
        }
        *tile_at(sums, blockIdx.x, threadIdx.x) = total;
    }
}

void VARIANT(weigh)(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    launch(FOR_DEGREE(tiles[2].columns, weigh_claims), tiles[2].rows, BLOCK_THREADS, 0,
           task->stream, arguments_of<opening_arguments>(task), tiles[2], tiles[0], tiles[1]);
}

/* Adds the products of `Count` columns, from `at` on, with the first rows of `powers`. */
template <unsigned Count>
INLINE void add_columns(wide *sums, const uint32_t *at, size_t stride, weft_tile powers, int degree)
{
    vec x[Count + 1] = {};
    UNROLL
    for (unsigned c = 0; c < Count; c++) {
        x[c] = at[c * stride];
    }
    UNROLL
    for (unsigned c = 0; c < Count; c += 2) {
        ext first = ext_all(powers, c, degree);
        ext second = ext_load(powers, c + 1, 0, c + 1 < Count, degree);
        EACH_COEFFICIENT(k) {
            sums[k] = wide_accumulate(sums[k], wide_scale(x[c], first.c[k]),
                                      wide_scale(x[c + 1], second.c[k]));
        }
    }
}

INLINE ext combine_row(weft_tile matrix, size_t row, weft_tile powers, int degree)
{
    wide sums[WEFT_MAX_EXTENSION] = {};
    uint32_t c = 0;
    ROLLED
    for (; c + COMBINED_COLUMNS <= matrix.columns; c += COMBINED_COLUMNS) {
        add_columns<COMBINED_COLUMNS>(sums, tile_at(matrix, row, c), matrix.stride,
                                      tile_rows(powers, c, COMBINED_COLUMNS), degree);
    }
    for (; c < matrix.columns; c++) {
        add_columns<1>(sums, tile_at(matrix, row, c), 0, tile_rows(powers, c, 1), degree);
    }
    ext combined = ext_of(0);
    EACH_COEFFICIENT(k) {
        combined.c[k] = field_reduce(sums[k]);
    }
    return combined;
}

using reduce_views = tile_list<REDUCE_MATRICES + KERNEL_MAX_OPENED>;

/* A matrix's claims at the second point follow those at the first, so their powers of alpha differ
 * by one factor. */
template <int degree>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    reduce_rows(const __grid_constant__ opening_arguments opening,
                const __grid_constant__ reduce_views views)
{
    const weft_tile *tiles = views.tiles;
    size_t row = thread_number();
    if (row >= tiles[REDUCE_OUTPUT].rows) {
        return;
    }
    ext first = ext_all(tiles[REDUCE_SUMS], 0, degree);
    ext second = ext_all(tiles[REDUCE_SUMS], tiles[REDUCE_SUMS].rows - 1, degree);
    weft_tile powers = tiles[REDUCE_POWERS];
    powers.words += opening.first_claim;
    ROLLED
    for (unsigned m = 0; m < opening.count; m++) {
        weft_tile matrix = tiles[REDUCE_MATRICES + m];
        ext combined = combine_row(matrix, row, powers, degree);
        first = ext_subtract(first, combined, degree);
        if (opening.matrices[m].points > 1) {
            ext ratio = ext_all(tiles[REDUCE_POWERS], matrix.columns, degree);
            second = ext_subtract(second, ext_multiply(combined, ratio, degree), degree);
        }
        powers.words += matrix.columns * opening.matrices[m].points;
    }
    ext reduced = reduce_row(&opening, tiles, row, first, second, degree);
    ext_store(tiles[REDUCE_OUTPUT], row, 0, reduced, 1, degree);
}

void VARIANT(reduce)(const weft_task *task)
{
    weft_tile out = task->tiles[REDUCE_OUTPUT];
    launch_threads(FOR_DEGREE(out.columns, reduce_rows), out.rows, task->stream,
                   arguments_of<opening_arguments>(task), reduce_views(task));
}

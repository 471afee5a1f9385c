/* Reading a caller's matrix: transposed and bit-reversed in one pass.
 *
 * Neighbours in bit-reversed order come from rows that differ in their highest bits. A block reads
 * a line of WARP adjacent words at each of those rows, and writes a run for each word of the line.
 * A line spans the columns of one row, or of several rows if they are short. */
#include "kernels/cuda/moves.cuh"
#include "kernels/elements/elements.h"

constexpr unsigned LOG_WARP = 5;
constexpr unsigned LOG_RUN = 7;
constexpr unsigned RUN = 1 << LOG_RUN;

struct loading {
    weft_tile values;
    const uint32_t *source;
    size_t row_step, column_step; /* in elements, and in words */
    uint32_t *largest;
    uint64_t scale;
    unsigned log_rows, log_run;
    unsigned log_line_columns, log_line_rows;
    unsigned column_groups;
};

/* Where a word of the block's first line lies in the matrix. */
struct place {
    uint32_t row, column;
    bool present;
};

INLINE place place_of(const loading &job, unsigned word)
{
    uint32_t row = word >> job.log_line_columns;
    uint32_t column = (blockIdx.x % job.column_groups << job.log_line_columns) +
                      (word & ((1 << job.log_line_columns) - 1));
    return {(blockIdx.x / job.column_groups << job.log_line_rows) + row, column,
            row >> job.log_line_rows == 0 && column < job.values.columns};
}

INLINE pack read_once(const element *from)
{
    uint32_t words[ELEMENT_WORDS];
    UNROLL
    for (unsigned i = 0; i < ELEMENT_WORDS; i++) {
        words[i] = __ldg(reinterpret_cast<const uint32_t *>(from) + i);
    }
    return pack_load(reinterpret_cast<const element *>(words));
}

template <bool Scales>
static __global__ void __launch_bounds__(BLOCK_THREADS) load_lines(const loading job)
{
    constexpr unsigned WARPS = BLOCK_THREADS / WARP;
    __shared__ pack lines[RUN][WARP + 1];
    __shared__ uint32_t block_largest;
    unsigned lane = threadIdx.x % WARP;
    unsigned warp = threadIdx.x / WARP;
    if (threadIdx.x == 0) {
        block_largest = 0;
    }
    place from = place_of(job, lane);
    const element *source =
        reinterpret_cast<const element *>(job.source + from.column * job.column_step) +
        from.row * job.row_step;
    unsigned run = 1 << job.log_run;
    source += reversed(warp, job.log_rows) * job.row_step;
    pack words[RUN / WARPS];
    UNROLL
    for (unsigned i = 0; i < RUN / WARPS; i++) {
        const element *word = source + reversed(i * WARPS, job.log_rows) * job.row_step;
        words[i] = from.present && i * WARPS + warp < run ? read_once(word) : 0;
    }
    uint32_t largest = 0;
    UNROLL
    for (unsigned i = 0; i < RUN / WARPS; i++) {
        words[i] = pack_admitted(words[i], &largest);
        lines[i * WARPS + warp][lane] = Scales ? pack_multiply(words[i], job.scale) : words[i];
    }
    __syncthreads();
    atomicMax(&block_largest, largest);
    UNROLL
    for (unsigned i = 0; i < WARP / WARPS; i++) {
        unsigned word = i * WARPS + warp;
        place to = place_of(job, word);
        element *values = element_at(job.values, reversed(to.row, job.log_rows) + lane, to.column);
        unsigned end = to.present ? run : 0;
        UNROLL
        for (unsigned first = 0; first < RUN; first += WARP) {
            if (first + lane < end) {
                pack_store(values + first, lines[first + lane][word]);
            }
        }
    }
    __syncthreads();
    if (threadIdx.x == 0 && job.largest) {
        atomicMax(job.largest, block_largest);
    }
}

static __global__ void clear_word(uint32_t *word)
{
    *word = 0;
}

void VARIANT(load)(const weft_task *task, weft_tile values, uint64_t scale)
{
    weft_tile source = task->tiles[TRANSFORM_SOURCE];
    bool by_rows = arguments_of<transform_arguments>(task).order == SOURCE_ROWS;
    loading job = {};
    job.values = values;
    job.source = source.words;
    job.row_step = by_rows ? source.stride : 1;
    job.column_step = by_rows ? 1 : source.stride;
    job.largest = task->tiles[TRANSFORM_LARGEST].words;
    job.scale = scale;
    job.log_rows = log2_of(ELEMENTS(values.rows));
    job.log_run = size_min(LOG_RUN, job.log_rows);
    unsigned log_columns = by_rows ? size_min(LOG_WARP, log2_of(2 * values.columns - 1)) : 0;
    job.log_line_rows = size_min(LOG_WARP - log_columns, job.log_rows - job.log_run);
    job.log_line_columns = LOG_WARP - job.log_line_rows;
    job.column_groups = divide_up(values.columns, two_to(job.log_line_columns));
    if (job.largest) {
        launch(clear_word, 1, 1, 0, task->stream, job.largest);
    }
    size_t row_groups = ELEMENTS(values.rows) >> (job.log_run + job.log_line_rows);
    launch(scale ? load_lines<true> : load_lines<false>, row_groups * job.column_groups,
           BLOCK_THREADS, 0, task->stream, job);
}

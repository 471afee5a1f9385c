/* The interpreter of constraint programs. A thread runs each instruction on four rows, which share
 * the cost of dispatching it. */
#include "kernels/cuda/decoder.cuh"
#include "kernels/math/selectors.h"

constexpr unsigned THREADS = CUDA_QUOTIENT_THREADS;
constexpr unsigned ROWS = CUDA_QUOTIENT_ROWS / THREADS;

#define EACH_ROW(i)                                                                                \
    UNROLL                                                                                         \
    for (unsigned i = 0; i < ROWS; i++)

struct alignas(16) slot {
    vec row[ROWS];
};

struct interpreter {
    const weft_tile *tiles;
    slot *slots, *scratch;
    uint32_t rows[ROWS], next_rows[ROWS];
};

INLINE slot load_rows(const uint32_t *column, const uint32_t *rows)
{
    slot value;
    EACH_ROW(i) {
        value.row[i] = __ldg(column + rows[i]);
    }
    return value;
}

INLINE slot fetch(const interpreter &self, operand source)
{
    if (source.from == SLOT) {
        return self.slots[source.number * THREADS];
    }
    if (source.from >= THIS_ROW) {
        return source.from == THIS_ROW ? load_rows(source.column, self.rows)
                                       : load_rows(source.column, self.next_rows);
    }
    if (source.from == SCRATCH) {
        return self.scratch[size_t{source.number} * THREADS];
    }
    return {{source.number, source.number, source.number, source.number}};
}

template <int degree>
INLINE void execute(const interpreter &self, const decoded &step, wide (*sums)[degree])
{
    slot left = fetch(self, step.left);
    slot right = fetch(self, step.right);
    if (step.code == OP_FOLD) {
        ext first = ext_all(self.tiles[QUOTIENT_POWERS], step.target + size_t{1}, degree);
        ext second = ext_all(self.tiles[QUOTIENT_POWERS], step.target, degree);
        EACH_ROW(i) {
            EACH_COEFFICIENT(k) {
                sums[i][k] = wide_accumulate(sums[i][k], wide_scale(left.row[i], first.c[k]),
                                             wide_scale(right.row[i], second.c[k]));
            }
        }
        return;
    }
    slot result;
    if (step.code == OP_MULTIPLY) {
        EACH_ROW(i) {
            result.row[i] = field_multiply(left.row[i], right.row[i]);
        }
    } else {
        EACH_ROW(i) {
            result.row[i] = step.code == OP_ADD ? field_add(left.row[i], right.row[i])
                                                : field_subtract(left.row[i], right.row[i]);
        }
    }
    if (step.evicted != NO_REGISTER) {
        self.scratch[size_t{step.evicted} * THREADS] = self.slots[step.target * THREADS];
    }
    self.slots[step.target * THREADS] = result;
}

INLINE void find_selectors(const interpreter &self, const quotient_arguments *program)
{
    EACH_ROW(i) {
        vec selectors[SELECTORS] = {};
        selectors_of_row(selectors, program, self.tiles[QUOTIENT_TABLE], self.rows[i]);
        UNROLL
        for (unsigned k = 0; k < SELECTORS; k++) {
            self.slots[k * THREADS].row[i] = selectors[k];
        }
    }
}

template <int degree>
INLINE void interpret(const interpreter &self, decoder *stretch, wide (*sums)[degree], bool busy)
{
    weft_tile program = self.tiles[QUOTIENT_PROGRAM];
    const instruction *steps = reinterpret_cast<const instruction *>(program.words);
    uint32_t length = program.rows * sizeof(uint32_t) / sizeof(instruction);
    for (uint32_t first = 0; first < length; first += STRETCH) {
        uint32_t count = vec_min(STRETCH, length - first);
        decode_stretch(stretch, self.tiles, steps + first, count);
        ROLLED
        for (uint32_t i = 0; busy && i < count; i++) {
            execute<degree>(self, stretch->steps[i], sums);
        }
    }
}

using quotient_views = tile_list<QUOTIENT_VIEWS>;

template <int degree>
static __global__ void __launch_bounds__(THREADS, 4)
    run_program(const __grid_constant__ quotient_arguments program,
                const __grid_constant__ quotient_views views, slot *scratch)
{
    __shared__ decoder stretch;
    start_decoder(&stretch);
    weft_tile out = views.tiles[QUOTIENT_OUTPUT];
    uint32_t rows = out.rows;
    unsigned log_rows = 31 - __clz(rows);
    interpreter self = {};
    self.tiles = views.tiles;
    self.slots = dynamic_shared<slot>() + threadIdx.x;
    self.scratch = scratch + blockIdx.x * program.registers * THREADS + threadIdx.x;
    for (uint32_t first = blockIdx.x * CUDA_QUOTIENT_ROWS; first < rows;
         first += gridDim.x * CUDA_QUOTIENT_ROWS) {
        /* In a short tile, a thread takes one row several times. */
        bool busy = threadIdx.x < rows;
        EACH_ROW(i) {
            uint32_t row = self.rows[i] = (first + i * THREADS + threadIdx.x) & (rows - 1);
            self.next_rows[i] =
                program.wraps ? reversed(reversed(row, log_rows) + 1, log_rows) : row;
        }
        if (busy && (program.uses_ends || program.uses_transition)) {
            find_selectors(self, &program);
        }
        wide sums[ROWS][degree] = {};
        interpret<degree>(self, &stretch, sums, busy);
        EACH_ROW(i) {
            EACH_COEFFICIENT(k) {
                vec_store_some(tile_at(out, self.rows[i], k),
                               field_scale(field_reduce(sums[i][k]), program.scale), busy);
            }
        }
    }
}

void VARIANT(quotient)(const weft_task *task)
{
    const auto &program = arguments_of<quotient_arguments>(task);
    size_t slots = SELECTORS + size_min(program.registers, CACHED);
    launch(FOR_DEGREE(task->tiles[QUOTIENT_OUTPUT].columns, run_program),
           weft_cuda_quotient_blocks(task), THREADS, slots * THREADS * sizeof(slot), task->stream,
           program, quotient_views(task),
           program.registers > CACHED ? static_cast<slot *>(task->scratch) : nullptr);
}

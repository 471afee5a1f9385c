/* The interpreter of constraint programs. A thread runs each instruction on four rows, which share
 * the cost of decoding it. The selectors and the registers are slots: the first ones lie in shared
 * memory, and the others in scratch. */
#include "kernels/cuda/variant.cuh"
#include "kernels/math/selectors.h"

constexpr unsigned THREADS = CUDA_QUOTIENT_THREADS;
constexpr unsigned ROWS = CUDA_QUOTIENT_ROWS / THREADS;

#define EACH_ROW(i)                                                                                \
    UNROLL                                                                                         \
    for (unsigned i = 0; i < ROWS; i++)

struct alignas(16) slot {
    vec row[ROWS];
};

/* An instruction whose registers and selectors are numbered as slots, with no OP_PUBLIC. */
struct alignas(16) decoded {
    uint32_t code, target, left, right;
};

struct interpreter {
    const weft_tile *tiles;
    slot *near, *far;
    uint32_t rows[ROWS], next_rows[ROWS];
};

INLINE uint32_t decode_operand(uint32_t operand)
{
    uint32_t kind = operand % OPERAND_KINDS;
    if (kind == OPERAND_SELECTOR) {
        return operand - OPERAND_SELECTOR + OPERAND_REGISTER;
    }
    return kind == OPERAND_REGISTER ? operand + SELECTORS * OPERAND_KINDS : operand;
}

INLINE decoded decode(const weft_tile *tiles, size_t index)
{
    instruction step = reinterpret_cast<const instruction *>(tiles[QUOTIENT_PROGRAM].words)[index];
    uint32_t code = step.operation % (1 << OPCODE_BITS);
    uint32_t target = (step.operation >> OPCODE_BITS) + (code == OP_FOLD ? 0 : SELECTORS);
    if (code == OP_PUBLIC) {
        return {OP_CONSTANT, target, 0, tiles[QUOTIENT_PUBLIC].words[step.right]};
    }
    bool paired = code <= OP_MULTIPLY || code == OP_FOLD;
    return {code, target, decode_operand(step.left),
            paired ? decode_operand(step.right) : step.right};
}

INLINE void store_slot(const interpreter &self, uint32_t index, slot value)
{
    if (index < CUDA_QUOTIENT_SHARED_SLOTS) {
        self.near[index * THREADS] = value;
    } else {
        self.far[size_t{index - CUDA_QUOTIENT_SHARED_SLOTS} * THREADS] = value;
    }
}

INLINE slot load_rows(weft_tile matrix, uint32_t column, const uint32_t *rows)
{
    const uint32_t *words = tile_at(matrix, 0, column);
    slot value;
    EACH_ROW(i) {
        value.row[i] = __ldg(words + rows[i]);
    }
    return value;
}

INLINE slot fetch(const interpreter &self, uint32_t operand)
{
    uint32_t index = operand / OPERAND_KINDS;
    if (operand % OPERAND_KINDS == OPERAND_COLUMN) {
        return load_rows(self.tiles[QUOTIENT_LOCAL], index, self.rows);
    }
    if (operand % OPERAND_KINDS == OPERAND_NEXT) {
        return load_rows(self.tiles[QUOTIENT_NEXT], index, self.next_rows);
    }
    if (index < CUDA_QUOTIENT_SHARED_SLOTS) {
        return self.near[index * THREADS];
    }
    return self.far[size_t{index - CUDA_QUOTIENT_SHARED_SLOTS} * THREADS];
}

template <int degree>
INLINE void execute(const interpreter &self, decoded step, wide (*sums)[degree])
{
    slot right;
    EACH_ROW(i) {
        right.row[i] = step.right;
    }
    if (step.code <= OP_MULTIPLY || step.code == OP_FOLD) {
        right = fetch(self, step.right);
    }
    slot left = step.code == OP_CONSTANT ? right : fetch(self, step.left);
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
    if (step.code == OP_MULTIPLY || step.code == OP_MULTIPLY_CONSTANT) {
        EACH_ROW(i) {
            left.row[i] = field_multiply(left.row[i], right.row[i]);
        }
    } else if (step.code == OP_ADD || step.code == OP_ADD_CONSTANT) {
        EACH_ROW(i) {
            left.row[i] = field_add(left.row[i], right.row[i]);
        }
    } else if (step.code == OP_SUBTRACT) {
        EACH_ROW(i) {
            left.row[i] = field_subtract(left.row[i], right.row[i]);
        }
    } else if (step.code == OP_SUBTRACT_FROM_CONSTANT) {
        EACH_ROW(i) {
            left.row[i] = field_subtract(right.row[i], left.row[i]);
        }
    }
    store_slot(self, step.target, left);
}

INLINE void find_selectors(const interpreter &self, const quotient_arguments *program)
{
    EACH_ROW(i) {
        vec from_last = selector_transition(program, self.tiles[QUOTIENT_TABLE], self.rows[i]);
        self.near[SELECTOR_TRANSITION * THREADS].row[i] = from_last;
        if (program->uses_ends) {
            vec from_first = selector_from_first(program, from_last);
            vec inverse = field_invert(field_multiply(from_first, from_last));
            self.near[SELECTOR_FIRST * THREADS].row[i] =
                selector_end(program, inverse, from_first, from_last, program->first_limit);
            self.near[SELECTOR_LAST * THREADS].row[i] =
                selector_end(program, inverse, from_last, from_first, program->last_limit);
        }
    }
}

/* The block decodes a stretch of the program, an instruction to a thread, and then runs it. */
template <int degree>
INLINE void interpret(const interpreter &self, decoded *stretch, wide (*sums)[degree], bool busy)
{
    uint32_t length = self.tiles[QUOTIENT_PROGRAM].rows * sizeof(uint32_t) / sizeof(instruction);
    for (uint32_t first = 0; first < length; first += THREADS) {
        uint32_t count = vec_min(THREADS, length - first);
        if (threadIdx.x < count) {
            stretch[threadIdx.x] = decode(self.tiles, first + threadIdx.x);
        }
        __syncthreads();
        ROLLED
        for (uint32_t i = 0; busy && i < count; i++) {
            execute<degree>(self, stretch[i], sums);
        }
        __syncthreads();
    }
}

using quotient_views = tile_list<QUOTIENT_VIEWS>;

template <int degree>
static __global__ void __launch_bounds__(THREADS, 4)
    run_program(const __grid_constant__ quotient_arguments program,
                const __grid_constant__ quotient_views views, slot *scratch, size_t far_slots)
{
    __shared__ decoded stretch[THREADS];
    weft_tile out = views.tiles[QUOTIENT_OUTPUT];
    uint32_t rows = out.rows;
    unsigned log_rows = 31 - __clz(rows);
    interpreter self = {};
    self.tiles = views.tiles;
    self.near = dynamic_shared<slot>() + threadIdx.x;
    self.far = scratch + blockIdx.x * far_slots * THREADS + threadIdx.x;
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
        interpret<degree>(self, stretch, sums, busy);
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
    size_t slots = SELECTORS + program.registers;
    size_t near_slots = size_min(slots, CUDA_QUOTIENT_SHARED_SLOTS);
    launch(FOR_DEGREE(task->tiles[QUOTIENT_OUTPUT].columns, run_program),
           weft_cuda_quotient_blocks(task), THREADS, near_slots * THREADS * sizeof(slot),
           task->stream, program, quotient_views(task),
           slots > near_slots ? static_cast<slot *>(task->scratch) : nullptr, slots - near_slots);
}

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

enum origin : uint32_t { CONSTANT, NEAR_SLOT, FAR_SLOT, THIS_ROW, NEXT_ROW };

struct alignas(16) operand {
    origin from;
    uint32_t number; /* the constant, or the slot among those of its kind */
    const uint32_t *column;
};

/* With constants among the operands, the opcodes are those that take two operands. */
struct alignas(16) decoded {
    operand left, right;
    uint32_t code, target;
};

struct interpreter {
    const weft_tile *tiles;
    slot *near, *far;
    uint32_t rows[ROWS], next_rows[ROWS];
};

INLINE operand constant_operand(uint32_t word)
{
    return {CONSTANT, word, nullptr};
}

INLINE operand slot_operand(uint32_t index)
{
    bool near = index < CUDA_QUOTIENT_SHARED_SLOTS;
    return {near ? NEAR_SLOT : FAR_SLOT, index - (near ? 0 : CUDA_QUOTIENT_SHARED_SLOTS), nullptr};
}

INLINE operand decode_operand(const weft_tile *tiles, uint32_t code)
{
    uint32_t index = code / OPERAND_KINDS;
    switch (code % OPERAND_KINDS) {
    case OPERAND_COLUMN:
        return {THIS_ROW, 0, tile_at(tiles[QUOTIENT_LOCAL], 0, index)};
    case OPERAND_NEXT:
        return {NEXT_ROW, 0, tile_at(tiles[QUOTIENT_NEXT], 0, index)};
    case OPERAND_SELECTOR:
        return slot_operand(index);
    default:
        return slot_operand(SELECTORS + index);
    }
}

INLINE decoded decode(const weft_tile *tiles, size_t index)
{
    instruction step = reinterpret_cast<const instruction *>(tiles[QUOTIENT_PROGRAM].words)[index];
    uint32_t code = step.operation % (1 << OPCODE_BITS);
    uint32_t target = step.operation >> OPCODE_BITS;
    operand left = decode_operand(tiles, step.left);
    operand constant =
        constant_operand(code == OP_PUBLIC ? tiles[QUOTIENT_PUBLIC].words[step.right] : step.right);
    switch (code) {
    case OP_ADD_CONSTANT:
        return {left, constant, OP_ADD, target};
    case OP_SUBTRACT_FROM_CONSTANT:
        return {constant, left, OP_SUBTRACT, target};
    case OP_MULTIPLY_CONSTANT:
        return {left, constant, OP_MULTIPLY, target};
    case OP_CONSTANT:
    case OP_PUBLIC:
        return {constant_operand(0), constant, OP_ADD, target};
    default:
        return {left, decode_operand(tiles, step.right), code, target};
    }
}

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
    if (source.from == NEAR_SLOT) {
        return self.near[source.number * THREADS];
    }
    if (source.from >= THIS_ROW) {
        return source.from == THIS_ROW ? load_rows(source.column, self.rows)
                                       : load_rows(source.column, self.next_rows);
    }
    if (source.from == FAR_SLOT) {
        return self.far[size_t{source.number} * THREADS];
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
    operand target = slot_operand(SELECTORS + step.target);
    if (target.from == NEAR_SLOT) {
        self.near[target.number * THREADS] = result;
    } else {
        self.far[size_t{target.number} * THREADS] = result;
    }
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

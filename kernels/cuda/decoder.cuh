/* Prepares a constraint program for the interpreter: a stretch at a time, an instruction to a
 * thread.
 *
 * Shared memory has a slot for each selector, and a few that cache the registers. A result takes
 * the slot of its register's number modulo their count, and sends any other register that was there
 * to scratch. The compiler reuses the register that was freed last, so that is rare. Which register
 * a slot holds follows from the program alone, and is settled here for all rows at once. */
#ifndef WEFT_KERNELS_CUDA_DECODER_CUH
#define WEFT_KERNELS_CUDA_DECODER_CUH

#include "kernels/cuda/variant.cuh"

constexpr unsigned STRETCH = CUDA_QUOTIENT_THREADS;
constexpr unsigned CACHED = CUDA_QUOTIENT_CACHED_REGISTERS;
constexpr uint32_t NO_REGISTER = UINT32_MAX;

enum origin : uint32_t { CONSTANT, SLOT, SCRATCH, THIS_ROW, NEXT_ROW };

struct alignas(16) operand {
    origin from;
    uint32_t number; /* the constant, slot or register */
    const uint32_t *column;
};

/* With constants among the operands, the opcodes are those that take two operands. */
struct alignas(16) decoded {
    operand left, right;
    uint32_t code;
    uint32_t target;  /* a slot, or a fold's power */
    uint32_t evicted; /* the register that must leave that slot first, or NO_REGISTER */
};

/* Lies in shared memory. */
struct decoder {
    decoded steps[STRETCH];
    uint32_t targets[STRETCH];
    uint32_t writers[CACHED][STRETCH / 32]; /* a bit for each step that writes this slot */
    uint32_t holders[CACHED];               /* the registers in the slots before the stretch */
};

INLINE void start_decoder(decoder *self)
{
    if (threadIdx.x < CACHED) {
        self->holders[threadIdx.x] = threadIdx.x;
    }
}

/* The register that is in this one's slot before a step. */
INLINE uint32_t holder_before(const decoder *self, uint32_t number, unsigned step)
{
    uint32_t holder = self->holders[number % CACHED];
    UNROLL
    for (unsigned first = 0; first < STRETCH; first += 32) {
        uint32_t earlier = step > first ? ~0U >> (32 - vec_min(step - first, 32)) : 0;
        earlier &= self->writers[number % CACHED][first / 32];
        holder = earlier ? self->targets[first + 31 - __clz(earlier)] : holder;
    }
    return holder;
}

INLINE operand decode_operand(const decoder *self, const weft_tile *tiles, uint32_t code)
{
    uint32_t index = code / OPERAND_KINDS;
    uint32_t kind = code % OPERAND_KINDS;
    if (kind >= OPERAND_COLUMN) {
        return {kind < OPERAND_NEXT ? THIS_ROW : NEXT_ROW, 0,
                tile_at(tiles[QUOTIENT_LOCAL + (kind - OPERAND_COLUMN)], 0, index)};
    }
    if (kind == OPERAND_SELECTOR) {
        return {SLOT, index, nullptr};
    }
    bool cached = holder_before(self, index, threadIdx.x) == index;
    return {cached ? SLOT : SCRATCH, cached ? SELECTORS + index % CACHED : index, nullptr};
}

INLINE decoded decode(const decoder *self, const weft_tile *tiles, instruction step)
{
    uint32_t code = step.operation % (1 << OPCODE_BITS);
    uint32_t target = step.operation >> OPCODE_BITS;
    uint32_t evicted = NO_REGISTER;
    if (code != OP_FOLD) {
        uint32_t holder = holder_before(self, target, threadIdx.x);
        evicted = holder == target ? NO_REGISTER : holder;
        target = SELECTORS + target % CACHED;
    }
    operand left = decode_operand(self, tiles, step.left);
    operand constant = {CONSTANT,
                        code == OP_PUBLIC ? tiles[QUOTIENT_PUBLIC].words[step.right] : step.right,
                        nullptr};
    switch (code) {
    case OP_ADD_CONSTANT:
        return {left, constant, OP_ADD, target, evicted};
    case OP_SUBTRACT_FROM_CONSTANT:
        return {constant, left, OP_SUBTRACT, target, evicted};
    case OP_MULTIPLY_CONSTANT:
        return {left, constant, OP_MULTIPLY, target, evicted};
    case OP_CONSTANT:
    case OP_PUBLIC:
        return {{CONSTANT, 0, nullptr}, constant, OP_ADD, target, evicted};
    default:
        return {left, decode_operand(self, tiles, step.right), code, target, evicted};
    }
}

/* The whole block calls this, for each stretch in turn. */
INLINE void decode_stretch(decoder *self, const weft_tile *tiles, const instruction *steps,
                           uint32_t count)
{
    unsigned own = threadIdx.x;
    instruction step = own < count ? steps[own] : instruction{OP_FOLD, 0, 0, 0};
    if (own < CACHED * STRETCH / 32) {
        self->writers[own % CACHED][own / CACHED] = 0;
    }
    __syncthreads();
    if (step.operation % (1 << OPCODE_BITS) != OP_FOLD) {
        uint32_t target = self->targets[own] = step.operation >> OPCODE_BITS;
        atomicOr(&self->writers[target % CACHED][own / 32], 1U << own % 32);
    }
    __syncthreads();
    self->steps[own] = decode(self, tiles, step);
    uint32_t last_holder = holder_before(self, own, STRETCH);
    __syncthreads();
    if (own < CACHED) {
        self->holders[own] = last_holder;
    }
}

#endif

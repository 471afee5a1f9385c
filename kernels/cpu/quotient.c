/* The interpreter of constraint programs. Each instruction runs over a tile of rows. */
#include "kernels/cpu/variant.h"
#include "kernels/math/selectors.h"

#define TILE QUOTIENT_TILE_ROWS
#define SELECTOR_STRIDE (INVERSION_ROWS + LINE_WORDS)

/* Tiles are whole multiples of this, so it is unrolled. */
#define STRIP (LANES > 1 ? VECTOR_ROWS : 1)
#define EACH_VECTOR(row)                                                                           \
    for (size_t strip = 0; strip < rows; strip += STRIP)                                           \
        UNROLL                                                                                     \
    for (size_t lane = 0, row = strip; lane < STRIP; lane += LANES, row += LANES)

typedef struct interpreter {
    const weft_tile *tiles;
    size_t rows;
    uint32_t *registers;
    const uint32_t *bases[OPERAND_KINDS];
    size_t strides[OPERAND_KINDS];
    wide sums[TILE / LANES][WEFT_MAX_EXTENSION];
} interpreter;

INLINE const uint32_t *operand(const interpreter *self, uint32_t code)
{
    return self->bases[code % OPERAND_KINDS] +
           code / OPERAND_KINDS * self->strides[code % OPERAND_KINDS];
}

INLINE void fold_constraints(interpreter *self, const uint32_t *left, const uint32_t *right,
                             size_t power, int degree)
{
    ext first = ext_all(self->tiles[QUOTIENT_POWERS], power + 1, degree);
    ext second = ext_all(self->tiles[QUOTIENT_POWERS], power, degree);
    for (size_t row = 0; row < self->rows; row += LANES) {
        vec x = vec_load(left + row);
        vec y = vec_load(right + row);
        wide *sum = self->sums[row / LANES];
        EACH_COEFFICIENT(k) {
            sum[k] = wide_accumulate(sum[k], wide_scale(x, first.c[k]), wide_scale(y, second.c[k]));
        }
    }
}

INLINE void apply_pair(size_t rows, uint32_t *target, const uint32_t *left, const uint32_t *right,
                       vec (*operation)(vec, vec))
{
    EACH_VECTOR(row) {
        vec_store(target + row, operation(vec_load(left + row), vec_load(right + row)));
    }
}

INLINE void apply_constant(size_t rows, uint32_t *target, const uint32_t *left, uint32_t constant,
                           opcode code)
{
    vec all = vec_all(constant);
    factor by = factor_of(all);
    EACH_VECTOR(row) {
        vec x = code == OP_CONSTANT ? all : vec_load(left + row);
        if (code == OP_MULTIPLY_CONSTANT) {
            x = field_lower(factor_apply_uniform(x, by));
        } else if (code != OP_CONSTANT) {
            x = code == OP_ADD_CONSTANT ? field_add(x, all) : field_subtract(all, x);
        }
        vec_store(target + row, x);
    }
}

static void interpret(interpreter *self)
{
    weft_tile program = self->tiles[QUOTIENT_PROGRAM];
    size_t rows = self->rows;
    const instruction *steps = (const instruction *)program.words;
    for (size_t i = 0; i < program.rows / 4; i++) {
        instruction step = steps[i];
        size_t index = step.operation >> OPCODE_BITS;
        uint32_t *target = self->registers + index * TILE;
        const uint32_t *left = operand(self, step.left);
        if (step.upcoming) {
            const uint32_t *upcoming = operand(self, step.upcoming);
            UNROLL
            for (size_t row = 0; row < TILE; row += LINE_WORDS) {
                __builtin_prefetch(upcoming + row, 0, 2);
            }
        }
        switch ((opcode)(step.operation % (1 << OPCODE_BITS))) {
        case OP_ADD:
            apply_pair(rows, target, left, operand(self, step.right), field_add);
            break;
        case OP_SUBTRACT:
            apply_pair(rows, target, left, operand(self, step.right), field_subtract);
            break;
        case OP_MULTIPLY:
            apply_pair(rows, target, left, operand(self, step.right), field_multiply);
            break;
        case OP_ADD_CONSTANT:
            apply_constant(rows, target, left, step.right, OP_ADD_CONSTANT);
            break;
        case OP_SUBTRACT_FROM_CONSTANT:
            apply_constant(rows, target, left, step.right, OP_SUBTRACT_FROM_CONSTANT);
            break;
        case OP_MULTIPLY_CONSTANT:
            apply_constant(rows, target, left, step.right, OP_MULTIPLY_CONSTANT);
            break;
        case OP_CONSTANT:
            apply_constant(rows, target, left, step.right, OP_CONSTANT);
            break;
        case OP_PUBLIC:
            apply_constant(rows, target, left, self->tiles[QUOTIENT_PUBLIC].words[step.right],
                           OP_CONSTANT);
            break;
        case OP_FOLD:
            BY_DEGREE(self->tiles[QUOTIENT_POWERS].columns, fold_constraints, self, left,
                      operand(self, step.right), index);
            break;
        }
    }
}

void VARIANT(find_selectors)(const quotient_arguments *program, weft_tile table,
                             weft_tile selectors, size_t first)
{
    uint32_t *firsts = tile_at(selectors, 0, SELECTOR_FIRST);
    uint32_t *lasts = tile_at(selectors, 0, SELECTOR_LAST);
    uint32_t *transitions = tile_at(selectors, 0, SELECTOR_TRANSITION);
    for (size_t row = 0; row < selectors.rows; row += LANES) {
        vec from_last = selector_transition(program, table, first + row);
        vec_store(transitions + row, from_last);
        vec_store(firsts + row, field_multiply(from_last, selector_from_first(program, from_last)));
    }
    if (!program->uses_ends) {
        return;
    }
    VARIANT(invert_words)(firsts, lasts, selectors.rows);
    for (size_t row = 0; row < selectors.rows; row += LANES) {
        vec inverse = vec_load(firsts + row);
        vec from_last = vec_load(transitions + row);
        vec from_first = selector_from_first(program, from_last);
        vec_store(firsts + row,
                  selector_end(program, inverse, from_first, from_last, program->first_limit));
        vec_store(lasts + row,
                  selector_end(program, inverse, from_last, from_first, program->last_limit));
    }
}

/* The successors of a run of bit-reversed rows are another run, in the same order. Only those of a
 * coset's last run are shuffled, and are copied to `spare`. */
static void find_next_rows(interpreter *self, const quotient_arguments *program, size_t kind,
                           size_t first, uint32_t *spare)
{
    weft_tile next = self->tiles[QUOTIENT_LOCAL + kind - OPERAND_COLUMN];
    weft_tile listed = self->tiles[QUOTIENT_NEXT_COLUMNS];
    if (!next.words) {
        return;
    }
    size_t runs = next.rows / self->rows;
    size_t run = first / self->rows;
    size_t successor = program->wraps ? next_reversed(run, log2_of(runs)) : run;
    self->bases[kind] = next.words + successor * self->rows;
    self->strides[kind] = next.stride;
    if (!program->wraps || run + 1 < runs) {
        return;
    }
    uint16_t successors[TILE];
    for (size_t row = 0; row < self->rows; row++) {
        successors[row] = (uint16_t)next_reversed(row, log2_of(self->rows));
    }
    for (size_t i = 0; i < (kind == OPERAND_NEXT ? listed.rows : next.columns); i++) {
        size_t column = kind == OPERAND_NEXT ? listed.words[i] : i;
        for (size_t row = 0; row < self->rows; row++) {
            spare[column * self->rows + row] = *tile_at(next, successors[row], column);
        }
    }
    self->bases[kind] = spare;
    self->strides[kind] = self->rows;
}

static void run_tile(interpreter *self, weft_tile out, uint32_t scale)
{
    for (size_t row = 0; row < self->rows; row += LANES) {
        UNROLL
        for (size_t k = 0; k < WEFT_MAX_EXTENSION; k++) {
            self->sums[row / LANES][k] = wide_zero();
        }
    }
    interpret(self);
    factor by = factor_of(vec_all(scale));
    for (size_t k = 0; k < out.columns; k++) {
        for (size_t row = 0; row < self->rows; row += LANES) {
            vec sum = field_reduce(self->sums[row / LANES][k]);
            vec_store(tile_at(out, row, k), field_lower(factor_apply_uniform(sum, by)));
        }
    }
}

void VARIANT(quotient)(const weft_task *task)
{
    const quotient_arguments *program = task->arguments;
    weft_tile out = task->tiles[QUOTIENT_OUTPUT];
    uint32_t *scratch = task->scratch;
    weft_tile selectors = take_tile(&scratch, SELECTOR_STRIDE, SELECTORS);
    selectors.rows = size_min(out.rows, INVERSION_ROWS);
    interpreter self = {.tiles = task->tiles, .rows = size_min(out.rows, TILE)};
    self.bases[OPERAND_REGISTER] = self.registers =
        take_tile(&scratch, TILE, program->registers).words;
    self.strides[OPERAND_REGISTER] = TILE;
    uint32_t *spare = take_tile(&scratch, TILE, task->tiles[QUOTIENT_NEXT].columns).words;
    self.strides[OPERAND_SELECTOR] = selectors.stride;
    for (size_t first = 0; first < out.rows; first += self.rows) {
        if (first % selectors.rows == 0 && (program->uses_ends || program->uses_transition)) {
            VARIANT(find_selectors)(program, task->tiles[QUOTIENT_TABLE], selectors, first);
        }
        for (size_t kind = OPERAND_COLUMN; kind < OPERAND_NEXT; kind++) {
            weft_tile own = task->tiles[QUOTIENT_LOCAL + kind - OPERAND_COLUMN];
            self.bases[kind] = own.words ? own.words + first : NULL;
            self.strides[kind] = own.stride;
        }
        find_next_rows(&self, program, OPERAND_NEXT, first, spare);
        find_next_rows(&self, program, OPERAND_NEXT_PREPROCESSED, first, scratch);
        self.bases[OPERAND_SELECTOR] = selectors.words + first % selectors.rows;
        run_tile(&self, tile_rows(out, first, self.rows), program->scale);
    }
}

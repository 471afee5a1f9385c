/* Running a constraint program over the cosets of a matrix. */
#include "weft/quotient.h"

#include "tasks/program.h"
#include "weft/fri.h"

typedef struct quotient_task {
    quotient_arguments kernel;
    double row_operations;
} quotient_task;

KERNEL_FUNCTIONS(quotient)

static weft_cost quotient_cost(const weft_task *task)
{
    double rows = (double)task->tiles[QUOTIENT_OUTPUT].rows;
    return (weft_cost){rows * ((const quotient_task *)task->arguments)->row_operations,
                       rows < VECTOR_ROWS ? 1 : rows, rows};
}

static size_t quotient_scratch(const weft_task *task)
{
    const quotient_arguments *arguments = task->arguments;
    size_t tiles = arguments->registers + task->tiles[QUOTIENT_NEXT].columns;
    return sizeof(uint32_t) *
           (tiles * QUOTIENT_TILE_ROWS + (size_t)SELECTORS * (INVERSION_ROWS + 16));
}

static const weft_task_kind quotient_kind = {"quotient",
                                             "wrrrrrrr",
                                             KERNEL(quotient),
                                             .cost = quotient_cost,
                                             .scratch = quotient_scratch,
                                             .cuda_scratch = weft_cuda_quotient_scratch};

typedef struct evaluation {
    weft_domain *domain;
    program compiled;
    quotient_task task;
    weft_view matrix, result;
    weft_view views[QUOTIENT_VIEWS];
    size_t rows, tiles; /* of one coset */
    uint32_t shift;
} evaluation;

static void record_coset(weft_graph *graph, evaluation *self, size_t coset)
{
    weft_field field = self->domain->field;
    quotient_arguments *arguments = &self->task.kernel;
    uint32_t x =
        weft_scalar_multiply(field, self->shift, weft_scalar_point(field, coset * self->rows));
    uint32_t vanishing = weft_scalar_power(field, x, self->rows) - 1;
    arguments->vanishing = weft_to_montgomery(field, vanishing);
    arguments->scale =
        weft_to_montgomery(field, vanishing ? weft_scalar_invert(field, vanishing) : 1);
    size_t height = self->rows / self->tiles;
    weft_view ahead =
        weft_columns(self->matrix, self->compiled.first_next, self->compiled.next_span);
    for (size_t t = 0; t < self->tiles; t++) {
        size_t first = coset * self->rows + t * height;
        size_t next = coset * self->rows + next_reversed(t, log2_of(self->tiles)) * height;
        arguments->wraps = t == self->tiles - 1;
        arguments->odd_start = first % 2;
        self->views[QUOTIENT_OUTPUT] = weft_rows(self->result, first, height);
        self->views[QUOTIENT_TABLE] = weft_twiddles(graph, self->domain, false, first, height);
        self->views[QUOTIENT_LOCAL] = weft_rows(self->matrix, first, height);
        self->views[QUOTIENT_NEXT] = weft_rows(ahead, next, height);
        weft_add_task(graph, &quotient_kind, self->views, QUOTIENT_VIEWS, &self->task,
                      sizeof self->task);
    }
}

static quotient_arguments common_arguments(const weft_graph *graph, const evaluation *self)
{
    weft_field field = self->domain->field;
    uint32_t step = weft_root_of_unity(field, log2_of(self->rows));
    uint32_t rows = (uint32_t)self->rows;
    return (quotient_arguments){
        .target = weft_target(graph, field, self->rows),
        .registers = self->compiled.registers,
        .uses_ends = self->compiled.uses_ends,
        .uses_transition = self->compiled.uses_transition,
        .shift = weft_point_shift(field, self->shift),
        .last_point = weft_to_montgomery(field, weft_scalar_invert(field, step)),
        /* At a root x of X^n - 1, its derivative is n / x. */
        .first_limit = weft_to_montgomery(field, rows),
        .last_limit = weft_to_montgomery(field, weft_scalar_multiply(field, rows, step)),
    };
}

static weft_view evaluate(weft_graph *graph, weft_domain *domain, weft_constraints constraints,
                          weft_view matrix, size_t rows, bool shifted)
{
    const weft_circuit *circuit = constraints.circuit;
    if (!weft_require_domain(graph, domain, matrix.rows, 1, "quotient") ||
        !weft_require(graph, rows <= matrix.rows, "quotient",
                      "the extension is shorter than the trace") ||
        !weft_require(graph, circuit && circuit->field == domain->field, "quotient",
                      "it needs a circuit over the domain's field")) {
        return NO_VIEW;
    }
    size_t degree = constraints.alpha.columns;
    evaluation self = {domain, .matrix = matrix, .rows = rows};
    self.shift = shifted ? weft_field_describe(domain->field)->generator : 1;
    self.compiled = weft_compile(graph, circuit, matrix.columns, constraints.public_values.rows);
    self.result = weft_buffer(graph, "quotient", matrix.rows, degree);
    self.task.kernel = common_arguments(graph, &self);
    self.task.row_operations =
        self.compiled.operations + (self.compiled.uses_ends ? 150 : 0) +
        PRODUCT_SUM_COST * (double)(degree * (circuit->constraint_count + 4));
    self.views[QUOTIENT_PROGRAM] = self.compiled.instructions;
    self.views[QUOTIENT_NEXT_COLUMNS] = self.compiled.next_columns;
    self.views[QUOTIENT_PUBLIC] = constraints.public_values;
    self.views[QUOTIENT_POWERS] =
        weft_powers(graph, domain->field, constraints.alpha, circuit->constraint_count + 1);
    size_t tiles =
        weft_row_tiles(graph, self.task.row_operations * (double)matrix.rows, matrix.rows);
    self.tiles = size_max(1, tiles / (matrix.rows / rows));
    for (size_t coset = 0; coset < matrix.rows / rows; coset++) {
        record_coset(graph, &self, coset);
    }
    return self.result;
}

weft_view weft_quotient(weft_graph *graph, weft_domain *domain, weft_constraints constraints,
                        weft_view extension, unsigned log_rows)
{
    return evaluate(graph, domain, constraints, extension, two_to((unsigned)size_min(log_rows, 63)),
                    true);
}

weft_view weft_violations(weft_graph *graph, weft_domain *domain, weft_constraints constraints,
                          weft_view trace)
{
    return evaluate(graph, domain, constraints, trace, trace.rows, false);
}

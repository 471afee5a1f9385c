#include "tests/support/stir.h"

#include <string.h>

static void stir(weft_tile from, weft_tile to, bool modifies)
{
    uint32_t sum = 1;
    for (size_t i = 0; i < from.rows * from.columns; i++) {
        sum = (sum ^ sum >> 15 ^ from.words[i / from.rows * from.stride + i % from.rows]) *
              0x9e3779b1;
    }
    for (size_t i = 0; i < to.rows * to.columns; i++) {
        uint32_t *word = &to.words[i / to.rows * to.stride + i % to.rows];
        *word = (modifies ? 3 * *word : 0) + sum + (uint32_t)i;
    }
}

typedef struct stir_arguments {
    bool modifies;
    weft_tile *seen;
} stir_arguments;

static void stir_cpu(const weft_task *task)
{
    const stir_arguments *arguments = task->arguments;
    if (arguments->seen) {
        memcpy(arguments->seen, task->tiles, 2 * sizeof *task->tiles);
    }
    stir(task->tiles[0], task->tiles[1], arguments->modifies);
}

const weft_task_kind stir_write = {"write", "rw", .cpu = stir_cpu};
const weft_task_kind stir_modify = {"modify", "rm", .cpu = stir_cpu};

void add_stir(weft_graph *graph, const weft_task_kind *kind, weft_view from, weft_view to,
              weft_tile *seen)
{
    stir_arguments arguments = {kind == &stir_modify, seen};
    weft_add_task(graph, kind, (weft_view[]){from, to}, 2, &arguments, sizeof arguments);
}

static weft_view random_part(weft_view view)
{
    size_t row = random_between(0, view.rows - 1);
    size_t column = random_between(0, view.columns - 1);
    view = weft_rows(view, row, random_between(1, view.rows - row));
    return weft_columns(view, column, random_between(1, view.columns - column));
}

static void add_step(stirring *program, const weft_task_kind *kind, weft_view from, weft_view to)
{
    program->steps[program->tasks++] = (struct stir_step){kind, from, .to = to};
}

#define LIVE_BUFFERS 4
#define MOST_STEPS_PER_BUFFER 8

/* Each new buffer is filled in two parts and retires an older one, whose slot is then free. */
static void draw_steps(stirring *program, weft_graph *graph, size_t buffers)
{
    weft_view live[LIVE_BUFFERS];
    add_step(program, &stir_write, program->input, program->output);
    for (size_t b = 0; b < buffers; b++) {
        size_t rows = random_size(9);
        weft_view made = weft_buffer(graph, "stirred", rows + 1, random_size(2));
        size_t cut = random_between(1, rows);
        bool warm = b >= LIVE_BUFFERS;
        add_step(program, &stir_write,
                 warm && !random_one_in(4) ? RANDOM_ITEM(live) : program->input,
                 weft_rows(made, 0, cut));
        add_step(program, &stir_write, warm ? RANDOM_ITEM(live) : program->output,
                 weft_rows(made, cut, made.rows - cut));
        size_t place = warm ? random_between(0, LIVE_BUFFERS - 1) : b;
        if (warm) {
            add_step(program, &stir_modify, live[place], program->output);
        }
        live[place] = made;
        for (unsigned left = warm ? random_between(0, 3) : 0; left; left--) {
            weft_view from = random_part(RANDOM_ITEM(live));
            weft_view to = random_part(RANDOM_ITEM(live));
            add_step(program, random_one_in(2) ? &stir_write : &stir_modify, from, to);
        }
    }
    for (size_t b = 0; b < LIVE_BUFFERS && b < buffers; b++) {
        add_step(program, &stir_modify, live[b], program->output);
    }
}

stirring record_stirring(weft_graph *graph, size_t buffers, bool rounds, bool watched)
{
    stirring program = {.input = weft_input(graph, "input", STIR_INPUT_ROWS, 1)};
    program.output = weft_output(graph, weft_buffer(graph, "output", 1, 1));
    program.steps = keep(MOST_STEPS_PER_BUFFER * buffers, sizeof *program.steps);
    draw_steps(&program, graph, buffers);
    unsigned depth = 0;
    for (struct stir_step *step = program.steps; step < program.steps + program.tasks; step++) {
        if (rounds && random_one_in(8)) {
            weft_round_begin(graph);
            depth++;
        }
        add_stir(graph, step->kind, step->from, step->to, watched ? step->seen : NULL);
        for (; depth && (step + 1 == program.steps + program.tasks || random_one_in(3)); depth--) {
            weft_round_end(graph);
        }
    }
    return program;
}

#define MOST_ROWS 520
#define MOST_COLUMNS 5

static weft_tile tile_of(matrix buffers, weft_view view)
{
    return (weft_tile){cell(buffers, view.buffer, view.column * MOST_ROWS + view.row), MOST_ROWS,
                       view.rows, view.columns};
}

uint32_t stirred_in_order(const stirring *program, const uint32_t *input)
{
    size_t last = 0;
    for (size_t i = 0; i < program->tasks; i++) {
        last = program->steps[i].to.buffer > last ? program->steps[i].to.buffer : last;
    }
    matrix buffers = matrix_zero(last + 1, (size_t)MOST_ROWS * MOST_COLUMNS);
    memcpy(tile_of(buffers, program->input).words, input, STIR_INPUT_ROWS * sizeof *input);
    for (size_t i = 0; i < program->tasks; i++) {
        const struct stir_step *step = &program->steps[i];
        stir(tile_of(buffers, step->from), tile_of(buffers, step->to), step->kind == &stir_modify);
    }
    return *tile_of(buffers, program->output).words;
}

#include "tests/support/trial.h"

static weft_machine varied(weft_machine machine)
{
    static const unsigned cpus[] = {1, 2, 3, 8, 16};
    static const double grains[] = {1e-10, 1e-10, 1e-8, 1e-6, 150e-6};
    static const size_t caches[] = {1 << 10, 32 << 10, 1 << 20, 32 << 20};
    if (!machine.cpus) {
        machine.cpus = RANDOM_ITEM(cpus);
        machine.gpus = random_one_in(8);
        machine.numa_nodes = 1;
        machine.memory = machine.gpu_memory = (size_t)1 << 32;
    }
    machine.grain = RANDOM_ITEM(grains);
    machine.private_cache = RANDOM_ITEM(caches);
    machine.shared_cache = RANDOM_ITEM(caches);
    note("%s, %u CPUs, %u GPUs, grain %g, caches %zu and %zu", weft_isa_name(machine.isa),
         machine.cpus, machine.gpus, machine.grain, machine.private_cache, machine.shared_cache);
    return machine;
}

void run_trials(property *record, weft_machine machine, unsigned first, unsigned count,
                executor *execute, void *context)
{
    for (unsigned index = first; index < first + count; index++) {
        begin_case();
        random_seed((uint64_t)machine.isa << 32 | index);
        trial self = {.in = ring_of(index % WEFT_FIELD_COUNT, 4 + index / WEFT_FIELD_COUNT % 2)};
        self.choice = (hash_choice){&self.in, index / WEFT_FIELD_COUNT / 2 % WEFT_HASH_COUNT,
                                    random_constants(&self.in)};
        note("case %u, %s, degree %u, %s", index, weft_field_describe(self.in.field)->name,
             self.in.degree, weft_hash_name(self.choice.hash));
        weft_machine chosen = varied(machine);
        self.graph = weft_graph_create(&chosen);
        record(&self);
        weft_error error;
        require_success(weft_graph_status(self.graph, &error), &error);
        REQUIRE(self.expected, "the case expects nothing");
        execute(&self, context);
    }
}

static void add_contents(contents **list, const char *name, weft_view view, matrix words)
{
    contents *added = keep(1, sizeof *added);
    *added = (contents){view, words, name, *list};
    *list = added;
}

void trial_bind(trial *self, weft_view input, const uint32_t *words)
{
    add_contents(&self->inputs, "input", input, (matrix){.words = (uint32_t *)words});
}

weft_view trial_words(trial *self, matrix words)
{
    weft_view input = weft_input(self->graph, "given", words.rows, words.columns);
    trial_bind(self, input, matrix_transposed(words).words);
    if (!input.buffer || random_one_in(3)) {
        return input;
    }
    size_t above = random_one_in(2) ? random_between(1, 17) : 0;
    size_t before = above % 3;
    weft_view whole = weft_buffer(self->graph, "copy", above + words.rows, before + words.columns);
    weft_view part = weft_columns(weft_rows(whole, above, words.rows), before, words.columns);
    weft_copy(self->graph, part, input);
    return part;
}

weft_view trial_elements(trial *self, matrix canonical)
{
    return trial_words(self, matrix_montgomery(&self->in, canonical));
}

void expect_words(trial *self, const char *name, weft_view view, matrix words)
{
    weft_error error;
    require_success(weft_graph_status(self->graph, &error), &error);
    if (!view.buffer && !(words.rows && words.columns)) {
        return;
    }
    REQUIRE(view.rows == words.rows && view.columns == words.columns,
            "%s: %zu x %zu in place of %zu x %zu", name, view.rows, view.columns, words.rows,
            words.columns);
    add_contents(&self->expected, name, weft_output(self->graph, view), words);
}

void expect_elements(trial *self, const char *name, weft_view view, matrix canonical)
{
    expect_words(self, name, view, matrix_montgomery(&self->in, canonical));
}

void trial_compare(const trial *self, weft_tile (*read)(void *context, weft_view view),
                   void *context)
{
    for (const contents *each = self->expected; each; each = each->next) {
        weft_tile found = read(context, each->view);
        REQUIRE(found.words, "%s cannot be read", each->name);
        for (size_t row = 0; row < each->words.rows; row++) {
            for (size_t column = 0; column < each->words.columns; column++) {
                uint32_t word = found.words[column * found.stride + row];
                REQUIRE(word == *cell(each->words, row, column),
                        "%s: row %zu, column %zu is %#x in place of %#x", each->name, row, column,
                        word, *cell(each->words, row, column));
            }
        }
    }
    if (self->examine) {
        self->examine(self, read(context, self->examined));
    }
}

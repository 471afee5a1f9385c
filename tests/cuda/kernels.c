/* Every task gives on a GPU what it gives on the CPU: in the random cases of each block, and at the
 * sizes where a kernel changes its ways. */
#include <criterion/criterion.h>

#include "tests/cuda/devices.h"
#include "tests/cuda/kernels_in_step.h"
#include "tests/tasks/properties/properties.h"
#include "weft/commit.h"
#include "weft/fri.h"
#include "weft/quotient.h"
#include "weft/transcript.h"

static weft_machine machine_with(unsigned gpus)
{
    return (weft_machine){.cpus = 1, .gpus = gpus, .numa_nodes = 1, .grain = 1};
}

/* More GPUs cut the same work into other tiles. */
#define TEST_PROPERTY(name, cycles)                                                                \
    Test(cuda_kernels, name)                                                                       \
    {                                                                                              \
        need_gpus(1);                                                                              \
        unsigned count = ((cycles) + 3) / 4 * TRIAL_CYCLE;                                         \
        run_trials(try_##name, machine_with(1), 0, count, execute_in_step, NULL);                  \
        run_trials(try_##name, machine_with(3), count, count / 2, execute_in_step, NULL);          \
    }
EACH_PROPERTY(TEST_PROPERTY)

/* The cases below are too large for the reference, and each block is one task. */

static trial begin(weft_field field, unsigned degree)
{
    need_gpus(1);
    begin_case();
    random_seed(degree);
    note("%s, degree %u", weft_field_describe(field)->name, degree);
    weft_machine machine = machine_with(1);
    return (trial){.in = ring_of(field, degree), .graph = weft_graph_create(&machine)};
}

static weft_view random_input(trial *self, size_t rows, size_t columns)
{
    weft_view input = weft_input(self->graph, "given", rows, columns);
    trial_bind(self, input, matrix_random(&self->in, rows, columns).words);
    return input;
}

static void finish(trial *self)
{
    weft_error error;
    require_success(weft_graph_status(self->graph, &error), &error);
    execute_in_step(self, NULL);
}

Test(cuda_kernels, every_count_of_high_layers)
{
    for (unsigned log_rows = 13; log_rows <= 22; log_rows++) {
        trial self = begin(log_rows % WEFT_FIELD_COUNT, 4);
        note("2^%u rows", log_rows);
        unsigned log_blowup = log_rows < 19 ? 2 : 0;
        weft_domain *domain = weft_domain_open(self.graph, self.in.field, log_rows + log_blowup);
        weft_source source = weft_source_open(self.graph, "source", (size_t)1 << log_rows,
                                              log_rows < 17 ? 3 : 1, (weft_layout){0});
        trial_bind(&self, source.input, matrix_random(&self.in, source.rows, source.columns).words);
        weft_extend_source(self.graph, domain, source, log_blowup, self.in.generator);
        finish(&self);
    }
}

Test(cuda_kernels, three_passes)
{
    const size_t rows = (size_t)1 << 23;
    trial self = begin(WEFT_BABYBEAR, 4);
    weft_view extension = weft_buffer(self.graph, "extension", 2 * rows, 1);
    weft_extend_coset(self.graph, weft_domain_open(self.graph, self.in.field, 25), extension,
                      random_input(&self, rows, 1), 2);
    finish(&self);
}

Test(cuda_kernels, wide_layers_and_long_observations)
{
    for (weft_hash hash = 0; hash < WEFT_HASH_COUNT; hash++) {
        trial self = begin(hash % WEFT_FIELD_COUNT, 4);
        note("%s", weft_hash_name(hash));
        weft_transcript_config config = {.field = self.in.field, .hash = hash};
        weft_view tall = random_input(&self, 1 << 17, 2);
        weft_commit(self.graph, weft_hasher_open(self.graph, config.field, hash, config.constants),
                    &tall, 1, (weft_tree_shape){0});
        const weft_channel *channel = weft_channel_open(self.graph, &config, (weft_view){0});
        weft_observe(self.graph, channel, weft_rows(tall, 0, 3));
        weft_observe(self.graph, channel, random_input(&self, 4001, 5));
        weft_grind(self.graph, channel, 12);
        finish(&self);
    }
}

Test(cuda_kernels, many_powers_and_many_slices)
{
    for (unsigned degree = WEFT_MIN_EXTENSION; degree <= WEFT_MAX_EXTENSION; degree++) {
        trial self = begin(degree % WEFT_FIELD_COUNT, degree);
        weft_view challenge = random_input(&self, 1, degree);
        weft_powers(self.graph, self.in.field, challenge, 100000);
        weft_opened_matrix opened = {random_input(&self, 1 << 16, 6), 2};
        weft_open(self.graph, weft_domain_open(self.graph, self.in.field, 16), &opened, 1,
                  challenge, 0);
        finish(&self);
    }
}

/* Each power of a column is a constraint and they are taken highest first, so all are live at once.
 */
static void try_registers(size_t count, unsigned log_rows)
{
    trial self = begin(WEFT_KOALABEAR, 5);
    note("%zu registers, 2^%u rows", count, log_rows);
    weft_node *nodes = keep(count + 1, sizeof *nodes);
    uint32_t *highest_first = keep(count, sizeof *highest_first);
    nodes[0].operation = WEFT_NODE_NEXT;
    for (uint32_t i = 1; i <= count; i++) {
        nodes[i] = (weft_node){WEFT_NODE_MUL, i - 1, 0};
        highest_first[count - i] = i;
    }
    weft_circuit circuit = {self.in.field, nodes, count + 1, highest_first, count};
    weft_constraints constraints = {&circuit, .alpha = random_input(&self, 1, self.in.degree)};
    weft_violations(self.graph, weft_domain_open(self.graph, self.in.field, log_rows), constraints,
                    random_input(&self, (size_t)1 << log_rows, 1));
    finish(&self);
}

Test(cuda_kernels, registers_beyond_shared_memory)
{
    try_registers(3000, 10);
    try_registers(24, 20);
}

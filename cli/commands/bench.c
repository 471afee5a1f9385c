/* weft bench: times the work that has a target on a GPU, on each choice of devices in turn. */
#include "cli/bench/blocks.h"
#include "cli/bench/proof.h"
#include "cli/bench/table.h"

enum {
    MATRIX_LOG_ROWS = 22,
    MATRIX_COLUMNS = 256,
    KECCAK_LOG_ROWS = 18,
    GKR_LOG_ROWS = 26,
    FRI_LOG_ROWS = 14,
    LEAST_LOG_ROWS = 5,
    SPONGE_RATE = 8,
    CPU_SHRINK = 5,
    EMULATOR_SHRINK = 12,
};

/* At full size: the matrix, its extension, and as much as the matrix for all else. */
#define MEMORY_NEEDED (4 * sizeof(uint32_t) * MATRIX_COLUMNS << MATRIX_LOG_ROWS)

typedef struct session {
    invocation *call;
    weft_machine whole; /* all that the options allow */
    weft_runtime *runtime;
    unsigned shrink;
    proof_bench keccak;
    bench_row rows[ROW_COUNT];
} session;

static unsigned choose_shrink(const session *self)
{
    const weft_machine *machine = &self->whole;
    if (self->call->line.shrink != WEFT_AUTO) {
        return (unsigned)self->call->line.shrink;
    }
    size_t memory = machine->memory;
    unsigned shrink = CPU_SHRINK;
    if (machine->gpus) {
        size_t on_gpus = machine->gpus * machine->gpu_memory;
        memory = on_gpus < memory ? on_gpus : memory;
        shrink = is_emulated(self->runtime) ? EMULATOR_SHRINK : 0;
    }
    while (MEMORY_NEEDED >> shrink > memory) {
        shrink++;
    }
    return shrink;
}

static unsigned shrunk(const session *self, unsigned log_rows)
{
    return self->shrink < log_rows - LEAST_LOG_ROWS ? log_rows - self->shrink : LEAST_LOG_ROWS;
}

/* Runtimes with different devices cannot exist together, so the last one goes first. */
static weft_status switch_runtime(session *self, weft_runtime_options options)
{
    weft_runtime_destroy(self->runtime);
    return weft_runtime_create(&self->runtime, &options, self->call->error);
}

static weft_status add_timed(session *self, row_id id, bench_row row, weft_status status)
{
    if (status != WEFT_OK) {
        return status;
    }
    double permutations = (double)(row.columns << row.log_rows) / SPONGE_RATE;
    row.value =
        id == ROW_PERMUTATIONS ? 1e-6 * permutations / row.time.seconds : 1e3 * row.time.seconds;
    self->rows[id] = row;
    table_add(self->call, id, &row, self->runtime);
    return WEFT_OK;
}

static void add_ratio(session *self, row_id id, row_id numerator, row_id denominator)
{
    bench_row row = self->rows[numerator];
    row.value /= self->rows[denominator].value;
    row.time = (timing){0};
    table_add(self->call, id, &row, self->runtime);
}

static weft_status measure_blocks(session *self, row_id id, block_bench bench)
{
    bench.log_rows = shrunk(self, bench.log_rows);
    bench_row row = {.log_rows = bench.log_rows, .columns = bench.columns};
    weft_status status = time_blocks(&row.time, self->runtime, &bench, self->call->error);
    return add_timed(self, id, row, status);
}

static weft_status measure_keccak(session *self, row_id id)
{
    bench_row row = {.log_rows = shrunk(self, KECCAK_LOG_ROWS)};
    weft_status status = WEFT_OK;
    if (!self->keccak.trace.values) {
        status =
            proof_bench_create(&self->keccak, &keccak_example, row.log_rows, self->call->error);
    }
    if (status == WEFT_OK) {
        row.columns = self->keccak.trace.columns;
        status = time_proof(&row.time, self->runtime, &self->keccak, self->call->error);
    }
    return add_timed(self, id, row, status);
}

static weft_status measure_matrices(session *self)
{
    static const block_bench benches[] = {
        [ROW_PERMUTATIONS] = {record_row_hashes, WEFT_POSEIDON2_16, MATRIX_LOG_ROWS,
                              MATRIX_COLUMNS},
        [ROW_COMMIT_POSEIDON2] = {record_commitment, WEFT_POSEIDON2_16, MATRIX_LOG_ROWS,
                                  MATRIX_COLUMNS},
        [ROW_COMMIT_BLAKE3] = {record_commitment, WEFT_BLAKE3, MATRIX_LOG_ROWS, MATRIX_COLUMNS},
    };
    weft_status status = WEFT_OK;
    for (row_id id = 0; id < sizeof benches / sizeof *benches && status == WEFT_OK; id++) {
        status = measure_blocks(self, id, benches[id]);
    }
    return status;
}

static weft_status measure_gpus(session *self)
{
    const block_bench fri = {record_fri_rounds, WEFT_BLAKE3, FRI_LOG_ROWS, WEFT_MIN_EXTENSION};
    const block_bench logup = {record_logup, .log_rows = GKR_LOG_ROWS,
                               .columns = 2 * WEFT_MIN_EXTENSION};
    weft_runtime_options options = self->call->line.runtime;
    options.cpus = 0;
    weft_status status = switch_runtime(self, options);
    status = status ? status : measure_matrices(self);
    status = status ? status : measure_keccak(self, ROW_KECCAK_GPUS);
    status = status ? status : measure_blocks(self, ROW_GKR, logup);
    status = status ? status : measure_blocks(self, ROW_FRI_REPLAYED, fri);
    options.launch_singly = true;
    status = status ? status : switch_runtime(self, options);
    status = status ? status : measure_blocks(self, ROW_FRI_SINGLY, fri);
    if (status == WEFT_OK) {
        add_ratio(self, ROW_REPLAY_GAIN, ROW_FRI_SINGLY, ROW_FRI_REPLAYED);
    }
    return status;
}

static weft_status measure_cpus(session *self)
{
    weft_runtime_options options = self->call->line.runtime;
    options.gpus = 0;
    weft_status status = switch_runtime(self, options);
    if (status == WEFT_OK && !self->whole.gpus) {
        status = measure_matrices(self);
    }
    return status ? status : measure_keccak(self, ROW_KECCAK_CPUS);
}

static weft_status measure_both(session *self)
{
    weft_status status = switch_runtime(self, self->call->line.runtime);
    status = status ? status : measure_keccak(self, ROW_KECCAK_BOTH);
    if (status == WEFT_OK) {
        bool gpus_win = self->rows[ROW_KECCAK_GPUS].value < self->rows[ROW_KECCAK_CPUS].value;
        add_ratio(self, ROW_BOTH_AGAINST_BEST, ROW_KECCAK_BOTH,
                  gpus_win ? ROW_KECCAK_GPUS : ROW_KECCAK_CPUS);
    }
    return status;
}

weft_status run_bench(invocation *call)
{
    session self = {.call = call};
    weft_status status = switch_runtime(&self, call->line.runtime);
    if (status != WEFT_OK) {
        return status;
    }
    self.whole = *weft_runtime_machine(self.runtime);
    self.shrink = choose_shrink(&self);
    table_begin(call, self.runtime, self.shrink);
    char skip_reason[320] = "no CPU was asked for";
    if (self.whole.gpus) {
        status = measure_gpus(&self);
    } else {
        (void)snprintf(skip_reason, sizeof skip_reason, "no GPU is used: %s",
                       weft_runtime_describe(self.runtime)->gpu_note);
    }
    if (status == WEFT_OK && self.whole.cpus) {
        status = measure_cpus(&self);
    }
    if (status == WEFT_OK && self.whole.cpus && self.whole.gpus) {
        status = measure_both(&self);
    }
    table_end(call, status == WEFT_OK ? skip_reason : "a benchmark failed");
    weft_runtime_destroy(self.runtime);
    proof_bench_free(&self.keccak);
    return status;
}

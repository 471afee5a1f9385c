#include "cli/bench/proof.h"

#include <stdlib.h>

typedef struct memory_file {
    char *bytes;
    size_t size;
} memory_file;

static bool close_stream(FILE *stream)
{
    bool written = stream && !ferror(stream);
    return stream && fclose(stream) == 0 && written;
}

weft_status proof_bench_create(proof_bench *bench, const example *chosen, unsigned log_rows,
                               weft_error *error)
{
    example_writer writer = {.field = WEFT_BABYBEAR, .rows = (size_t)1 << log_rows};
    writer.columns = chosen->columns(writer.field);
    /* The stream ends what it holds with a zero byte. */
    size_t bytes = writer.rows * writer.columns * sizeof(uint32_t) + 1;
    uint32_t *values = malloc(bytes);
    *bench = (proof_bench){.trace = {values, writer.rows, writer.columns, {0}}};

    memory_file air = {0};
    memory_file public_values = {0};
    writer.air = open_memstream(&air.bytes, &air.size);
    writer.public_values = open_memstream(&public_values.bytes, &public_values.size);
    writer.trace = values ? fmemopen(values, bytes, "w") : NULL;
    if (writer.air && writer.public_values && writer.trace) {
        write_example(&writer, chosen);
    }
    bool written = close_stream(writer.air);
    written &= close_stream(writer.public_values);
    written &= close_stream(writer.trace);
    weft_status status =
        written
            ? statement_parse(&bench->claimed, air.bytes, chosen->name, public_values.bytes, error)
            : weft_fail(error, WEFT_EXHAUSTED, "out of memory for the %s trace", chosen->name);
    free(air.bytes);
    free(public_values.bytes);
    return status;
}

void proof_bench_free(proof_bench *bench)
{
    statement_free(&bench->claimed);
    free((void *)bench->trace.values);
}

typedef struct proving {
    const proof_bench *bench;
    weft_stark_prover *prover;
    weft_proof proof; /* the latest */
} proving;

static weft_status prove(void *context, const weft_observer *observer, weft_error *error)
{
    proving *self = context;
    const statement *claimed = &self->bench->claimed;
    weft_proof_free(&self->proof);
    weft_witness witness = {&self->bench->trace, 1, claimed->public_values, claimed->public_count};
    return weft_stark_prove(&self->proof, self->prover, &witness, observer, error);
}

weft_status time_proof(timing *result, weft_runtime *runtime, const proof_bench *bench,
                       weft_error *error)
{
    const weft_air *air = bench->claimed.air;
    const weft_stark_claim claim = {bench->claimed.public_values, bench->claimed.public_count,
                                    .rows = &bench->trace.rows};
    proving self = {.bench = bench};
    weft_status status = weft_stark_prover_create(&self.prover, runtime, air, NULL, error);
    if (status == WEFT_OK) {
        status = time_work(result, prove, &self, error);
    }
    if (status == WEFT_OK) {
        status =
            weft_stark_verify(NULL, air, self.proof.bytes, self.proof.size, &claim, NULL, error);
    }
    weft_proof_free(&self.proof);
    weft_stark_prover_destroy(self.prover);
    return status;
}

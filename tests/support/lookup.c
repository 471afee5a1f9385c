#include "tests/support/lookup.h"

#include <string.h>

#include "tests/support/check.h"
#include "tests/support/random.h"

matrix rows_among(matrix table, size_t count)
{
    matrix values = matrix_zero(count, table.columns);
    for (size_t row = 0; row < count; row++) {
        memcpy(cell(values, row, 0), cell(table, random_between(0, table.rows - 1), 0),
               table.columns * sizeof *table.words);
    }
    return values;
}

weft_trace lookup_trace(weft_field field, matrix canonical, weft_layout layout)
{
    ring in = ring_of(field, 1);
    matrix words = layout.montgomery ? matrix_montgomery(&in, canonical) : canonical;
    return (weft_trace){(layout.column_major ? matrix_transposed(words) : words).words,
                        canonical.rows, canonical.columns, layout};
}

weft_lookup_table *lookup_table_of(weft_field field, matrix rows, weft_layout layout)
{
    weft_trace given = lookup_trace(field, rows, layout);
    weft_lookup_table *table;
    weft_error error;
    require_success(weft_lookup_table_create(&table, field, &given, &error), &error);
    return table;
}

weft_status prove_lookup(proved_lookup *made, weft_runtime *runtime, const weft_lookup_table *table,
                         weft_trace values, weft_lookup_parameters parameters, weft_error *error)
{
    weft_lookup_prover *prover;
    weft_proof proof = {0};
    weft_status status =
        weft_lookup_prover_create(&prover, runtime, table, &values, &parameters, error);
    status =
        status ? status : weft_lookup_prove(&proof, &made->outcome, prover, &values, NULL, error);
    made->size = proof.size;
    made->bytes = status ? NULL : memcpy(keep(proof.size, 1), proof.bytes, proof.size);
    weft_proof_free(&proof);
    weft_lookup_prover_destroy(prover);
    return status;
}

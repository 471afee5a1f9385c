/* A witness on its way into a run, for proving and for checking. */
#ifndef WEFT_PIPELINES_STARK_WITNESS_H
#define WEFT_PIPELINES_STARK_WITNESS_H

#include "pipelines/stark/air/air.h"
#include "weft/fill.h"
#include "weft/logup.h"

typedef struct table_inputs {
    weft_source trace, added;
    weft_view public_values;
    weft_view largest;
} table_inputs;

typedef struct witness_inputs {
    table_inputs *tables; /* they belong to the graph; NULL if it has failed */
    weft_view public_values;
    weft_view seed; /* empty unless the run is masked */
} witness_inputs;

/* For traces of these heights and layouts. */
witness_inputs weft_witness_open(weft_graph *graph, const weft_air *air, const weft_trace *traces,
                                 bool masked);

/* Loads a table's own columns and the added ones into the first rows and columns of `values`. */
void weft_table_load(weft_graph *graph, weft_view values, table_inputs *inputs,
                     const table_form *table);

/* Loads the preprocessed columns into `values`. */
void weft_table_load_preprocessed(weft_graph *graph, weft_view values, const table_form *table);

/* The periodic columns on this many cosets, or for 0 on the trace's own rows. */
weft_view weft_table_periodic(weft_graph *graph, weft_domain *domain, const table_form *table,
                              size_t cosets);

typedef struct prepared_witness {
    const weft_air *air;
    table_values *tables;
    uint32_t *public_words; /* Montgomery forms */
    uint32_t seed[WEFT_GENERATOR_SEED_WORDS];
} prepared_witness;

/* Fills the columns that Weft adds, and if `masked` draws fresh randomness. The witness must have
 * been accepted. Release it in either case. */
weft_status weft_witness_prepare(prepared_witness *prepared, const weft_air *air,
                                 const weft_witness *witness, bool masked, weft_error *error);
void weft_witness_release(prepared_witness *prepared);

/* Binds and executes the run, and refuses a trace with a word outside the field. */
weft_status weft_witness_run(weft_run *run, const prepared_witness *prepared,
                             const witness_inputs *inputs, const weft_observer *observer,
                             weft_error *error);

/* Uniform elements from OpenSSL. */
weft_status weft_draw_elements(uint32_t *elements, size_t count, weft_field field,
                               weft_error *error);

#endif

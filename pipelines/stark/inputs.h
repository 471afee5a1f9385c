/* A trace and its public values, as inputs of a run. */
#ifndef WEFT_PIPELINES_STARK_INPUTS_H
#define WEFT_PIPELINES_STARK_INPUTS_H

#include "pipelines/stark/air/air.h"

typedef struct air_inputs {
    const weft_air *air;
    const weft_trace *trace;
    const uint32_t *public_values;
    size_t public_count;
} air_inputs;

/* The public values as Montgomery forms, to be freed; or NULL when out of memory. */
uint32_t *weft_public_words(const weft_air *air, const uint32_t *canonical);

weft_status weft_inputs_accept(air_inputs inputs, weft_error *error);

/* Binds and executes the run, and refuses a trace whose `largest` word is outside the field. */
weft_status weft_inputs_run(weft_run *run, air_inputs inputs, weft_view trace,
                            weft_view public_values, weft_view largest,
                            const weft_observer *observer, weft_error *error);

#endif

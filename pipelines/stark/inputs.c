#include "pipelines/stark/inputs.h"

#include <stdlib.h>

uint32_t *weft_public_words(const weft_air *air, const uint32_t *canonical)
{
    const weft_air_info *info = weft_air_describe(air);
    uint32_t *words = calloc(info->public_values + 1, sizeof *words);
    for (size_t i = 0; words && i < info->public_values; i++) {
        words[i] = weft_to_montgomery(info->field, canonical[i]);
    }
    return words;
}

weft_status weft_inputs_accept(air_inputs inputs, weft_error *error)
{
    weft_status status = weft_air_accept_trace(inputs.air, inputs.trace, error);
    return status ? status
                  : weft_air_accept_public(inputs.air, inputs.public_values, inputs.public_count,
                                           error);
}

weft_status weft_inputs_run(weft_run *run, air_inputs inputs, weft_view trace,
                            weft_view public_values, weft_view largest,
                            const weft_observer *observer, weft_error *error)
{
    uint32_t *words = weft_public_words(inputs.air, inputs.public_values);
    if (!words) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the public values");
    }
    weft_status status = weft_run_bind(run, trace, inputs.trace->values, error);
    status = status ? status : weft_run_bind(run, public_values, words, error);
    status = status ? status : weft_run_execute(run, observer, error);
    free(words);
    weft_tile found = weft_run_read(run, largest);
    uint32_t modulus = weft_field_describe(weft_air_describe(inputs.air)->field)->modulus;
    for (size_t i = 0; i < found.rows && !status; i++) {
        if (found.words[i] >= modulus) {
            status = weft_air_explain_range(inputs.air, inputs.trace, error);
        }
    }
    return status;
}

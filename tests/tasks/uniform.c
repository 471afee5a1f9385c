/* The one draw that sets uniform indices apart from others. */
#include <criterion/criterion.h>

#include "tests/support/check.h"
#include "weft/transcript.h"

Test(uniform_indices, a_duplex_draws_again_after_minus_one)
{
    weft_transcript_config config = {WEFT_KOALABEAR, .hash = WEFT_POSEIDON2_16};
    uint32_t minus_one = weft_field_describe(config.field)->modulus - 1;
    weft_transcript_state state = {.duplex = {.available = 2}};
    state.duplex.sponge[0] = weft_to_montgomery(config.field, 0x35);
    state.duplex.sponge[1] = weft_to_montgomery(config.field, minus_one);
    weft_transcript *transcript;
    weft_error error;
    require_success(weft_transcript_create(&transcript, &config, &error), &error);
    require_success(weft_transcript_import(transcript, &state, &error), &error);
    cr_expect_eq(weft_transcript_sample_bits(transcript, 4), 0);
    require_success(weft_transcript_import(transcript, &state, &error), &error);
    cr_expect_eq(weft_transcript_sample_uniform_bits(transcript, 0), 0);
    cr_expect_eq(weft_transcript_sample_uniform_bits(transcript, 4), 5);
    weft_transcript_destroy(transcript);
}

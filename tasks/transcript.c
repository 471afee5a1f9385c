/* The transcript on the host: the same kernel as its tasks, called directly. */
#include "tasks/transcript.h"

#include <stdlib.h>
#include <string.h>

#include "tasks/tasks.h"

#define MAX_SEED_BYTES ((size_t)1 << 30)
#define KECCAK_BLOCK_BYTES 136

weft_status weft_transcript_start(weft_transcript *transcript, const weft_transcript_config *config,
                                  weft_error *error)
{
    *transcript = (weft_transcript){.overwrite = config->overwrite};
    kernel_target target = {config->field, WEFT_ISA_PORTABLE};
    const char *problem =
        weft_hasher_prepare(&transcript->hasher, target, config->hash, config->constants);
    return problem ? weft_fail(error, WEFT_INVALID, "transcript: %s", problem) : WEFT_OK;
}

weft_status weft_transcript_create(weft_transcript **transcript,
                                   const weft_transcript_config *config, weft_error *error)
{
    *transcript = malloc(sizeof **transcript);
    if (!*transcript) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a transcript");
    }
    weft_status status = weft_transcript_start(*transcript, config, error);
    if (status) {
        free(*transcript);
        *transcript = NULL;
    }
    return status;
}

void weft_transcript_destroy(weft_transcript *transcript)
{
    free(transcript);
}

void weft_transcript_export(weft_transcript_state *state, const weft_transcript *transcript)
{
    *state = transcript->state;
}

static bool all_below(const uint32_t *words, size_t count, uint32_t bound)
{
    while (count && words[count - 1] < bound) {
        count--;
    }
    return count == 0;
}

static uint32_t modulus_of(const weft_transcript *transcript)
{
    return weft_field_describe(transcript->hasher.target.field)->modulus;
}

static bool could_be_reached(const weft_transcript *transcript, const weft_transcript_state *state)
{
    const uint32_t digest_bytes = 4 * WEFT_DIGEST_WORDS;
    unsigned width = transcript->hasher.width;
    if (transcript->hasher.hash == WEFT_KECCAK && state->bytes.length >= KECCAK_BLOCK_BYTES) {
        return false;
    }
    if (!width) {
        return !state->bytes.available ||
               (state->bytes.available <= digest_bytes && state->bytes.length == digest_bytes);
    }
    const weft_duplex_state *duplex = &state->duplex;
    unsigned rate = width - WEFT_DIGEST_WORDS;
    return duplex->observed < rate && duplex->available <= (duplex->observed ? 0 : rate) &&
           all_below(duplex->sponge, width, modulus_of(transcript));
}

weft_status weft_transcript_import(weft_transcript *transcript, const weft_transcript_state *state,
                                   weft_error *error)
{
    if (!could_be_reached(transcript, state)) {
        return weft_fail(error, WEFT_INVALID,
                         "no transcript of this hash and field has that state");
    }
    transcript->state = *state;
    return WEFT_OK;
}

static void step(weft_transcript *transcript, transcript_action action, const void *data,
                 size_t count, unsigned bits)
{
    transcript_arguments arguments = {transcript->hasher.target, &transcript->hasher,
                                      transcript->overwrite, action, .bits = bits};
    weft_tile tiles[] = {{.words = (uint32_t *)&transcript->state},
                         {(uint32_t *)data, 0, count, 1}};
    weft_cpu_variant(arguments.target)
        ->kernels.transcript(&(weft_task){&arguments, tiles, .tile_count = 2});
}

weft_status weft_transcript_seed(weft_transcript *transcript, const void *bytes, size_t size,
                                 weft_error *error)
{
    if (size > MAX_SEED_BYTES) {
        return weft_fail(error, WEFT_INVALID, "a seed has at most 2^30 bytes");
    }
    if (!transcript->hasher.width) {
        step(transcript, TRANSCRIPT_OBSERVE_BYTES, bytes, size, 0);
        return WEFT_OK;
    }
    weft_transcript_state before = transcript->state;
    for (size_t at = 0; at < size; at += sizeof(uint32_t)) {
        uint32_t word = UINT32_MAX;
        if (size - at >= sizeof word) {
            memcpy(&word, (const uint8_t *)bytes + at, sizeof word);
        }
        if (word >= modulus_of(transcript)) {
            transcript->state = before;
            return weft_fail(error, WEFT_INVALID,
                             "byte %zu of a duplex's seed does not start a field element", at);
        }
        word = weft_to_montgomery(transcript->hasher.target.field, word);
        weft_transcript_observe(transcript, &word, 1);
    }
    return WEFT_OK;
}

void weft_transcript_observe(weft_transcript *transcript, const uint32_t *words, size_t count)
{
    step(transcript, TRANSCRIPT_OBSERVE, words, count, 0);
}

uint32_t weft_transcript_sample(weft_transcript *transcript)
{
    uint32_t element = 0;
    step(transcript, TRANSCRIPT_SAMPLE, &element, 1, 0);
    return element;
}

uint32_t weft_transcript_sample_bits(weft_transcript *transcript, unsigned bits)
{
    uint32_t integer = 0;
    step(transcript, TRANSCRIPT_SAMPLE_BITS, &integer, 1, (unsigned)size_min(bits, 31));
    return integer;
}

uint32_t weft_transcript_sample_uniform_bits(weft_transcript *transcript, unsigned bits)
{
    uint32_t integer = 0;
    step(transcript, TRANSCRIPT_SAMPLE_UNIFORM_BITS, &integer, 1, (unsigned)size_min(bits, 31));
    return integer;
}

bool weft_transcript_check_witness(weft_transcript *transcript, unsigned bits, uint32_t witness)
{
    if (bits == 0 || witness >= modulus_of(transcript)) {
        return witness == 0;
    }
    step(transcript, TRANSCRIPT_BEGIN_WORK, NULL, 0, 0);
    weft_transcript_observe(transcript, &witness, 1);
    return weft_transcript_sample_bits(transcript, bits) == 0;
}

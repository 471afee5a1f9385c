/* Poseidon2's standard constants, and hashes prepared for the kernels. */
#include <pthread.h>

#include "kernels/kernels.h"
#include "kernels/scalar.h"

#define ELEMENT_BITS 31

/* The self-shrinking Grain generator of the Poseidon paper: 80 bits, the oldest one lowest. */
__extension__ typedef unsigned __int128 grain;

static void grain_push(grain *state, unsigned value, unsigned bits)
{
    while (bits--) {
        *state = *state >> 1 | (grain)(value >> bits & 1) << 79;
    }
}

static unsigned grain_step(grain *state)
{
    uint64_t taps = 1 | 1 << 13 | 1 << 23 | 1ULL << 38 | 1ULL << 51 | 1ULL << 62;
    unsigned bit = (unsigned)__builtin_parityll((uint64_t)*state & taps);
    grain_push(state, bit, 1);
    return bit;
}

static grain grain_start(unsigned width, unsigned partial_rounds)
{
    grain state = 0;
    grain_push(&state, 1, 2); /* a prime field */
    grain_push(&state, 0, 4); /* a power S-box */
    grain_push(&state, ELEMENT_BITS, 12);
    grain_push(&state, width, 12);
    grain_push(&state, WEFT_POSEIDON2_FULL_ROUNDS, 10);
    grain_push(&state, partial_rounds, 10);
    grain_push(&state, UINT32_MAX, 30);
    for (int i = 0; i < 160; i++) {
        grain_step(&state);
    }
    return state;
}

static void grain_fill(grain *state, uint32_t *elements, unsigned count, uint32_t modulus)
{
    while (count) {
        uint32_t candidate = 0;
        for (unsigned bits = 0; bits < ELEMENT_BITS;) {
            unsigned keep = grain_step(state);
            candidate = candidate << keep | (grain_step(state) & keep);
            bits += keep;
        }
        if (candidate < modulus) {
            *elements++ = candidate;
            count--;
        }
    }
}

static void generate(weft_poseidon2_info *info, weft_field field, unsigned width)
{
    weft_cpu_variant((kernel_target){field, WEFT_ISA_PORTABLE})->describe_poseidon2(info, width);
    uint32_t modulus = weft_field_describe(field)->modulus;
    grain state = grain_start(width, info->partial_rounds);
    for (int round = 0; round < WEFT_POSEIDON2_FULL_ROUNDS; round++) {
        if (round == WEFT_POSEIDON2_FULL_ROUNDS / 2) {
            grain_fill(&state, info->constants.partial, info->partial_rounds, modulus);
        }
        grain_fill(&state, info->constants.full[round], width, modulus);
    }
}

static weft_poseidon2_info standard[WEFT_FIELD_COUNT][2];

static void generate_all(void)
{
    for (weft_field field = 0; field < WEFT_FIELD_COUNT; field++) {
        generate(&standard[field][0], field, 16);
        generate(&standard[field][1], field, 24);
    }
}

const weft_poseidon2_info *weft_poseidon2_describe(weft_field field, unsigned width)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!weft_field_describe(field) || (width != 16 && width != 24)) {
        return NULL;
    }
    pthread_once(&once, generate_all);
    return &standard[field][width == 24];
}

const char *weft_hash_name(weft_hash hash)
{
    static const char *const names[] = {"blake3", "poseidon2-16", "poseidon2-24", "keccak"};
    return (unsigned)hash < WEFT_HASH_COUNT ? names[hash] : NULL;
}

bool weft_hash_is_poseidon2(weft_hash hash)
{
    return POSEIDON2_WIDTH(hash) != 0;
}

static bool convert(uint32_t *keys, const uint32_t *constants, unsigned count, weft_field field)
{
    uint32_t modulus = weft_field_describe(field)->modulus;
    for (unsigned i = 0; i < count; i++) {
        if (constants[i] >= modulus) {
            return false;
        }
        keys[i] = weft_to_montgomery(field, constants[i]) - modulus;
    }
    return true;
}

static bool prepare_keys(poseidon2_keys *keys, weft_field field, unsigned width,
                         weft_round_constants given)
{
    const weft_poseidon2_info *info = weft_poseidon2_describe(field, width);
    const weft_poseidon2_constants *constants = width == 16 ? given.width_16 : given.width_24;
    constants = constants ? constants : &info->constants;
    bool valid = convert(keys->partial, constants->partial, info->partial_rounds, field);
    for (int round = 0; round < WEFT_POSEIDON2_FULL_ROUNDS; round++) {
        valid = valid && convert(keys->full[round], constants->full[round], width, field);
    }
    return valid;
}

const char *weft_hasher_prepare(struct weft_hasher *hasher, kernel_target target, weft_hash hash,
                                weft_round_constants constants)
{
    if (!weft_field_describe(target.field) || !weft_hash_name(hash)) {
        return "unknown field or hash";
    }
    *hasher = (struct weft_hasher){target, hash, .width = POSEIDON2_WIDTH(hash)};
    if (!hasher->width) {
        return NULL;
    }
    if (!prepare_keys(&hasher->sponge, target.field, hasher->width, constants) ||
        !prepare_keys(&hasher->compression, target.field, 16, constants)) {
        return "a round constant is not below the modulus";
    }
    return NULL;
}

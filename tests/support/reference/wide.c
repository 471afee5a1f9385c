#include "tests/support/reference/wide.h"

#include <string.h>

#include "kernels/goldilocks/keys.h"
#include "kernels/modular.h"
#include "tests/support/check.h"
#include "tests/support/random.h"
#include "weft/goldilocks.h"

wide_matrix wide_zeros(size_t rows, size_t columns)
{
    return (wide_matrix){keep(rows * columns, sizeof(uint64_t)), rows, columns};
}

wide_matrix wide_random(uint64_t modulus, size_t rows, size_t columns)
{
    const uint64_t ends[] = {modulus - 1, 0, 1, modulus - 2, modulus / 2, UINT32_MAX, 1ULL << 32};
    wide_matrix made = wide_zeros(rows, columns);
    unsigned kinds = random_one_in(2) ? 0 : random_between(1, COUNT(ends));
    for (size_t i = 0; i < rows * columns; i++) {
        uint64_t high = random_word();
        uint64_t value = high << 32 | random_word();
        made.values[i] = (kinds ? ends[random_between(0, kinds - 1)] : value) % modulus;
    }
    return made;
}

matrix wide_words(wide_matrix of)
{
    matrix words = matrix_zero(2 * of.rows, of.columns);
    for (size_t row = 0; row < words.rows; row++) {
        for (size_t column = 0; column < of.columns; column++) {
            *cell(words, row, column) = (uint32_t)(*wide_cell(of, row / 2, column) >> row % 2 * 32);
        }
    }
    return words;
}

uint64_t wide_sum(uint64_t a, uint64_t b, uint64_t modulus)
{
    return (uint64_t)(((__uint128_t)a + b) % modulus);
}

uint64_t wide_product(uint64_t a, uint64_t b, uint64_t modulus)
{
    return (uint64_t)((__uint128_t)a * b % modulus);
}

uint64_t wide_power(uint64_t base, uint64_t exponent, uint64_t modulus)
{
    uint64_t half = exponent ? wide_power(base, exponent / 2, modulus) : 1;
    return wide_product(wide_product(half, half, modulus), exponent % 2 ? base : 1, modulus);
}

/* Splits X^n - 1 into X^(n/2) - 1 and, by a change of variable, the same again. */
static void evaluate(uint64_t *values, size_t count, uint64_t root, uint64_t modulus)
{
    size_t half = count / 2;
    uint64_t power = 1;
    for (size_t i = 0; i < half; i++) {
        uint64_t difference = wide_sum(values[i], modulus - values[half + i], modulus);
        values[i] = wide_sum(values[i], values[half + i], modulus);
        values[half + i] = wide_product(difference, power, modulus);
        power = wide_product(power, root, modulus);
    }
    for (size_t first = 0; half > 1 && first < count; first += half) {
        evaluate(values + first, half, wide_product(root, root, modulus), modulus);
    }
}

wide_matrix wide_evaluated(wide_matrix coefficients, size_t rows, uint64_t root, uint64_t shift,
                           uint64_t modulus)
{
    wide_matrix values = wide_zeros(rows, coefficients.columns);
    for (size_t column = 0; column < values.columns; column++) {
        uint64_t power = 1;
        for (size_t row = 0; row < coefficients.rows; row++) {
            *wide_cell(values, row, column) =
                wide_product(*wide_cell(coefficients, row, column), power, modulus);
            power = wide_product(power, shift, modulus);
        }
        evaluate(wide_cell(values, 0, column), rows, root, modulus);
    }
    return values;
}

size_t wide_rank(wide_matrix of, uint64_t modulus)
{
    size_t rank = 0;
    for (size_t column = 0; column < of.columns; column++) {
        size_t row = 0;
        while (row < of.rows && !*wide_cell(of, row, column)) {
            row++;
        }
        if (row == of.rows) {
            continue;
        }
        rank++;
        uint64_t inverse = wide_power(*wide_cell(of, row, column), modulus - 2, modulus);
        for (size_t later = column + 1; later < of.columns; later++) {
            uint64_t times = modulus - wide_product(*wide_cell(of, row, later), inverse, modulus);
            for (size_t i = 0; i < of.rows; i++) {
                uint64_t *entry = wide_cell(of, i, later);
                *entry = wide_sum(*entry, wide_product(*wide_cell(of, i, column), times, modulus),
                                  modulus);
            }
        }
    }
    return rank;
}

uint64_t wide_prime(uint64_t start, uint64_t step, bool upwards)
{
    uint64_t candidate = start / step * step + 1;
    do {
        candidate += upwards ? step : 0 - step;
    } while (!weft_is_prime(candidate));
    return candidate;
}

static uint64_t sbox(uint64_t x, uint64_t key)
{
    return wide_power(wide_sum(x, key, WEFT_GOLDILOCKS_MODULUS), 7, WEFT_GOLDILOCKS_MODULUS);
}

static void mix(uint64_t *state, bool external)
{
    static const unsigned four[4][4] = {{5, 7, 1, 3}, {4, 6, 1, 1}, {1, 3, 5, 7}, {1, 1, 4, 6}};
    static const unsigned diagonal[] = {4, 14, 11, 8, 0, 5, 2, 9, 13, 6, 3, 12};
    uint64_t mixed[SPONGE_WIDTH];
    for (int i = 0; i < SPONGE_WIDTH; i++) {
        __uint128_t sum = external ? 0 : (__uint128_t)state[i] << diagonal[i];
        for (int j = 0; j < SPONGE_WIDTH; j++) {
            sum += (__uint128_t)state[j] * (external ? four[i % 4][j % 4] << (i / 4 == j / 4) : 1);
        }
        mixed[i] = (uint64_t)(sum % WEFT_GOLDILOCKS_MODULUS);
    }
    memcpy(state, mixed, sizeof mixed);
}

void boojum_permute(uint64_t *state)
{
    mix(state, true);
    for (int round = 0; round < FULL_ROUNDS; round++) {
        for (int i = 0; round == FULL_ROUNDS / 2 && i < PARTIAL_ROUNDS; i++) {
            state[0] = sbox(state[0], partial_keys[i]);
            mix(state, false);
        }
        for (int i = 0; i < SPONGE_WIDTH; i++) {
            state[i] = sbox(state[i], full_keys[round][i]);
        }
        mix(state, true);
    }
}

void boojum_hash(uint64_t *digest, const uint64_t *elements, size_t count)
{
    uint64_t state[SPONGE_WIDTH] = {0};
    for (size_t first = 0; first < count; first += 8) {
        memset(state, 0, 8 * sizeof *state);
        memcpy(state, elements + first, (count - first < 8 ? count - first : 8) * sizeof *state);
        boojum_permute(state);
    }
    memcpy(digest, state, 4 * sizeof *state);
}

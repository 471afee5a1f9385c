#include "tests/support/reference/multilinear.h"

#include <string.h>

#include "tests/support/check.h"

matrix table_fix(const ring *in, matrix table, number x)
{
    matrix fixed = matrix_zero(table.rows / 2, in->degree);
    for (size_t row = 0; row < fixed.rows; row++) {
        number low = number_at(table, row);
        number slope = number_subtract(in, number_at(table, row + fixed.rows), low);
        number_put(fixed, row, number_horner(in, slope, x, low));
    }
    return fixed;
}

matrix table_fix_all(const ring *in, matrix table, matrix point)
{
    for (size_t k = 0; k < point.rows; k++) {
        table = table_fix(in, table, number_at(point, k));
    }
    return table;
}

matrix table_eq(const ring *in, matrix point, number scale)
{
    matrix eq = matrix_zero((size_t)1 << point.rows, in->degree);
    number_put(eq, 0, scale);
    for (size_t k = 0; k < point.rows; k++) {
        number y = number_at(point, k);
        for (size_t row = (size_t)1 << k; row--;) {
            number x = number_at(eq, row);
            number_put(eq, 2 * row + 1, number_multiply(in, x, y));
            number_put(eq, 2 * row, number_multiply(in, x, number_subtract(in, number_of(1), y)));
        }
    }
    return eq;
}

circuit_layer layer_random(const ring *in, weft_layer_kind kind, unsigned variables)
{
    size_t rows = (size_t)1 << variables;
    circuit_layer layer = {kind, .values = matrix_random(in, rows, in->degree)};
    if (kind == WEFT_LOGUP_GENERIC || kind == WEFT_LOGUP_MULTIPLICITIES) {
        layer.numerators = matrix_random(in, rows, kind == WEFT_LOGUP_GENERIC ? in->degree : 1);
    }
    return layer;
}

static number numerator_at(circuit_layer layer, size_t row)
{
    return layer.numerators.rows ? number_at(layer.numerators, row) : number_of(1);
}

circuit_layer layer_next(const ring *in, circuit_layer layer)
{
    circuit_layer next = {WEFT_GRAND_PRODUCT,
                          .values = matrix_zero(layer.values.rows / 2, in->degree)};
    if (layer.kind != WEFT_GRAND_PRODUCT) {
        next.kind = WEFT_LOGUP_GENERIC;
        next.numerators = matrix_zero(next.values.rows, in->degree);
    }
    for (size_t gate = 0; gate < next.values.rows; gate++) {
        number left = number_at(layer.values, 2 * gate);
        number right = number_at(layer.values, 2 * gate + 1);
        number_put(next.values, gate, number_multiply(in, left, right));
        if (next.numerators.rows) {
            number second = number_multiply(in, numerator_at(layer, 2 * gate + 1), left);
            number_put(next.numerators, gate,
                       number_horner(in, numerator_at(layer, 2 * gate), right, second));
        }
    }
    return next;
}

/* Each row of the message schedule is a hexadecimal number. */
static void blake2s_block(uint32_t *hash, const uint32_t *message, size_t bytes, bool last,
                          const uint32_t *initial)
{
    static const uint64_t schedule[10] = {
        0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8,
        0x905724afe1bc683d, 0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a,
        0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0};
    static const unsigned rotations[4] = {16, 12, 8, 7};
    uint32_t v[16];
    memcpy(v, hash, 8 * sizeof *v);
    memcpy(v + 8, initial, 8 * sizeof *v);
    v[12] ^= (uint32_t)bytes;
    v[14] = last ? ~v[14] : v[14];
    for (unsigned at = 0; at < 160; at++) {
        unsigned column = at / 2 % 4, slant = at / 8 % 2, first = 2 * (at % 2);
        uint32_t *a = &v[column], *b = &v[4 + (column + slant) % 4];
        uint32_t *c = &v[8 + (column + 2 * slant) % 4], *d = &v[12 + (column + 3 * slant) % 4];
        *a += *b + message[schedule[at / 16] >> (60 - 4 * (at % 16)) & 15];
        *d = (*d ^ *a) >> rotations[first] | (*d ^ *a) << (32 - rotations[first]);
        *c += *d;
        *b = (*b ^ *c) >> rotations[first + 1] | (*b ^ *c) << (32 - rotations[first + 1]);
    }
    for (unsigned i = 0; i < 8; i++) {
        hash[i] ^= v[i] ^ v[i + 8];
    }
}

/* Of the channel's digest and then `bytes` bytes of the words. */
static void blake2s_after(uint32_t *hash, const weft_blake2s_channel *channel,
                          const uint32_t *words, size_t bytes)
{
    static const uint32_t initial[8] = {0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                                        0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
    uint32_t *message = keep(bytes / 4 + 32, sizeof *message);
    memcpy(message, channel->digest, sizeof channel->digest);
    memcpy(message + 8, words, bytes);
    bytes += sizeof channel->digest;
    memcpy(hash, initial, sizeof initial);
    hash[0] ^= 0x01010020;
    for (size_t done = 0; done < bytes; done += 64) {
        bool last = done + 64 >= bytes;
        blake2s_block(hash, message + done / 4, last ? bytes : done + 64, last, initial);
    }
}

void stwo_mix(weft_blake2s_channel *channel, const uint32_t *words, size_t count)
{
    blake2s_after(channel->digest, channel, words, 4 * count);
    channel->draws = 0;
}

matrix stwo_draw(weft_blake2s_channel *channel, size_t count)
{
    const uint32_t p = (1U << 31) - 1;
    matrix drawn = matrix_zero(count + 1, 4);
    for (size_t row = 0; row < count;) {
        uint32_t *words = cell(drawn, row, 0);
        blake2s_after(words, channel, (uint32_t[]){channel->draws++, 0}, 5);
        bool usable = true;
        for (int i = 0; i < 8; i++) {
            usable &= words[i] < 2 * p;
            words[i] %= p;
        }
        row += usable ? 2 : 0;
    }
    return matrix_rows(drawn, 0, count);
}

void fiat_shamir_observe(fiat_shamir *self, matrix elements)
{
    if (self->in->field == WEFT_M31) {
        stwo_mix(&self->stwo, elements.words, elements.rows * elements.columns);
    } else {
        challenger_observe(&self->plonky3, matrix_montgomery(self->in, elements));
    }
}

number fiat_shamir_sample(fiat_shamir *self)
{
    return number_at(self->in->field == WEFT_M31
                         ? stwo_draw(&self->stwo, 1)
                         : challenger_sample(&self->plonky3, 1, self->in->degree),
                     0);
}

/* Lagrange's formula. */
matrix coefficients_of(const ring *in, matrix values)
{
    matrix sum = matrix_zero(values.rows, in->degree);
    for (uint32_t node = 0; node < values.rows; node++) {
        uint32_t basis[8] = {1};
        uint32_t divisor = 1;
        for (uint32_t other = 0; other < values.rows; other++) {
            for (size_t k = values.rows; other != node && k--;) {
                basis[k] =
                    mod_subtract(in, k ? basis[k - 1] : 0, mod_multiply(in, basis[k], other));
            }
            divisor = mod_multiply(in, divisor, other == node ? 1 : mod_subtract(in, node, other));
        }
        number scale =
            number_multiply(in, number_at(values, node), number_of(mod_invert(in, divisor)));
        for (size_t k = 0; k < values.rows; k++) {
            number_put(sum, k, number_horner(in, scale, number_of(basis[k]), number_at(sum, k)));
        }
    }
    return sum;
}

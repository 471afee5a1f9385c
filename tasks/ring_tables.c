/* Checking a lattice ring's parameters, and making its tables. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/bits.h"
#include "kernels/modular.h"
#include "tasks/ring.h"

/* Lattigo looks for a primitive root from here on. */
#define FIRST_GENERATOR 3

static weft_status check_modulus(const uint64_t *moduli, size_t index, size_t degree,
                                 weft_error *error)
{
    uint64_t q = moduli[index];
    if (q >> WEFT_RING_MAX_BITS) {
        return weft_fail(error, WEFT_INVALID, "the modulus %" PRIu64 " has %u bits; the most is %d",
                         q, log2_of(q) + 1, WEFT_RING_MAX_BITS);
    }
    if (!weft_is_prime(q)) {
        return weft_fail(error, WEFT_INVALID, "the modulus %" PRIu64 " is not prime", q);
    }
    if (q % (2 * degree) != 1) {
        return weft_fail(error, WEFT_INVALID,
                         "the modulus %" PRIu64
                         " is not 1 modulo %zu, so it has no NTT of degree %zu",
                         q, 2 * degree, degree);
    }
    for (size_t i = 0; i < index; i++) {
        if (moduli[i] == q) {
            return weft_fail(error, WEFT_INVALID, "the modulus %" PRIu64 " is given twice", q);
        }
    }
    return WEFT_OK;
}

static weft_status check_ring(size_t degree, const uint64_t *moduli, size_t count,
                              weft_error *error)
{
    if (!is_power_of_two(degree) || degree < WEFT_RING_MIN_DEGREE ||
        degree > WEFT_RING_MAX_DEGREE) {
        return weft_fail(error, WEFT_INVALID, "the degree %zu is not a power of two from %d to %d",
                         degree, WEFT_RING_MIN_DEGREE, WEFT_RING_MAX_DEGREE);
    }
    if (!moduli || !count || count > WEFT_RING_MAX_MODULI) {
        return weft_fail(error, WEFT_INVALID, "a ring takes from 1 to %d moduli",
                         WEFT_RING_MAX_MODULI);
    }
    weft_status status = WEFT_OK;
    for (size_t i = 0; !status && i < count; i++) {
        status = check_modulus(moduli, i, degree, error);
    }
    return status;
}

static size_t table_columns(uint64_t q)
{
    return q >> 50 ? RING_RAISED : RING_TABLE_COLUMNS;
}

/* Row j has root^reverse(j), as in the table of a domain of twice the degree. */
static uint64_t *make_table(size_t degree, uint64_t root, uint64_t q)
{
    uint64_t *table = aligned_alloc(64, table_columns(q) * degree * sizeof *table);
    uint64_t power = 1;
    for (size_t i = 0; table && i < degree; i++) {
        size_t row = reverse_bits(i, log2_of(degree));
        uint64_t quotient = (uint64_t)(((__uint128_t)power << 64) / q);
        uint64_t entries[RING_TABLE_COLUMNS] = {power, quotient, power + q, quotient >> 12};
        memcpy(&entries[RING_REAL], (double[]){(double)power, (double)power / (double)q},
               2 * sizeof(double));
        for (size_t column = 0; column < table_columns(q); column++) {
            table[column * degree + row] = entries[column];
        }
        power = weft_modular_multiply(power, root, q);
    }
    return table;
}

static bool prepare_prime(weft_ring *ring, size_t index, uint64_t q)
{
    size_t degree = ring->info.degree;
    uint64_t root =
        weft_modular_power(weft_primitive_root(q, FIRST_GENERATOR), (q - 1) / (2 * degree), q);
    /* Each of Newton's steps doubles the low bits that are right. */
    uint64_t inverse = q;
    while (inverse * q != 1) {
        inverse *= 2 - inverse * q;
    }
    ring->info.moduli[index] = q;
    ring->info.roots[index] = root;
    ring->primes[index] = (ring_prime){
        .modulus = {q, inverse, (UINT64_C(1) << 52) / q},
        .columns = table_columns(q),
        .radix = (0 - q) % q,
        .tables = {make_table(degree, root, q),
                   make_table(degree, weft_modular_invert(root, q), q)},
    };
    return ring->primes[index].tables[0] && ring->primes[index].tables[1];
}

weft_status weft_ring_create(weft_ring **ring, size_t degree, const uint64_t *moduli, size_t count,
                             weft_error *error)
{
    *ring = NULL;
    weft_status status = check_ring(degree, moduli, count, error);
    if (status) {
        return status;
    }
    weft_ring *made = calloc(1, sizeof *made);
    bool complete = made;
    for (size_t i = 0; complete && i < count; i++) {
        made->info.degree = degree;
        complete = prepare_prime(made, made->info.count++, moduli[i]);
    }
    if (!complete) {
        weft_ring_destroy(made);
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for a ring's tables");
    }
    *ring = made;
    return WEFT_OK;
}

void weft_ring_destroy(weft_ring *ring)
{
    for (size_t i = 0; ring && i < ring->info.count; i++) {
        free(ring->primes[i].tables[0]);
        free(ring->primes[i].tables[1]);
    }
    free(ring);
}

const weft_ring_info *weft_ring_describe(const weft_ring *ring)
{
    return &ring->info;
}

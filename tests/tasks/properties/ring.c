/* The block of weft/ring.h, with primes on both sides of every size at which its code changes. */
#include "weft/ring.h"

#include <inttypes.h>
#include <string.h>

#include "tests/support/reference/wide.h"
#include "tests/tasks/properties/properties.h"

#define MOST_PRIMES 3

/* It has to outlive the case's graph, so it goes when the next is drawn. */
static weft_ring *drawn;

static const weft_ring_info *draw_ring(size_t degree, size_t most_primes)
{
    static const unsigned sizes[] = {0, 31, 32, 48, 49, 49, 49, 50, 50, 50, 51, 52, 60, 61, 61};
    uint64_t primes[MOST_PRIMES];
    size_t count = 0;
    for (size_t wanted = random_between(1, most_primes); count < wanted;) {
        unsigned bits = RANDOM_ITEM(sizes);
        bool above = !bits || (bits < WEFT_RING_MAX_BITS && random_one_in(3));
        primes[count] = wide_prime(UINT64_C(1) << bits, 2 * degree, above);
        count += !memmem(primes, count * sizeof *primes, &primes[count], sizeof *primes);
    }
    for (size_t p = 0; p < count; p++) {
        note("modulo %" PRIu64, primes[p]);
    }
    weft_error error;
    weft_ring_destroy(drawn);
    require_success(weft_ring_create(&drawn, degree, primes, count, &error), &error);
    return weft_ring_describe(drawn);
}

/* Some polynomials modulo each prime. */
typedef struct residues {
    wide_matrix of[MOST_PRIMES];
} residues;

static matrix words_of(residues all)
{
    const weft_ring_info *info = weft_ring_describe(drawn);
    wide_matrix joined = wide_zeros(info->count * info->degree, all.of[0].columns);
    for (size_t p = 0; p < info->count; p++) {
        for (size_t c = 0; c < joined.columns; c++) {
            memcpy(wide_cell(joined, p * info->degree, c), wide_cell(all.of[p], 0, c),
                   info->degree * sizeof(uint64_t));
        }
    }
    return wide_words(joined);
}

static void examine_faults(const trial *self, weft_tile found)
{
    (void)self;
    for (size_t i = 0; i < found.rows; i++) {
        REQUIRE(!found.words[i], "task %zu finds a coefficient out of range", i);
    }
}

static void expect_result(trial *self, weft_ring_batch batch, const residues *operands,
                          size_t count, residues expected)
{
    weft_view views[WEFT_RING_OPERANDS] = {0};
    for (size_t i = 0; i < count; i++) {
        views[i] = trial_words(self, words_of(operands[i]));
    }
    note("operation %d on %zu of %zu x %zu x %zu, degree %zu", batch.operation, batch.count,
         batch.rows, batch.inner, batch.columns, expected.of[0].rows);
    weft_ring_result result =
        weft_ring_apply(self->graph, drawn, batch, views[0], views[1], views[2]);
    expect_words(self, "results", result.values, words_of(expected));
    self->examined = weft_output(self->graph, result.faults);
    self->examine = examine_faults;
}

static wide_matrix in_montgomery_form(wide_matrix given, uint64_t q)
{
    wide_matrix forms = wide_zeros(given.rows, given.columns);
    for (size_t i = 0; i < given.rows * given.columns; i++) {
        forms.values[i] = wide_product(given.values[i], 0 - q, q);
    }
    return forms;
}

void try_ring_transform(trial *self)
{
    unsigned log_degree = random_between(4, random_one_in(6) ? 16 : 12);
    const weft_ring_info *info =
        draw_ring((size_t)1 << log_degree, log_degree > 12 ? 1 : MOST_PRIMES);
    weft_ring_batch batch = {.count = random_size(log_degree > 11 ? 0 : (13 - log_degree) / 2)};
    bool converts = random_one_in(4);
    residues sides[2] = {0};
    for (size_t p = 0; p < info->count; p++) {
        uint64_t q = info->moduli[p];
        uint64_t psi = info->roots[p];
        wide_matrix given = sides[0].of[p] = wide_random(q, info->degree, batch.count);
        sides[1].of[p] = converts
                             ? in_montgomery_form(given, q)
                             : wide_evaluated(given, given.rows, wide_product(psi, psi, q), psi, q);
    }
    batch.operation = converts ? WEFT_RING_TO_MONTGOMERY : WEFT_RING_NTT;
    expect_result(self, batch, &sides[0], 1, sides[1]);
    batch.operation = converts ? WEFT_RING_FROM_MONTGOMERY : WEFT_RING_INVERSE_NTT;
    expect_result(self, batch, &sides[1], 1, sides[0]);
}

static wide_matrix multiplied(weft_ring_batch batch, wide_matrix first, wide_matrix second,
                              wide_matrix addends, uint64_t q)
{
    uint64_t scale = batch.operation == WEFT_RING_MULTIPLY ? 1 : wide_power(0 - q, q - 2, q);
    wide_matrix sums = wide_zeros(addends.rows, addends.columns);
    for (size_t entry = 0; entry < sums.columns; entry++) {
        size_t row = entry / batch.columns;
        size_t left = (batch.shares_first ? row % batch.rows : row) * batch.inner;
        size_t right = row / batch.rows * batch.inner * batch.columns + entry % batch.columns;
        for (size_t at = 0; at < sums.rows; at++) {
            uint64_t sum = 0;
            for (size_t k = 0; k < batch.inner; k++) {
                sum = wide_sum(sum,
                               wide_product(*wide_cell(first, at, left + k),
                                            *wide_cell(second, at, right + k * batch.columns), q),
                               q);
            }
            *wide_cell(sums, at, entry) = wide_sum(
                wide_product(sum, scale, q), batch.adds ? *wide_cell(addends, at, entry) : 0, q);
        }
    }
    return sums;
}

static weft_ring_batch draw_shape(weft_ring_operation operation)
{
    weft_ring_batch batch = {operation, .count = random_between(1, 3)};
    batch.rows = random_size(3);
    batch.columns = random_size(batch.rows > 4 ? 2 : 3);
    batch.inner = random_size(4);
    return batch;
}

void try_ring_product(trial *self)
{
    const weft_ring_info *info = draw_ring((size_t)1 << random_between(4, 6), 2);
    weft_ring_batch batch = draw_shape(WEFT_RING_MULTIPLY + random_one_in(2));
    batch.shares_first = random_one_in(2);
    batch.adds = random_one_in(2);
    size_t counts[] = {(batch.shares_first ? 1 : batch.count) * batch.rows * batch.inner,
                       batch.count * batch.inner * batch.columns,
                       batch.count * batch.rows * batch.columns};
    residues operands[WEFT_RING_OPERANDS] = {0};
    residues sums = {0};
    for (size_t p = 0; p < info->count; p++) {
        for (size_t i = 0; i < WEFT_RING_OPERANDS; i++) {
            operands[i].of[p] = wide_random(info->moduli[p], info->degree, counts[i]);
        }
        sums.of[p] = multiplied(batch, operands[0].of[p], operands[1].of[p], operands[2].of[p],
                                info->moduli[p]);
    }
    expect_result(self, batch, operands, 2 + batch.adds, sums);
}

/* A product with a short inner side has a low rank, and sparse factors move its pivots. */
void try_ring_rank(trial *self)
{
    const weft_ring_info *info = draw_ring((size_t)1 << random_between(4, 5), 2);
    weft_ring_batch batch = draw_shape(WEFT_RING_MULTIPLY);
    size_t entries = batch.rows * batch.columns;
    residues given = {0};
    residues ranks = {0};
    for (size_t p = 0; p < info->count; p++) {
        uint64_t q = info->moduli[p];
        wide_matrix first = wide_random(q, info->degree, batch.count * batch.rows * batch.inner);
        wide_matrix second =
            wide_random(q, info->degree, batch.count * batch.inner * batch.columns);
        given.of[p] =
            multiplied(batch, first, second, wide_zeros(info->degree, batch.count * entries), q);
        ranks.of[p] = wide_zeros(info->degree, batch.count);
        for (size_t i = 0; i < info->degree * batch.count; i++) {
            wide_matrix one = wide_zeros(batch.columns, batch.rows);
            for (size_t entry = 0; entry < entries; entry++) {
                one.values[entry] =
                    *wide_cell(given.of[p], i % info->degree, i / info->degree * entries + entry);
            }
            ranks.of[p].values[i] = wide_rank(one, q);
        }
    }
    batch.operation = WEFT_RING_RANK;
    batch.inner = 0;
    expect_result(self, batch, &given, 1, ranks);
}

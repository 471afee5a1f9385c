/* Verifying a lookup proof. docs/lookup.md says why these checks suffice. */
#include <stdlib.h>

#include "pipelines/common/verifier/multilinear.h"
#include "pipelines/lookup/proof.h"

typedef struct verifier {
    arithmetic in;
    const lookup_shape *shape;
    const lookup_proof *proof;
    weft_transcript transcript;
    element alpha;
    /* Beta, and then a side's part of GKR's point. */
    uint32_t point[WEFT_MAX_VARIABLES * LOOKUP_DEGREE];
    uint32_t gkr_point[WEFT_MAX_VARIABLES * LOOKUP_DEGREE];
    uint32_t claims[2 * SIDES * LOOKUP_DEGREE];
    weft_error *error;
} verifier;

static weft_status require(const verifier *self, bool holds, const char *otherwise)
{
    return holds ? WEFT_OK : weft_fail(self->error, WEFT_REJECTED, "%s", otherwise);
}

static weft_status draw_fingerprint(verifier *self)
{
    weft_status status = weft_lookup_start(&self->transcript, self->shape, self->error);
    for (size_t side = 0; !status && side < SIDES; side++) {
        status = weft_whir_observe_cap(&self->transcript, self->proof->roots[side], 1, self->error);
    }
    if (status) {
        return status;
    }
    bool worked =
        weft_transcript_check_witness(&self->transcript, self->shape->work, *self->proof->witness);
    self->alpha = element_sample(&self->in, &self->transcript);
    for (size_t i = 0; i < (size_t)self->shape->values.log_columns * LOOKUP_DEGREE; i++) {
        self->point[i] = weft_transcript_sample(&self->transcript);
    }
    return require(self, worked, "the proof of work before the fingerprints fails");
}

/* Multiplied out, the equation is one of polynomials in the challenges. So a denominator of zero is
 * one more of the roots that the security counts, and needs no check. */
static weft_status check_sums(verifier *self)
{
    const arithmetic *in = &self->in;
    const uint32_t *outputs = self->proof->gkr;
    weft_gkr_batch batch = lookup_batch(self->shape);
    weft_status status =
        weft_gkr_reduce(self->gkr_point, self->claims, &batch, outputs,
                        (weft_host_challenger){.transcript = &self->transcript}, self->error);
    element looked_up = element_multiply(in, element_in(in, outputs, NUMERATOR(SIDE_VALUES)),
                                         element_in(in, outputs, DENOMINATOR(SIDE_TABLE)));
    element provided = element_multiply(in, element_in(in, outputs, NUMERATOR(SIDE_TABLE)),
                                        element_in(in, outputs, DENOMINATOR(SIDE_VALUES)));
    return status ? status
                  : require(self, element_equal(looked_up, provided),
                            "the sums over the values and over the table differ");
}

/* Puts a side's coordinates after beta, and returns where they start. */
static const uint32_t *aim_at(verifier *self, size_t side)
{
    size_t variables = self->shape->circuits[side].variables;
    return memcpy(self->point + (size_t)self->shape->values.log_columns * LOOKUP_DEGREE,
                  self->gkr_point + (self->shape->gkr.point - variables) * LOOKUP_DEGREE,
                  variables * LOOKUP_DEGREE * sizeof *self->point);
}

/* Whether GKR's claim about a side's fingerprints goes with this value of its stack. */
static bool is_fingerprint(const verifier *self, size_t side, element value)
{
    return element_equal(element_in(&self->in, self->claims, DENOMINATOR(side)),
                         element_add(&self->in, self->alpha, value));
}

static weft_status open_side(verifier *self, size_t side, const uint32_t *point)
{
    return weft_whir_check(&self->transcript, &self->shape->openings[side],
                           &self->proof->openings[side], self->proof->roots[side], point,
                           self->error);
}

static element opened(const verifier *self, size_t side)
{
    return element_in(&self->in, self->proof->openings[side].values, 0);
}

static weft_status check_values(verifier *self)
{
    aim_at(self, SIDE_VALUES);
    weft_status status = require(self, is_fingerprint(self, SIDE_VALUES, opened(self, SIDE_VALUES)),
                                 "the sum is over other values than the committed ones");
    return status ? status : open_side(self, SIDE_VALUES, self->point);
}

static weft_status check_multiplicities(verifier *self)
{
    element claimed = element_in(&self->in, self->claims, NUMERATOR(SIDE_TABLE));
    weft_status status = require(self, element_equal(claimed, opened(self, SIDE_TABLE)),
                                 "the sum has other multiplicities than the committed ones");
    return status ? status : open_side(self, SIDE_TABLE, aim_at(self, SIDE_TABLE));
}

/* The table's stack at the point: runs of rows are combined in vectors, and then one run's rows. */
static weft_status check_table(verifier *self)
{
    const arithmetic *in = &self->in;
    const weft_lookup_table *table = self->shape->table;
    unsigned variables = table->shape.log_columns + table->shape.log_rows;
    unsigned low =
        (unsigned)size_min(table->shape.log_rows, size_max(variables / 2, log2_of(VECTOR_ROWS)));
    unsigned high = variables - low;
    size_t rows = two_to(low);
    size_t runs = table->shape.columns << (table->shape.log_rows - low);
    element point[WEFT_MAX_VARIABLES];
    aim_at(self, SIDE_TABLE);
    for (size_t i = 0; i < variables; i++) {
        point[i] = element_in(in, self->point, i);
    }
    element *eq = malloc(size_max(rows, two_to(high)) * sizeof *eq);
    uint32_t *words = malloc((runs + rows) * LOOKUP_DEGREE * sizeof *words);
    if (!eq || !words) {
        free(eq);
        free(words);
        return weft_fail(self->error, WEFT_EXHAUSTED, "out of memory for the verifier");
    }
    weft_tile weights = {words, runs, runs, LOOKUP_DEGREE};
    weft_tile combined = {words + runs * LOOKUP_DEGREE, rows, rows, LOOKUP_DEGREE};
    eq_table(in, eq, point, high);
    for (size_t i = 0; i < runs; i++) {
        element_put(weights, i, eq[i]);
    }
    (rows < VECTOR_ROWS ? in->scalar : in->vector)
        ->combine(combined, (weft_tile){table->words, rows, rows, runs}, weights);
    eq_table(in, eq, point + high, low);
    element value = {{0}};
    for (size_t i = 0; i < rows; i++) {
        value = element_horner(in, eq[i], element_at(combined, i), value);
    }
    free(eq);
    free(words);
    return require(self, is_fingerprint(self, SIDE_TABLE, value), "the sum is over another table");
}

static weft_status check(const lookup_shape *shape, const lookup_proof *proof,
                         const uint8_t *commitment, weft_error *error)
{
    verifier self = {arithmetic_of(shape->parameters.field, LOOKUP_DEGREE), shape, proof,
                     .error = error};
    uint8_t found[WEFT_COMMITMENT_SIZE];
    weft_status status = weft_lookup_commitment(found, &shape->parameters, shape->values,
                                                proof->roots[SIDE_VALUES], error);
    status = status ? status
                    : require(&self, memcmp(found, commitment, sizeof found) == 0,
                              "the proof is for another commitment");
    status = status ? status : draw_fingerprint(&self);
    status = status ? status : check_sums(&self);
    status = status ? status : check_values(&self);
    status = status ? status : check_multiplicities(&self);
    return status ? status : check_table(&self);
}

weft_status weft_lookup_verify(weft_lookup_info *info, const weft_lookup_table *table,
                               const uint8_t commitment[WEFT_COMMITMENT_SIZE], const uint8_t *bytes,
                               size_t size, unsigned security, weft_error *error)
{
    lookup_shape shape;
    weft_status status = weft_lookup_read_header(&shape, table, bytes, size, error);
    if (status) {
        return status;
    }
    if (shape.bits < security) {
        return weft_fail(error, WEFT_REJECTED,
                         "the proof has %u bits of security, and %u are required",
                         (unsigned)shape.bits, security);
    }
    uint32_t *storage = malloc(size);
    if (!storage) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the proof");
    }
    lookup_proof proof;
    status = weft_lookup_decode(&proof, storage, &shape, bytes, size, error);
    status = status ? status : check(&shape, &proof, commitment, error);
    free(storage);
    if (!status && info) {
        *info = (weft_lookup_info){shape.values.rows, shape.parameters.hash, shape.bits};
    }
    return status;
}

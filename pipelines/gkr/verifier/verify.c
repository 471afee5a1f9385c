/* The GKR verifier: from the claims about the outputs to claims about the inputs. */
#include "pipelines/gkr/circuit.h"
#include "pipelines/gkr/verifier/host.h"
#include "weft/gkr.h"

typedef struct verifier {
    host host;
    const weft_gkr_batch *batch;
    unsigned layers;
    const uint32_t *next; /* of the proof */
    uint32_t *claims;
    element point[WEFT_MAX_VARIABLES];
    /* Of the current layer. */
    unsigned layer;
    element alpha, lambda;
    element challenges[WEFT_MAX_VARIABLES];
} verifier;

static const uint32_t *take(verifier *self, size_t count)
{
    const uint32_t *words = self->next;
    self->next += count * self->host.in.degree;
    return words;
}

/* An instance joins at this layer, and sits out as many rounds of each. */
static unsigned first_layer(const verifier *self, size_t instance)
{
    return self->layers - self->batch->instances[instance].variables;
}

static size_t claim_count(const verifier *self, size_t instance)
{
    return claims_of(self->batch->instances[instance].kind);
}

/* Observes the claims, draws alpha and lambda, and returns the sum that the rounds are to prove. */
static element begin_layer(verifier *self)
{
    const arithmetic *in = &self->host.in;
    size_t row = 0;
    for (size_t i = 0; i < self->batch->count; row += claim_count(self, i++)) {
        if (first_layer(self, i) <= self->layer) {
            weft_host_observe(&self->host, self->claims + row * in->degree, claim_count(self, i),
                              false);
        }
    }
    self->alpha = weft_host_sample(&self->host);
    self->lambda = weft_host_sample(&self->host);
    element sum = {{0}};
    for (size_t i = self->batch->count; i--;) {
        row -= claim_count(self, i);
        if (first_layer(self, i) > self->layer) {
            continue;
        }
        element claim = element_in(in, self->claims, row);
        if (claim_count(self, i) == 2) {
            claim = element_horner(in, element_in(in, self->claims, row + 1), self->lambda, claim);
        }
        for (unsigned idle = first_layer(self, i); idle--;) {
            claim = element_add(in, claim, claim);
        }
        sum = element_horner(in, sum, self->alpha, claim);
    }
    return sum;
}

static weft_status check_rounds(verifier *self, element *sum, weft_error *error)
{
    const arithmetic *in = &self->host.in;
    for (unsigned round = 0; round < self->layer; round++) {
        const uint32_t *polynomial = take(self, POLYNOMIAL_ROWS);
        weft_host_observe(&self->host, polynomial, POLYNOMIAL_ROWS, true);
        element x = self->challenges[round] = weft_host_sample(&self->host);
        element ends = element_in(in, polynomial, 0);
        element value = {{0}};
        for (size_t k = POLYNOMIAL_ROWS; k--;) {
            ends = element_add(in, ends, element_in(in, polynomial, k));
            value = element_horner(in, value, x, element_in(in, polynomial, k));
        }
        if (!element_equal(ends, *sum)) {
            return weft_fail(error, WEFT_REJECTED,
                             "GKR: round %u of layer %u does not sum to its claim", round,
                             self->layer);
        }
        *sum = value;
    }
    return WEFT_OK;
}

/* The product, or the fractions' numerator plus lambda times their denominator. */
static element gate_value(const verifier *self, const uint32_t *mask, size_t claims)
{
    const arithmetic *in = &self->host.in;
    element left = element_in(in, mask, 2 * claims - 2);
    element right = element_in(in, mask, 2 * claims - 1);
    if (claims == 1) {
        return element_multiply(in, left, right);
    }
    element second = element_horner(in, right, self->lambda, element_in(in, mask, 1));
    return element_horner(in, element_in(in, mask, 0), right, element_multiply(in, second, left));
}

/* Observes the masks, and returns what they make of the summand at the challenges. */
static element evaluate_masks(verifier *self)
{
    const arithmetic *in = &self->host.in;
    element one = {{in->one}};
    element eq_from[WEFT_MAX_VARIABLES + 1];
    eq_from[self->layer] = one;
    for (unsigned k = self->layer; k--;) {
        element x = self->challenges[k], y = self->point[k];
        element neither =
            element_multiply(in, element_subtract(in, one, x), element_subtract(in, one, y));
        eq_from[k] = element_multiply(in, eq_from[k + 1], element_horner(in, x, y, neither));
    }
    element value = {{0}};
    element power = one;
    for (size_t i = 0; i < self->batch->count; i++) {
        if (first_layer(self, i) <= self->layer) {
            const uint32_t *mask = take(self, 2 * claim_count(self, i));
            weft_host_observe(&self->host, mask, 2 * claim_count(self, i), false);
            element weight = element_multiply(in, power, eq_from[first_layer(self, i)]);
            value = element_horner(in, gate_value(self, mask, claim_count(self, i)), weight, value);
            power = element_multiply(in, power, self->alpha);
        }
    }
    return value;
}

static void move_to_next_layer(verifier *self, const uint32_t *masks)
{
    const arithmetic *in = &self->host.in;
    element x = self->challenges[self->layer] = weft_host_sample(&self->host);
    memcpy(self->point, self->challenges, (self->layer + 1) * sizeof *self->point);
    for (size_t i = 0, row = 0, at = 0; i < self->batch->count; row += claim_count(self, i++)) {
        for (size_t c = 0; first_layer(self, i) <= self->layer && c < claim_count(self, i); c++) {
            element left = element_in(in, masks, at++);
            element slope = element_subtract(in, element_in(in, masks, at++), left);
            element_store(in, self->claims, row + c, element_horner(in, slope, x, left));
        }
    }
}

static weft_status check_layer(verifier *self, weft_error *error)
{
    element sum = begin_layer(self);
    weft_status status = check_rounds(self, &sum, error);
    if (status) {
        return status;
    }
    const uint32_t *masks = self->next;
    if (!element_equal(evaluate_masks(self), sum)) {
        return weft_fail(error, WEFT_REJECTED, "GKR: the gates of layer %u do not give its sum",
                         self->layer);
    }
    move_to_next_layer(self, masks);
    return WEFT_OK;
}

/* No caller has a commitment to check these against. */
static weft_status check_singles(const verifier *self, weft_error *error)
{
    const arithmetic *in = &self->host.in;
    for (size_t i = 0, row = 0; i < self->batch->count; row += claim_count(self, i++)) {
        if (self->batch->instances[i].kind == WEFT_LOGUP_SINGLES &&
            !element_equal(element_in(in, self->claims, row), (element){{in->one}})) {
            return weft_fail(error, WEFT_REJECTED, "GKR: the numerators of instance %zu are not 1",
                             i);
        }
    }
    return WEFT_OK;
}

weft_status weft_gkr_reduce(uint32_t *point, uint32_t *claims, const weft_gkr_batch *batch,
                            const uint32_t *proof, weft_host_challenger challenger,
                            weft_error *error)
{
    weft_gkr_sizes sizes;
    verifier self = {.batch = batch, .next = proof, .claims = claims};
    weft_status status = weft_gkr_measure(&sizes, batch, error);
    if (!status) {
        status =
            weft_host_start(&self.host, batch->field, batch->extension_degree, challenger, error);
    }
    status = status ? status : weft_host_accept(&self.host, proof, sizes.proof, "the proof", error);
    if (status) {
        return status;
    }
    self.layers = (unsigned)sizes.point;
    memcpy(claims, take(&self, sizes.claims),
           sizes.claims * batch->extension_degree * sizeof *claims);
    for (; !status && self.layer < self.layers; self.layer++) {
        status = check_layer(&self, error);
    }
    for (unsigned k = 0; k < self.layers; k++) {
        element_store(&self.host.in, point, k, self.point[k]);
    }
    return status ? status : check_singles(&self, error);
}

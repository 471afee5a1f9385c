/* A GKR prover that evaluates each round's polynomial at four points. */
#include "tests/support/check.h"
#include "tests/support/reference/multilinear.h"

typedef struct instance {
    circuit_layer layers[WEFT_MAX_VARIABLES + 1]; /* by their variables */
    size_t first_layer;
    matrix claims;
    circuit_layer table; /* of this layer, with some variables fixed */
    matrix eq;
} instance;

typedef struct prover {
    const ring *in;
    fiat_shamir *channel;
    instance *instances;
    size_t count, layer;
    reference_proof made;
    number alpha, lambda;
} prover;

static matrix append(prover *self, size_t rows)
{
    self->made.proof.rows += rows;
    return matrix_rows(self->made.proof, self->made.proof.rows - rows, rows);
}

static circuit_layer layer_fix(const ring *in, circuit_layer layer, number x)
{
    return (circuit_layer){layer.kind, table_fix(in, layer.numerators, x),
                           table_fix(in, layer.values, x)};
}

/* The sum over the gates of eq times their product, or their numerator plus lambda times it. */
static number weighted_sum(const prover *self, circuit_layer table, matrix eq)
{
    circuit_layer gates = layer_next(self->in, table);
    number sum = {{0}};
    for (size_t gate = 0; gate < eq.rows; gate++) {
        number value = number_at(gates.values, gate);
        if (gates.numerators.rows) {
            value = number_horner(self->in, value, self->lambda, number_at(gates.numerators, gate));
        }
        sum = number_horner(self->in, value, number_at(eq, gate), sum);
    }
    return sum;
}

/* The batch's sum over the variables after this round's, which is x. */
static number round_value(const prover *self, size_t round, number x)
{
    const ring *in = self->in;
    number sum = {{0}};
    for (const instance *own = self->instances + self->count; own-- != self->instances;) {
        if (own->first_layer > self->layer) {
            continue;
        }
        number value =
            own->first_layer <= round
                ? weighted_sum(self, layer_fix(in, own->table, x), table_fix(in, own->eq, x))
                : number_multiply(in, weighted_sum(self, own->table, own->eq),
                                  number_of(1U << (own->first_layer - round - 1)));
        sum = number_horner(in, sum, self->alpha, value);
    }
    return sum;
}

static bool is_zero(number x)
{
    return !(x.c[0] | x.c[1] | x.c[2] | x.c[3] | x.c[4]);
}

/* `shift` is added to the polynomial. */
static number prove_round(prover *self, size_t round, number shift)
{
    const ring *in = self->in;
    matrix values = matrix_zero(4, in->degree);
    for (uint32_t x = 0; x < 4; x++) {
        number_put(values, x, number_add(in, round_value(self, round, number_of(x)), shift));
    }
    matrix coefficients = coefficients_of(in, values);
    matrix sent = append(self, 4);
    for (size_t k = 0; k < 4; k++) {
        number_put(sent, k, number_at(coefficients, k));
    }
    while (in->field == WEFT_M31 && sent.rows && is_zero(number_at(sent, sent.rows - 1))) {
        sent.rows--;
    }
    fiat_shamir_observe(self->channel, sent);
    number x = fiat_shamir_sample(self->channel);
    for (instance *own = self->instances; own < self->instances + self->count; own++) {
        if (own->first_layer <= round) {
            own->table = layer_fix(in, own->table, x);
            own->eq = table_fix(in, own->eq, x);
        }
    }
    return x;
}

static void begin_layer(prover *self)
{
    for (instance *own = self->instances; own < self->instances + self->count; own++) {
        if (own->first_layer <= self->layer) {
            size_t variables = self->layer - own->first_layer;
            fiat_shamir_observe(self->channel, own->claims);
            own->table = own->layers[variables + 1];
            own->eq = table_eq(self->in, matrix_rows(self->made.point, own->first_layer, variables),
                               number_of(1));
        }
    }
    self->alpha = fiat_shamir_sample(self->channel);
    self->lambda = fiat_shamir_sample(self->channel);
}

static void finish_layer(prover *self, bool doubles)
{
    size_t row = self->made.proof.rows;
    for (instance *own = self->instances; own < self->instances + self->count; own++) {
        if (own->first_layer > self->layer) {
            continue;
        }
        matrix mask = append(self, 2 * own->claims.rows);
        for (size_t side = 0; side < 2; side++) {
            matrix numerators = own->table.numerators;
            number value = number_at(own->table.values, side);
            bool false_one = doubles && !side && own == self->instances;
            number_put(mask, side, numerators.rows ? number_at(numerators, side) : number_of(1));
            number_put(mask, mask.rows - 2 + side,
                       false_one ? number_add(self->in, value, value) : value);
        }
        fiat_shamir_observe(self->channel, mask);
    }
    number x = fiat_shamir_sample(self->channel);
    number_put(self->made.point, self->layer, x);
    for (instance *own = self->instances; own < self->instances + self->count; own++) {
        for (size_t c = 0; own->first_layer <= self->layer && c < own->claims.rows; c++, row += 2) {
            matrix line = matrix_rows(self->made.proof, row, 2);
            number_put(own->claims, c, number_at(table_fix(self->in, line, x), 0));
        }
    }
}

static void evaluate_circuit(prover *self, instance *own, circuit_layer input, bool doubles)
{
    size_t variables = (size_t)__builtin_ctzll(input.values.rows);
    own->first_layer = self->made.point.rows - variables;
    for (own->layers[variables] = input; variables; variables--) {
        own->layers[variables - 1] = layer_next(self->in, own->layers[variables]);
    }
    size_t claims = input.kind == WEFT_GRAND_PRODUCT ? 1 : 2;
    self->made.claims.rows += claims;
    own->claims = matrix_rows(self->made.claims, self->made.claims.rows - claims, claims);
    matrix output = append(self, claims);
    for (size_t c = 0; c < claims; c++) {
        number x = number_at(c + 1 < claims ? own->layers[0].numerators : own->layers[0].values, 0);
        x = doubles ? number_add(self->in, x, x) : x;
        number_put(output, c, x);
        number_put(own->claims, c, x);
    }
}

reference_proof gkr_by_definition(fiat_shamir *channel, const circuit_layer *inputs, size_t count,
                                  gkr_cheat cheat)
{
    const ring *in = channel->in;
    size_t layers = 0;
    for (size_t i = 0; i < count; i++) {
        while (inputs[i].values.rows > (size_t)1 << layers) {
            layers++;
        }
    }
    prover self = {in, channel, keep(count, sizeof(instance)), count,
                   .made = {matrix_zero((layers + 1) * (2 * layers + 4 * count), in->degree),
                            matrix_zero(layers, in->degree), matrix_zero(2 * count, in->degree)}};
    self.made.proof.rows = self.made.claims.rows = 0;
    for (size_t i = 0; i < count; i++) {
        evaluate_circuit(&self, &self.instances[i], inputs[i], cheat && !i);
    }
    for (; self.layer < layers; self.layer++) {
        begin_layer(&self);
        number error = {{0}};
        if (cheat == GKR_FALSE_ROUNDS && self.layer) {
            const instance *first = self.instances;
            error = number_subtract(in, number_at(first->claims, 0),
                                    weighted_sum(&self, first->table, first->eq));
        }
        for (size_t round = 0; round < self.layer; round++) {
            error = number_multiply(in, error, number_of(mod_invert(in, 2)));
            number_put(self.made.point, round, prove_round(&self, round, error));
        }
        finish_layer(&self, cheat && !self.layer);
    }
    return self.made;
}

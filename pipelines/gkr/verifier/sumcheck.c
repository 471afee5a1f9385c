/* The verifier's side of the general sumcheck. */
#include "pipelines/gkr/verifier/host.h"

/* 1/k, for a small k: (j p + 1) / k for the j that makes it whole. */
static element reciprocal(const arithmetic *in, unsigned k)
{
    uint64_t multiple = 1;
    while (multiple % k) {
        multiple += in->modulus;
    }
    return (element){{(uint32_t)(multiple / k * in->one % in->modulus)}};
}

/* Newton's form at the nodes 0 to d - 1, whose last coefficient is the leading one. */
static element evaluate(const arithmetic *in, const uint32_t *sums, unsigned degree, element claim,
                        element x)
{
    element terms[WEFT_MAX_SUM_FACTORS + 1] = {element_in(in, sums, 0)};
    terms[1] = element_subtract(in, claim, terms[0]);
    for (unsigned node = 2; node < degree; node++) {
        terms[node] = element_in(in, sums, node);
    }
    /* A line has no leading coefficient in the proof, and takes the node 1 for it. */
    unsigned last = degree > 1 ? degree - 1 : 1;
    for (unsigned order = 1; order <= last; order++) {
        for (unsigned node = last; node >= order; node--) {
            element difference = element_subtract(in, terms[node], terms[node - 1]);
            terms[node] = element_multiply(in, difference, reciprocal(in, order));
        }
    }
    element value = degree > 1 ? element_in(in, sums, 1) : terms[1];
    for (unsigned node = degree; node--;) {
        element at = {{(uint32_t)((uint64_t)node * in->one % in->modulus)}};
        value = element_horner(in, value, element_subtract(in, x, at), terms[node]);
    }
    return value;
}

weft_status weft_sumcheck_reduce(uint32_t *point, uint32_t *claim, weft_sumcheck_shape shape,
                                 const uint32_t *proof, weft_host_challenger challenger,
                                 weft_error *error)
{
    if (!shape.degree || shape.degree > WEFT_MAX_SUM_FACTORS ||
        shape.variables > WEFT_MAX_VARIABLES) {
        return weft_fail(error, WEFT_INVALID,
                         "a sum has a degree from 1 to 4, and at most 30 variables");
    }
    host self;
    size_t count = (size_t)shape.variables * shape.degree;
    weft_status status =
        weft_host_start(&self, shape.field, shape.extension_degree, challenger, error);
    status = status ? status : weft_host_accept(&self, claim, 1, "the claim", error);
    status = status ? status : weft_host_accept(&self, proof, count, "the proof", error);
    for (unsigned round = 0; !status && round < shape.variables; round++) {
        const arithmetic *in = &self.in;
        const uint32_t *sums = proof + (size_t)round * shape.degree * in->degree;
        weft_host_observe(&self, sums, shape.degree, false);
        element x = weft_host_sample(&self);
        element_store(in, point, round, x);
        element_store(in, claim, 0, evaluate(in, sums, shape.degree, element_in(in, claim, 0), x));
    }
    return status;
}

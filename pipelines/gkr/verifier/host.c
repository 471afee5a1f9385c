#include "pipelines/gkr/verifier/host.h"

#include "tasks/multilinear.h"
#include "tasks/transcript.h"

weft_status weft_host_start(host *self, weft_field field, unsigned degree,
                            weft_host_challenger challenger, weft_error *error)
{
    const char *problem = weft_extension_problem(field, degree);
    if (problem) {
        return weft_fail(error, WEFT_INVALID, "%s", problem);
    }
    self->challenger = challenger;
    if (field == WEFT_M31) {
        self->in = (arithmetic){field, weft_m31_scalar.field.modulus, .one = 1, .degree = degree,
                                .scalar = &weft_m31_scalar};
        return challenger.blake2s && !challenger.transcript
                   ? WEFT_OK
                   : weft_fail(error, WEFT_INVALID, "M31 needs a Blake2s channel, and no other");
    }
    self->in = arithmetic_of(field, degree);
    if (challenger.blake2s || !challenger.transcript ||
        challenger.transcript->hasher.target.field != field) {
        return weft_fail(error, WEFT_INVALID, "%s needs a transcript of that field, and no other",
                         weft_field_describe(field)->name);
    }
    return WEFT_OK;
}

weft_status weft_host_accept(const host *self, const uint32_t *words, size_t count,
                             const char *what, weft_error *error)
{
    for (size_t i = 0; i < count * self->in.degree; i++) {
        if (words[i] >= self->in.modulus) {
            return weft_fail(error, WEFT_INVALID, "element %zu of %s is not in the field",
                             i / self->in.degree, what);
        }
    }
    return WEFT_OK;
}

void weft_host_observe(const host *self, const uint32_t *words, size_t count, bool trimmed)
{
    if (self->challenger.transcript) {
        weft_transcript_observe(self->challenger.transcript, words, count * self->in.degree);
        return;
    }
    while (trimmed && count && element_is_zero(element_in(&self->in, words, count - 1))) {
        count--;
    }
    weft_blake2s_mix(self->challenger.blake2s, words, count * self->in.degree);
}

element weft_host_sample(const host *self)
{
    element x = {{0}};
    if (self->challenger.blake2s) {
        weft_blake2s_draw(x.c, self->challenger.blake2s, 1);
        return x;
    }
    for (unsigned k = 0; k < self->in.degree; k++) {
        x.c[k] = weft_transcript_sample(self->challenger.transcript);
    }
    return x;
}

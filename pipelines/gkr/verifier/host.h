/* The arithmetic and the transcript of a verifier, in any field that tables have. */
#ifndef WEFT_PIPELINES_GKR_VERIFIER_HOST_H
#define WEFT_PIPELINES_GKR_VERIFIER_HOST_H

#include "pipelines/common/verifier/arithmetic.h"
#include "weft/sumcheck.h"

/* For M31, `in` serves only to add, subtract and multiply elements. */
typedef struct host {
    arithmetic in;
    weft_host_challenger challenger;
} host;

weft_status weft_host_start(host *self, weft_field field, unsigned degree,
                            weft_host_challenger challenger, weft_error *error);

/* Requires that `count` elements have only words below the modulus. */
weft_status weft_host_accept(const host *self, const uint32_t *words, size_t count,
                             const char *what, weft_error *error);

/* See weft_challenger_observe. */
void weft_host_observe(const host *self, const uint32_t *words, size_t count, bool trimmed);
element weft_host_sample(const host *self);

static inline void element_store(const arithmetic *in, uint32_t *words, size_t index, element x)
{
    memcpy(words + index * in->degree, x.c, in->degree * sizeof *words);
}

#endif

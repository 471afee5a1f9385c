/* All that the parameters and the number of variables and points fix about a proof. */
#ifndef WEFT_PIPELINES_WHIR_SHAPE_H
#define WEFT_PIPELINES_WHIR_SHAPE_H

#include "kernels/bits.h"
#include "weft/whir.h"

/* A polynomial of this many variables or fewer is sent whole. */
#define WHIR_FINAL_VARIABLES 6
#define WHIR_MAX_STAGES (WEFT_MAX_VARIABLES - WHIR_FINAL_VARIABLES)
#define WHIR_MAX_SAMPLES 4

/* One commitment: it is sampled outside its domain, folded by a sumcheck, and then queried. */
typedef struct whir_stage {
    unsigned variables, fold, log_blowup;
    unsigned degree; /* of its elements: 1 in the first stage */
    unsigned log_leaves, levels;
    size_t cap; /* digests */
    unsigned samples;
    unsigned fold_work, query_work; /* bits of grinding */
    size_t draws;                   /* the queries that the security calls for */
    size_t queries;                 /* those, or else all the leaves in order */
} whir_stage;

typedef struct whir_shape {
    weft_whir_parameters parameters; /* resolved */
    weft_field field;
    unsigned degree; /* of the extension */
    unsigned variables;
    size_t points;
    size_t stage_count;
    whir_stage stages[WHIR_MAX_STAGES];
    unsigned final_variables, final_work;
    double error;     /* the sum of all the errors but a collision of the hash */
    double list_bits; /* how many polynomials the commitment may stand for */
} whir_shape;

static inline bool opens_every_leaf(const whir_stage *stage)
{
    return stage->queries == two_to(stage->log_leaves);
}

static inline size_t whir_leaf_words(const whir_stage *stage)
{
    return (size_t)stage->degree << stage->fold;
}

/* Holds only `error` to the level that is asked for. */
weft_status weft_whir_shape_of(whir_shape *shape, const weft_whir_parameters *parameters,
                               unsigned variables, size_t points, weft_error *error);

/* Also holds the hash to it. */
weft_status weft_whir_accept(whir_shape *shape, const weft_whir_parameters *parameters,
                             unsigned variables, size_t points, weft_error *error);

/* Given the folds and blowups, works out the samples, queries and work, and what they come to.
 * Returns why Plonky3 would refuse them, or NULL. */
const char *weft_whir_secure(whir_shape *shape);

/* Half the bits of a digest. */
double weft_collision_bits(weft_field field, weft_hash hash);

/* What the transcript observes before each part of the protocol. It is far smaller than a STARK's
 * may be: a head of 36 words, then 4 for each of at most 16 numbers and 3 more for each stage. */
typedef struct whir_separator {
    uint32_t words[36 + 4 * (16 + 3 * WHIR_MAX_STAGES)];
    size_t count;
} whir_separator;

whir_separator weft_whir_commitment_separator(weft_field field);
whir_separator weft_whir_sample_separator(const whir_shape *shape);
whir_separator weft_whir_value_separator(const whir_shape *shape);
whir_separator weft_whir_separator(const whir_shape *shape);
whir_separator weft_whir_batching_separator(const whir_shape *shape);
whir_separator weft_whir_sumcheck_separator(const whir_shape *shape, unsigned rounds,
                                            unsigned work);

#endif

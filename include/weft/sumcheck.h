/* The sumcheck protocol, for sums of products of tables. See weft/multilinear.h for the terms. */
#ifndef WEFT_SUMCHECK_H
#define WEFT_SUMCHECK_H

#include "weft/blake2s.h"
#include "weft/multilinear.h"
#include "weft/transcript.h"

/* The sum, over the hypercube and over the products, of a coefficient times the product. Its
 * degree d in each variable is the largest count of factors. */
typedef struct weft_sum {
    weft_field field;
    unsigned extension_degree;
    size_t table_count, product_count;
    weft_view tables[WEFT_MAX_SUM_TABLES]; /* of one height; base and extension may mix */
    weft_product products[WEFT_MAX_SUM_PRODUCTS];
    weft_view coefficients; /* a row of the extension for each product; empty for ones */
} weft_sum;

/* One round, in one pass over the tables. Unless `challenge` is empty, it first fixes their first
 * variable to that row, and puts the new tables in `sum`. A variable must be left after that.
 *
 * Let h(X) be the sum with X for that variable. The result has d rows: h(0), then the coefficient
 * of X^d, then h(2) to h(d - 1). With the claim h(0) + h(1), they determine h. */
WEFT_API weft_view weft_round_sums(weft_graph *graph, weft_sum *sum, weft_view challenge);

/* The transcript of a protocol: for M31 the first member, and for other fields the second. */
typedef struct weft_challenger {
    weft_view blake2s;
    const weft_channel *channel;
} weft_challenger;

typedef struct weft_host_challenger {
    weft_blake2s_channel *blake2s;
    weft_transcript *transcript;
} weft_host_challenger;

typedef struct weft_sumcheck_views {
    weft_view proof;  /* the d rows of each round, which are observed before its challenge */
    weft_view point;  /* the challenges */
    weft_view values; /* of each table at the point */
} weft_sumcheck_views;

/* All the rounds. The caller has put the tables' commitments and the claim in the transcript. */
WEFT_API weft_sumcheck_views weft_sumcheck(weft_graph *graph, const weft_sum *sum,
                                           weft_challenger challenger);

typedef struct weft_sumcheck_shape {
    weft_field field;
    unsigned extension_degree;
    unsigned variables;
    unsigned degree; /* d */
} weft_sumcheck_shape;

/* The verifier's side. It replaces `claim`, the sum, by what the summand must be at `point`, and
 * **the caller must check that**. All three hold elements row by row, in the form of buffers. */
WEFT_API weft_status weft_sumcheck_reduce(uint32_t *point, uint32_t *claim,
                                          weft_sumcheck_shape shape, const uint32_t *proof,
                                          weft_host_challenger challenger, weft_error *error);

#endif

/* What the prover's graph leaves for the proof. */
#ifndef WEFT_PIPELINES_WHIR_RECORD_H
#define WEFT_PIPELINES_WHIR_RECORD_H

#include "pipelines/whir/shape.h"
#include "weft/commit.h"

struct weft_whir {
    weft_whir_parameters asked;
    weft_view table;
    weft_domain *domain;
    const weft_hasher *hasher;
    const weft_tree *tree;
};

typedef struct sumcheck_views {
    weft_view sums[WEFT_WHIR_MAX_FOLD], witnesses[WEFT_WHIR_MAX_FOLD];
} sumcheck_views;

typedef struct stage_views {
    weft_view cap, answers[WHIR_MAX_SAMPLES];
    sumcheck_views sumcheck;
    weft_view witness, indices;
    weft_answers queried;
} stage_views;

/* Every view is an output, or empty. */
struct weft_whir_opening {
    whir_shape shape;
    stage_views stages[WHIR_MAX_STAGES];
    weft_view final_table;
    sumcheck_views final_sumcheck;
    weft_view values;
};

#endif

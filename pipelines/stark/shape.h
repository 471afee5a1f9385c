/* All that the AIR, the heights and the parameters fix about a proof, for prover and verifier. */
#ifndef WEFT_PIPELINES_STARK_SHAPE_H
#define WEFT_PIPELINES_STARK_SHAPE_H

#include "kernels/bits.h"
#include "pipelines/common/separator.h"
#include "pipelines/stark/air/air.h"
#include "tasks/transcript.h"
#include "weft/stark.h"

/* More than any field's two-adicity. */
#define LOG_HEIGHTS 28

/* The commitments, in the order in which they are opened. A proof lacks those without matrices. */
enum {
    TREE_RANDOM, /* what masks FRI's codeword */
    TREE_TRACE,
    TREE_QUOTIENT,
    TREE_PREPROCESSED,
    TREE_SUMS, /* of the lookups */
    TREE_FRI,
    MAX_TREES = TREE_FRI + LOG_HEIGHTS
};

typedef struct matrix_shape {
    size_t table;
    unsigned log_height;
    unsigned points;
    size_t own, columns; /* without and with the random codewords */
    size_t first_claim;  /* among all */
    size_t first_power;  /* among the claims of its height */
    size_t first_column; /* among those of its height in its tree, where salts follow each matrix */
    size_t first_word;   /* in a leaf, which has the tallest matrices first */
} matrix_shape;

typedef struct tree_shape {
    unsigned log_leaves;
    unsigned log_arity; /* 0 but for FRI */
    unsigned levels;    /* below the cap */
    size_t cap;         /* digests; 0 if the proof lacks this tree */
    size_t leaf_words;
    size_t widths[LOG_HEIGHTS]; /* the words of a leaf that join it at each level from 0 up */
    matrix_shape *matrices;     /* table by table; none for FRI */
    size_t count;
} tree_shape;

/* A table's first matrix in each tree, or NULL. */
typedef struct table_matrices {
    const matrix_shape *in[TREE_FRI];
} table_matrices;

typedef struct stark_shape {
    const weft_air *air;
    const weft_air_info *info;
    weft_stark_parameters parameters; /* resolved */
    weft_field field;
    unsigned degree; /* of the extension */
    bool hiding;
    table_form *tables;
    table_matrices *matrices; /* of each table */
    unsigned log_height;      /* of the tallest committed extension */
    size_t queries, final_length, salts;
    size_t claims, claims_at[LOG_HEIGHTS]; /* opened values: in all, and of each height */
    size_t matrix_count;                   /* of all the trees, whose lists follow one another */
    size_t opened_trees;                   /* before those of FRI */
    size_t tree_count;
    tree_shape trees[MAX_TREES];
} stark_shape;

/* Destroy it in either case. */
weft_status weft_shape_create(stark_shape *shape, const weft_air *air, const size_t *rows,
                              const weft_stark_parameters *parameters, weft_error *error);
void weft_shape_destroy(stark_shape *shape);

weft_transcript_config weft_shape_transcript(const stark_shape *shape);

/* Starts the transcript with the seed, the STARK's separator and a batch's heights. */
weft_status weft_shape_start(weft_transcript *transcript, const stark_shape *shape,
                             weft_error *error);

/* What each of the three protocols first has the transcript observe. */
separator weft_stark_separator(const stark_shape *shape);
separator weft_opening_separator(const stark_shape *shape);
separator weft_fri_separator(const stark_shape *shape);

#endif

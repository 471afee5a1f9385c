/* All that the AIR, the height and the parameters fix about a proof, for prover and verifier. */
#ifndef WEFT_PIPELINES_STARK_SHAPE_H
#define WEFT_PIPELINES_STARK_SHAPE_H

#include "kernels/bits.h"
#include "pipelines/common/separator.h"
#include "pipelines/stark/air/air.h"
#include "tasks/transcript.h"
#include "weft/stark.h"

#define MAX_FRI_ROUNDS 32

/* The commitments, in the order of the protocol. */
enum { TREE_TRACE, TREE_QUOTIENT, TREE_FRI, MAX_TREES = TREE_FRI + MAX_FRI_ROUNDS };

typedef struct tree_shape {
    unsigned log_leaves;
    unsigned log_arity; /* 0 but for FRI */
    unsigned levels;    /* below the cap */
    size_t cap;         /* digests */
    size_t leaf_words;
} tree_shape;

typedef struct stark_shape {
    const weft_air *air;
    const weft_air_info *info;
    weft_stark_parameters parameters; /* resolved */
    weft_field field;
    unsigned degree;                           /* of the extension */
    unsigned log_rows, log_chunks, log_height; /* the last is that of the committed extensions */
    size_t queries, final_length;
    size_t claims; /* opened values */
    size_t tree_count;
    tree_shape trees[MAX_TREES];
} stark_shape;

weft_status weft_shape_create(stark_shape *shape, const weft_air *air, size_t rows,
                              const weft_stark_parameters *parameters, weft_error *error);

weft_transcript_config weft_shape_transcript(const stark_shape *shape);

/* Starts the transcript with the seed and the STARK's separator. */
weft_status weft_shape_start(weft_transcript *transcript, const stark_shape *shape,
                             weft_error *error);

/* What each of the three protocols first has the transcript observe. */
separator weft_stark_separator(const stark_shape *shape);
separator weft_opening_separator(const stark_shape *shape);
separator weft_fri_separator(const stark_shape *shape);

#endif

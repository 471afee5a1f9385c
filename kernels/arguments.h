/* The arguments and views of each kernel. A kernel has the form of a task's function.
 * Field elements are Montgomery forms, and a view in brackets may be empty. */
#ifndef WEFT_KERNELS_ARGUMENTS_H
#define WEFT_KERNELS_ARGUMENTS_H

#include "weft/hash.h"
#include "weft/machine.h"
#include "weft/task.h"

/* Goldilocks is no weft_field: it has only some of the kernels, and they take an element as two
 * rows of a tile, in canonical form. */
#define FIELD_GOLDILOCKS ((weft_field)64)

/* Vector kernels for powers of two need this many rows; shorter tiles go to the portable ones. */
#define VECTOR_ROWS 64

/* Every kernel's arguments start with this. */
typedef struct kernel_target {
    weft_field field;
    weft_isa isa;
} kernel_target;

/* copy: views are the source and the destination, and the target is all its arguments. */

/* table: writes factors. Row i is `start` times steps[b] for each bit b of first_row + i. */
typedef struct table_arguments {
    kernel_target target;
    uint32_t first_row; /* in elements */
    unsigned bits;
    uint64_t start, steps[32];
} table_arguments;

/* A modulus that is chosen at run time, and the columns of its tables of factors. */
typedef struct ring_modulus {
    uint64_t value;
    uint64_t inverse; /* modulo 2^64 */
    uint64_t unit;    /* 2^52 / value */
} ring_modulus;

/* A prime of more than 50 bits has only the first two. */
enum {
    RING_FACTOR,
    RING_QUOTIENT_64, /* the factor times 2^64 / q */
    RING_RAISED,      /* the factor plus q */
    RING_QUOTIENT_52,
    RING_REAL, /* the factor, and then that over q, as doubles */
    RING_RATIO,
    RING_TABLE_COLUMNS
};

/* The most elements in a column. */
#define KERNEL_MAX_LOG_ROWS 28

/* transform: takes each column through the steps that have a view. Without a source it works in
 * place. The output has the source's height times a number of cosets. */
enum {
    TRANSFORM_SOURCE,  /* [values or coefficients] */
    TRANSFORM_INVERSE, /* [the inverse table]: interpolates */
    TRANSFORM_SCALE,   /* [a factor for each row] */
    TRANSFORM_FORWARD, /* [the forward table]: evaluates on each coset */
    TRANSFORM_LARGEST, /* [one word]: gets the largest of a caller's matrix */
    TRANSFORM_OUTPUT,
    TRANSFORM_VIEWS
};

typedef enum source_order {
    SOURCE_READY,   /* a buffer, already in the order that the first step takes */
    SOURCE_COLUMNS, /* the caller's columns, in natural order */
    SOURCE_ROWS,    /* the caller's rows, in natural order; the tile is their transpose */
} source_order;

typedef struct transform_arguments {
    kernel_target target;
    source_order order;
    unsigned log_parts; /* only rows of the caller's matrix that are `part` modulo 2^this */
    size_t part;
    uint64_t scale; /* a factor for all rows, or 0 */
    size_t source_coset, first_coset;
    bool keeps_source; /* an output coset that is the source's is copied */
    bool streams;      /* the output is too large to stay in the caches */
    size_t group;      /* how many columns to hold in scratch at once; 0 works in the output */
} transform_arguments;

/* layers: one or two layers of an NTT that is split over tasks. Views: the table, then the same
 * rows of each of the 2 or 4 parts of a block. */
typedef struct layers_arguments {
    kernel_target target;
    size_t block;
    bool inverse;
} layers_arguments;

/* Round constants less p, so that adding one leaves a word in (-p, p). */
typedef weft_poseidon2_constants poseidon2_keys;

#define POSEIDON2_WIDTH(hash)                                                                      \
    ((hash) == WEFT_POSEIDON2_16 ? 16 : (hash) == WEFT_POSEIDON2_24 ? 24 : 0)

struct weft_hasher {
    kernel_target target;
    weft_hash hash;
    unsigned width; /* of the Poseidon2 sponge, or 0 */
    poseidon2_keys sponge, compression;
};

/* tree: hashes `leaves` leaves and `levels` layers above them. A matrix joins the layer that has a
 * node for each of its leaves. */
enum {
    TREE_ROOTS,    /* the top layer */
    TREE_NODES,    /* [the other layers but the `skipped` lowest]: one of m nodes starts at row m */
    TREE_CHILDREN, /* [the leaves' digests, where no matrix makes them] */
    TREE_MATRICES
};

/* path: for each query whose leaf lies in these trees, the siblings on its way up. The views from
 * PATH_MATRICES on serve to hash the skipped layers again. */
enum { PATH_OUTPUT, PATH_INDICES, PATH_NODES, PATH_MATRICES };

/* gather: for each such query, the rows of its leaf. */
enum { GATHER_OUTPUT, GATHER_INDICES, GATHER_MATRIX };

#define KERNEL_MAX_MATRICES 32

typedef struct tree_arguments {
    kernel_target target;
    const struct weft_hasher *hasher;
    unsigned log_rows_per_leaf;
    bool by_columns; /* the order of a leaf's words, which is the hash's */
    unsigned levels, skipped;
    size_t leaves; /* of one tree task */
    /* A query's leaf is (index >> shift & mask) - first_leaf, unless that lies outside the views.
     */
    unsigned shift;
    size_t mask, first_leaf;
    bool reversed; /* the masked index is bit-reversed first */
} tree_arguments;

/* transcript: views are the state and [the data]. */
typedef enum transcript_action {
    TRANSCRIPT_OBSERVE,
    TRANSCRIPT_OBSERVE_BYTES, /* the data's rows count bytes */
    TRANSCRIPT_SAMPLE,
    TRANSCRIPT_SAMPLE_BITS,
    TRANSCRIPT_SAMPLE_UNIFORM_BITS,
    TRANSCRIPT_BEGIN_WORK, /* what precedes a witness */
} transcript_action;

/* grind: views are the state, [earlier results] and the result: the smallest of those and of the
 * witnesses in its own range, as a Montgomery form, or NO_WITNESS. */
#define NO_WITNESS UINT32_MAX

typedef struct transcript_arguments {
    kernel_target target;
    const struct weft_hasher *hasher;
    bool overwrite;
    transcript_action action;
    unsigned bits;
    uint32_t first, end; /* canonical candidates */
} transcript_arguments;

/* powers: views are the base and its powers from first_row on.
 * invert: views are the elements and their inverses.
 * fold: views are the values, beta, the inverse table, and the folded values from first_row on. */
typedef struct range_arguments {
    kernel_target target;
    size_t first_row;
} range_arguments;

/* point: views are zeta and the constants, which have a block of rows for each opening point z. */
enum {
    POINT_NUMERATOR,                        /* -cofactor[k] of z */
    POINT_DENOMINATOR = WEFT_MAX_EXTENSION, /* its tail, along one row */
    POINT_FACTOR,                           /* (z^n - g^n) / (n g^n) */
    POINT_ROWS
};

/* weights: views are the constants, the forward table from the tile's first row on, and for each
 *     point the weights x / (z - x).
 * evaluate: views are values, weights, and for each column and point their dot product.
 * claims: views are those products for each row tile side by side, the constants, and the claims.
 * weigh: views are all claims, alpha's powers, and each point's sum of their products. */
enum { REDUCE_OUTPUT, REDUCE_WEIGHTS, REDUCE_POWERS, REDUCE_SUMS, REDUCE_INVERSE, REDUCE_MATRICES };

#define KERNEL_MAX_OPENED 32

typedef struct opening_arguments {
    kernel_target target;
    unsigned log_rows;
    uint32_t step;            /* from one point to the next */
    uint32_t inverse_shift_n; /* g^-n */
    uint32_t shift;           /* g for weights and 1/g for reduce, as domain_points takes it */
    uint32_t first_claim;     /* of these matrices */
    unsigned count;
    struct {
        uint32_t columns, points;
    } matrices[KERNEL_MAX_OPENED];
} opening_arguments;

/* A constraint program is a column of instructions, each of four words. */
typedef enum opcode {
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_ADD_CONSTANT, /* here and in the next two, `right` is the constant */
    OP_SUBTRACT_FROM_CONSTANT,
    OP_MULTIPLY_CONSTANT,
    OP_CONSTANT, /* `right` is the constant */
    OP_PUBLIC,   /* `right` is the index */
    OP_FOLD,     /* adds two constraints, with the powers target + 1 and target */
} opcode;

/* An operand has one of these in its low three bits, and an index above. */
enum {
    OPERAND_REGISTER,
    OPERAND_SELECTOR,
    OPERAND_COLUMN,
    OPERAND_PREPROCESSED,
    OPERAND_PERIODIC,
    OPERAND_NEXT,
    OPERAND_NEXT_PREPROCESSED,
    OPERAND_KINDS = 8,
};
enum { SELECTOR_FIRST, SELECTOR_LAST, SELECTOR_TRANSITION, SELECTORS };

#define OPCODE_BITS 4

typedef struct instruction {
    uint32_t operation; /* the opcode, and above it the target register */
    uint32_t left, right;
    uint32_t upcoming; /* a column operand that is worth prefetching now, or 0 */
} instruction;

/* quotient: runs a program on a tile of one coset. */
enum {
    QUOTIENT_OUTPUT,
    QUOTIENT_PROGRAM,      /* [the instructions] */
    QUOTIENT_NEXT_COLUMNS, /* [which of the columns of the next rows are read] */
    QUOTIENT_PUBLIC,       /* [a column] */
    QUOTIENT_POWERS,
    QUOTIENT_TABLE,        /* the forward one, from the tile's first row on */
    QUOTIENT_LOCAL,        /* the rest are in the order of the operands that read them */
    QUOTIENT_PREPROCESSED, /* [this tile of those columns] */
    QUOTIENT_PERIODIC,     /* [likewise] */
    QUOTIENT_NEXT,         /* [the tile of the next rows; operands count from its first column] */
    QUOTIENT_NEXT_PREPROCESSED, /* [likewise] */
    QUOTIENT_VIEWS
};

typedef struct quotient_arguments {
    kernel_target target;
    size_t registers;
    bool uses_ends, uses_transition;
    bool odd_start; /* the tile is one row, with an odd number */
    bool wraps; /* it is its coset's last, so each row's successor has another place in its tile */
    uint32_t shift;                   /* as domain_points takes it */
    uint32_t last_point;              /* the trace's */
    uint32_t vanishing;               /* X^n - 1 on this coset */
    uint32_t scale;                   /* of the result */
    uint32_t first_limit, last_limit; /* the selectors where they are 0/0 */
} quotient_arguments;

#endif

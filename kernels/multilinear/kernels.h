/* The kernels of multilinear tables and of GKR: their views, arguments and variants.
 *
 * A view in brackets may be empty. A table of the extension has a column for each coefficient,
 * except that GKR's may be *packed* in one column: 16 rows' first coefficients, then their second
 * ones, and so on. A round pairs the *low* half of a table with the *high* half; a task that fixes
 * a variable first gets its part of all four quarters. */
#ifndef WEFT_KERNELS_MULTILINEAR_KERNELS_H
#define WEFT_KERNELS_MULTILINEAR_KERNELS_H

#include "kernels/bits.h"
#include "kernels/kernels.h"
#include "weft/tables.h"

#define PACKED_ROWS 16

/* Every kernel's arguments start with this. It is all that fix, suffixes and total have. */
typedef struct table_target {
    kernel_target variant;
    unsigned degree;
} table_target;

/* fix: fixes 1 to FIXED_AT_ONCE variables. A part of the table follows for each of their values. */
#define FIXED_AT_ONCE 4
enum { FIX_OUTPUT, FIX_POINT, FIX_PARTS };

/* eq: writes, or adds to, an aligned run of the table's rows. */
enum { EQ_POINT /* [] */, EQ_SCALE /* [] */, EQ_OUTPUT, EQ_VIEWS };
#define EQ_LOW_VARIABLES 10
typedef struct eq_arguments {
    table_target target;
    uint32_t first_row;
    bool add;
} eq_arguments;

/* suffixes: views are [a point] and its tables. Rows 2^k to 2^(k+1) get eq of the last k
 * coordinates, and row 0 gets zero. */

/* total: views are partial sums, and as many rows as one of them has, which get their sum. */

/* next_layer: `rows` is the height of the output. */
enum {
    NEXT_NUMERATORS, /* [] */
    NEXT_VALUES,
    NEXT_OUT_NUMERATORS, /* [] */
    NEXT_OUT_VALUES,
    NEXT_OUTSIDE, /* [a word]: 1 if the input has a word that is no element, else 0 */
    NEXT_VIEWS
};
typedef struct layer_arguments {
    table_target target;
    weft_layer_kind kind;
    uint32_t rows;
} layer_arguments;

/* round_sums: each table has four views to read, of which the last two are empty without a
 * challenge, and two to write, which are empty then. */
enum {
    SUM_CHALLENGE,    /* [] */
    SUM_COEFFICIENTS, /* [] */
    SUM_TABLES,
    SUM_OUTPUT = SUM_TABLES + 4 * WEFT_MAX_SUM_TABLES,
    SUM_FIXED,
    SUM_VIEWS = SUM_FIXED + 2 * WEFT_MAX_SUM_TABLES
};
typedef struct sum_arguments {
    table_target target;
    unsigned table_count, product_count;
    weft_product products[WEFT_MAX_SUM_PRODUCTS];
} sum_arguments;

/* gate_sums: a round of one GKR instance, or a part of it. With f the gates' output, n + lambda d
 * for fractions, it sums eq(y, x) f(X, x) and gives the coefficients of 1 and X^2.
 *
 * eq is the product of three tables: for the bits of x within a group, for the groups of a chunk,
 * and for the chunks. From the second round on, a gate's second numerator has lambda times its
 * denominator added, so that f takes two products. */
#define LOG_GROUP 4
#define LOG_CHUNK 10
enum {
    GATES_VALUES,                         /* four views, as for round_sums */
    GATES_NUMERATORS = GATES_VALUES + 4,  /* [the same] */
    GATES_OUTPUTS = GATES_NUMERATORS + 4, /* [the low gates' values and numerators]: first round */
    GATES_WEIGHTS = GATES_OUTPUTS + 2,    /* the three tables */
    GATES_LAMBDA = GATES_WEIGHTS + 3,
    GATES_CHALLENGE, /* [] */
    GATES_SUMS,
    GATES_FIXED_VALUES,                              /* [two views] */
    GATES_FIXED_NUMERATORS = GATES_FIXED_VALUES + 2, /* [the same] */
    GATES_VIEWS = GATES_FIXED_NUMERATORS + 2
};
typedef struct gates_arguments {
    table_target target;
    weft_layer_kind kind;
    unsigned round; /* of this instance */
    uint32_t gates; /* in each half */
    uint32_t first_chunk;
    /* A chunk's number in the whole layer has the shard's bits put in, above `shard_shift` bits. */
    unsigned shard, shard_bits, shard_shift;
} gates_arguments;

/* arrange: copies between a table and its shards, which are packed, one to a column. The shard's
 * number is the bits of a row above the `shift` lowest. Views are the source and destination. */
typedef struct arrange_arguments {
    table_target target; /* of degree 1 for the base field */
    uint32_t rows;       /* of the table */
    unsigned shift;
    bool to_shards;
} arrange_arguments;

/* step: what GKR does once in a layer or round, on one lane. See math/steps.h for the views. */
typedef enum step_action { STEP_BEGIN, STEP_ROUND, STEP_MASK, STEP_FINISH } step_action;
#define MAX_STEP_VIEWS 7
typedef struct step_arguments {
    table_target target;
    step_action action;
    unsigned layer; /* counted from the output; it is also the number of its rounds */
    unsigned round; /* for a mask, how many rounds the instance has had */
    weft_layer_kind kind;
} step_arguments;

/* The roster has a row for each instance. */
enum { ROSTER_FIRST_LAYER, ROSTER_CLAIMS, ROSTER_COLUMNS };

/* The rows that a layer's state has for `layer` rounds. */
#define STATE_ROWS(layer, instances) (3 + 4 * ((size_t)(layer) + 1) + (instances))

/* blake2s: views are the channel, and [the words to mix] or the elements to draw. */
typedef enum blake2s_action { BLAKE2S_MIX, BLAKE2S_MIX_TRIMMED, BLAKE2S_DRAW } blake2s_action;
typedef struct blake2s_arguments {
    table_target target;
    blake2s_action action;
} blake2s_arguments;

typedef struct table_kernels {
    kernel *fix, *eq, *suffixes, *next_layer, *round_sums, *total;
} table_kernels;

/* The steps are in the portable and the CUDA variants, and Blake2s in those of M31. */
typedef struct gkr_kernels {
    kernel *gate_sums, *arrange, *step, *blake2s;
} gkr_kernels;

const table_kernels *weft_table_kernels(kernel_target target);
const gkr_kernels *weft_gkr_kernels(kernel_target target);
const table_kernels *weft_cuda_table_kernels(weft_field field);
const gkr_kernels *weft_cuda_gkr_kernels(weft_field field);

/* For verifiers. It has a field and a product, and no kernels. */
extern const cpu_variant weft_m31_scalar;

/* The CPU kernels' scratch, in bytes. eq also needs a row for each run of its low variables. */
#define TABLE_SCRATCH ((size_t)32 << 10)
#define SUM_SCRATCH ((size_t)192 << 10)

/* The most blocks of a CUDA kernel that sums. Each leaves its partial sums in the scratch. */
#define CUDA_SUM_BLOCKS 1024
#define CUDA_SUM_SCRATCH                                                                           \
    ((size_t)CUDA_SUM_BLOCKS * WEFT_MAX_SUM_FACTORS * WEFT_MAX_EXTENSION * sizeof(uint32_t))

#endif

/* AIRs: tables with polynomial constraints on their rows and lookups between them, from text or
 * from a builder. */
#ifndef WEFT_AIR_H
#define WEFT_AIR_H

#include "weft/field.h"
#include "weft/plan.h"

/* Each of these limits is for all the tables together. */
#define WEFT_AIR_MAX_TABLES 256U
#define WEFT_AIR_MAX_COLUMNS (1U << 20)
#define WEFT_AIR_MAX_PUBLIC (1U << 20)
#define WEFT_AIR_MAX_NODES (1U << 24)
#define WEFT_AIR_MAX_CONSTRAINTS (1U << 22)
#define WEFT_AIR_MAX_INTERACTIONS (1U << 16)

#define WEFT_AIR_MAX_DEGREE 257U
#define WEFT_AIR_MAX_TUPLE 1024U
#define WEFT_AIR_MAX_PERIOD (1U << 16)

/* Immutable once made, so threads may share it. Its tables last as long as it does. */
typedef struct weft_air weft_air;
typedef struct weft_table weft_table;

/* Reads the text format. `name` stands before the line number in messages. */
WEFT_API weft_status weft_air_parse(weft_air **air, const char *text, size_t size, const char *name,
                                    weft_error *error);

/* What `preprocessed NAMES from "PATH"` asks for. */
typedef struct weft_air_file {
    const char *path; /* as the text spells it */
    weft_field field;
    const char *const *names;
    size_t columns;
} weft_air_file;

/* The values are copied before the next call, and before parsing ends. */
typedef weft_status weft_air_reader(weft_trace *values, void *context, const weft_air_file *file,
                                    weft_error *error);

/* weft_air_parse refuses an AIR that names a file. This one has `read` fetch it. */
WEFT_API weft_status weft_air_parse_with(weft_air **air, const char *text, size_t size,
                                         const char *name, weft_air_reader *read, void *context,
                                         weft_error *error);
WEFT_API void weft_air_destroy(weft_air *air);

typedef struct weft_air_info {
    weft_field field;
    bool witness_public; /* otherwise proofs are hiding */
    bool batched;        /* it has lookups or named tables, so its proofs are p3-batch-stark's */
    size_t tables;
    size_t public_values; /* of all the tables, in their order */
} weft_air_info;

WEFT_API const weft_air_info *weft_air_describe(const weft_air *air);

/* NULL past the end. */
WEFT_API const weft_table *weft_air_table(const weft_air *air, size_t index);
WEFT_API const char *weft_air_public_name(const weft_air *air, size_t index);

typedef struct weft_table_info {
    const char *name; /* "" if it has none */
    weft_field field;
    size_t columns;       /* of the caller's trace */
    size_t added_columns; /* after those, which Weft fills: automatic counts, then blinding */
    size_t preprocessed_columns, periodic_columns;
    size_t public_values;
    size_t constraints;  /* without those of the lookup argument */
    size_t interactions; /* the tuples that each row puts on buses, with that of the blinding */
    size_t nodes;        /* distinct subexpressions */
    unsigned degree;     /* of those constraints, or the declared one if that is larger */
    bool opens_next_row, opens_next_preprocessed_row;
    size_t rows; /* the pinned height, or 0 */
} weft_table_info;

WEFT_API const weft_table_info *weft_table_describe(const weft_table *table);

/* The name as the AIR spells it, such as "s[3]"; NULL past the end. */
WEFT_API const char *weft_table_column_name(const weft_table *table, size_t column);

/* What a prover knows. */
typedef struct weft_witness {
    /* One for each table. That of a table without columns has a height, and no values. */
    const weft_trace *traces;
    size_t trace_count;
    const uint32_t *public_values;
    size_t public_count;
} weft_witness;

/* Checks every constraint on every row, and that every bus is balanced. WEFT_REJECTED names the
 * first failure: its line, table, constraint, row and values; or its bus, tuple, table and row.
 * `observer` may be NULL. */
WEFT_API weft_status weft_air_check(weft_runtime *runtime, const weft_air *air,
                                    const weft_witness *witness, const weft_observer *observer,
                                    weft_error *error);

/* The plan that weft_air_check runs for traces of these heights and layouts, to describe or draw.
 */
WEFT_API weft_status weft_air_check_plan(weft_plan **plan, weft_runtime *runtime,
                                         const weft_air *air, const weft_trace *traces,
                                         weft_error *error);

/* The builder. The first error sticks to it, and weft_air_finish reports it. It copies all that it
 * is given. */

typedef struct weft_air_builder weft_air_builder;

/* It belongs to the table in which it was made. All zeros is the constant 0. */
typedef struct weft_expr {
    uint32_t node;
} weft_expr;

typedef enum weft_selector { WEFT_EVERY, WEFT_FIRST, WEFT_LAST, WEFT_TRANSITION } weft_selector;

/* Returns NULL when out of memory; every call takes that as a builder that has failed. */
WEFT_API weft_air_builder *weft_air_begin(weft_field field);

/* Consumes the builder, also when it fails. */
WEFT_API weft_status weft_air_finish(weft_air **air, weft_air_builder *builder, weft_error *error);

WEFT_API void weft_air_set_witness_public(weft_air_builder *builder);

/* The witness is secret, and the AIR itself blinds its tables' lookup sums, so Weft adds no bus. */
WEFT_API void weft_air_set_witness_blinded(weft_air_builder *builder);

/* Starts a table, which the calls below then describe. An AIR of one table needs none. */
WEFT_API void weft_air_begin_table(weft_air_builder *builder, const char *name);

WEFT_API void weft_air_set_rows(weft_air_builder *builder, size_t rows);
WEFT_API void weft_air_set_degree(weft_air_builder *builder, unsigned degree);

/* Lookups on one bus share a column while that costs no more quotient chunks, or while its
 * constraint has at most this degree: Plonky3's lookup budget. */
WEFT_API void weft_air_set_lookup_degree(weft_air_builder *builder, unsigned degree);

/* By default the next row is opened exactly when it is read. */
WEFT_API void weft_air_open_next_row(weft_air_builder *builder);
WEFT_API void weft_air_open_next_preprocessed_row(weft_air_builder *builder);

/* Each declares the next of its kind. */
WEFT_API weft_expr weft_air_column(weft_air_builder *builder, const char *name);
WEFT_API weft_expr weft_air_public(weft_air_builder *builder, const char *name);
WEFT_API weft_expr weft_air_preprocessed(weft_air_builder *builder, const char *name);

/* The values of the preprocessed columns that have none yet. They pin the table's height. */
WEFT_API void weft_air_fill_preprocessed(weft_air_builder *builder, const weft_trace *values);

/* A column that repeats these canonical values. The period is a power of two. */
WEFT_API weft_expr weft_air_periodic(weft_air_builder *builder, const char *name,
                                     const uint32_t *values, size_t period);

/* Of a column of the trace, or a preprocessed one. */
WEFT_API weft_expr weft_air_next(weft_air_builder *builder, weft_expr column);
WEFT_API weft_expr weft_air_constant(weft_air_builder *builder, uint32_t canonical);
WEFT_API weft_expr weft_air_selector(weft_air_builder *builder, weft_selector selector);
WEFT_API weft_expr weft_air_add(weft_air_builder *builder, weft_expr left, weft_expr right);
WEFT_API weft_expr weft_air_sub(weft_air_builder *builder, weft_expr left, weft_expr right);
WEFT_API weft_expr weft_air_mul(weft_air_builder *builder, weft_expr left, weft_expr right);
WEFT_API weft_expr weft_air_neg(weft_air_builder *builder, weft_expr operand);
WEFT_API weft_expr weft_air_pow(weft_air_builder *builder, weft_expr base, uint32_t exponent);

/* Adds the constraint selector * (left - right) = 0. */
WEFT_API void weft_air_assert(weft_air_builder *builder, weft_selector selector, weft_expr left,
                              weft_expr right);

/* On a balanced bus, each tuple is sent as often as it is received or provided. */
typedef enum weft_role {
    WEFT_SEND,
    WEFT_RECEIVE,
    WEFT_PROVIDE,      /* the table's side of a lookup, whose count has no bound */
    WEFT_PROVIDE_AUTO, /* the same, with the count in a column that Weft adds and fills */
} weft_role;

/* What each row puts on a bus. No selector may occur in it. */
typedef struct weft_interaction {
    weft_role role;
    const weft_expr *tuple;
    size_t width;
    weft_expr count;
    /* Of a count that is sent or received; the AIR must enforce it. With 0, Weft constrains the
     * count to 0 or 1, unless it is a constant. */
    uint32_t bound;
    weft_expr flag; /* only in an exclusive lookup */
} weft_interaction;

WEFT_API void weft_air_lookup(weft_air_builder *builder, const char *bus,
                              const weft_interaction *interaction);

/* Interactions that have a bus of their own, within this table, and share one column. */
WEFT_API void weft_air_local_lookup(weft_air_builder *builder, const weft_interaction *interactions,
                                    size_t count);

/* On each row at most one flag is 1 and the others are 0, and only that interaction happens. Weft
 * adds the constraints for this, unless the AIR has them already. */
WEFT_API void weft_air_exclusive_lookup(weft_air_builder *builder, const char *bus,
                                        const weft_interaction *interactions, size_t count,
                                        bool flags_are_constrained);

#endif

/* AIRs: polynomial constraints on the rows of a trace, from text or from a builder. */
#ifndef WEFT_AIR_H
#define WEFT_AIR_H

#include "weft/field.h"
#include "weft/plan.h"

#define WEFT_AIR_MAX_COLUMNS (1U << 20)
#define WEFT_AIR_MAX_PUBLIC (1U << 20)
#define WEFT_AIR_MAX_NODES (1U << 24)
#define WEFT_AIR_MAX_CONSTRAINTS (1U << 22)
#define WEFT_AIR_MAX_DEGREE 257U

/* Immutable once made, so threads may share it. */
typedef struct weft_air weft_air;

/* Reads the text format. `name` stands before the line number in messages. */
WEFT_API weft_status weft_air_parse(weft_air **air, const char *text, size_t size, const char *name,
                                    weft_error *error);
WEFT_API void weft_air_destroy(weft_air *air);

typedef struct weft_air_info {
    weft_field field;
    bool witness_public;
    size_t columns;
    size_t public_values;
    size_t constraints;
    size_t nodes;    /* distinct subexpressions */
    unsigned degree; /* the larger of the computed and the declared one */
    bool opens_next_row;
    size_t rows; /* the pinned height, or 0 */
} weft_air_info;

WEFT_API const weft_air_info *weft_air_describe(const weft_air *air);

/* Names as the AIR spells them, such as "s[3]"; NULL past the end. */
WEFT_API const char *weft_air_column_name(const weft_air *air, size_t column);
WEFT_API const char *weft_air_public_name(const weft_air *air, size_t index);

/* Checks every constraint on every row. WEFT_REJECTED names the first failure: its line,
 * constraint, row and values. `observer` may be NULL. */
WEFT_API weft_status weft_air_check(weft_runtime *runtime, const weft_air *air,
                                    const weft_trace *trace, const uint32_t *public_values,
                                    size_t public_count, const weft_observer *observer,
                                    weft_error *error);

/* The plan that weft_air_check runs for a trace of this shape, to describe or draw. */
WEFT_API weft_status weft_air_check_plan(weft_plan **plan, weft_runtime *runtime,
                                         const weft_air *air, size_t rows, weft_layout layout,
                                         weft_error *error);

/* The builder. The first error sticks to it, and weft_air_finish reports it. */

typedef struct weft_air_builder weft_air_builder;

/* All zeros is the constant 0. */
typedef struct weft_expr {
    uint32_t node;
} weft_expr;

typedef enum weft_selector { WEFT_EVERY, WEFT_FIRST, WEFT_LAST, WEFT_TRANSITION } weft_selector;

/* Returns NULL when out of memory; every call takes that as a builder that has failed. */
WEFT_API weft_air_builder *weft_air_begin(weft_field field);

/* Consumes the builder, also when it fails. */
WEFT_API weft_status weft_air_finish(weft_air **air, weft_air_builder *builder, weft_error *error);

WEFT_API void weft_air_set_witness_public(weft_air_builder *builder);
WEFT_API void weft_air_set_rows(weft_air_builder *builder, size_t rows);
WEFT_API void weft_air_set_degree(weft_air_builder *builder, unsigned degree);

/* By default the next row is opened exactly when a constraint reads it. */
WEFT_API void weft_air_open_next_row(weft_air_builder *builder);

/* Each declares the next column or public value. The name is copied. */
WEFT_API weft_expr weft_air_column(weft_air_builder *builder, const char *name);
WEFT_API weft_expr weft_air_public(weft_air_builder *builder, const char *name);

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

#endif

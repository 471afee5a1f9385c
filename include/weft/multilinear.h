/* Blocks for multilinear polynomials, over M31, BabyBear or KoalaBear.
 *
 * A *table* holds a polynomial's values on the hypercube: a view of 2^n rows, with one column in
 * the base field and `degree` columns in an extension. The first variable is the top bit of the
 * row's number. A *point* has a row of the extension for each variable. */
#ifndef WEFT_MULTILINEAR_H
#define WEFT_MULTILINEAR_H

#include "weft/field.h"
#include "weft/graph.h"
#include "weft/tables.h"

/* Fixes as many of the first variables as the point has rows, which is at least one. */
WEFT_API weft_view weft_fix_variables(weft_graph *graph, weft_field field, weft_view table,
                                      weft_view point);

/* The value, as one row, at a point that has a row for every variable. A table of one row is its
 * own value. */
WEFT_API weft_view weft_evaluate(weft_graph *graph, weft_field field, weft_view table,
                                 weft_view point);

/* The table of scale * eq(point, x), where eq(y, x) is the product of y_i x_i + (1 - y_i)(1 - x_i).
 * `scale` is one row. Either view may be empty, for a scale of 1 or for no variables. */
WEFT_API weft_view weft_eq(weft_graph *graph, weft_field field, weft_view point, weft_view scale);

/* Adds that to a table of the extension, in place. */
WEFT_API void weft_add_eq(weft_graph *graph, weft_field field, weft_view table, weft_view point,
                          weft_view scale);

typedef struct weft_layer {
    weft_layer_kind kind;
    weft_view numerators; /* empty for a grand product and for singles */
    weft_view values;     /* a table of the extension: the factors, or the denominators */
} weft_layer;

/* What the gates put out: half as many rows, of a grand product or of generic fractions. Fractions
 * are added without division, as (n0 d1 + n1 d0) / (d0 d1). */
WEFT_API weft_layer weft_next_layer(weft_graph *graph, weft_field field, weft_layer layer);

#endif

/* Blocks that move between a polynomial's coefficients and its values, one polynomial to a column.
 *
 * Coefficients are in natural order, and values in bit-reversed order: of 2^k values, row i belongs
 * to the point w^reverse(i), where w is the root of unity of order 2^k. That point does not depend
 * on k, so each aligned run of n rows is a coset of the subgroup of order n. Run j is "coset j". */
#ifndef WEFT_NTT_H
#define WEFT_NTT_H

#include "weft/field.h"
#include "weft/graph.h"

/* The twiddle factors for up to 2^log_size values, which the blocks share. It belongs to the graph.
 */
typedef struct weft_domain weft_domain;

WEFT_API weft_domain *weft_domain_open(weft_graph *graph, weft_field field, unsigned log_size);

/* A matrix in the caller's memory. Each run binds `input` to its words. */
typedef struct weft_source {
    weft_view input;
    size_t rows, columns;
    weft_layout layout;
} weft_source;

WEFT_API weft_source weft_source_open(weft_graph *graph, const char *name, size_t rows,
                                      size_t columns, weft_layout layout);

typedef struct weft_loaded {
    weft_view values;
    /* A column that holds the source's largest word. Unless all of it is below the modulus, the
     * values mean nothing. */
    weft_view largest;
} weft_loaded;

/* Reads the source's rows as values on the subgroup, in natural order. */
WEFT_API weft_loaded weft_load(weft_graph *graph, weft_field field, weft_source source);

WEFT_API weft_view weft_ntt(weft_graph *graph, weft_domain *domain, weft_view coefficients);
WEFT_API weft_view weft_inverse_ntt(weft_graph *graph, weft_domain *domain, weft_view values);

/* The low-degree extension: from n values on the subgroup to n << log_blowup values, at `shift`
 * times the points of their rows. `shift` is canonical. */
WEFT_API weft_view weft_extend(weft_graph *graph, weft_domain *domain, weft_view values,
                               unsigned log_blowup, uint32_t shift);

/* weft_load and then weft_extend, in one pass over memory. */
WEFT_API weft_loaded weft_extend_source(weft_graph *graph, weft_domain *domain, weft_source source,
                                        unsigned log_blowup, uint32_t shift);

/* Fills `extension` with all its cosets, given the values on one coset, which may lie beyond it. */
WEFT_API void weft_extend_coset(weft_graph *graph, weft_domain *domain, weft_view extension,
                                weft_view values, size_t coset);

/* The same blocks, writing to a view of the caller's. An extension, and the result of the forward
 * NTT, may be any number of cosets tall. Those that read a source return its `largest`. */
WEFT_API weft_view weft_load_into(weft_graph *graph, weft_field field, weft_view values,
                                  weft_source source);
WEFT_API void weft_ntt_into(weft_graph *graph, weft_domain *domain, weft_view cosets,
                            weft_view coefficients);
WEFT_API void weft_inverse_ntt_into(weft_graph *graph, weft_domain *domain, weft_view coefficients,
                                    weft_view values, size_t coset);
WEFT_API void weft_extend_into(weft_graph *graph, weft_domain *domain, weft_view extension,
                               weft_view values, uint32_t shift);
WEFT_API weft_view weft_extend_source_into(weft_graph *graph, weft_domain *domain,
                                           weft_view extension, weft_source source, uint32_t shift);

#endif

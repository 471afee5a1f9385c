/* Blocks that fill columns with masks, combine them and rearrange them. */
#ifndef WEFT_FILL_H
#define WEFT_FILL_H

#include "weft/field.h"
#include "weft/graph.h"

#define WEFT_GENERATOR_SEED_WORDS 8

/* ChaCha20, keyed by a column of WEFT_GENERATOR_SEED_WORDS words. It belongs to the graph. */
typedef struct weft_generator weft_generator;

WEFT_API weft_generator *weft_generator_open(weft_graph *graph, weft_field field, weft_view seed);

/* Fills each column from the generator's next stream. An element takes 64 bits of it. */
WEFT_API void weft_randomise(weft_graph *graph, weft_generator *generator, weft_view elements);

/* `parts` is `count` matrices of the sum's shape, side by side. Writes the sum of their products
 * with canonical weights, or for no parts zeros. */
WEFT_API void weft_mix_columns(weft_graph *graph, weft_field field, weft_view sum, weft_view parts,
                               const uint32_t *weights, size_t count);

/* Has each row 2^log_repeats times. */
WEFT_API weft_view weft_repeat_rows(weft_graph *graph, weft_view matrix, unsigned log_repeats);

/* Lays each run of 2^log_run rows side by side, as one row. */
WEFT_API weft_view weft_join_rows(weft_graph *graph, weft_view matrix, unsigned log_run);

#endif

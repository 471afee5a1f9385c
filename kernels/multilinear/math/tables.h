/* Reading and writing tables of either layout, and what the gates of a circuit do with them. */
#ifndef WEFT_KERNELS_MULTILINEAR_MATH_TABLES_H
#define WEFT_KERNELS_MULTILINEAR_MATH_TABLES_H

#include "kernels/multilinear/kernels.h"
#include "kernels/multilinear/math/products.h"

typedef struct table {
    uint32_t *words; /* NULL for an absent one */
    size_t stride;   /* from one coefficient to the next */
    size_t spread;   /* the words that a packed row takes up, or else 1 */
    size_t columns;
} table;

/* A tile with fewer columns than the table is packed. */
EVERYWHERE table table_of(weft_tile tile, size_t columns)
{
    bool packed = tile.columns < columns;
    table made = {tile.words, packed ? PACKED_ROWS : tile.stride, packed ? columns : 1, columns};
    return made;
}

EVERYWHERE table numerators_of(weft_tile tile, weft_layer_kind kind, size_t degree)
{
    return table_of(tile, kind == WEFT_LOGUP_MULTIPLICITIES ? 1 : degree);
}

INLINE uint32_t *table_at(table of, size_t row, size_t column)
{
    size_t within = row % PACKED_ROWS;
    return of.words + (row - within) * of.spread + within + column * of.stride;
}

/* The first `terms` coefficients. */
INLINE ext table_load(table from, size_t row, int terms, int degree)
{
    ext x = ext_zero();
    const uint32_t *words = table_at(from, row, 0);
    EACH_COEFFICIENT(k) {
        if (k < terms) {
            x.c[k] = vec_load(words + k * from.stride);
        }
    }
    return x;
}

INLINE void table_store(table to, size_t row, ext x, int degree)
{
    uint32_t *words = table_at(to, row, 0);
    EACH_COEFFICIENT(k) {
        vec_store(words + k * to.stride, x.c[k]);
    }
}

/* From two vectors of rows. */
INLINE ext_pair pair_of(ext first, ext second, int degree)
{
    ext_pair pair = {first, second};
    EACH_COEFFICIENT(k) {
        vec_unzip(&pair.left.c[k], &pair.right.c[k]);
    }
    return pair;
}

INLINE ext_pair pair_load(table from, size_t gate, int terms, int degree)
{
    return pair_of(table_load(from, 2 * gate, terms, degree),
                   table_load(from, 2 * gate + LANES, terms, degree), degree);
}

INLINE void pair_store(table to, size_t gate, ext_pair pair, int degree)
{
    EACH_COEFFICIENT(k) {
        vec_zip(&pair.left.c[k], &pair.right.c[k]);
    }
    table_store(to, 2 * gate, pair.left, degree);
    table_store(to, 2 * gate + LANES, pair.right, degree);
}

/* Stwo leaves p for zero in its vectors. */
#ifdef MERSENNE
#define LARGEST_WORD MODULUS
#else
#define LARGEST_WORD (MODULUS - 1)
#endif

INLINE vec pair_largest(vec largest, ext_pair pair, int terms, int degree)
{
    vec own = vec_max(pair.left.c[0], pair.right.c[0]);
    EACH_COEFFICIENT(k) {
        own = k && k < terms ? vec_max(own, vec_max(pair.left.c[k], pair.right.c[k])) : own;
    }
    return vec_max(largest, own);
}

/* The tables of next_layer, in the order of its views. */
typedef struct layer_tables {
    table numerators, values, out_numerators, out_values;
} layer_tables;

EVERYWHERE layer_tables layer_tables_of(const weft_tile *tiles, const layer_arguments *layer)
{
    size_t degree = layer->target.degree;
    layer_tables made = {numerators_of(tiles[NEXT_NUMERATORS], layer->kind, degree),
                         table_of(tiles[NEXT_VALUES], degree),
                         table_of(tiles[NEXT_OUT_NUMERATORS], degree),
                         table_of(tiles[NEXT_OUT_VALUES], degree)};
    return made;
}

/* Evaluates a vector of gates, and returns the largest of its inputs' words and `largest`. */
INLINE vec evaluate_gates(layer_tables layer, weft_layer_kind kind, size_t gate, vec largest,
                          int degree)
{
    ext_pair values = pair_load(layer.values, gate, degree, degree);
    largest = pair_largest(largest, values, degree, degree);
    ext product = raw_multiply(values.left, values.right, degree);
    table_store(layer.out_values, gate, ext_restore(product, degree), degree);
    if (kind == WEFT_GRAND_PRODUCT) {
        return largest;
    }
    ext sum;
    if (kind == WEFT_LOGUP_SINGLES) {
        sum = ext_lower(ext_add(values.left, values.right, degree), degree);
    } else if (kind == WEFT_LOGUP_MULTIPLICITIES) {
        ext_pair numerators = pair_load(layer.numerators, gate, 1, degree);
        largest = pair_largest(largest, numerators, 1, degree);
        sum = cross_base(numerators, values, degree);
    } else {
        ext_pair numerators = pair_load(layer.numerators, gate, degree, degree);
        largest = pair_largest(largest, numerators, degree, degree);
        sum = ext_restore(raw_cross(numerators, values, degree), degree);
    }
    table_store(layer.out_numerators, gate, sum, degree);
    return largest;
}

#endif

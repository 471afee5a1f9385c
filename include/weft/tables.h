/* Plain descriptions of what is done with multilinear tables. */
#ifndef WEFT_TABLES_H
#define WEFT_TABLES_H

#define WEFT_MAX_VARIABLES 30

/* A layer of a binary circuit, whose gates each take rows 2i and 2i + 1. */
typedef enum weft_layer_kind {
    WEFT_GRAND_PRODUCT,        /* gates multiply the values */
    WEFT_LOGUP_GENERIC,        /* gates add the fractions numerator / value */
    WEFT_LOGUP_MULTIPLICITIES, /* the same, with numerators in the base field */
    WEFT_LOGUP_SINGLES,        /* the same, where every numerator is 1 */
    WEFT_LAYER_KIND_COUNT
} weft_layer_kind;

#define WEFT_MAX_SUM_TABLES 8
#define WEFT_MAX_SUM_PRODUCTS 8
#define WEFT_MAX_SUM_FACTORS 4

typedef struct weft_product {
    unsigned count;
    unsigned factors[WEFT_MAX_SUM_FACTORS]; /* numbers of tables, which may repeat */
} weft_product;

#endif

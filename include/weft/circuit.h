/* Constraints and lookups as a list of arithmetic nodes: what the blocks evaluate. */
#ifndef WEFT_CIRCUIT_H
#define WEFT_CIRCUIT_H

#include "weft/field.h"

typedef enum weft_operation {
    WEFT_NODE_CONSTANT,     /* left is a canonical value */
    WEFT_NODE_PUBLIC,       /* left is the index of a public value */
    WEFT_NODE_COLUMN,       /* left is a column, read at this row */
    WEFT_NODE_NEXT,         /* left is a column, read at the next row */
    WEFT_NODE_PREPROCESSED, /* likewise for these three */
    WEFT_NODE_NEXT_PREPROCESSED,
    WEFT_NODE_PERIODIC,
    /* Plonky3's unnormalised selectors, with Z = X^n - 1 and g the generator of the n rows: */
    WEFT_NODE_IS_FIRST,      /* Z / (X - 1) */
    WEFT_NODE_IS_LAST,       /* Z / (X - 1/g) */
    WEFT_NODE_IS_TRANSITION, /* X - 1/g */
    /* Here left and right are earlier nodes: */
    WEFT_NODE_ADD,
    WEFT_NODE_SUB,
    WEFT_NODE_MUL,
} weft_operation;

typedef struct weft_node {
    weft_operation operation;
    uint32_t left, right;
} weft_node;

typedef struct weft_circuit {
    weft_field field;
    const weft_node *nodes;
    size_t node_count;
    const uint32_t *constraints; /* the nodes that must be zero on every row */
    size_t constraint_count;
} weft_circuit;

/* A tuple on a bus, and how often it is sent. Each value is a node. */
typedef struct weft_term {
    const uint32_t *tuple;
    size_t width;
    uint32_t count;
    uint32_t flag; /* only in an exclusive fraction */
} weft_term;

/* The sum of each term's count over its denominator. If it is exclusive, at most one flag is 1 on a
 * row and the others are 0, and only that term counts. */
typedef struct weft_fraction {
    const weft_term *terms;
    size_t count;
    uint32_t bus;
    bool exclusive;
} weft_fraction;

#endif

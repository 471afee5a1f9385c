/* Constraints as a list of arithmetic nodes: what the quotient block evaluates. */
#ifndef WEFT_CIRCUIT_H
#define WEFT_CIRCUIT_H

#include "weft/field.h"

typedef enum weft_operation {
    WEFT_NODE_CONSTANT, /* left is a canonical value */
    WEFT_NODE_PUBLIC,   /* left is the index of a public value */
    WEFT_NODE_COLUMN,   /* left is a column, read at this row */
    WEFT_NODE_NEXT,     /* left is a column, read at the next row */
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

#endif

/* The insides of an AIR and of its builder. */
#ifndef WEFT_PIPELINES_STARK_AIR_INTERNAL_H
#define WEFT_PIPELINES_STARK_AIR_INTERNAL_H

#include "pipelines/stark/air/air.h"
#include "pipelines/stark/air/containers.h"

#define WEFT_AIR_DIGEST_SIZE 32

/* Offsets into the AIR's strings. */
typedef struct weft_air_names {
    size_t *offsets;
    size_t capacity;
} weft_air_names;

/* A side of a constraint. Folding may leave a constant without a node, so it is kept by value. */
typedef struct weft_air_side {
    bool is_constant;
    uint32_t value; /* the constant, or a node */
} weft_air_side;

/* What a message says about a constraint. */
typedef struct weft_air_origin {
    weft_air_side left, right;
    size_t line;    /* 0 unless it was parsed */
    size_t excerpt; /* of its text, in the AIR's strings */
} weft_air_origin;

struct weft_air {
    weft_air_info info;
    weft_circuit circuit; /* a view of `nodes` and `constraints` */
    uint32_t modulus;
    uint8_t digest[WEFT_AIR_DIGEST_SIZE];
    uint64_t transition_power; /* the highest power of is_transition in any constraint */
    weft_node *nodes;
    uint32_t *constraints;
    weft_air_origin *origins;
    char *strings;
    weft_air_names column_names, public_names;
    size_t file_name; /* in the strings, if it was parsed */
};

typedef struct weft_node_note {
    uint32_t first_use; /* the first node whose newer operand this is, plus one */
    uint16_t degree;    /* saturates */
} weft_node_note;

struct weft_air_builder {
    weft_air *air; /* its nodes are in the order of their making, and include dead ones */
    weft_node_note *notes;
    weft_index node_index; /* of the nodes that are no first use */
    size_t indexed;
    size_t node_capacity, note_capacity, constraint_capacity, origin_capacity;
    size_t string_size, string_capacity;
    weft_status status;
    weft_error error;
};

/* Keeps the first failure. */
void weft_air_builder_fail(weft_air_builder *builder, weft_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails the builder for want of memory unless `allocated`, which it returns. */
bool weft_air_builder_allocated(weft_air_builder *builder, bool allocated);

/* Copies `length` bytes and a terminator to the AIR's strings, and returns their offset. */
size_t weft_air_store_string(weft_air_builder *builder, const char *text, size_t length);

/* Drops dead nodes, and puts the others in an order that depends only on the constraints. False
 * when out of memory. */
bool weft_air_order_nodes(weft_air *air);

/* False if OpenSSL fails. */
bool weft_air_compute_digest(weft_air *air);

/* The highest degree of a constraint, when columns, is_first and is_last count as `row_weight` and
 * is_transition as 1. It saturates at 2^48. False when out of memory. */
bool weft_air_weighted_degree(uint64_t *degree, const weft_air *air, uint64_t row_weight);

static inline bool weft_node_has_operands(weft_node node)
{
    return node.operation >= WEFT_NODE_ADD;
}

/* Whether a leaf is a polynomial of the trace's own degree, and so counts as 1 in a constraint's.
 */
static inline bool weft_leaf_has_degree(weft_operation leaf)
{
    return leaf == WEFT_NODE_COLUMN || leaf == WEFT_NODE_NEXT || leaf == WEFT_NODE_IS_FIRST ||
           leaf == WEFT_NODE_IS_LAST;
}

/* An addition, subtraction or multiplication of canonical values. */
static inline uint32_t weft_node_apply(weft_operation operation, uint64_t left, uint64_t right,
                                       uint32_t modulus)
{
    if (operation == WEFT_NODE_MUL) {
        return (uint32_t)(left * right % modulus);
    }
    return (uint32_t)((left + (operation == WEFT_NODE_ADD ? right : modulus - right)) % modulus);
}

#endif

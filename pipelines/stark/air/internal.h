/* The insides of an AIR and of its builder. */
#ifndef WEFT_PIPELINES_STARK_AIR_INTERNAL_H
#define WEFT_PIPELINES_STARK_AIR_INTERNAL_H

#include "pipelines/stark/air/air.h"
#include "pipelines/stark/air/containers.h"

#define WEFT_AIR_DIGEST_SIZE 32

/* Offsets into the AIR's strings. */
typedef struct weft_air_names {
    size_t *offsets;
    size_t count, capacity;
} weft_air_names;

/* A side of a constraint. Folding may leave a constant without a node, so it is kept by value. */
typedef struct weft_air_side {
    bool is_constant;
    uint32_t value; /* the constant, or a node */
} weft_air_side;

/* Where the text has a statement. */
typedef struct weft_air_place {
    size_t line;    /* 0 unless it was parsed */
    size_t excerpt; /* in the AIR's strings */
} weft_air_place;

/* What a message says about a constraint. */
typedef struct weft_air_origin {
    weft_air_side left, right;
    weft_air_place place;
} weft_air_origin;

typedef enum bus_kind { BUS_NAMED, BUS_LOCAL, BUS_BLINDING } bus_kind;

typedef struct air_bus {
    bus_kind kind;
    size_t name; /* in the strings */
    size_t width;
    size_t first_table;
    bool shared;     /* by several tables */
    bool counted;    /* it has an automatic count */
    uint32_t number; /* as Plonky3 gives it, plus one */
} air_bus;

typedef struct air_interaction {
    weft_term term; /* which owns its tuple; its count is negative for what is received */
    weft_role role;
    uint32_t bound;
    size_t column; /* of an automatic count, among the added ones */
    size_t bus;
    size_t lookup; /* the position of its lookup's first interaction, as they were given */
    size_t rank;   /* by which they are sorted */
    bool exclusive;
    weft_air_place place;
} air_interaction;

typedef struct periodic_column {
    uint32_t *values;
    size_t period;
} periodic_column;

typedef struct weft_node_note {
    uint32_t first_use; /* the first node whose newer operand this is, plus one */
    uint16_t degree;    /* saturates */
    bool selects;       /* a selector occurs in it */
} weft_node_note;

/* What a table has only while it is built. Its nodes are then in the order of their making, and
 * include dead ones. */
typedef struct table_draft {
    weft_node_note *notes;
    weft_index node_index; /* of the nodes that are no first use */
    size_t indexed;
    size_t node_capacity, note_capacity, constraint_capacity, origin_capacity;
    size_t interaction_capacity, periodic_capacity;
} table_draft;

struct weft_table {
    const weft_air *air;
    weft_table_info info;
    table_contents contents;
    size_t name; /* in the strings */
    unsigned declared_degree, lookup_degree;
    uint64_t bounds; /* the most that one row may count, on all buses together */
    weft_node *nodes;
    uint32_t *constraints;
    weft_air_origin *origins;
    air_interaction *interactions;
    weft_term *terms;       /* of the interactions */
    weft_fraction *lookups; /* before packing */
    size_t lookup_count;
    periodic_column *periodic;
    weft_air_names column_names, public_names, preprocessed_names, periodic_names;
    table_draft draft;
};

struct weft_air {
    weft_air_info info;
    uint32_t modulus;
    bool blinds_itself;
    uint8_t digest[WEFT_AIR_DIGEST_SIZE];
    weft_table *tables[WEFT_AIR_MAX_TABLES];
    air_bus *buses;
    size_t bus_count, widest_tuple;
    char *strings;
    size_t file_name; /* in the strings, if it was parsed */
};

struct weft_air_builder {
    weft_air *air;
    weft_table *table;                                                /* that is being described */
    weft_air_place place;                                             /* of what is being added */
    size_t nodes, columns, constraints, interactions, periodic_words; /* of all the tables */
    size_t string_size, string_capacity, bus_capacity;
    weft_status status;
    weft_error error;
};

static inline bool weft_air_builder_failed(const weft_air_builder *builder)
{
    return !builder || builder->status != WEFT_OK;
}

/* Keeps the first failure. */
void weft_air_builder_fail(weft_air_builder *builder, weft_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails the builder for want of memory unless `allocated`, which it returns. */
static inline bool weft_air_builder_allocated(weft_air_builder *builder, bool allocated)
{
    if (!allocated) {
        weft_air_builder_fail(builder, WEFT_EXHAUSTED, "out of memory for the AIR");
    }
    return allocated;
}

/* Returns `items` with room for `needed`, or as they were after failing the builder. */
void *weft_air_builder_reserve(weft_air_builder *builder, void *items, size_t *capacity,
                               size_t needed, size_t item_size);

/* Fails the builder unless there is room for one more than `count`. Says whether all is well. */
bool weft_air_below_limit(weft_air_builder *builder, size_t count, unsigned limit,
                          const char *what);

/* Copies `length` bytes and a terminator to the AIR's strings, and returns their offset. */
size_t weft_air_store_string(weft_air_builder *builder, const char *text, size_t length);

/* Finds the node in the current table, or else adds it. */
weft_expr weft_air_intern(weft_air_builder *builder, weft_operation operation, uint32_t left,
                          uint32_t right);

/* Fails the builder unless the expression is one of the current table. Says whether all is well. */
bool weft_air_usable(weft_air_builder *builder, weft_expr expression);

weft_air_side weft_air_side_of(const weft_air_builder *builder, weft_expr expression);

/* Names and makes the next leaf of a kind. */
weft_expr weft_air_declare(weft_air_builder *builder, weft_operation leaf, const char *name);

/* Steps of finishing. The first adds the automatic counts and the blinding to all tables; the
 * others are for the current one. */
void weft_air_add_columns(weft_air_builder *builder);
void weft_air_sort_lookups(weft_air_builder *builder, uint32_t *numbered_buses);
void weft_air_group_lookups(weft_air_builder *builder);
void weft_air_settle_fixed_columns(weft_air_builder *builder);

/* Drops dead nodes, and puts the others in an order that depends only on the constraints and the
 * lookups. False when out of memory. */
bool weft_table_order_nodes(weft_table *table);

/* False if OpenSSL fails. */
bool weft_air_compute_digest(weft_air *air);

weft_status weft_table_accept_rows(const weft_table *table, size_t rows, weft_error *error);

/* The canonical value of a leaf on a row. The selectors are the proof's, which are not 0 and 1. */
uint32_t weft_leaf_value(const table_values *values, size_t row, weft_node leaf);

/* Starts a message with the file and the line, if there is one. */
void weft_air_locate(weft_error *text, const weft_air *air, weft_air_place place);

static inline bool weft_node_has_operands(weft_node node)
{
    return node.operation >= WEFT_NODE_ADD;
}

/* Whether a leaf is a polynomial of about the trace's degree, and so counts as 1 in a constraint's.
 */
static inline bool weft_leaf_has_degree(weft_operation leaf)
{
    return leaf >= WEFT_NODE_COLUMN && leaf <= WEFT_NODE_IS_LAST;
}

/* An addition, subtraction or multiplication of canonical values. */
static inline uint32_t weft_node_apply(weft_operation operation, uint64_t left, uint64_t right,
                                       uint32_t modulus)
{
    if (operation == WEFT_NODE_MUL) {
        return (uint32_t)(left * right % modulus);
    }
    uint64_t sum = left + (operation == WEFT_NODE_ADD ? right : modulus - right);
    return (uint32_t)(sum < modulus ? sum : sum - modulus);
}

static inline uint32_t weft_trace_word(const weft_trace *trace, size_t row, size_t column)
{
    return trace->values[trace->layout.column_major ? column * trace->rows + row
                                                    : row * trace->columns + column];
}

#endif

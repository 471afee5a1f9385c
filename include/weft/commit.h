/* Blocks that hash matrices, commit to them with Merkle trees, and open those at many leaves.
 * Digests lie one to a row, in WEFT_DIGEST_WORDS columns. */
#ifndef WEFT_COMMIT_H
#define WEFT_COMMIT_H

#include "weft/graph.h"
#include "weft/hash.h"

#define WEFT_MAX_MATRICES 32
#define WEFT_MAX_LOG_ROWS_PER_LEAF 8
#define WEFT_MAX_DROPPED_LAYERS 8

/* A hash with its constants prepared. It belongs to the graph. */
typedef struct weft_hasher weft_hasher;

WEFT_API const weft_hasher *weft_hasher_open(weft_graph *graph, weft_field field, weft_hash hash,
                                             weft_round_constants constants);

/* The digest of each row of a matrix of any height. */
WEFT_API weft_view weft_hash_rows(weft_graph *graph, const weft_hasher *hasher, weft_view matrix);

typedef struct weft_tree_shape {
    unsigned cap_height; /* the cap has 2^this digests, or all the leaves' if they are fewer */
    unsigned log_rows_per_leaf; /* a leaf takes this many rows of each matrix, one after another */
} weft_tree_shape;

typedef struct weft_tree weft_tree;

/* Plonky3's mixed-height commitment. Heights are powers of two. The tallest matrices make the
 * leaves; a shorter one is hashed into the layer of its height, which may not lie above the cap. */
WEFT_API const weft_tree *weft_commit(weft_graph *graph, const weft_hasher *hasher,
                                      const weft_view *matrices, size_t count,
                                      weft_tree_shape shape);

/* The same, without the `dropped` lowest layers: each halves the tree's memory, and doubles the
 * leaves that a query hashes again for the same answer. 0 keeps the whole tree. WEFT_AUTO, which
 * weft_commit takes, drops four layers of a large tree with narrow leaves on CPUs. */
WEFT_API const weft_tree *weft_commit_dropping(weft_graph *graph, const weft_hasher *hasher,
                                               const weft_view *matrices, size_t count,
                                               weft_tree_shape shape, int dropped);

/* A tree whose leaf i is the bit-reversed row i of one matrix: values from weft/ntt.h, committed
 * in natural order. */
WEFT_API const weft_tree *weft_commit_reversed(weft_graph *graph, const weft_hasher *hasher,
                                               weft_view matrix, unsigned cap_height);

WEFT_API weft_view weft_tree_cap(const weft_tree *tree);

/* Each has a column for each query. */
typedef struct weft_answers {
    weft_view values; /* every matrix's part of the leaf, in the order of the commitment */
    weft_view path; /* the words of each sibling from the leaf up; empty if the cap is the leaves */
} weft_answers;

/* Opens the leaf (index >> shift) mod leaves, for each index in a column. */
WEFT_API weft_answers weft_query(weft_graph *graph, const weft_tree *tree, weft_view indices,
                                 unsigned shift);

#endif

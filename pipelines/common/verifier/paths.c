/* Checking pruned Merkle paths: all queries climb together, a node to each lane. */
#include "pipelines/common/verifier/paths.h"

#include <stdlib.h>

#include "kernels/bits.h"
#include "kernels/kernels.h"

typedef struct climb {
    const struct weft_hasher *hasher;
    reached *nodes; /* in ascending order; `query` is the node's row among the digests */
    size_t count;
    reached *leaves; /* of all the queries, in ascending order */
    weft_tile digests, children, spare, joining;
    const uint32_t *siblings;
    size_t siblings_left;
    void *scratch;
} climb;

static void run_tree(const climb *self, weft_tile digests, size_t leaves, weft_tile children,
                     weft_tile matrix)
{
    unsigned levels = children.words ? 1 : 0;
    tree_arguments arguments = {self->hasher->target, self->hasher, .levels = levels,
                                .leaves = leaves};
    weft_tile tiles[] = {digests, self->spare, children, matrix};
    tiles[TREE_ROOTS].rows = leaves >> levels;
    tiles[TREE_CHILDREN].rows = leaves;
    weft_task task = {&arguments, tiles, TREE_MATRICES + 1 - levels, self->scratch, NULL};
    weft_cpu_variant(arguments.target)->kernels.tree(&task);
}

static void copy_digest(weft_tile to, size_t row, const uint32_t *words, size_t stride)
{
    for (size_t i = 0; i < WEFT_DIGEST_WORDS; i++) {
        to.words[i * to.stride + row] = words[i * stride];
    }
}

static bool has_digest(weft_tile digests, size_t row, const uint32_t *words, size_t stride)
{
    uint32_t difference = 0;
    for (size_t i = 0; i < WEFT_DIGEST_WORDS; i++) {
        difference |= digests.words[i * digests.stride + row] ^ words[i * stride];
    }
    return !difference;
}

/* Hashes each query's words for a level, and makes its nodes of them, or else joins them to its
 * nodes. Only one of the queries for a node is followed up the tree, so the others must agree with
 * it. */
static bool take_words(climb *self, weft_tile words, unsigned level)
{
    weft_tile own = self->joining;
    run_tree(self, own, words.rows, (weft_tile){0}, words);
    size_t count = 0;
    for (size_t i = 0, first = 0; i < words.rows; i++) {
        reached leaf = self->leaves[i];
        if (!i || leaf.node >> level != self->leaves[first].node >> level) {
            first = i;
            if (level) {
                copy_digest(self->children, 2 * count, self->digests.words + count,
                            self->digests.stride);
            }
            copy_digest(level ? self->children : self->digests, level ? 2 * count + 1 : count,
                        own.words + leaf.query, own.stride);
            self->nodes[count] = (reached){leaf.node >> level, count};
            count++;
        } else if (!has_digest(own, leaf.query, own.words + self->leaves[first].query,
                               own.stride)) {
            return false;
        }
    }
    self->count = count;
    if (level) {
        run_tree(self, self->digests, 2 * count, self->children, (weft_tile){0});
    }
    return true;
}

/* Returns false if the siblings run out. */
static bool climb_level(climb *self)
{
    size_t parents = 0;
    for (size_t i = 0; i < self->count; parents++) {
        size_t parent = self->nodes[i].node / 2;
        for (size_t side = 0; side < 2; side++) {
            if (i < self->count && self->nodes[i].node == 2 * parent + side) {
                copy_digest(self->children, 2 * parents + side,
                            self->digests.words + self->nodes[i++].query, self->digests.stride);
            } else if (self->siblings_left) {
                copy_digest(self->children, 2 * parents + side, self->siblings, 1);
                self->siblings += WEFT_DIGEST_WORDS;
                self->siblings_left--;
            } else {
                return false;
            }
        }
        self->nodes[parents] = (reached){parent, parents};
    }
    self->count = parents;
    run_tree(self, self->digests, 2 * parents, self->children, (weft_tile){0});
    return true;
}

static const char *reach_cap(climb *self, opened_tree tree)
{
    weft_tile words = tree.leaves;
    words.rows = tree.queries.count;
    for (unsigned level = 0; level <= tree.queries.levels; level++) {
        if (level && !climb_level(self)) {
            return "the Merkle paths have too few digests";
        }
        words.columns = tree.widths ? tree.widths[level] : level ? 0 : tree.leaves.columns;
        if (words.columns && !take_words(self, words, level)) {
            return "two queries give different values for one leaf";
        }
        words.words += words.columns * words.stride;
    }
    if (self->siblings_left) {
        return "the Merkle paths have too many digests";
    }
    for (size_t i = 0; i < self->count; i++) {
        if (!has_digest(self->digests, i, tree.cap + self->nodes[i].node * WEFT_DIGEST_WORDS, 1)) {
            return "a Merkle path does not lead to the cap";
        }
    }
    return NULL;
}

weft_status weft_check_paths(const struct weft_hasher *hasher, opened_tree tree, weft_error *error)
{
    size_t queries = tree.queries.count;
    size_t layer = queries * WEFT_DIGEST_WORDS;
    uint32_t *words = malloc(8 * layer * sizeof *words);
    climb self = {
        .hasher = hasher,
        .nodes = malloc(2 * queries * sizeof *self.nodes),
        .siblings = tree.siblings,
        .siblings_left = tree.sibling_count,
        .scratch = aligned_alloc(
            64, divide_up(weft_tree_scratch(tree.leaves.columns, 0, queries), 64) * 64),
    };
    weft_status status = WEFT_OK;
    if (words && self.nodes && self.scratch) {
        self.digests = (weft_tile){words, queries, queries, WEFT_DIGEST_WORDS};
        self.children = (weft_tile){words + layer, 2 * queries, 2 * queries, WEFT_DIGEST_WORDS};
        self.spare = (weft_tile){words + 3 * layer, 4 * queries, 4 * queries, WEFT_DIGEST_WORDS};
        self.joining = (weft_tile){words + 7 * layer, queries, queries, WEFT_DIGEST_WORDS};
        self.leaves = self.nodes + queries;
        weft_sorted_leaves(self.leaves, tree.queries);
        const char *problem = reach_cap(&self, tree);
        status = problem ? weft_fail(error, WEFT_REJECTED, "in the commitment to %s, %s", tree.name,
                                     problem)
                         : WEFT_OK;
    } else {
        status = weft_fail(error, WEFT_EXHAUSTED, "out of memory for the Merkle paths");
    }
    free(words);
    free(self.nodes);
    free(self.scratch);
    return status;
}

/* Checking pruned Merkle paths: all queries climb together, a node to each lane. */
#include "pipelines/common/verifier/paths.h"

#include <stdlib.h>

#include "kernels/bits.h"
#include "kernels/kernels.h"

typedef struct climb {
    const struct weft_hasher *hasher;
    reached *nodes; /* in ascending order; `query` is the node's row among the digests */
    size_t count;
    weft_tile digests, children, spare;
    const uint32_t *siblings;
    size_t siblings_left;
    void *scratch;
} climb;

static void run_tree(const climb *self, size_t leaves, weft_tile children, weft_tile matrix)
{
    unsigned levels = children.words ? 1 : 0;
    tree_arguments arguments = {self->hasher->target, self->hasher, .levels = levels,
                                .leaves = leaves};
    weft_tile tiles[] = {self->digests, self->spare, children, matrix};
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

static bool has_digest(const climb *self, reached node, const uint32_t *words, size_t stride)
{
    uint32_t difference = 0;
    for (size_t i = 0; i < WEFT_DIGEST_WORDS; i++) {
        difference |=
            self->digests.words[i * self->digests.stride + node.query] ^ words[i * stride];
    }
    return !difference;
}

/* Only one of the queries for a leaf is followed up the tree, so the others must agree with it. */
static bool merge_repeats(climb *self)
{
    size_t kept = 1;
    for (size_t i = 1; i < self->count; i++) {
        reached previous = self->nodes[kept - 1];
        if (self->nodes[i].node != previous.node) {
            self->nodes[kept++] = self->nodes[i];
        } else if (!has_digest(self, self->nodes[i], self->digests.words + previous.query,
                               self->digests.stride)) {
            return false;
        }
    }
    self->count = kept;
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
    run_tree(self, 2 * parents, self->children, (weft_tile){0});
    return true;
}

static const char *reach_cap(climb *self, const uint32_t *cap, unsigned levels)
{
    if (!merge_repeats(self)) {
        return "two queries give different values for one leaf";
    }
    for (unsigned level = 0; level < levels; level++) {
        if (!climb_level(self)) {
            return "the Merkle paths have too few digests";
        }
    }
    if (self->siblings_left) {
        return "the Merkle paths have too many digests";
    }
    for (size_t i = 0; i < self->count; i++) {
        if (!has_digest(self, self->nodes[i], cap + self->nodes[i].node * WEFT_DIGEST_WORDS, 1)) {
            return "a Merkle path does not lead to the cap";
        }
    }
    return NULL;
}

weft_status weft_check_paths(const struct weft_hasher *hasher, opened_tree tree, weft_error *error)
{
    weft_tile leaves = tree.leaves;
    size_t queries = leaves.rows = tree.queries.count;
    size_t layer = queries * WEFT_DIGEST_WORDS;
    uint32_t *words = malloc(7 * layer * sizeof *words);
    climb self = {
        .hasher = hasher,
        .nodes = malloc(queries * sizeof *self.nodes),
        .count = queries,
        .siblings = tree.siblings,
        .siblings_left = tree.sibling_count,
        .scratch =
            aligned_alloc(64, divide_up(weft_tree_scratch(leaves.columns, 0, queries), 64) * 64),
    };
    weft_status status = WEFT_OK;
    if (words && self.nodes && self.scratch) {
        self.digests = (weft_tile){words, queries, queries, WEFT_DIGEST_WORDS};
        self.children = (weft_tile){words + layer, 2 * queries, 2 * queries, WEFT_DIGEST_WORDS};
        self.spare = (weft_tile){words + 3 * layer, 4 * queries, 4 * queries, WEFT_DIGEST_WORDS};
        run_tree(&self, queries, (weft_tile){0}, leaves);
        weft_sorted_leaves(self.nodes, tree.queries);
        const char *problem = reach_cap(&self, tree.cap, tree.queries.levels);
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

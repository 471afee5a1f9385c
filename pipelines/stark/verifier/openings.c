/* The queries: from the opened rows, through FRI's folds, to the final polynomial. */
#include <stdlib.h>

#include "pipelines/common/verifier/paths.h"
#include "pipelines/stark/verifier/verifier.h"
#include "weft/fri.h"

typedef struct querier {
    arithmetic in;
    const stark_shape *shape;
    const stark_proof *proof;
    const challenges *drawn;
    struct weft_hasher hasher;
    uint32_t roots[2][32]; /* the point of row 2^b, and its inverse */
    /* Each has a row for each query, and more to fill the last vectors. */
    weft_tile leaves, combined, gaps;
    weft_tile inverse_gaps[WEFT_MAX_POINTS];
    weft_tile powers;
    element *values;  /* of the current codeword, at each query */
    element *reduced; /* likewise of each height's own */
} querier;

static void find_roots(querier *self)
{
    weft_field field = self->in.field;
    uint32_t root = weft_root_of_unity(field, self->shape->log_height);
    uint32_t both[] = {weft_to_montgomery(field, root),
                       weft_to_montgomery(field, weft_scalar_invert(field, root))};
    for (unsigned bit = self->shape->log_height; bit--;) {
        for (int inverse = 0; inverse < 2; inverse++) {
            self->roots[inverse][bit] = both[inverse];
            both[inverse] = base_multiply(&self->in, both[inverse], both[inverse]);
        }
    }
}

static uint32_t point_of(const querier *self, size_t row, bool inverse)
{
    uint32_t point = self->in.one;
    for (; row; row &= row - 1) {
        point = base_multiply(&self->in, point, self->roots[inverse][__builtin_ctzll(row)]);
    }
    return point;
}

/* A FRI leaf gets the value that the verifier has worked out, in the place that the proof omits. */
static weft_status check_leaves(querier *self, size_t tree, weft_error *error)
{
    const stark_shape *shape = self->shape;
    size_t sent = weft_sent_words(shape, tree);
    weft_tile leaves = self->leaves;
    leaves.columns = shape->trees[tree].leaf_words;
    size_t own = leaves.columns - sent;
    for (size_t query = 0; query < shape->queries; query++) {
        const uint32_t *words = self->proof->trees[tree].values + query * sent;
        size_t before = own * weft_place_in_leaf(shape, tree, self->drawn->indices[query]);
        for (size_t word = 0; word < leaves.columns; word++) {
            leaves.words[word * leaves.stride + query] =
                word - before < own ? self->values[query].c[word - before] : *words++;
        }
    }
    static const char *const names[] = {"the masks",    "the trace",
                                        "the quotient", "the preprocessed columns",
                                        "the lookups",  "a FRI round"};
    const tree_proof *sent_tree = &self->proof->trees[tree];
    opened_tree opened = {names[size_min(tree, TREE_FRI)],
                          sent_tree->cap,
                          weft_queries_of(shape, tree, self->drawn->indices),
                          leaves,
                          sent_tree->siblings,
                          sent_tree->sibling_count,
                          shape->trees[tree].widths};
    return weft_check_paths(&self->hasher, opened, error);
}

/* The inverses of z - x at each query, for the points z of a height's matrices. */
static weft_status find_gaps(querier *self, unsigned log_height, weft_error *error)
{
    const arithmetic *in = &self->in;
    const stark_shape *shape = self->shape;
    element shift = element_of(in, weft_field_describe(in->field)->generator);
    unsigned log_rows = log_height - (unsigned)shape->parameters.log_blowup - shape->hiding;
    element point = self->drawn->stark.zeta;
    for (size_t which = 0; which < WEFT_MAX_POINTS; which++) {
        for (size_t query = 0; query < shape->queries; query++) {
            size_t row = self->drawn->indices[query] >> (shape->log_height - log_height);
            element x = element_scale(in, shift, point_of(self, row, false));
            if (element_equal(point, x)) {
                return weft_fail(error, WEFT_REJECTED, "the out-of-domain point is a queried one");
            }
            element_put(self->gaps, query, element_subtract(in, point, x));
        }
        tile_invert(in, self->inverse_gaps[which], self->gaps);
        point =
            element_multiply(in, point, element_of(in, weft_root_of_unity(in->field, log_rows)));
    }
    return WEFT_OK;
}

static element *reduced_at(const querier *self, unsigned log_height)
{
    return self->reduced + log_height * self->shape->queries;
}

/* Adds the sum of alpha^k (y - p(x)) / (z - x) over a matrix's claims at each of its points z. */
static void add_quotients(querier *self, const matrix_shape *matrix)
{
    const arithmetic *in = &self->in;
    weft_tile rows = self->leaves;
    rows.words += matrix->first_word * rows.stride;
    rows.columns = matrix->columns;
    in->vector->combine(self->combined, rows, self->powers);
    element *sums = reduced_at(self, matrix->log_height);
    for (size_t point = 0, first = 0; point < matrix->points; point++, first += matrix->columns) {
        element claimed = {{0}};
        for (size_t c = 0; c < matrix->columns; c++) {
            claimed = element_horner(
                in, element_at(self->powers, c),
                element_in(in, self->proof->claims, matrix->first_claim + first + c), claimed);
        }
        element offset = element_at(self->powers, matrix->first_power + first);
        for (size_t query = 0; query < self->shape->queries; query++) {
            element numerator = element_subtract(in, claimed, element_at(self->combined, query));
            sums[query] = element_horner(in, element_multiply(in, numerator, offset),
                                         element_at(self->inverse_gaps[point], query), sums[query]);
        }
    }
}

static weft_status reduce_tree(querier *self, size_t index, weft_error *error)
{
    const tree_shape *tree = &self->shape->trees[index];
    weft_status status = tree->count ? check_leaves(self, index, error) : WEFT_OK;
    for (unsigned level = 0; level <= tree->log_leaves && !status; level++) {
        unsigned log_height = tree->log_leaves - level;
        status = tree->widths[level] ? find_gaps(self, log_height, error) : WEFT_OK;
        for (size_t m = 0; m < tree->count && !status; m++) {
            if (tree->matrices[m].log_height == log_height) {
                add_quotients(self, &tree->matrices[m]);
            }
        }
    }
    return status;
}

static weft_status reduce_openings(querier *self, weft_error *error)
{
    const arithmetic *in = &self->in;
    element base = self->drawn->batching;
    weft_tile tiles[] = {{base.c, 1, 1, in->degree}, self->powers};
    in->vector->kernels.powers(
        &(weft_task){&(range_arguments){.first_row = 0}, tiles, .tile_count = 2});
    weft_status status = WEFT_OK;
    for (size_t tree = 0; tree < TREE_FRI && !status; tree++) {
        status = reduce_tree(self, tree, error);
    }
    /* The polynomials of one row are constants, whose quotients are zero. FRI would pass any other
     * constant, which is a quotient of a line. */
    const element *shortest = reduced_at(self, (unsigned)self->shape->parameters.log_blowup);
    for (size_t query = 0; !status && query < self->shape->queries; query++) {
        if (!element_is_zero(shortest[query])) {
            status = weft_fail(error, WEFT_REJECTED, "a column of one row is not constant");
        }
    }
    return status;
}

static element fold_leaf(const querier *self, size_t tree, size_t query)
{
    const arithmetic *in = &self->in;
    size_t leaf = weft_leaf_of(self->shape, tree, self->drawn->indices[query]);
    size_t arity = two_to(self->shape->trees[tree].log_arity);
    uint32_t half = (in->one + (in->one % 2 ? in->modulus : 0)) / 2;
    element values[1 << WEFT_MAX_LOG_ARITY];
    weft_tile part = {self->leaves.words, self->leaves.stride, self->leaves.rows, in->degree};
    for (size_t i = 0; i < arity; i++, part.words += in->degree * part.stride) {
        values[i] = element_at(part, query);
    }
    element beta = self->drawn->betas[tree];
    for (size_t count = arity; count > 1; count /= 2, beta = element_multiply(in, beta, beta)) {
        uint32_t start = point_of(self, leaf * count, true);
        for (size_t i = 0; i < count; i += 2) {
            element odd = element_scale(in, element_subtract(in, values[i], values[i + 1]),
                                        base_multiply(in, start, point_of(self, i, true)));
            element twice =
                element_horner(in, beta, odd, element_add(in, values[i], values[i + 1]));
            values[i / 2] = element_scale(in, twice, half);
        }
    }
    /* The codeword of the new height comes in with the next power of beta. */
    return element_horner(in, beta, reduced_at(self, self->shape->trees[tree].log_leaves)[query],
                          values[0]);
}

static weft_status check_final(const querier *self, weft_error *error)
{
    const arithmetic *in = &self->in;
    const stark_shape *shape = self->shape;
    unsigned shift = shape->log_height -
                     (unsigned)(shape->parameters.log_blowup + shape->parameters.log_final_length);
    for (size_t query = 0; query < shape->queries; query++) {
        size_t row = self->drawn->indices[query] >> shift;
        uint32_t x = point_of(self, row, false);
        element value = {{0}};
        for (size_t i = shape->final_length; i--;) {
            value = element_add(in, element_scale(in, value, x),
                                element_in(in, self->proof->final_polynomial, i));
        }
        if (!element_equal(value, self->values[query])) {
            return weft_fail(error, WEFT_REJECTED,
                             "a query's folds do not end at the final polynomial");
        }
    }
    return WEFT_OK;
}

static weft_status check_queries(querier *self, weft_error *error)
{
    const stark_shape *shape = self->shape;
    find_roots(self);
    weft_status status = reduce_openings(self, error);
    for (size_t tree = TREE_FRI; tree < shape->tree_count && !status; tree++) {
        status = check_leaves(self, tree, error);
        for (size_t query = 0; query < shape->queries; query++) {
            self->values[query] = fold_leaf(self, tree, query);
        }
    }
    return status ? status : check_final(self, error);
}

static weft_tile cut_tile(uint32_t **words, size_t rows, size_t stride, size_t columns)
{
    weft_tile tile = {*words, stride, rows, columns};
    *words += stride * columns;
    return tile;
}

weft_status weft_check_openings(const stark_shape *shape, const stark_proof *proof,
                                const challenges *drawn, weft_error *error)
{
    querier self = {arithmetic_of(shape->field, shape->degree), shape, proof, .drawn = drawn};
    const char *problem =
        weft_hasher_prepare(&self.hasher, (kernel_target){shape->field, weft_isa_best()},
                            shape->parameters.hash, shape->parameters.constants);
    if (problem) {
        return weft_fail(error, WEFT_INVALID, "%s", problem);
    }
    size_t widest = 0;
    for (size_t tree = 0; tree < shape->tree_count; tree++) {
        widest = size_max(widest, shape->trees[tree].leaf_words);
    }
    size_t rows = divide_up(shape->queries, 16) * 16;
    size_t stride = rows | 16;
    size_t degree = shape->degree;
    uint32_t *words =
        calloc(stride * (widest + 4 * degree) + shape->claims * degree, sizeof *words);
    self.reduced = calloc(shape->queries * (shape->log_height + 1), sizeof *self.reduced);
    weft_status status = WEFT_OK;
    if (words && self.reduced) {
        self.values = reduced_at(&self, shape->log_height);
        uint32_t *rest = words;
        self.leaves = cut_tile(&rest, rows, stride, widest);
        self.combined = cut_tile(&rest, rows, stride, degree);
        self.gaps = cut_tile(&rest, rows, stride, degree);
        self.inverse_gaps[0] = cut_tile(&rest, rows, stride, degree);
        self.inverse_gaps[1] = cut_tile(&rest, rows, stride, degree);
        self.powers = cut_tile(&rest, shape->claims, shape->claims, degree);
        status = check_queries(&self, error);
    } else {
        status = weft_fail(error, WEFT_EXHAUSTED, "out of memory for the queried rows");
    }
    free(words);
    free(self.reduced);
    return status;
}

/* Plonky3's Proof and BatchProof as postcard serialises them. */
#include "pipelines/common/wire.h"

#include <stdlib.h>

#include "pipelines/stark/proof.h"

typedef struct layout {
    wire bytes;
    const stark_shape *shape;
    stark_proof *proof;
} layout;

static void fixed(layout *self, size_t expected, const char *what)
{
    weft_wire_fixed(&self->bytes, expected, what);
}

/* The tag of an option, which it returns. */
static bool present(layout *self, bool expected, const char *what)
{
    fixed(self, expected, what);
    return expected;
}

/* A vector of items of `size` elements each, within an array that has its room. */
static void items(layout *self, uint32_t *array, size_t first, size_t count, size_t size,
                  const char *what)
{
    fixed(self, count, what);
    weft_wire_part(&self->bytes, array, first, count * size, what);
}

static void cap(layout *self, size_t tree)
{
    size_t digests = self->shape->trees[tree].cap;
    fixed(self, digests, "a Merkle cap");
    weft_wire_digests(&self->bytes, &self->proof->trees[tree].cap, digests, "a Merkle cap");
}

static void claims(layout *self, size_t first, size_t count, const char *what)
{
    size_t degree = self->shape->degree;
    items(self, self->proof->claims, first * degree, count, degree, what);
}

static void row(layout *self, const matrix_shape *matrix, unsigned point, const char *what)
{
    claims(self, matrix ? matrix->first_claim + point * matrix->columns : 0,
           matrix ? matrix->own : 0, what);
}

static void optional_row(layout *self, const matrix_shape *matrix, unsigned point, const char *what)
{
    if (present(self, matrix && point < matrix->points, what)) {
        row(self, matrix, point, what);
    }
}

static void opened_table(layout *self, size_t table)
{
    const matrix_shape *const *in = self->shape->matrices[table].in;
    size_t chunks = two_to(self->shape->tables[table].log_chunks);
    row(self, in[TREE_TRACE], 0, "the opened row");
    optional_row(self, in[TREE_TRACE], 1, "the opened next row");
    optional_row(self, in[TREE_PREPROCESSED], 0, "the preprocessed row");
    optional_row(self, in[TREE_PREPROCESSED], 1, "the next preprocessed row");
    fixed(self, chunks, "the quotient's chunks");
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        row(self, in[TREE_QUOTIENT] + chunk, 0, "a quotient chunk");
    }
    optional_row(self, in[TREE_RANDOM], 0, "hiding values");
    for (unsigned point = 0; self->shape->info->batched && point < 2; point++) {
        row(self, in[TREE_SUMS], point, "the lookups' sums");
    }
}

static void random_codewords(layout *self)
{
    static const char what[] = "the random codewords";
    fixed(self, self->shape->opened_trees, what);
    for (const tree_shape *tree = self->shape->trees; tree < self->shape->trees + TREE_FRI;
         tree++) {
        if (tree->count) {
            fixed(self, tree->count, what);
        }
        for (const matrix_shape *own = tree->matrices; own < tree->matrices + tree->count; own++) {
            fixed(self, own->points, what);
            for (unsigned point = 0; point < own->points; point++) {
                claims(self, own->first_claim + point * own->columns + own->own,
                       own->columns - own->own, what);
            }
        }
    }
}

/* Each query's part of every matrix, or else each one's salts. */
static void leaves(layout *self, size_t index, bool salts)
{
    const stark_shape *shape = self->shape;
    const tree_shape *tree = &shape->trees[index];
    size_t sent = weft_sent_words(shape, index);
    const matrix_shape folded = {.columns = sent - shape->salts};
    size_t count = index < TREE_FRI ? tree->count : 1;
    size_t size = index < TREE_FRI || salts ? 1 : shape->degree;
    uint32_t **values = &self->proof->trees[index].values;
    fixed(self, shape->queries, "the queries");
    if (!salts) {
        weft_wire_reserve(&self->bytes, values, shape->queries * sent, "the queried rows");
    }
    for (size_t query = 0; query < shape->queries && !self->bytes.status; query++) {
        if (size == 1) {
            fixed(self, count, "a query's matrices");
        }
        for (size_t m = 0; m < count; m++) {
            const matrix_shape *own = index < TREE_FRI ? &tree->matrices[m] : &folded;
            items(self, *values, query * sent + own->first_word + (salts ? own->columns : 0),
                  salts ? shape->salts : own->columns / size, size,
                  salts ? "a leaf's salts" : "a queried row");
        }
    }
}

static void answers(layout *self, size_t first, size_t end)
{
    for (size_t tree = first; tree < end; tree++) {
        tree_proof *own = &self->proof->trees[tree];
        if (!self->shape->trees[tree].cap) {
            continue;
        }
        leaves(self, tree, false);
        if (self->shape->hiding) {
            leaves(self, tree, true);
        }
        weft_wire_number(&self->bytes, &own->sibling_count, "Merkle paths");
        weft_wire_digests(&self->bytes, &own->siblings, own->sibling_count, "Merkle paths");
    }
}

static void fri(layout *self)
{
    const stark_shape *shape = self->shape;
    stark_proof *proof = self->proof;
    size_t rounds = shape->tree_count - TREE_FRI;
    weft_wire_witness(&self->bytes, &proof->batch_witness);
    fixed(self, rounds, "FRI's commitments");
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        cap(self, tree);
    }
    fixed(self, rounds, "FRI's proofs of work");
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        weft_wire_witness(&self->bytes, &proof->trees[tree].witness);
    }
    fixed(self, shape->opened_trees, "the opened commitments");
    answers(self, 0, TREE_FRI);
    fixed(self, rounds, "FRI's opened rounds");
    answers(self, TREE_FRI, shape->tree_count);
    weft_wire_vector(&self->bytes, &proof->final_polynomial, 0, shape->final_length, shape->degree,
                     "the final polynomial");
    weft_wire_witness(&self->bytes, &proof->query_witness);
}

/* A batch has a vector where a single table has one item. */
static size_t count_tables(layout *self)
{
    if (self->shape->info->batched) {
        fixed(self, self->shape->info->tables, "the tables");
    }
    return self->shape->info->tables;
}

static void totals(layout *self)
{
    size_t degree = self->shape->degree;
    for (size_t tables = count_tables(self), t = 0, first = 0; t < tables; t++) {
        if (present(self, self->shape->tables[t].fraction_count, "a table's lookup total")) {
            weft_wire_words(&self->bytes, &self->proof->totals, degree * first++, degree, true,
                            "a table's lookup total");
        }
    }
}

static void transfer(layout *self)
{
    const stark_shape *shape = self->shape;
    bool batched = shape->info->batched;
    cap(self, TREE_TRACE);
    if (batched && present(self, shape->trees[TREE_SUMS].count, "the lookups' commitment")) {
        cap(self, TREE_SUMS);
    }
    cap(self, TREE_QUOTIENT);
    if (present(self, shape->hiding, "hiding commitments")) {
        cap(self, TREE_RANDOM);
    }
    weft_wire_reserve(&self->bytes, &self->proof->claims, shape->claims * shape->degree,
                      "the opened values");
    for (size_t tables = count_tables(self), t = 0; t < tables; t++) {
        opened_table(self, t);
    }
    if (shape->hiding) {
        random_codewords(self);
    }
    fri(self);
    if (batched) {
        totals(self);
    }
    for (size_t tables = count_tables(self), t = 0; t < tables; t++) {
        fixed(self, shape->tables[t].log_rows + shape->hiding, "the logarithm of the height");
    }
    if (batched && present(self, shape->trees[TREE_SUMS].count, "the lookups' proof of work")) {
        weft_wire_witness(&self->bytes, &self->proof->lookup_witness);
    }
    weft_wire_witness(&self->bytes, &self->proof->ood_witness);
}

bool weft_proof_rows(size_t *rows, const weft_air *air, const uint8_t *bytes, size_t size)
{
    const weft_air_info *info = weft_air_describe(air);
    bool looks_up = false;
    for (size_t t = 0; t < info->tables; t++) {
        looks_up |= weft_table_describe(weft_air_table(air, t))->interactions > 0;
    }
    size_t from_end = info->tables + info->batched + (1 + looks_up) * sizeof(uint32_t);
    for (size_t t = 0; t < info->tables; t++) {
        unsigned log_rows =
            size < from_end ? 32 : bytes[size - from_end + t] - !info->witness_public;
        if (log_rows >= 32) {
            return false;
        }
        rows[t] = two_to(log_rows);
    }
    return true;
}

weft_status weft_proof_encode(weft_proof *encoded, const stark_shape *shape, stark_proof *proof,
                              weft_error *error)
{
    layout measure = {{.field = shape->field, .hash = shape->parameters.hash}, shape, proof};
    layout writer = measure;
    transfer(&measure);
    size_t start = PROOF_HEADER_BYTES + shape->info->tables;
    size_t size = measure.bytes.position;
    uint8_t *bytes = malloc(start + size);
    if (!bytes) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the proof");
    }
    weft_header_encode(bytes, shape);
    writer.bytes.out = bytes + start;
    transfer(&writer);
    *encoded = (weft_proof){bytes, start + size, bytes + start, size};
    return WEFT_OK;
}

weft_status weft_proof_decode(stark_proof *proof, const stark_shape *shape, const uint8_t *bytes,
                              size_t size, weft_error *error)
{
    *proof = (stark_proof){.storage = malloc(size + 1)};
    if (!proof->storage) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the proof");
    }
    layout reader = {{.field = shape->field,
                      .hash = shape->parameters.hash,
                      .in = bytes,
                      .size = size,
                      .storage = proof->storage,
                      .error = error},
                     shape,
                     proof};
    transfer(&reader);
    return weft_wire_finish(&reader.bytes);
}

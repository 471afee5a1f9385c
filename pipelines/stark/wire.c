/* Plonky3's proof as postcard serialises it. */
#include "pipelines/common/wire.h"

#include <stdlib.h>

#include "pipelines/stark/proof.h"

static void cap(wire *self, const stark_shape *shape, stark_proof *proof, size_t tree)
{
    weft_wire_fixed(self, shape->trees[tree].cap, "a Merkle cap");
    weft_wire_digests(self, &proof->trees[tree].cap, shape->trees[tree].cap, "a Merkle cap");
}

static void claims(wire *self, const stark_shape *shape, stark_proof *proof)
{
    size_t columns = shape->info->columns;
    size_t chunks = two_to(shape->log_chunks);
    weft_wire_vector(self, &proof->claims, 0, columns, shape->degree, "the opened row");
    weft_wire_fixed(self, shape->info->opens_next_row, "whether the next row is opened");
    if (shape->info->opens_next_row) {
        weft_wire_vector(self, &proof->claims, columns, columns, shape->degree,
                         "the opened next row");
    }
    weft_wire_fixed(self, 0, "preprocessed rows");
    weft_wire_fixed(self, 0, "preprocessed rows");
    weft_wire_fixed(self, chunks, "the quotient's chunks");
    for (size_t left = chunks; left; left--) {
        weft_wire_vector(self, &proof->claims, shape->claims - left * shape->degree, shape->degree,
                         shape->degree, "a quotient chunk");
    }
    weft_wire_fixed(self, 0, "hiding values");
}

static void answers(wire *self, const stark_shape *shape, stark_proof *proof, size_t tree)
{
    tree_proof *own = &proof->trees[tree];
    size_t matrices = tree == TREE_QUOTIENT ? two_to(shape->log_chunks) : 1;
    size_t size = tree < TREE_FRI ? 1 : shape->degree;
    size_t count = weft_sent_words(shape, tree) / matrices / size;
    weft_wire_fixed(self, shape->queries, "the queries");
    for (size_t query = 0; query < shape->queries; query++) {
        if (tree < TREE_FRI) {
            weft_wire_fixed(self, matrices, "a query's matrices");
        }
        for (size_t m = 0; m < matrices; m++) {
            weft_wire_vector(self, &own->values, (query * matrices + m) * count, count, size,
                             "a queried row");
        }
    }
    weft_wire_number(self, &own->sibling_count, "Merkle paths");
    weft_wire_digests(self, &own->siblings, own->sibling_count, "Merkle paths");
}

static void fri(wire *self, const stark_shape *shape, stark_proof *proof)
{
    size_t rounds = shape->tree_count - TREE_FRI;
    weft_wire_witness(self, &proof->batch_witness);
    weft_wire_fixed(self, rounds, "FRI's commitments");
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        cap(self, shape, proof, tree);
    }
    weft_wire_fixed(self, rounds, "FRI's proofs of work");
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        weft_wire_witness(self, &proof->trees[tree].witness);
    }
    weft_wire_fixed(self, TREE_FRI, "the opened commitments");
    answers(self, shape, proof, TREE_TRACE);
    answers(self, shape, proof, TREE_QUOTIENT);
    weft_wire_fixed(self, rounds, "FRI's opened rounds");
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        answers(self, shape, proof, tree);
    }
    weft_wire_vector(self, &proof->final_polynomial, 0, shape->final_length, shape->degree,
                     "the final polynomial");
    weft_wire_witness(self, &proof->query_witness);
}

static void transfer(wire *self, const stark_shape *shape, stark_proof *proof)
{
    cap(self, shape, proof, TREE_TRACE);
    cap(self, shape, proof, TREE_QUOTIENT);
    weft_wire_fixed(self, 0, "hiding commitments");
    claims(self, shape, proof);
    fri(self, shape, proof);
    weft_wire_fixed(self, shape->log_rows, "the logarithm of the height");
    weft_wire_witness(self, &proof->ood_witness);
}

size_t weft_proof_rows(const uint8_t *bytes, size_t size)
{
    const size_t from_end = 1 + sizeof(uint32_t);
    return size >= from_end && bytes[size - from_end] < 32 ? two_to(bytes[size - from_end]) : 0;
}

weft_status weft_proof_encode(weft_proof *encoded, const stark_shape *shape, stark_proof *proof,
                              weft_error *error)
{
    wire measure = {.field = shape->field, .hash = shape->parameters.hash};
    transfer(&measure, shape, proof);
    uint8_t *bytes = malloc(PROOF_HEADER_BYTES + measure.position);
    if (!bytes) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the proof");
    }
    weft_header_encode(bytes, shape);
    wire writer = {
        .field = shape->field, .hash = shape->parameters.hash, .out = bytes + PROOF_HEADER_BYTES};
    transfer(&writer, shape, proof);
    *encoded =
        (weft_proof){bytes, PROOF_HEADER_BYTES + writer.position, writer.out, writer.position};
    return WEFT_OK;
}

weft_status weft_proof_decode(stark_proof *proof, const stark_shape *shape, const uint8_t *bytes,
                              size_t size, weft_error *error)
{
    *proof = (stark_proof){.storage = malloc(size + 1)};
    if (!proof->storage) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the proof");
    }
    wire reader = {shape->field, shape->parameters.hash,    .in = bytes,
                   .size = size, .storage = proof->storage, .error = error};
    transfer(&reader, shape, proof);
    return weft_wire_finish(&reader);
}

/* Plonky3's proof as postcard serialises it. One description of the layout serves to measure, write
 * and read it. Lengths are varints, and elements are their 4 little-endian bytes. */
#include <stdlib.h>
#include <string.h>

#include "pipelines/stark/proof.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are copied as they lie in memory");

typedef struct wire {
    const stark_shape *shape;
    uint8_t *out;      /* when writing */
    const uint8_t *in; /* when reading */
    size_t position, size;
    uint32_t *storage; /* where the next words that are read go */
    weft_status status;
    weft_error *error;
} wire;

static bool has_bytes(wire *self, size_t count, size_t size, const char *what)
{
    if (!self->status && self->in && count > (self->size - self->position) / size) {
        self->status = weft_fail(self->error, WEFT_INVALID, "the proof ends early, in %s", what);
    }
    return !self->status;
}

static void number(wire *self, size_t *value, const char *what)
{
    size_t rest = *value;
    for (unsigned shift = 0; has_bytes(self, 1, 1, what); shift += 7, rest >>= 7) {
        uint8_t byte = self->in ? self->in[self->position] : (rest & 0x7f) | (rest > 0x7f) << 7;
        if (self->out) {
            self->out[self->position] = byte;
        }
        self->position++;
        if (self->in) {
            *value = (shift ? *value : 0) | (size_t)(byte & 0x7f) << shift;
        }
        /* One spelling for each number, so that a proof has one encoding. */
        if (shift > 28 || (shift && !byte)) {
            self->status = weft_fail(self->error, WEFT_INVALID, "a malformed length in %s", what);
        }
        if (byte < 0x80) {
            return;
        }
    }
}

/* A length or an option's tag that the shape fixes. */
static void fixed(wire *self, size_t expected, const char *what)
{
    size_t found = expected;
    number(self, &found, what);
    if (!self->status && found != expected) {
        self->status =
            weft_fail(self->error, WEFT_REJECTED,
                      "%s: the proof has %zu where the AIR and the parameters call for %zu", what,
                      found, expected);
    }
}

/* Words `first` to `first + count` of an array, which reading places when it meets its start. */
static void words(wire *self, uint32_t **array, size_t first, size_t count, bool elements,
                  const char *what)
{
    if (!has_bytes(self, count, sizeof(uint32_t), what)) {
        return;
    }
    if (self->out && count) {
        memcpy(self->out + self->position, *array + first, count * sizeof(uint32_t));
    }
    if (self->in) {
        *array = first ? *array : self->storage;
        memcpy(self->storage, self->in + self->position, count * sizeof(uint32_t));
        uint32_t largest = 0;
        for (size_t i = 0; i < count; i++) {
            largest = self->storage[i] > largest ? self->storage[i] : largest;
        }
        if (elements && largest >= weft_field_describe(self->shape->field)->modulus) {
            self->status =
                weft_fail(self->error, WEFT_REJECTED, "%s: a value outside the field", what);
        }
        self->storage += count;
    }
    self->position += count * sizeof(uint32_t);
}

/* A vector of items of `size` elements each. */
static void vector(wire *self, uint32_t **array, size_t first, size_t count, size_t size,
                   const char *what)
{
    fixed(self, count, what);
    words(self, array, first * size, count * size, true, what);
}

static void digests(wire *self, uint32_t **array, size_t count, const char *what)
{
    words(self, array, 0, count * WEFT_DIGEST_WORDS, self->shape->parameters.hash != WEFT_BLAKE3,
          what);
}

static void cap(wire *self, stark_proof *proof, size_t tree)
{
    fixed(self, self->shape->trees[tree].cap, "a Merkle cap");
    digests(self, &proof->trees[tree].cap, self->shape->trees[tree].cap, "a Merkle cap");
}

static void witness(wire *self, uint32_t **word)
{
    words(self, word, 0, 1, true, "a proof of work");
}

static void claims(wire *self, stark_proof *proof)
{
    const stark_shape *shape = self->shape;
    size_t columns = shape->info->columns;
    size_t chunks = two_to(shape->log_chunks);
    vector(self, &proof->claims, 0, columns, shape->degree, "the opened row");
    fixed(self, shape->info->opens_next_row, "whether the next row is opened");
    if (shape->info->opens_next_row) {
        vector(self, &proof->claims, columns, columns, shape->degree, "the opened next row");
    }
    fixed(self, 0, "preprocessed rows");
    fixed(self, 0, "preprocessed rows");
    fixed(self, chunks, "the quotient's chunks");
    for (size_t left = chunks; left; left--) {
        vector(self, &proof->claims, shape->claims - left * shape->degree, shape->degree,
               shape->degree, "a quotient chunk");
    }
    fixed(self, 0, "hiding values");
}

static void answers(wire *self, stark_proof *proof, size_t tree)
{
    const stark_shape *shape = self->shape;
    tree_proof *own = &proof->trees[tree];
    size_t matrices = tree == TREE_QUOTIENT ? two_to(shape->log_chunks) : 1;
    size_t size = tree < TREE_FRI ? 1 : shape->degree;
    size_t count = weft_sent_words(shape, tree) / matrices / size;
    fixed(self, shape->queries, "the queries");
    for (size_t query = 0; query < shape->queries; query++) {
        if (tree < TREE_FRI) {
            fixed(self, matrices, "a query's matrices");
        }
        for (size_t m = 0; m < matrices; m++) {
            vector(self, &own->values, (query * matrices + m) * count, count, size,
                   "a queried row");
        }
    }
    number(self, &own->sibling_count, "Merkle paths");
    digests(self, &own->siblings, own->sibling_count, "Merkle paths");
}

static void fri(wire *self, stark_proof *proof)
{
    const stark_shape *shape = self->shape;
    size_t rounds = shape->tree_count - TREE_FRI;
    witness(self, &proof->batch_witness);
    fixed(self, rounds, "FRI's commitments");
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        cap(self, proof, tree);
    }
    fixed(self, rounds, "FRI's proofs of work");
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        witness(self, &proof->trees[tree].witness);
    }
    fixed(self, TREE_FRI, "the opened commitments");
    answers(self, proof, TREE_TRACE);
    answers(self, proof, TREE_QUOTIENT);
    fixed(self, rounds, "FRI's opened rounds");
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        answers(self, proof, tree);
    }
    vector(self, &proof->final_polynomial, 0, shape->final_length, shape->degree,
           "the final polynomial");
    witness(self, &proof->query_witness);
}

static void transfer(wire *self, stark_proof *proof)
{
    cap(self, proof, TREE_TRACE);
    cap(self, proof, TREE_QUOTIENT);
    fixed(self, 0, "hiding commitments");
    claims(self, proof);
    fri(self, proof);
    fixed(self, self->shape->log_rows, "the logarithm of the height");
    witness(self, &proof->ood_witness);
}

size_t weft_proof_rows(const uint8_t *bytes, size_t size)
{
    const size_t from_end = 1 + sizeof(uint32_t);
    return size >= from_end && bytes[size - from_end] < 32 ? two_to(bytes[size - from_end]) : 0;
}

weft_status weft_proof_encode(weft_proof *encoded, const stark_shape *shape, stark_proof *proof,
                              weft_error *error)
{
    wire measure = {.shape = shape};
    transfer(&measure, proof);
    uint8_t *bytes = malloc(PROOF_HEADER_BYTES + measure.position);
    if (!bytes) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the proof");
    }
    weft_header_encode(bytes, shape);
    wire writer = {shape, .out = bytes + PROOF_HEADER_BYTES};
    transfer(&writer, proof);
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
    wire reader = {shape, .in = bytes, .size = size, .storage = proof->storage, .error = error};
    transfer(&reader, proof);
    if (!reader.status && reader.position < size) {
        return weft_fail(error, WEFT_INVALID, "%zu bytes follow the end of the proof",
                         size - reader.position);
    }
    return reader.status;
}

void weft_proof_free(weft_proof *proof)
{
    if (proof) {
        free(proof->bytes);
        *proof = (weft_proof){0};
    }
}

/* The proof file; docs/lookup.md has its layout. */
#include <stdlib.h>
#include <string.h>

#include "pipelines/lookup/proof.h"

#define FORMAT_VERSION 1

static const char magic[4] = {'W', 'E', 'F', 'L'};

_Static_assert(sizeof(lookup_header) == 20, "the header is copied as it lies in memory");

static void transfer(wire *self, const lookup_shape *shape, lookup_proof *proof)
{
    for (size_t side = 0; side < SIDES; side++) {
        weft_wire_digests(self, &proof->roots[side], 1, "a commitment");
    }
    weft_wire_witness(self, &proof->witness);
    weft_wire_words(self, &proof->gkr, 0, shape->gkr.proof * LOOKUP_DEGREE, true, "GKR");
    for (size_t side = 0; side < SIDES; side++) {
        weft_whir_transfer(self, &shape->openings[side], &proof->openings[side]);
    }
}

weft_status weft_lookup_encode(weft_proof *encoded, const lookup_shape *shape, lookup_proof *proof,
                               weft_error *error)
{
    const weft_lookup_parameters *parameters = &shape->parameters;
    lookup_header header = {.version = FORMAT_VERSION,
                            .field = (uint8_t)parameters->field,
                            .hash = (uint8_t)parameters->hash,
                            .security = (uint8_t)parameters->security,
                            .rows = (uint32_t)shape->values.rows};
    memcpy(header.magic, magic, sizeof magic);
    memcpy(header.table, shape->table->digest, sizeof header.table);
    wire measure = {parameters->field, .hash = parameters->hash};
    wire writer = measure;
    transfer(&measure, shape, proof);
    uint8_t *bytes = malloc(sizeof header + measure.position);
    if (!bytes) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the proof");
    }
    writer.out = mempcpy(bytes, &header, sizeof header);
    transfer(&writer, shape, proof);
    *encoded = (weft_proof){bytes, sizeof header + writer.position, writer.out, writer.position};
    return WEFT_OK;
}

weft_status weft_lookup_read_header(lookup_shape *shape, const weft_lookup_table *table,
                                    const uint8_t *bytes, size_t size, weft_error *error)
{
    lookup_header header;
    if (size < sizeof header || memcmp(bytes, magic, sizeof magic) != 0) {
        return weft_fail(error, WEFT_INVALID,
                         "not a lookup proof: it does not start with its header");
    }
    memcpy(&header, bytes, sizeof header);
    if (header.version != FORMAT_VERSION) {
        return weft_fail(error, WEFT_INVALID,
                         "the proof has format version %u, and this Weft reads %d", header.version,
                         FORMAT_VERSION);
    }
    if (header.field != table->field) {
        const weft_field_info *field = weft_field_describe((weft_field)header.field);
        return weft_fail(error, WEFT_REJECTED, "the proof is over %s, and the table over %s",
                         field ? field->name : "an unknown field",
                         weft_field_describe(table->field)->name);
    }
    if (memcmp(header.table, table->digest, sizeof header.table) != 0) {
        return weft_fail(error, WEFT_REJECTED,
                         "the proof is for another table, or for its rows in another order");
    }
    weft_lookup_parameters parameters = {table->field, (weft_hash)header.hash, header.security};
    weft_error cause;
    if (weft_lookup_shape_of(shape, table, header.rows, &parameters, &cause)) {
        return weft_fail(error, WEFT_REJECTED, "the proof's header is refused: %s", cause.message);
    }
    return WEFT_OK;
}

weft_status weft_lookup_decode(lookup_proof *proof, uint32_t *storage, const lookup_shape *shape,
                               const uint8_t *bytes, size_t size, weft_error *error)
{
    wire reader = {shape->parameters.field, shape->parameters.hash,
                   .in = bytes + sizeof(lookup_header), .size = size - sizeof(lookup_header),
                   .error = error};
    reader.storage = storage;
    *proof = (lookup_proof){0};
    transfer(&reader, shape, proof);
    return weft_wire_finish(&reader);
}

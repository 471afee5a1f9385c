/* The header of a proof file; docs/proofs.md has its layout. */
#include <string.h>

#include "pipelines/stark/proof.h"

#define FORMAT_VERSION 1

static const char magic[4] = {'W', 'E', 'F', 'T'};

enum { AT_VERSION = sizeof magic, AT_FIELD, AT_HASH, AT_NUMBERS };

#define NUMBER(member, size) {#member, offsetof(weft_stark_parameters, member), size}

static const struct {
    const char *name;
    size_t offset, size;
} numbers[] = {
    NUMBER(transcript, 1),     NUMBER(extension_degree, 1), NUMBER(log_blowup, 1),
    NUMBER(max_log_arity, 1),  NUMBER(log_final_length, 1), NUMBER(cap_height, 1),
    NUMBER(ood_grinding, 1),   NUMBER(batch_grinding, 1),   NUMBER(commit_grinding, 1),
    NUMBER(query_grinding, 1), NUMBER(lookup_grinding, 1),  NUMBER(random_codewords, 1),
    NUMBER(salts, 1),          NUMBER(queries, 2),
};

static int *number_in(weft_stark_parameters *parameters, size_t index)
{
    return (int *)((char *)parameters + numbers[index].offset);
}

void weft_header_encode(uint8_t *header, const stark_shape *shape)
{
    weft_stark_parameters parameters = shape->parameters;
    memcpy(header, magic, sizeof magic);
    header[AT_VERSION] = FORMAT_VERSION;
    header[AT_FIELD] = (uint8_t)shape->field;
    header[AT_HASH] = (uint8_t)parameters.hash;
    header += AT_NUMBERS;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        for (size_t byte = 0; byte < numbers[i].size; byte++) {
            *header++ = (uint8_t)(*number_in(&parameters, i) >> 8 * byte);
        }
    }
    for (size_t t = 0; t < shape->info->tables; t++) {
        *header++ = (uint8_t)shape->tables[t].log_rows;
    }
}

weft_status weft_header_decode(weft_proof_info *info, const weft_air_info *air,
                               const uint8_t *bytes, size_t size, weft_error *error)
{
    if (size < PROOF_HEADER_BYTES + air->tables || memcmp(bytes, magic, sizeof magic) != 0) {
        return weft_fail(error, WEFT_INVALID, "not a Weft proof: it does not start with a header");
    }
    if (bytes[AT_VERSION] != FORMAT_VERSION) {
        return weft_fail(error, WEFT_INVALID,
                         "the proof has format version %u, and this Weft reads %d",
                         bytes[AT_VERSION], FORMAT_VERSION);
    }
    if (bytes[AT_FIELD] != air->field) {
        return weft_fail(error, WEFT_REJECTED, "the proof is not over %s, the field of the AIR",
                         weft_field_describe(air->field)->name);
    }
    if (info->parameters.hash != WEFT_BLAKE3 && info->parameters.hash != bytes[AT_HASH]) {
        return weft_fail(error, WEFT_REJECTED, "the proof's trees are not %s",
                         weft_hash_name(info->parameters.hash));
    }
    info->parameters.hash = (weft_hash)bytes[AT_HASH];
    bytes += AT_NUMBERS;
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; bytes += numbers[i++].size) {
        int found = bytes[0] | (numbers[i].size > 1 ? bytes[1] << 8 : 0);
        int *wanted = number_in(&info->parameters, i);
        if (*wanted != WEFT_AUTO && *wanted != found) {
            return weft_fail(error, WEFT_REJECTED, "the proof's %s is %d, not %d", numbers[i].name,
                             found, *wanted);
        }
        *wanted = found;
    }
    for (size_t t = 0; t < air->tables; t++) {
        info->rows[t] = bytes[t] < 32 ? two_to(bytes[t]) : 0;
    }
    return WEFT_OK;
}

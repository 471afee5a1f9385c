/* Keccak digests, which postcard writes as four varints each. */
#include "pipelines/common/wire.h"

#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/check.h"

static weft_error error;
static uint32_t storage[WEFT_DIGEST_WORDS];

static weft_status read_digest(const uint8_t *bytes, size_t size)
{
    wire reader = {
        .hash = WEFT_KECCAK, .in = bytes, .size = size, .storage = storage, .error = &error};
    uint32_t *digest = NULL;
    weft_wire_digests(&reader, &digest, 1, "a cap");
    return weft_wire_finish(&reader);
}

Test(wire, a_keccak_digest_has_one_spelling)
{
    uint32_t words[WEFT_DIGEST_WORDS] = {UINT32_MAX, UINT32_MAX, 1, 1U << 31, 7, 1U << 30, 300, 0};
    uint32_t *digest = words;
    uint8_t bytes[40];
    wire writer = {.hash = WEFT_KECCAK, .out = bytes};
    weft_wire_digests(&writer, &digest, 1, "a cap");
    cr_assert_eq(writer.position, 10 + 10 + 9 + 2);
    words[7] = 1;
    writer.position = 0;
    weft_wire_digests(&writer, &digest, 1, "a cap");
    require_success(read_digest(bytes, writer.position), &error);
    cr_expect(memcmp(storage, words, sizeof words) == 0);
    bytes[9] = 3;
    require_failure(read_digest(bytes, writer.position), &error, WEFT_INVALID, "malformed digest");
}

Test(wire, digests_take_no_more_memory_than_the_proof)
{
    static const uint8_t zeros[4];
    require_failure(read_digest(zeros, sizeof zeros), &error, WEFT_INVALID, "ends early");
}

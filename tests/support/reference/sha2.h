/* SHA-256 and SHA-512, with their constants worked out from the primes. */
#ifndef WEFT_TESTS_SUPPORT_REFERENCE_SHA2_H
#define WEFT_TESTS_SUPPORT_REFERENCE_SHA2_H

#include <stddef.h>
#include <stdint.h>

/* `digest_size` is 32 or 64. */
void reference_sha2(uint8_t *digest, size_t digest_size, const uint8_t *bytes, size_t size);

#endif

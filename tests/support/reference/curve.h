/* Ed25519 on plain integers, with signatures that lie on the edges of ZIP-215. */
#ifndef WEFT_TESTS_SUPPORT_REFERENCE_CURVE_H
#define WEFT_TESTS_SUPPORT_REFERENCE_CURVE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct integer {
    uint64_t words[8];
} integer;

/* Of factors below 2^256. */
integer integer_multiply(integer a, integer b);
bool integer_below(integer a, integer b);

#define MAX_SAMPLE_MESSAGE 300

typedef struct signing_key {
    integer secret;
    uint8_t bytes[32];
} signing_key;

typedef struct sample {
    uint8_t signature[64];
    uint8_t message[MAX_SAMPLE_MESSAGE];
    size_t size;
} sample;

/* An odd key has a part of small order, or is one, in any encoding; or it is no point. */
signing_key random_key(bool odd);

/* Signs a random message. With `odd`, R is as an odd key, or the signature is then spoilt. */
sample random_sample(const signing_key *key, size_t size, bool odd);

/* SHA-512 of R, the key and the message. */
void sample_digest(uint8_t *digest, const uint8_t *key, const sample *signed_message);

bool reference_verify(const uint8_t *key, const sample *signed_message);

#endif

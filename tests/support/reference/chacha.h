/* ChaCha20, as RFC 8439 gives it. */
#ifndef WEFT_TESTS_SUPPORT_REFERENCE_CHACHA_H
#define WEFT_TESTS_SUPPORT_REFERENCE_CHACHA_H

#include <stdint.h>

/* The nonce is `stream` and two zeros. */
void plain_chacha(uint32_t block[16], const uint32_t key[8], uint32_t counter, uint32_t stream);

#endif

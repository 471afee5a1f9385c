/* Keccak-256, with the padding from before SHA-3, which OpenSSL 3.0 does not offer. */
#ifndef WEFT_KERNELS_KECCAK_H
#define WEFT_KERNELS_KECCAK_H

#include <stddef.h>
#include <stdint.h>

#define KECCAK_DIGEST_BYTES 32

/* All zeros is the start of a message. */
typedef struct keccak {
    uint32_t words[50];
    size_t position;
} keccak;

void weft_keccak_update(keccak *state, const void *bytes, size_t size);
void weft_keccak_finish(uint8_t digest[KECCAK_DIGEST_BYTES], keccak *state);

#endif

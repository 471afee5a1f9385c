/* Verifying Ed25519 signatures by the rule of ZIP-215, under which a signature has the same verdict
 * alone and in any batch, on every ISA and on a GPU. */
#ifndef WEFT_ED25519_H
#define WEFT_ED25519_H

#include "weft/plan.h"

#define WEFT_KEY_SIZE 32
#define WEFT_SIGNATURE_SIZE 64
#define WEFT_MAX_KEYS (1U << 22)

/* Up to so many keys that are reused get combs; see weft_prepare_keys. */
#define WEFT_MAX_KEYS_WITH_COMBS 2048

typedef enum weft_key_use {
    WEFT_KEYS_REUSED = 0,
    WEFT_KEYS_ONCE = 1 /* for a few signatures each, which would not repay a comb */
} weft_key_use;

typedef struct weft_signed {
    uint8_t key[WEFT_KEY_SIZE];
    uint8_t signature[WEFT_SIGNATURE_SIZE];
    const uint8_t *message;
    size_t size;
} weft_signed;

/* Prepared keys, and plans for batches. It verifies under any key, and faster under those. Threads
 * may share it, and the runtime must outlive it. */
typedef struct weft_ed25519 weft_ed25519;

/* `keys` is `count` keys one after another, or none. They may repeat, and need not be points. */
WEFT_API weft_status weft_ed25519_create(weft_ed25519 **verifier, weft_runtime *runtime,
                                         const uint8_t *keys, size_t count, weft_key_use use,
                                         weft_error *error);
WEFT_API void weft_ed25519_destroy(weft_ed25519 *verifier);

/* The plan that so many signatures under prepared keys start with. It belongs to the verifier. */
WEFT_API weft_status weft_ed25519_plan(const weft_plan **plan, weft_ed25519 *verifier, size_t count,
                                       weft_error *error);

/* Gives each signature its verdict; WEFT_OK says no more than that. After a failure none is true
 * that has not been verified. `observer` may be NULL, and sees a run for each part of a large
 * batch.
 */
WEFT_API weft_status weft_ed25519_verify(bool *valid, weft_ed25519 *verifier,
                                         const weft_signed *signatures, size_t count,
                                         const weft_observer *observer, weft_error *error);

#endif

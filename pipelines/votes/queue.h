/* Signatures on their way into a verifier's plans. */
#ifndef WEFT_PIPELINES_VOTES_QUEUE_H
#define WEFT_PIPELINES_VOTES_QUEUE_H

#include "weft/ed25519.h"

typedef struct signature_queue {
    weft_ed25519 *verifier;
    size_t expected; /* no more than so many will be added */
    const weft_observer *observer;
    weft_error *error;
    weft_status status;
    /* For prepared keys, and for others. */
    struct waiting {
        bool **verdicts;
        uint32_t *inputs[5];
        size_t count, capacity;
    } waiting[2];
} signature_queue;

/* The key's number among the prepared ones, or WEFT_NONE. */
uint32_t weft_key_number(const weft_ed25519 *verifier, const uint8_t *key);

/* The caller sets a queue's first four members, and zeroes the rest. Verdicts start as false, and
 * are set by the time that the queue is closed. A failure sticks to it. */
void weft_queue_add(signature_queue *queue, bool *verdict, uint32_t key_number, const uint8_t *key,
                    const uint8_t *signature, const uint8_t *message, size_t size);
weft_status weft_queue_close(signature_queue *queue);

#endif

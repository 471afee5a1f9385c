/* Growing arrays, and a hash index over their entries. */
#ifndef WEFT_PIPELINES_STARK_AIR_CONTAINERS_H
#define WEFT_PIPELINES_STARK_AIR_CONTAINERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Returns `items`, moved if need be, with room for `needed` of them. When out of memory it returns
 * NULL, and `items` stays as it was. */
void *weft_array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size);

typedef struct weft_index_slot {
    uint32_t hash;
    uint32_t entry; /* a position in the owner's array, plus one; 0 in a free slot */
} weft_index_slot;

/* Open addressing. The owner compares the keys, and fills the free slot at which a search ends. */
typedef struct weft_index {
    weft_index_slot *slots;
    size_t capacity; /* 0 or a power of two */
} weft_index;

/* Makes room for this many entries in all. False when out of memory. */
bool weft_index_reserve(weft_index *index, size_t entries);

/* The next slot that is free or has this hash. `after` is NULL at the start of a search. */
static inline weft_index_slot *weft_index_probe(const weft_index *index, uint32_t hash,
                                                const weft_index_slot *after)
{
    size_t position = after ? (size_t)(after - index->slots) + 1 : hash;
    for (;; position++) {
        weft_index_slot *slot = &index->slots[position & (index->capacity - 1)];
        if (!slot->entry || slot->hash == hash) {
            return slot;
        }
    }
}

/* One step of a fast hash that is not cryptographic. The multiplier is 2^64 / the golden ratio. */
static inline uint64_t weft_index_mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9e3779b97f4a7c15U;
    return state ^ (state >> 32);
}

#endif

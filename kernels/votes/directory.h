/* A hash table of keys that lie elsewhere, as the columns of a tile. A slot holds a column's number
 * or WEFT_NONE. Voters choose the keys, so the hash has a random salt. */
#ifndef WEFT_KERNELS_VOTES_DIRECTORY_H
#define WEFT_KERNELS_VOTES_DIRECTORY_H

#include "kernels/lanes/common.h"
#include "weft/columns.h"
#include "weft/task.h"

typedef struct directory {
    const uint32_t *salt;
    uint32_t *slots;
    size_t slot_count; /* a power of two */
    weft_tile keys;
} directory;

INLINE size_t directory_start(const directory *table, const uint32_t *key)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < table->keys.rows; i++) {
        sum += ((uint64_t)table->salt[2 * i] << 32 | table->salt[2 * i + 1]) * key[i];
    }
    /* Keys that count upwards would otherwise start at even steps. */
    return (sum ^ sum >> 32) * 0x9e3779b97f4a7c15 >> 32 & (table->slot_count - 1);
}

INLINE bool directory_holds(const directory *table, uint32_t column, const uint32_t *key)
{
    const uint32_t *held = table->keys.words + column * table->keys.stride;
    uint32_t difference = 0;
    for (size_t i = 0; i < table->keys.rows; i++) {
        difference |= held[i] ^ key[i];
    }
    return !difference;
}

/* Votes come in no order, so a CPU asks for what a later one needs while it works on this one. */
#define VOTES_AHEAD 12

#ifndef __CUDACC__
INLINE void directory_prefetch(const directory *table, const uint32_t *key)
{
    __builtin_prefetch(&table->slots[directory_start(table, key)]);
}
#endif

/* The key's slot, or else the free one that it would take. */
INLINE uint32_t *directory_slot(const directory *table, const uint32_t *key)
{
    size_t slot = directory_start(table, key);
    while (table->slots[slot] != WEFT_NONE && !directory_holds(table, table->slots[slot], key)) {
        slot = (slot + 1) & (table->slot_count - 1);
    }
    return &table->slots[slot];
}

#endif

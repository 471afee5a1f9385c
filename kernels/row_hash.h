/* A hash table of a stack's rows, for the host that fills it and the kernels that search it.
 *
 * It has linear probing, a power of two of slots, and some that are NO_ROW. Any other holds the
 * number of a row, and above that some bits of its hash, which spare most comparisons. */
#ifndef WEFT_KERNELS_ROW_HASH_H
#define WEFT_KERNELS_ROW_HASH_H

#include "kernels/lanes/common.h"

#define NO_ROW UINT32_MAX

typedef struct stacked_rows {
    const uint32_t *words;
    unsigned log_rows;
    size_t columns;
} stacked_rows;

typedef struct row_slots {
    const uint32_t *words;
    size_t count;
    stacked_rows table;
} row_slots;

/* Column by column, since the words of one row share a set of the cache. The key is secret, so that
 * no one can make a table whose rows collide. */
EVERYWHERE void hash_rows(uint64_t *hashes, stacked_rows stack, size_t first, size_t count,
                          uint64_t key)
{
    for (size_t i = 0; i < count; i++) {
        hashes[i] = key;
    }
    for (size_t c = 0; c < stack.columns; c++) {
        const uint32_t *words = stack.words + (c << stack.log_rows) + first;
        for (size_t i = 0; i < count; i++) {
            uint64_t product = (hashes[i] ^ words[i]) * (key | 1);
            hashes[i] = product ^ product >> 32;
        }
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t product = hashes[i] * 0x9e3779b97f4a7c15;
        hashes[i] = product ^ product >> 32;
    }
}

/* The top bit stays clear, so no slot that is taken equals NO_ROW. */
EVERYWHERE uint32_t tag_of(row_slots slots, uint64_t hash)
{
    return (uint32_t)(hash >> 33) >> slots.table.log_rows << slots.table.log_rows;
}

EVERYWHERE uint32_t row_in(row_slots slots, size_t slot)
{
    uint32_t word = slots.words[slot];
    return word == NO_ROW ? NO_ROW : word & ((1U << slots.table.log_rows) - 1);
}

/* From `slot` on, the first that is empty or has the tag of this hash. */
EVERYWHERE size_t likely_slot(row_slots slots, uint64_t hash, size_t slot)
{
    for (;; slot++) {
        uint32_t word = slots.words[slot & (slots.count - 1)];
        if (word == NO_ROW || (word ^ tag_of(slots, hash)) >> slots.table.log_rows == 0) {
            return slot & (slots.count - 1);
        }
    }
}

/* The slot of the table's row that equals this one, or else the empty one where it belongs. */
EVERYWHERE size_t slot_of(row_slots slots, stacked_rows stack, size_t row, uint64_t hash)
{
    for (size_t slot = hash;; slot++) {
        slot = likely_slot(slots, hash, slot);
        uint32_t listed = row_in(slots, slot);
        size_t c = 0;
        while (listed != NO_ROW && c < stack.columns &&
               stack.words[(c << stack.log_rows) + row] ==
                   slots.table.words[(c << slots.table.log_rows) + listed]) {
            c++;
        }
        if (listed == NO_ROW || c == stack.columns) {
            return slot;
        }
    }
}

#endif

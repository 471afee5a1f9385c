/* The hash of a stack's rows, for the host that fills the slots and the kernels that search them.
 */
#ifndef WEFT_KERNELS_ROW_HASH_H
#define WEFT_KERNELS_ROW_HASH_H

#include "kernels/lanes/common.h"

typedef struct stacked_rows {
    const uint32_t *words;
    unsigned log_rows;
    size_t columns;
} stacked_rows;

/* Where the search for a row starts, among a number of slots that is a power of two. The key is
 * secret, so that no one can make a table whose rows collide. */
EVERYWHERE size_t first_slot(stacked_rows stack, size_t row, uint64_t key, size_t slots)
{
    uint64_t hash = key;
    for (size_t c = 0; c < stack.columns; c++) {
        hash = (hash ^ stack.words[(c << stack.log_rows) + row]) * (key | 1);
        hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return hash & (slots - 1);
}

/* From `slot` on, the first that is empty or names a row of the table that equals this one. */
EVERYWHERE size_t probe_slots(stacked_rows stack, size_t row, stacked_rows table,
                              const uint32_t *slots, size_t count, size_t slot)
{
    for (; slots[slot] != UINT32_MAX; slot = (slot + 1) & (count - 1)) {
        size_t c = 0;
        while (c < stack.columns && stack.words[(c << stack.log_rows) + row] ==
                                        table.words[(c << table.log_rows) + slots[slot]]) {
            c++;
        }
        if (c == stack.columns) {
            break;
        }
    }
    return slot;
}

#endif

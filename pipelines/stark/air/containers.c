#include "pipelines/stark/air/containers.h"

#include <stdlib.h>

static size_t doubled_until(size_t capacity, size_t needed)
{
    capacity = capacity ? capacity : 64;
    while (capacity < needed) {
        capacity *= 2;
    }
    return capacity;
}

void *weft_array_reserve(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (needed <= *capacity) {
        return items;
    }
    size_t larger = doubled_until(*capacity, needed);
    items = reallocarray(items, larger, item_size);
    if (items) {
        *capacity = larger;
    }
    return items;
}

bool weft_index_reserve(weft_index *index, size_t entries)
{
    if (2 * entries <= index->capacity) {
        return true;
    }
    weft_index larger = {.capacity = doubled_until(index->capacity, 2 * entries)};
    larger.slots = calloc(larger.capacity, sizeof *larger.slots);
    if (!larger.slots) {
        return false;
    }
    for (size_t position = 0; position < index->capacity; position++) {
        weft_index_slot old = index->slots[position];
        if (old.entry) {
            weft_index_slot *slot = NULL;
            do {
                slot = weft_index_probe(&larger, old.hash, slot);
            } while (slot->entry);
            *slot = old;
        }
    }
    free(index->slots);
    *index = larger;
    return true;
}

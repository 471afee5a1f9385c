#include "pipelines/votes/index.h"

#include <stdlib.h>
#include <string.h>

record_index weft_records_of(const uint32_t *salt, size_t key_size, size_t record_size)
{
    return (record_index){{salt, .keys = {NULL, record_size / 4, key_size / 4, 0}}, 0};
}

void weft_records_release(record_index *index)
{
    free(index->table.slots);
    free(index->table.keys.words);
}

weft_status weft_records_reserve(record_index *index, size_t more, weft_error *error)
{
    directory *table = &index->table;
    if (records_count(index) + more <= index->capacity) {
        return WEFT_OK;
    }
    size_t capacity = size_max(records_count(index) + more, 2 * index->capacity);
    size_t slot_count = weft_directory_slots(capacity);
    uint32_t *slots = malloc(slot_count * sizeof *slots);
    uint32_t *words =
        slots ? reallocarray(table->keys.words, capacity, table->keys.stride * sizeof *words)
              : NULL;
    if (!words) {
        free(slots);
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for %zu keys or votes", capacity);
    }
    free(table->slots);
    table->slots = memset(slots, 0xff, slot_count * sizeof *slots);
    table->slot_count = slot_count;
    table->keys.words = words;
    index->capacity = capacity;
    for (uint32_t number = 0; number < records_count(index); number++) {
        *directory_slot(table, record_at(index, number)) = number;
    }
    return WEFT_OK;
}

uint32_t weft_records_add(record_index *index, const void *key)
{
    uint32_t *slot = directory_slot(&index->table, key);
    if (*slot == WEFT_NONE) {
        *slot = (uint32_t)index->table.keys.columns++;
        memcpy(record_at(index, *slot), key, index->table.keys.rows * sizeof(uint32_t));
    }
    return *slot;
}

/* A growing array of records, with a directory of the key that each starts with. */
#ifndef WEFT_PIPELINES_VOTES_INDEX_H
#define WEFT_PIPELINES_VOTES_INDEX_H

#include "tasks/votes.h"

/* The records are the directory's keys. All zeros is no index, which may be released. */
typedef struct record_index {
    directory table;
    size_t capacity;
} record_index;

/* The salt must outlive it. Sizes are in bytes, and multiples of 4. */
record_index weft_records_of(const uint32_t *salt, size_t key_size, size_t record_size);
void weft_records_release(record_index *index);

/* Makes room for so many more records, which may move those that it has. */
weft_status weft_records_reserve(record_index *index, size_t more, weft_error *error);

static inline size_t records_count(const record_index *index)
{
    return index->table.keys.columns;
}

static inline void *record_at(const record_index *index, size_t number)
{
    return index->table.keys.words + number * index->table.keys.stride;
}

/* The number of the key's record, or WEFT_NONE. Keys are aligned as words. */
static inline uint32_t records_find(const record_index *index, const void *key)
{
    return index->capacity ? *directory_slot(&index->table, key) : WEFT_NONE;
}

/* The number of the key's record. If there is none, it adds one with only the key filled in, for
 * which there must be room. */
uint32_t weft_records_add(record_index *index, const void *key);

#endif

/* An array that grows. */
#ifndef WEFT_CLI_VOTES_LIST_H
#define WEFT_CLI_VOTES_LIST_H

#include <stdlib.h>
#include <string.h>

/* Its owner sets the item's size, and frees the items. */
typedef struct item_list {
    size_t item_size;
    void *items;
    size_t count, capacity;
} item_list;

/* A new item of zeros, or NULL without memory. The others may move. */
static inline void *list_append(item_list *list)
{
    if (list->count == list->capacity) {
        void *moved = reallocarray(list->items, 2 * list->capacity + 1, list->item_size);
        if (!moved) {
            return NULL;
        }
        list->items = moved;
        list->capacity = 2 * list->capacity + 1;
    }
    return memset((char *)list->items + list->count++ * list->item_size, 0, list->item_size);
}

#endif

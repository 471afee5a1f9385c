/* From a buffer's columns to a proof's rows. */
#ifndef WEFT_PIPELINES_COMMON_ROWS_H
#define WEFT_PIPELINES_COMMON_ROWS_H

#include "weft/task.h"

/* Returns the end of the copy. */
static inline uint32_t *copy_rows(uint32_t *to, weft_tile tile)
{
    for (size_t row = 0; row < tile.rows; row++) {
        for (size_t column = 0; column < tile.columns; column++) {
            *to++ = tile.words[column * tile.stride + row];
        }
    }
    return to;
}

#endif

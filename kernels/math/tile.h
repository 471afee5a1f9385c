/* Finding words in a tile. */
#ifndef WEFT_KERNELS_MATH_TILE_H
#define WEFT_KERNELS_MATH_TILE_H

#include "lanes.h"
#include "weft/task.h"

INLINE uint32_t *tile_at(weft_tile tile, size_t row, size_t column)
{
    return tile.words + column * tile.stride + row;
}

EVERYWHERE weft_tile tile_rows(weft_tile tile, size_t first, size_t count)
{
    weft_tile part = {tile.words + first, tile.stride, count, tile.columns};
    return part;
}

#endif

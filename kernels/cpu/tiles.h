/* Cutting tiles and scratch, for the CPU kernels of any family. */
#ifndef WEFT_KERNELS_CPU_TILES_H
#define WEFT_KERNELS_CPU_TILES_H

#include "kernels/bits.h"
#include "kernels/math/tile.h"

#define LINE_WORDS 16

INLINE weft_tile tile_columns(weft_tile tile, size_t first, size_t count)
{
    return (weft_tile){tile_at(tile, 0, first), tile.stride, tile.rows, count};
}

/* Cuts a dense tile off the front of some scratch, and keeps the rest aligned. */
INLINE weft_tile take_tile(uint32_t **scratch, size_t rows, size_t columns)
{
    size_t stride = divide_up(rows, LINE_WORDS) * LINE_WORDS;
    weft_tile tile = {*scratch, stride, rows, columns};
    *scratch += stride * columns;
    return tile;
}

/* How many of `count` rows are left from `row` on. */
INLINE size_t rows_left(size_t count, size_t row)
{
    return count > row ? count - row : 0;
}

#endif

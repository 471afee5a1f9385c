/* Moving words between columns in memory and the lanes of vectors. */
#ifndef WEFT_KERNELS_VOTES_MATH_COLUMNS_H
#define WEFT_KERNELS_VOTES_MATH_COLUMNS_H

#include "kernels/math/tile.h"
#include "lanes64.h"

/* One lane of a vector, to read or to assign. */
#if LANES64 == 1
#define LANE(x, lane) (x)
#else
#define LANE(x, lane) (x)[lane]
#endif

INLINE uint32_t *column_of(weft_tile tile, size_t column)
{
    return tile_at(tile, 0, column);
}

INLINE uint64_t load64(const uint32_t *words)
{
    return (uint64_t)words[1] << 32 | words[0];
}

INLINE uint32_t swap_bytes(uint32_t word)
{
    return word << 24 | (word & 0xff00) << 8 | (word >> 8 & 0xff00) | word >> 24;
}

/* Lanes beyond the last of `count` items repeat it. */
INLINE size_t item_in_lane(size_t first, int lane, size_t count)
{
    return first + lane < count ? first + lane : count - 1;
}

/* `mask` is all ones or zero in each lane. */
INLINE vec64 vec64_select(vec64 mask, vec64 chosen, vec64 other)
{
    return other ^ ((chosen ^ other) & mask);
}

/* Gives each lane the `count` 64-bit words at its place, which are at least LANES64. */
INLINE void gather(vec64 *words, const uint32_t *const *places, int count)
{
    UNROLL
    for (int first = 0; first < count; first += LANES64) {
        int from = first + LANES64 > count ? count - LANES64 : first;
        vec64 rows[LANES64];
        UNROLL
        for (int lane = 0; lane < LANES64; lane++) {
            rows[lane] = vec64_load(places[lane] + 2 * from);
        }
        vec64_transpose(rows);
        UNROLL
        for (int i = first - from; i < LANES64; i++) {
            words[from + i] = rows[i];
        }
    }
}

INLINE void scatter(uint32_t *const *places, const vec64 *words, int count)
{
    UNROLL
    for (int first = 0; first < count; first += LANES64) {
        int from = first + LANES64 > count ? count - LANES64 : first;
        vec64 rows[LANES64];
        UNROLL
        for (int i = 0; i < LANES64; i++) {
            rows[i] = words[from + i];
        }
        vec64_transpose(rows);
        UNROLL
        for (int lane = 0; lane < LANES64; lane++) {
            vec64_store(places[lane] + 2 * from, rows[lane]);
        }
    }
}

#endif

/* How 64-bit elements lie in memory and in lanes, whatever their modulus. See elements.h. */
#ifndef WEFT_KERNELS_ELEMENTS_WIDE_H
#define WEFT_KERNELS_ELEMENTS_WIDE_H

#include "kernels/arguments.h"
#include "kernels/lanes/arithmetic64.h"
#include "kernels/math/bundle.h"
#include "kernels/math/tile.h"

#define ELEMENT_WORDS 2
#define PACK LANES64

/* Tiles are only aligned for words. */
typedef struct element {
    uint32_t words[ELEMENT_WORDS];
} element;

typedef vec64 pack;

#define pack_all vec64_all
#define pack_zip vec64_zip
#define pack_unzip vec64_unzip

INLINE element *element_at(weft_tile tile, size_t row, size_t column)
{
    return (element *)tile_at(tile, 0, column) + row;
}

INLINE pack pack_load(const element *from)
{
    return vec64_load((const uint32_t *)from);
}
INLINE pack pack_load_some(const element *from, size_t count)
{
    return vec64_load_some((const uint32_t *)from, count);
}
INLINE void pack_store(element *to, pack x)
{
    vec64_store((uint32_t *)to, x);
}
INLINE void pack_stream(element *to, pack x)
{
    vec64_stream((uint32_t *)to, x);
}

INLINE pack pack_lane_numbers(void)
{
    const element numbers[] = {{{0}}, {{1}}, {{2}}, {{3}}, {{4}}, {{5}}, {{6}}, {{7}}};
    return pack_load(numbers);
}

#endif

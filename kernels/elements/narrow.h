/* The elements of a 31-bit field: Montgomery forms, one to a word. See elements.h. */
#ifndef WEFT_KERNELS_ELEMENTS_NARROW_H
#define WEFT_KERNELS_ELEMENTS_NARROW_H

#include "kernels/math/butterfly.h"

#define ELEMENT_WORDS 1
#define PACK LANES
#define ELEMENT_ONE ONE

typedef uint32_t element;
typedef vec pack;
typedef weft_tile factor_table;

#define element_at tile_at
#define pack_all vec_all
#define pack_load vec_load
#define pack_load_some vec_load_some
#define pack_store vec_store
#define pack_stream vec_stream
#define pack_zip vec_zip
#define pack_unzip vec_unzip
#define pack_multiply field_multiply
#define pack_lane_numbers vec_lane_numbers

/* A caller's words, on their way into a buffer. `largest` is what tells whether they are valid. */
INLINE pack pack_admitted(pack x, vec *largest)
{
    *largest = vec_max(*largest, x);
    return x;
}

INLINE factor_table table_of(weft_tile tile, const ring_modulus *modulus)
{
    (void)modulus;
    return tile;
}

INLINE factor constant_factor(factor_table table, uint64_t x)
{
    (void)table;
    return factor_of(vec_all((uint32_t)x));
}

INLINE pack pack_scaled(pack x, factor by)
{
    return field_lower(factor_apply(x, by));
}

INLINE pack pack_finished(pack x, factor_table table)
{
    (void)table;
    return field_lower(x);
}

INLINE void layer_forward(pack *x, pack *y, const factor *by, bool uniform, int count, int lowered)
{
    (void)lowered;
    bundle_forward(x, y, by, uniform, count);
}

INLINE void layer_inverse(pack *x, pack *y, const factor *by, bool uniform, int count, int lowered)
{
    (void)lowered;
    bundle_inverse(x, y, by, uniform, count);
}

#endif

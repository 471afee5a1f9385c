/* The arithmetic that the NTT's loops are written against. A family's "constants.h" picks it.
 *
 *   element        one in memory: ELEMENT_WORDS rows of a tile
 *   pack           PACK of them in lanes, with pack_all, pack_load, pack_zip and so on as for vec
 *   factor_table   the members of a tile, and what the arithmetic needs to know of its modulus
 *   factor         a pack prepared for multiplying others, in TABLE_COLUMNS of a table
 *
 *   table_of(tile, modulus), table_load(table, row, count)
 *   constant_factor(table, x)   from the form in which kernels take constants
 *   pack_scaled(x, factor)      from any value of a butterfly to a canonical one
 *   pack_finished(x, table)     the same without a factor
 *   layer_forward, layer_inverse(x, y, twiddles, uniform, count, lowered)
 *
 * The last two take `count` butterflies. Values may grow between layers where the lanes have room.
 * For that the loops promise `lowered`: the first so many butterflies are the ones whose x, or
 * whose sum, must be brought down. An arithmetic without room brings down all of them. */
#ifndef WEFT_KERNELS_ELEMENTS_ELEMENTS_H
#define WEFT_KERNELS_ELEMENTS_ELEMENTS_H

#include "constants.h"

#if defined(RING_BITS)
#include "kernels/elements/ring.h"
#elif defined(REAL_RING)
#include "kernels/elements/real_ring.h"
#elif defined(GOLDILOCKS)
#include "kernels/elements/goldilocks.h"
#else
#include "kernels/elements/narrow.h"
#endif

/* Whether a butterfly has so few steps, and registers are so many, that more should be in flight.
 */
#ifndef SHORT_BUTTERFLIES
#define SHORT_BUTTERFLIES false
#endif

/* Sizes in words, as elements. */
#define ELEMENTS(words) ((words) / ELEMENT_WORDS)

/* A table's rows from `row` on. */
INLINE factor_table table_from(factor_table table, size_t row)
{
    table.words += row * ELEMENT_WORDS;
    return table;
}

#endif

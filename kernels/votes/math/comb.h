/* Building combs, and multiplying with them. Each lane has a comb of its own. */
#ifndef WEFT_KERNELS_VOTES_MATH_COMB_H
#define WEFT_KERNELS_VOTES_MATH_COMB_H

#include "kernels/votes/kernels.h"
#include "kernels/votes/math/point.h"
#include "kernels/votes/math/scalar.h"

INLINE int tooth_entries(comb_shape shape)
{
    return (1 << shape.bits >> 1) + 1;
}

SUBROUTINE void store_entry(uint32_t *const *combs, int offset, const entry *stored)
{
    uint32_t *places[LANES64];
    for (int lane = 0; lane < LANES64; lane++) {
        places[lane] = combs[lane] + offset;
    }
    scatter(places, stored->words, ENTRY_WORDS / 2);
}

INLINE entry load_entry(const uint32_t *const *combs, vec64 offsets)
{
    const uint32_t *places[LANES64];
    UNROLL
    for (int lane = 0; lane < LANES64; lane++) {
        places[lane] = combs[lane] + LANE(offsets, lane);
    }
    entry loaded;
    gather(loaded.words, places, ENTRY_WORDS / 2);
    return loaded;
}

/* One inversion serves all the entries. Until then each holds z, and x and y times the product of
 * the z before it. */
SUBROUTINE void comb_build(uint32_t *const *combs, const point *of, comb_shape shape)
{
    point step = *of;
    fe product = fe_carry(loose_small(1));
    int offset = 0;
    for (int tooth = 0; tooth < shape.teeth; tooth++) {
        point multiple = point_zero();
        point_double(&step, tooth ? shape.bits * shape.passes : 0);
        ROLLED
        for (int i = 0; i < tooth_entries(shape); i++, offset += ENTRY_WORDS) {
            if (i) {
                point_add(&multiple, &step);
            }
            fe x = fe_carry(multiple.x), y = fe_carry(multiple.y), z = fe_carry(multiple.z);
            x = fe_product(&x, &product);
            y = fe_product(&y, &product);
            product = fe_product(&z, &product);
            entry held = entry_from(fe_pack(&x), fe_pack(&y), fe_pack(&z));
            store_entry(combs, offset, &held);
        }
    }
    fe inverse = fe_invert(&product);
    while ((offset -= ENTRY_WORDS) >= 0) {
        entry held = load_entry((const uint32_t *const *)combs, vec64_all((uint64_t)offset));
        fe x = fe_unpack(held.words), y = fe_unpack(held.words + 4), z = fe_unpack(held.words + 8);
        affine multiple = {fe_product(&x, &inverse), fe_product(&y, &inverse)};
        inverse = fe_product(&z, &inverse);
        held = entry_of(&multiple);
        store_entry(combs, offset, &held);
    }
}

/* Twice a reduced scalar, and a word of zeros. */
typedef struct doubled_scalar {
    vec64 words[5];
} doubled_scalar;

INLINE void put_scalar(doubled_scalar *to, int lane, scalar value)
{
    (void)lane;
    value = scalar_add(value, value);
    UNROLL
    for (int i = 0; i < 5; i++) {
        LANE(to->words[i], lane) = i < 4 ? value.words[i] : 0;
    }
}

/* The entry that each lane takes for one digit. */
typedef struct comb_term {
    const uint32_t *places[LANES64];
    vec64 negative;
} comb_term;

INLINE void find_term(comb_term *term, const uint32_t *const *combs, const doubled_scalar *by,
                      comb_shape shape, int tooth, int pass)
{
    unsigned start = (unsigned)((tooth * shape.passes + pass) * shape.bits);
    const vec64 *words = by->words + start / 64;
    vec64 window = words[0] >> start % 64 | words[1] << 1 << (63 - start % 64);
    vec64 index =
        booth_digit(&term->negative, window, shape.bits) + (uint64_t)tooth * tooth_entries(shape);
    vec64 offsets = vec64_multiply(index, vec64_all(ENTRY_WORDS));
    UNROLL
    for (int lane = 0; lane < LANES64; lane++) {
        term->places[lane] = combs[lane] + LANE(offsets, lane);
#ifndef __CUDACC__
        __builtin_prefetch(term->places[lane]);
        __builtin_prefetch(term->places[lane] + ENTRY_WORDS - 1);
#endif
    }
}

/* Adds the multiples to a sum, which must be zero if there is more than one pass. Each term is
 * found a step ahead, so that its entries are in the cache. */
SUBROUTINE void comb_add(point *sum, const uint32_t *const *combs, const doubled_scalar *by,
                         comb_shape shape)
{
    comb_term next;
    find_term(&next, combs, by, shape, 0, shape.passes - 1);
    for (int pass = shape.passes - 1; pass >= 0; pass--) {
        ROLLED
        for (int tooth = 1, more = true; more; tooth++) {
            entry term;
            gather(term.words, next.places, ENTRY_WORDS / 2);
            vec64 negative = next.negative;
            more = (tooth * shape.passes + pass) * shape.bits < SCALAR_BITS;
            find_term(&next, combs, by, shape, more ? tooth : 0, more || !pass ? pass : pass - 1);
            point_add_entry(sum, &term, negative);
        }
        point_double(sum, pass ? shape.bits : 0);
    }
}

#endif

/* The curve -x^2 + y^2 = 1 + d x^2 y^2, a point to a lane. The formulas are those of Hisil, Wong,
 * Carter and Dawson, and hold for all points of the curve. */
#ifndef WEFT_KERNELS_VOTES_MATH_POINT_H
#define WEFT_KERNELS_VOTES_MATH_POINT_H

#include "kernels/votes/math/field.h"

/* (x / z, y / z), with t z = x y. Each has the limbs of a product. */
typedef struct point {
    loose x, y, z, t;
} point;

typedef struct affine {
    fe x, y;
} affine;

/* y + x, y - x and 2dxy, packed. */
typedef struct entry {
    vec64 words[12];
} entry;

/* d = -121665 / 121666 */
INLINE fe curve_d(void)
{
    return fe_constant(0x75eb4dca135978a3, 0x00700a4d4141d8ab, 0x8cc740797779e898,
                       0x52036cee2b6ffe73);
}

/* 2^((p - 1) / 4) */
INLINE fe root_of_minus_one(void)
{
    return fe_constant(0xc4ee1b274a0ea0b0, 0x2f431806ad2fe478, 0x2b4d00993dfbd7a7,
                       0x2b8324804fc1df0b);
}

INLINE loose times_twice_d(const fe *x)
{
    fe d = curve_d();
    loose product = loosen(fe_product(x, &d));
    return loose_add(product, product);
}

INLINE point point_zero(void)
{
    point zero = {loose_small(0), loose_small(1), loose_small(1), loose_small(0)};
    return zero;
}

SUBROUTINE point point_of(const affine *given)
{
    point made = {loosen(given->x), loosen(given->y), loose_small(1),
                  loosen(fe_product(&given->x, &given->y))};
    return made;
}

/* The end of every formula: (x, y) = (e / g, h / f). */
INLINE void point_finish(point *out, loose e, loose f, loose g, loose h, bool with_t)
{
    fe tight_e = fe_carry(e), tight_f = fe_carry(f), tight_g = fe_carry(g), tight_h = fe_carry(h);
    out->x = fe_multiply(&tight_e, &tight_f);
    out->y = fe_multiply(&tight_g, &tight_h);
    out->z = fe_multiply(&tight_f, &tight_g);
    if (with_t) {
        out->t = fe_multiply(&tight_e, &tight_h);
    }
}

INLINE loose loose_times(loose a, fe b)
{
    fe tight = fe_carry(a);
    return fe_multiply(&tight, &b);
}

INLINE loose loose_square(loose x)
{
    fe tight = fe_carry(x);
    return fe_square(&tight);
}

INLINE void point_finish_sum(point *out, loose of_sums, loose of_differences, loose of_t,
                             loose of_z)
{
    of_z = loose_add(of_z, of_z);
    point_finish(out, loose_subtract(of_sums, of_differences), loose_subtract(of_z, of_t),
                 loose_add(of_z, of_t), loose_add(of_sums, of_differences), true);
}

/* Adds an entry, or subtracts it in the lanes of the mask. */
INLINE void point_add_entry(point *sum, const entry *term, vec64 negative)
{
    vec64 plus[4], minus[4];
    UNROLL
    for (int i = 0; i < 4; i++) {
        plus[i] = vec64_select(negative, term->words[4 + i], term->words[i]);
        minus[i] = vec64_select(negative, term->words[i], term->words[4 + i]);
    }
    point_finish_sum(sum, loose_times(loose_add(sum->y, sum->x), fe_unpack(plus)),
                     loose_times(loose_subtract(sum->y, sum->x), fe_unpack(minus)),
                     loose_negate_where(negative, loose_times(sum->t, fe_unpack(term->words + 8))),
                     sum->z);
}

SUBROUTINE void point_add(point *sum, const point *term)
{
    fe t = fe_carry(term->t);
    loose of_t = loose_times(sum->t, fe_carry(times_twice_d(&t)));
    point_finish_sum(
        sum, loose_times(loose_add(sum->y, sum->x), fe_carry(loose_add(term->y, term->x))),
        loose_times(loose_subtract(sum->y, sum->x), fe_carry(loose_subtract(term->y, term->x))),
        of_t, loose_times(sum->z, fe_carry(term->z)));
}

/* Multiplies by 2^times. A doubling does not read t, so only the last one makes it. */
SUBROUTINE void point_double(point *p, int times)
{
    ROLLED
    for (int left = times; left > 0; left--) {
        loose xx = loose_square(p->x), yy = loose_square(p->y), zz = loose_square(p->z);
        loose sum = loose_add(xx, yy), difference = loose_subtract(xx, yy);
        point_finish(p, loose_subtract(sum, loose_square(loose_add(p->x, p->y))),
                     loose_add(loose_add(zz, zz), difference), difference, sum, left == 1);
    }
}

/* A mask of the lanes where 8 times the point is zero. The point is lost. */
SUBROUTINE vec64 point_is_small(point *p)
{
    point_double(p, 3);
    return loose_is_zero(p->x) & loose_is_zero(loose_subtract(p->y, p->z));
}

INLINE entry entry_from(packed first, packed second, packed third)
{
    entry made;
    UNROLL
    for (int i = 0; i < 4; i++) {
        made.words[i] = first.words[i];
        made.words[4 + i] = second.words[i];
        made.words[8 + i] = third.words[i];
    }
    return made;
}

SUBROUTINE entry entry_of(const affine *given)
{
    fe xy = fe_product(&given->x, &given->y);
    loose plus = loose_add(loosen(given->y), loosen(given->x));
    loose minus = loose_subtract(loosen(given->y), loosen(given->x));
    loose product = times_twice_d(&xy);
    return entry_from(loose_pack(&plus), loose_pack(&minus), loose_pack(&product));
}

/* Finds minus the point of each encoding, for `ways` vectors, and a mask of those that are points;
 * the others give zero. As ZIP-215 has it, y may be p or more, and x = 0 may have either sign.
 *
 * x^2 = u / v, and u (u v)^((p - 5) / 8) is a root of that or of minus that, if either has one. */
SUBROUTINE void decode_negated(affine *points, vec64 *found, const packed *encodings, int ways)
{
    fe u[POWER_WAYS], v[POWER_WAYS], uv[POWER_WAYS], power[POWER_WAYS];
    fe d = curve_d(), imaginary = root_of_minus_one();
    ways = ways_within_bounds(ways);
    for (int way = 0; way < ways; way++) {
        points[way].y = fe_unpack(encodings[way].words);
        fe yy = fe_product(&points[way].y, &points[way].y);
        u[way] = fe_carry(loose_subtract(loosen(yy), loose_small(1)));
        v[way] = fe_carry(loose_add(loosen(fe_product(&yy, &d)), loose_small(1)));
        uv[way] = fe_product(&u[way], &v[way]);
    }
    fe_root_power(power, uv, ways);
    for (int way = 0; way < ways; way++) {
        fe root = fe_product(&u[way], &power[way]);
        fe square = fe_product(&root, &root);
        loose check = loosen(fe_product(&square, &v[way]));
        vec64 right = loose_is_zero(loose_subtract(check, loosen(u[way])));
        found[way] = right | loose_is_zero(loose_add(check, loosen(u[way])));
        loose x = loose_select(right, loosen(root), loosen(fe_product(&root, &imaginary)));
        vec64 same_sign = ((loose_pack(&x).words[0] & 1) ^ encodings[way].words[3] >> 63) - 1;
        x = loose_negate_where(same_sign, x);
        points[way].x = fe_carry(loose_select(found[way], x, loose_small(0)));
        points[way].y = fe_carry(loose_select(found[way], loosen(points[way].y), loose_small(1)));
    }
}

/* 32 bytes from each lane's place. */
INLINE packed gather_packed(const uint32_t *const *places)
{
    packed bytes;
    for (int lane = 0; lane < LANES64; lane++) {
        UNROLL
        for (int i = 0; i < 4; i++) {
            LANE(bytes.words[i], lane) = load64(places[lane] + 2 * i);
        }
    }
    return bytes;
}

#endif

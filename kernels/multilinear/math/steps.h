/* What GKR does once in a layer or a round, on one lane.
 *
 * An instance joins at its first layer u, and in every layer sits out the first u rounds. So in
 * round k those with u <= k have the same variables left, and the round's polynomial is
 *     eq(y_k, X) q(X) + idle_k,
 * where q is the weighted sum of their quadratics. The others' claims are constants: each counts
 * twice for every variable that it still has to sit out. */
#ifndef WEFT_KERNELS_MULTILINEAR_MATH_STEPS_H
#define WEFT_KERNELS_MULTILINEAR_MATH_STEPS_H

#include "kernels/multilinear/math/gates.h"

/* A layer's state: the last q; four rows for each round; then each instance's weight, which is its
 * power of alpha times eq at the variables that it has fixed. */
enum { JOINING, IDLE, INVERSE /* of y_k */, CHALLENGE };

INLINE size_t round_row(size_t round, int which)
{
    return 3 + 4 * round + (size_t)which;
}

INLINE size_t weight_row(const step_arguments *step, size_t instance)
{
    return STATE_ROWS(step->layer, instance);
}

INLINE void put(weft_tile tile, size_t row, ext x, int degree)
{
    ext_store(tile, row, 0, x, 1, degree);
}

/* a * b + c */
INLINE ext horner(ext a, ext b, ext c, int degree)
{
    return ext_add(ext_product(a, b, degree), c, degree);
}

INLINE ext on_line(ext low, ext high, ext x, int degree)
{
    return horner(ext_subtract(high, low, degree), x, low, degree);
}

/* With one inversion. The coordinates are challenges, so none is zero but by a chance of 2^-118. */
INLINE void invert_point(weft_tile state, weft_tile point, int degree)
{
    ext product = ext_of(ONE);
    for (size_t k = 0; k < point.rows; k++) {
        put(state, round_row(k, INVERSE), product, degree);
        product = ext_product(product, ext_all(point, k, degree), degree);
    }
    vec norm = 0;
    ext inverse = ext_adjugate(&norm, product, degree);
    inverse = ext_product(inverse, ext_of(field_invert(norm)), degree);
    for (size_t k = point.rows; k--;) {
        ext earlier = ext_all(state, round_row(k, INVERSE), degree);
        put(state, round_row(k, INVERSE), ext_product(inverse, earlier, degree), degree);
        inverse = ext_product(inverse, ext_all(point, k, degree), degree);
    }
}

/* Views: the roster, [the point], all claims, alpha and lambda; and the state to write. */
INLINE void begin_layer(const step_arguments *step, const weft_tile *tiles, int degree)
{
    weft_tile roster = tiles[0], claims = tiles[2], state = tiles[5];
    for (size_t row = 0; row < state.rows; row++) {
        put(state, row, ext_zero(), degree);
    }
    ext power = ext_of(ONE);
    for (size_t i = 0, row = 0; i < roster.rows; row += *tile_at(roster, i++, ROSTER_CLAIMS)) {
        unsigned first = *tile_at(roster, i, ROSTER_FIRST_LAYER);
        if (first > step->layer) {
            continue;
        }
        ext claim = ext_all(claims, row, degree);
        if (*tile_at(roster, i, ROSTER_CLAIMS) == 2) {
            claim = horner(ext_all(claims, row + 1, degree), ext_all(tiles[4], 0, degree), claim,
                           degree);
        }
        size_t joining = round_row(first, JOINING);
        put(state, joining, horner(claim, power, ext_all(state, joining, degree), degree), degree);
        put(state, weight_row(step, i), power, degree);
        power = ext_product(power, ext_all(tiles[3], 0, degree), degree);
    }
    ext idle = ext_zero();
    for (size_t k = step->layer; k--;) {
        ext joining = ext_all(state, round_row(k + 1, JOINING), degree);
        idle = ext_add(ext_add(idle, idle, degree), joining, degree);
        put(state, round_row(k, IDLE), idle, degree);
    }
    invert_point(state, tiles[1], degree);
}

/* Views: the roster, the point, two sums for each instance that takes part, [the last challenge];
 * the state to modify, and the polynomial to write. */
INLINE void take_round(const step_arguments *step, const weft_tile *tiles, int degree)
{
    weft_tile roster = tiles[0], point = tiles[1], sums = tiles[2], state = tiles[4];
    size_t k = step->round;
    ext claim = ext_all(state, round_row(k, JOINING), degree);
    ext eq = ext_of(ONE);
    if (k) {
        ext x = ext_all(tiles[3], 0, degree);
        ext y = ext_all(point, k - 1, degree);
        put(state, round_row(k - 1, CHALLENGE), x, degree);
        eq = on_line(eq_of_bit(y, false, degree), y, x, degree);
        ext value = horner(ext_all(state, 2, degree), x, ext_all(state, 1, degree), degree);
        claim = horner(horner(value, x, ext_all(state, 0, degree), degree), eq, claim, degree);
    }
    ext q[3] = {ext_zero(), ext_zero(), ext_zero()};
    for (size_t i = 0, row = 0; i < roster.rows; i++) {
        size_t first = *tile_at(roster, i, ROSTER_FIRST_LAYER);
        if (first > k) {
            continue;
        }
        ext weight = ext_all(state, weight_row(step, i), degree);
        if (first < k) {
            weight = ext_product(weight, eq, degree);
            put(state, weight_row(step, i), weight, degree);
        }
        q[0] = horner(ext_all(sums, row++, degree), weight, q[0], degree);
        q[2] = horner(ext_all(sums, row++, degree), weight, q[2], degree);
    }
    /* The claim is (1 - y) q(0) + y q(1). */
    ext inverse = ext_all(state, round_row(k, INVERSE), degree);
    q[1] =
        ext_subtract(ext_product(ext_subtract(claim, q[0], degree), inverse, degree), q[2], degree);
    /* eq(y, X) is (1 - y) + (2y - 1) X. */
    ext carried = ext_all(state, round_row(k, IDLE), degree);
    UNROLL
    for (int i = 0; i < 3; i++) {
        put(state, i, q[i], degree);
        ext upper = ext_product(q[i], ext_all(point, k, degree), degree);
        ext lower = ext_subtract(q[i], upper, degree);
        put(tiles[5], i, ext_add(lower, carried, degree), degree);
        carried = ext_subtract(upper, lower, degree);
    }
    put(tiles[5], 3, carried, degree);
}

INLINE ext_pair last_gate(table from, weft_tile challenge, int degree)
{
    ext_pair gate = pair_load(from, 0, from.columns, degree);
    if (challenge.rows) {
        ext_pair high = pair_load(from, 1, from.columns, degree);
        ext x = ext_all(challenge, 0, degree);
        gate.left = on_line(gate.left, high.left, x, degree);
        gate.right = on_line(gate.right, high.right, x, degree);
    }
    gate.left = ext_lower(gate.left, degree);
    gate.right = ext_lower(gate.right, degree);
    return gate;
}

/* Views: [numerators] and values of one or two gates, [the last challenge] for two, and lambda; and
 * the mask to write, which is the inputs of the one gate that is left. */
INLINE void make_mask(const step_arguments *step, const weft_tile *tiles, int degree)
{
    weft_tile mask = tiles[4];
    ext_pair values = last_gate(table_of(tiles[1], degree), tiles[2], degree);
    put(mask, mask.rows - 2, values.left, degree);
    put(mask, mask.rows - 1, values.right, degree);
    ext_pair numerators = {ext_of(ONE), ext_of(ONE)};
    if (has_numerators(step->kind)) {
        numerators = last_gate(numerators_of(tiles[0], step->kind, degree), tiles[2], degree);
    }
    if (has_numerators(step->kind) && step->round >= 2) {
        ext added = ext_product(values.right, ext_all(tiles[3], 0, degree), degree);
        numerators.right = ext_subtract(numerators.right, added, degree);
    }
    if (step->kind != WEFT_GRAND_PRODUCT) {
        put(mask, 0, numerators.left, degree);
        put(mask, 1, numerators.right, degree);
    }
}

/* Views: the roster, the masks, [the last round's challenge], the masks' challenge, the state; the
 * claims to modify, and the next point to write. */
INLINE void finish_layer(const step_arguments *step, const weft_tile *tiles, int degree)
{
    weft_tile roster = tiles[0], masks = tiles[1], point = tiles[6];
    ext x = ext_all(tiles[3], 0, degree);
    for (size_t k = 0; k < step->layer; k++) {
        put(point, k,
            k + 1 < step->layer ? ext_all(tiles[4], round_row(k, CHALLENGE), degree)
                                : ext_all(tiles[2], 0, degree),
            degree);
    }
    put(point, step->layer, x, degree);
    for (size_t i = 0, claim = 0, row = 0; i < roster.rows; i++) {
        bool active = *tile_at(roster, i, ROSTER_FIRST_LAYER) <= step->layer;
        for (size_t left = *tile_at(roster, i, ROSTER_CLAIMS); left--; claim++) {
            if (active) {
                ext low = ext_all(masks, row++, degree);
                put(tiles[5], claim, on_line(low, ext_all(masks, row++, degree), x, degree),
                    degree);
            }
        }
    }
}

INLINE void take_step(const step_arguments *step, const weft_tile *tiles, int degree)
{
    if (step->action == STEP_BEGIN) {
        begin_layer(step, tiles, degree);
    } else if (step->action == STEP_ROUND) {
        take_round(step, tiles, degree);
    } else if (step->action == STEP_MASK) {
        make_mask(step, tiles, degree);
    } else {
        finish_layer(step, tiles, degree);
    }
}

#endif

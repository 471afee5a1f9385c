/* A sum of many multiples of points, by Pippenger's buckets.
 *
 * A digit is a byte of the scalar. The lanes take the same point and neighbouring digits, and each
 * has its own buckets, so two lanes never meet in one. */
#ifndef WEFT_KERNELS_VOTES_CPU_BUCKETS_H
#define WEFT_KERNELS_VOTES_CPU_BUCKETS_H

#include "kernels/votes/math/comb.h"

#define BUCKETS 129
#define POINT_VECTORS ((4 * LIMBS + LANES64 - 1) / LANES64 * LANES64)

/* A point and its factor, of which a short one has two words, as a signed number. */
typedef struct term {
    uint32_t entry[ENTRY_WORDS];
    scalar factor;
} term;

typedef union whole_vectors {
    point sum;
    vec64 words[POINT_VECTORS];
} whole_vectors;

typedef struct buckets {
    uint32_t words[BUCKETS][LANES64][2 * POINT_VECTORS];
} buckets;

INLINE void find_buckets(uint32_t **places, buckets *all, vec64 magnitudes)
{
    UNROLL
    for (int lane = 0; lane < LANES64; lane++) {
        places[lane] = all->words[LANE(magnitudes, lane)][lane];
    }
}

/* Adds each point to the buckets of its digits from byte `first` on. */
static void fill_buckets(buckets *all, const term *terms, size_t count, int first)
{
    vec64 shifts;
    for (int lane = 0; lane < LANES64; lane++) {
        LANE(shifts, lane) = (uint64_t)(first % 8 + lane) * 8;
    }
    for (const term *each = terms; each < terms + count; each++) {
        const uint64_t *word = &each->factor.words[first / 8];
        uint64_t doubled_word = *word << 1 | (first >= 8 ? word[-1] >> 63 : 0);
        vec64 window = vec64_all(*word) >> shifts << 1 | (vec64_all(doubled_word) >> shifts & 1);
        vec64 negative;
        uint32_t *places[LANES64];
        find_buckets(places, all, booth_digit(&negative, window, 8));
        entry added;
        UNROLL
        for (int i = 0; i < ENTRY_WORDS / 2; i++) {
            added.words[i] = vec64_all(load64(each->entry + 2 * i));
        }
        whole_vectors held;
        gather(held.words, (const uint32_t *const *)places, POINT_VECTORS);
        point_add_entry(&held.sum, &added, negative);
        scatter(places, held.words, POINT_VECTORS);
    }
}

static void empty_buckets(buckets *all)
{
    whole_vectors zero = {.words = {vec64_all(0)}};
    zero.sum = point_zero();
    uint32_t *places[LANES64];
    find_buckets(places, all, vec64_all(0));
    scatter(places, zero.words, POINT_VECTORS);
    for (int bucket = 1; bucket < BUCKETS; bucket++) {
        __builtin_memcpy(all->words[bucket], all->words[0], sizeof all->words[0]);
    }
}

/* Adds each bucket as many times as its number says. */
static void add_buckets(point *total, buckets *all)
{
    point running = point_zero();
    for (int bucket = BUCKETS - 1; bucket > 0; bucket--) {
        uint32_t *places[LANES64];
        find_buckets(places, all, vec64_all((uint64_t)bucket));
        whole_vectors held;
        gather(held.words, (const uint32_t *const *)places, POINT_VECTORS);
        point_add(&running, &held.sum);
        point_add(total, &running);
    }
}

/* Whether the sum of all the terms has small order. */
static bool sum_is_small(buckets *all, const term *short_terms, size_t short_count,
                         const term *long_terms, size_t long_count)
{
    whole_vectors lanes = {point_zero()};
    for (int first = 32 - LANES64; first >= 0; first -= LANES64) {
        empty_buckets(all);
        fill_buckets(all, long_terms, long_count, first);
        fill_buckets(all, short_terms, first < 16 ? short_count : 0, first);
        add_buckets(&lanes.sum, all);
        point_double(&lanes.sum, first ? 8 * LANES64 : 0);
    }
    point total = point_zero();
    for (int lane = LANES64 - 1; lane >= 0; lane--) {
        whole_vectors one;
        for (int i = 0; i < 4 * LIMBS; i++) {
            one.words[i] = vec64_all(LANE(lanes.words[i], lane));
        }
        point_add(&total, &one.sum);
        point_double(&total, lane ? 8 : 0);
    }
    vec64 small = point_is_small(&total);
    return LANE(small, 0);
}

#endif

/* The constants of the fields and hashes, and the reference itself, against known answers. */
#include <criterion/criterion.h>
#include <string.h>

#include "tests/support/random.h"
#include "tests/support/reference/hash.h"
#include "tests/support/reference/polynomial.h"
#include "weft/machine.h"

Test(definitions, fields_have_their_constants)
{
    for (weft_field field = 0; field < WEFT_FIELD_COUNT; field++) {
        ring in = ring_of(field, 1);
        const weft_field_info *info = weft_field_describe(field);
        cr_assert(info->modulus == in.modulus && info->generator == in.generator &&
                  info->two_adicity == in.two_adicity);
        for (unsigned log = 0; log <= in.two_adicity; log++) {
            cr_assert_eq(weft_root_of_unity(field, log), mod_root(&in, (size_t)1 << log));
        }
        cr_assert_eq(weft_root_of_unity(field, 1), in.modulus - 1);
        cr_assert_eq(weft_root_of_unity(field, in.two_adicity + 1), 0);
        for (int i = 0; i < 500; i++) {
            uint32_t x = *matrix_random(&in, 1, 1).words;
            cr_assert_eq(weft_to_montgomery(field, x), montgomery_of(&in, x));
            cr_assert_eq(weft_from_montgomery(field, x), canonical_of(&in, x));
        }
    }
}

Test(definitions, unknown_names_are_null)
{
    cr_assert_null(weft_field_describe(WEFT_FIELD_COUNT));
    cr_assert_null(weft_hash_name(WEFT_HASH_COUNT));
    cr_assert_null(weft_isa_name(WEFT_ISA_COUNT));
    cr_assert_null(weft_poseidon2_describe(WEFT_BABYBEAR, 8));
    cr_assert_null(weft_poseidon2_describe(WEFT_FIELD_COUNT, 16));
    cr_assert_not(weft_isa_available(WEFT_ISA_COUNT));
}

Test(definitions, the_best_isa_is_the_widest_available)
{
    cr_assert(weft_isa_available(WEFT_ISA_PORTABLE) && weft_isa_available(weft_isa_best()));
    for (weft_isa isa = weft_isa_best() + 1; isa < WEFT_ISA_COUNT; isa++) {
        cr_assert_not(weft_isa_available(isa));
    }
}

Test(definitions, the_reference_inverts)
{
    for (unsigned i = 0; i < 40; i++) {
        ring in = ring_of(i % 2, 4 + i / 2 % 2);
        number x = number_at(matrix_uniform(&in, 1, in.degree), 0);
        number product = number_multiply(&in, x, number_invert(&in, x));
        cr_assert(memcmp(&product, &(number){{1}}, sizeof product) == 0);
    }
}

Test(definitions, the_reference_transform_is_horners_rule)
{
    for (unsigned i = 0; i < 60; i++) {
        ring in = ring_of(i % 2, 1);
        matrix coefficients = matrix_uniform(&in, 1U << random_between(0, 6), 2);
        uint32_t shift = random_between(1, in.modulus - 1);
        matrix values = evaluated(&in, coefficients, 1U << random_between(0, 8), shift);
        for (size_t row = 0; row < values.rows; row++) {
            number x = number_of(mod_multiply(&in, shift, row_point(&in, row)));
            cr_assert_eq(*cell(values, row, 1), value_at(&in, coefficients, 1, x).c[0]);
        }
        if (values.rows >= coefficients.rows) {
            cr_assert(memcmp(interpolated(&in, values, shift).words, coefficients.words,
                             2 * coefficients.rows * sizeof(uint32_t)) == 0);
        }
    }
}

/* The start of each digest among BLAKE3's published vectors, whose byte i is i mod 251. */
Test(definitions, the_reference_blake3_gives_the_published_digests)
{
    static const struct {
        size_t size;
        uint32_t start;
    } vectors[] = {{0, 0xaf1349b9},    {1, 0x2d3adedf},    {1023, 0x10108970}, {1024, 0x42214739},
                   {1025, 0xd00278ae}, {2048, 0xe776b602}, {3072, 0xb98cb0ff}, {8192, 0xaae79248}};
    uint8_t bytes[8192];
    for (size_t i = 0; i < sizeof bytes; i++) {
        bytes[i] = (uint8_t)(i % 251);
    }
    for (size_t i = 0; i < COUNT(vectors); i++) {
        uint32_t digest[WEFT_DIGEST_WORDS];
        plain_blake3(digest, bytes, vectors[i].size);
        cr_expect_eq(__builtin_bswap32(digest[0]), vectors[i].start, "%zu bytes", vectors[i].size);
    }
}

Test(definitions, the_reference_keccak_gives_the_published_digests)
{
    uint32_t digest[WEFT_DIGEST_WORDS];
    plain_keccak256(digest, "", 0);
    cr_expect_eq(__builtin_bswap32(digest[0]), 0xc5d24601);
    plain_keccak256(digest, "abc", 3);
    cr_expect_eq(__builtin_bswap32(digest[0]), 0x4e03657a);
}

/* The vectors of Plonky3's default permutations. They also fix the generated constants. */
Test(definitions, poseidon2_gives_the_published_states)
{
    static const uint32_t inputs[2][WEFT_POSEIDON2_MAX_WIDTH] = {
        {894848333, 1437655012, 1200606629, 1690012884, 71131202, 1749206695, 1717947831, 120589055,
         19776022, 42382981, 1831865506, 724844064, 171220207, 1299207443, 227047920, 1783754913},
        {886409618,  1327899896, 1902407911, 591953491, 648428576,  1844789031,
         1198336108, 355597330,  1799586834, 59617783,  790334801,  1968791836,
         559272107,  31054313,   1042221543, 474748436, 135686258,  263665994,
         1962340735, 1741539604, 2026927696, 449439011, 1131357108, 50869465}};
    static const uint32_t ends[WEFT_FIELD_COUNT][2][2] = {
        {{516096821, 1344246938}, {882297297, 718377682}},
        {{1934285469, 651545025}, {382801106, 1707498914}}};
    for (weft_field field = 0; field < WEFT_FIELD_COUNT; field++) {
        for (unsigned wide = 0; wide < 2; wide++) {
            ring in = ring_of(field, 1);
            unsigned width = wide ? 24 : 16;
            uint32_t state[WEFT_POSEIDON2_MAX_WIDTH];
            memcpy(state, inputs[wide], sizeof state);
            plain_poseidon2((hash_choice){.in = &in}, state, width);
            cr_expect(state[0] == ends[field][wide][0] && state[width - 1] == ends[field][wide][1],
                      "field %d, width %u", (int)field, width);
        }
    }
}

/* The examples compute what they claim, and their constraints pin the cells of their traces. */
#include <openssl/evp.h>
#include <stdlib.h>

#include "tests/cli/harness.h"
#include "weft/transcript.h"

CLI_SUITE(cli_examples);

static void read_public(uint32_t *values, size_t count, const char *path)
{
    size_t size;
    char *text = cli_read(path, &size);
    char *cursor = text;
    for (size_t index = 0; index < count; index++) {
        values[index] = (uint32_t)strtoul(cursor, &cursor, 10);
        cr_assert_eq(*cursor++, index + 1 < count ? ',' : '\n');
    }
    free(text);
}

Test(cli_examples, each_proves_and_verifies_in_both_fields)
{
    static const char *const names[] = {"fibonacci", "poseidon2", "keccak"};
    for (size_t index = 0; index < 2 * sizeof names / sizeof *names; index++) {
        cli_expect(cli_run("n=%s; weft example $n --field %s --log-rows 6 -o . && "
                           "weft check $n.air $n.npy --public @$n.public && "
                           "weft prove $n.air $n.npy --public @$n.public -o proof && "
                           "weft verify $n.air proof --public @$n.public",
                           names[index / 2], index % 2 ? "koalabear" : "babybear"),
                   0, "accepted");
    }
}

Test(cli_examples, keccak_squeezes_shake128)
{
    enum { LIMBS = 100, RATE = 168, PERMUTATIONS = 128 / 24 };
    cli_expect(cli_run("weft example keccak --log-rows 7 -o ."), 0, "128 x 2633");
    uint32_t values[2 * LIMBS + 1];
    read_public(values, 2 * LIMBS + 1, "keccak.public");
    cr_assert_eq(values[LIMBS], PERMUTATIONS);

    uint8_t blocks[PERMUTATIONS][RATE];
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    cr_assert(context && EVP_DigestInit_ex(context, EVP_shake128(), NULL) &&
              EVP_DigestUpdate(context, "weft", 4) &&
              EVP_DigestFinalXOF(context, (uint8_t *)blocks, sizeof blocks));
    EVP_MD_CTX_free(context);
    const uint8_t *last = blocks[PERMUTATIONS - 1];
    for (size_t limb = 0; limb < RATE / 2; limb++) {
        cr_assert_eq(values[LIMBS + 1 + limb], last[2 * limb] + 256U * last[2 * limb + 1]);
    }
}

/* A duplex with nothing left to sample permutes its sponge. */
static void permute(uint32_t values[16], weft_field field)
{
    weft_transcript *transcript;
    weft_transcript_config config = {.field = field, .hash = WEFT_POSEIDON2_16};
    weft_transcript_state state = {0};
    for (size_t index = 0; index < 16; index++) {
        state.duplex.sponge[index] = weft_to_montgomery(field, values[index]);
    }
    cr_assert_eq(weft_transcript_create(&transcript, &config, NULL), WEFT_OK);
    cr_assert_eq(weft_transcript_import(transcript, &state, NULL), WEFT_OK);
    weft_transcript_sample(transcript);
    weft_transcript_export(&state, transcript);
    weft_transcript_destroy(transcript);
    for (size_t index = 0; index < 16; index++) {
        values[index] = weft_from_montgomery(field, state.duplex.sponge[index]);
    }
}

Test(cli_examples, poseidon2_is_the_librarys_permutation)
{
    for (weft_field field = 0; field < WEFT_FIELD_COUNT; field++) {
        cli_expect(cli_run("weft example poseidon2 --log-rows 1 --field %s -o .",
                           weft_field_describe(field)->name),
                   0, "wrote");
        uint32_t values[32];
        read_public(values, 32, "poseidon2.public");
        permute(values, field);
        permute(values, field);
        cr_assert_arr_eq(values, values + 16, 16 * sizeof *values);
    }
}

/* Flips the low bit of every `step`th cell of row 25 in turn. */
static void expect_pinned(const char *name, size_t step)
{
    cli_expect(cli_run("weft example %s --log-rows 5 -o . && mv %s.npy good.npy", name, name), 0,
               "wrote");
    const size_t header = 128;
    size_t size;
    char *bytes = cli_read("good.npy", &size);
    size_t row_size = (size - header) / 32;
    for (size_t offset = 0; offset < row_size; offset += 4 * step) {
        bytes[header + 25 * row_size + offset] ^= 1;
        cli_write("bad.npy", bytes, size);
        bytes[header + 25 * row_size + offset] ^= 1;
        cli_expect(cli_run("weft check %s.air bad.npy --public @%s.public --cpus 1", name, name), 1,
                   "fails on row 2");
    }
    free(bytes);
}

Test(cli_examples, a_changed_cell_breaks_a_constraint)
{
    expect_pinned("poseidon2", 27);
    expect_pinned("keccak", 94);
}

/* A chain of Keccak-f[1600] permutations, a round to a row, laid out as in Plonky3's Keccak AIR.
 *
 * Lane x + 5y of the state is held as four limbs of 16 bits, or as 64 bits. The chain starts from
 * the padded message "weft", so it squeezes SHAKE128. */
#include <string.h>

#include "cli/examples/example.h"

enum { ROUNDS = 24, LANES = 25, LIMBS = 4, LIMB_BITS = 16, BITS = 64, SHAKE128_LANES = 21 };

/* In the order of the AIR's columns. */
typedef struct keccak_row {
    uint32_t round[ROUNDS];
    uint32_t count;
    uint32_t input[LANES][LIMBS];
    uint32_t state[LANES][LIMBS];
    uint32_t parity[5][BITS];
    uint32_t theta_parity[5][BITS];
    uint32_t theta[LANES][BITS];
    uint32_t chi[LANES][LIMBS];
    uint32_t chi_bits[BITS];
    uint32_t iota[LIMBS];
} keccak_row;

typedef struct keccak_tables {
    uint64_t round_constants[ROUNDS];
    /* After rho and pi, a lane is lane `source` rotated left by `rotation`. */
    unsigned source[LANES], rotation[LANES];
} keccak_tables;

/* By the formulas of FIPS 202. */
static keccak_tables make_tables(void)
{
    keccak_tables tables = {0};
    unsigned shift_register = 1;
    for (unsigned round = 0; round < ROUNDS; round++) {
        for (unsigned step = 0; step < 7; step++) {
            tables.round_constants[round] |= (uint64_t)(shift_register & 1) << ((1U << step) - 1);
            shift_register = (shift_register << 1) ^ (shift_register & 0x80 ? 0x171 : 0);
        }
    }
    for (unsigned step = 0, lane = 1; step < LANES - 1; step++) {
        unsigned x = lane % 5;
        unsigned y = lane / 5;
        unsigned moved = y + 5 * ((2 * x + 3 * y) % 5);
        tables.source[moved] = lane;
        tables.rotation[moved] = (step + 1) * (step + 2) / 2 % BITS;
        lane = moved;
    }
    return tables;
}

/* The lane `offset` places further along the same row of five. */
static unsigned neighbour(unsigned lane, unsigned offset)
{
    return lane - lane % 5 + (lane + offset) % 5;
}

static size_t count_columns(weft_field field)
{
    (void)field;
    return sizeof(keccak_row) / sizeof(uint32_t);
}

/* The AIR. */

typedef struct term {
    char text[48];
} term;

static term cell(const char *array, unsigned lane, unsigned index)
{
    term made;
    (void)snprintf(made.text, sizeof made.text, "%s[%u][%u]", array, lane, index);
    return made;
}

static term label(const char *stem, unsigned lane, unsigned bit)
{
    term made;
    (void)snprintf(made.text, sizeof made.text, "%s_%u_%u", stem, lane, bit);
    return made;
}

static term let_xor(const example_writer *writer, term name, term one, term other)
{
    write_air(writer, "let %s = %s + %s - 2*%s*%s\n", name.text, one.text, other.text, one.text,
              other.text);
    return name;
}

static term require_bit(const example_writer *writer, term bit)
{
    write_air(writer, "every: %s^2 = %s\n", bit.text, bit.text);
    return bit;
}

/* Ties the limbs of a lane to its bits. */
static void require_limbs(const example_writer *writer, const char *array, unsigned lane,
                          const term bits[BITS])
{
    for (unsigned bit = 0; bit < BITS; bit++) {
        unsigned place = bit % LIMB_BITS;
        if (place == 0) {
            write_air(writer, "every: %s = %s", cell(array, lane, bit / LIMB_BITS).text,
                      bits[bit].text);
        } else {
            write_air(writer, " + %u*%s%s", 1U << place, bits[bit].text,
                      place + 1 < LIMB_BITS ? "" : "\n");
        }
    }
}

static void write_schedule(const example_writer *writer)
{
    write_air(writer, "\n# One flag moves through the rounds, and each lap is counted.\n");
    for (unsigned round = 0; round < ROUNDS; round++) {
        write_air(writer, "first: round[%u] = %d\ntransition: round[%u]' = round[%u]\n", round,
                  round == 0, (round + 1) % ROUNDS, round);
    }
    write_air(writer, "first: count = 0\n"
                      "transition: count' = count + round[23]\n"
                      "last: count = permutations\n");
}

static void write_theta(const example_writer *writer)
{
    write_air(writer,
              "\n# Theta flips each bit by the parities of two columns. The parities after it\n"
              "# are checked against its output, and that makes those before it right too.\n");
    for (unsigned x = 0; x < 5; x++) {
        for (unsigned bit = 0; bit < BITS; bit++) {
            term before = require_bit(writer, cell("parity", x, bit));
            term after = cell("theta_parity", x, bit);
            term effect = let_xor(writer, label("effect", x, bit), cell("parity", (x + 4) % 5, bit),
                                  cell("parity", (x + 1) % 5, (bit + BITS - 1) % BITS));
            write_air(writer, "every: %s = %s\n", after.text,
                      let_xor(writer, label("flipped", x, bit), before, effect).text);
            let_xor(writer, label("flip", x, bit), before, after);

            term excess = label("excess", x, bit);
            write_air(writer, "let %s = ", excess.text);
            for (unsigned lane = x; lane < LANES; lane += 5) {
                write_air(writer, "%s %c ", cell("theta", lane, bit).text,
                          lane + 5 < LANES ? '+' : '-');
            }
            write_air(writer, "%s\nevery: %s * (%s - 2) * (%s - 4) = 0\n", after.text, excess.text,
                      excess.text, excess.text);
        }
    }
    for (unsigned lane = 0; lane < LANES; lane++) {
        term bits[BITS];
        for (unsigned bit = 0; bit < BITS; bit++) {
            bits[bit] = let_xor(writer, label("state", lane, bit), label("flip", lane % 5, bit),
                                require_bit(writer, cell("theta", lane, bit)));
        }
        require_limbs(writer, "state", lane, bits);
    }
}

static term after_rho_and_pi(const keccak_tables *tables, unsigned lane, unsigned bit)
{
    return cell("theta", tables->source[lane], (bit + BITS - tables->rotation[lane]) % BITS);
}

static void write_chi(const example_writer *writer, const keccak_tables *tables)
{
    write_air(writer, "\n# Rho and pi only rename bits. Chi is a xor (not b and c).\n");
    for (unsigned lane = 0; lane < LANES; lane++) {
        term bits[BITS];
        for (unsigned bit = 0; bit < BITS; bit++) {
            term mask = label("mask", lane, bit);
            write_air(writer, "let %s = (1 - %s) * %s\n", mask.text,
                      after_rho_and_pi(tables, neighbour(lane, 1), bit).text,
                      after_rho_and_pi(tables, neighbour(lane, 2), bit).text);
            bits[bit] =
                let_xor(writer, label("chi", lane, bit), after_rho_and_pi(tables, lane, bit), mask);
        }
        require_limbs(writer, "chi", lane, bits);
    }
}

static void write_iota(const example_writer *writer, const keccak_tables *tables)
{
    write_air(writer, "\n# Iota adds the round's constant to lane 0.\n");
    term before[BITS];
    term after[BITS];
    for (unsigned bit = 0; bit < BITS; bit++) {
        after[bit] = before[bit] = require_bit(writer, cell("chi_bits", 0, bit));
        if (bit & (bit + 1)) {
            continue; /* the constants have bits only at 2^k - 1 */
        }
        term constant = label("constant", 0, bit);
        write_air(writer, "let %s = 0", constant.text);
        for (unsigned round = 0; round < ROUNDS; round++) {
            if (tables->round_constants[round] >> bit & 1) {
                write_air(writer, " + round[%u]", round);
            }
        }
        write_air(writer, "\n");
        after[bit] = let_xor(writer, label("iota", 0, bit), before[bit], constant);
    }
    require_limbs(writer, "chi", 0, before);
    require_limbs(writer, "iota", 0, after);
}

static void write_chain(const example_writer *writer)
{
    write_air(writer,
              "\n# A round's output is the next state, and after round 23 the next input.\n");
    for (unsigned lane = 0; lane < LANES; lane++) {
        for (unsigned limb = 0; limb < LIMBS; limb++) {
            term input = cell("input", lane, limb);
            term state = cell("state", lane, limb);
            term output = cell(lane ? "chi" : "iota", lane, limb);
            write_air(writer, "first: %s = %s\n", input.text, cell("start", lane, limb).text);
            write_air(writer, "first: %s = %s\n", state.text, input.text);
            write_air(writer, "transition: %s' = %s\n", state.text, output.text);
            write_air(writer, "transition: %s' - %s = round[23] * (%s - %s)\n", input.text,
                      input.text, output.text, input.text);
            write_air(writer, "last: %s = %s\n", input.text, cell("result", lane, limb).text);
        }
    }
}

static void write_constraints(const example_writer *writer)
{
    const keccak_tables tables = make_tables();
    write_air(writer,
              "columns round[24] count     # this round's flag; the permutations completed\n"
              "columns input[25][4]        # of this permutation\n"
              "columns state[25][4]        # before this round\n"
              "columns parity[5][64] theta_parity[5][64]\n"
              "columns theta[25][64] chi[25][4] chi_bits[1][64] iota[1][4]\n"
              "public start[25][4] permutations result[25][4]\n");
    write_schedule(writer);
    write_theta(writer);
    write_chi(writer, &tables);
    write_iota(writer, &tables);
    write_chain(writer);
}

/* The trace. */

static uint64_t rotate_left(uint64_t lane, unsigned count)
{
    return lane << count | lane >> (BITS - count) % BITS;
}

/* Cuts a lane into `count` equal pieces, the lowest first. */
static void split(uint32_t *pieces, uint64_t lane, unsigned count)
{
    unsigned width = BITS / count;
    for (unsigned piece = 0; piece < count; piece++) {
        pieces[piece] = (uint32_t)(lane >> piece * width) & ((1U << width) - 1);
    }
}

static void apply_round(keccak_row *row, uint64_t lanes[LANES], const keccak_tables *tables,
                        unsigned round)
{
    uint64_t parity[5] = {0};
    for (unsigned lane = 0; lane < LANES; lane++) {
        split(row->state[lane], lanes[lane], LIMBS);
        parity[lane % 5] ^= lanes[lane];
    }
    for (unsigned x = 0; x < 5; x++) {
        uint64_t effect = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
        split(row->parity[x], parity[x], BITS);
        split(row->theta_parity[x], parity[x] ^ effect, BITS);
        for (unsigned lane = x; lane < LANES; lane += 5) {
            lanes[lane] ^= effect;
            split(row->theta[lane], lanes[lane], BITS);
        }
    }
    uint64_t moved[LANES];
    for (unsigned lane = 0; lane < LANES; lane++) {
        moved[lane] = rotate_left(lanes[tables->source[lane]], tables->rotation[lane]);
    }
    for (unsigned lane = 0; lane < LANES; lane++) {
        lanes[lane] = moved[lane] ^ (~moved[neighbour(lane, 1)] & moved[neighbour(lane, 2)]);
        split(row->chi[lane], lanes[lane], LIMBS);
    }
    split(row->chi_bits, lanes[0], BITS);
    lanes[0] ^= tables->round_constants[round];
    split(row->iota, lanes[0], LIMBS);
}

static void write_input(const example_writer *writer, const keccak_row *row, bool last)
{
    for (unsigned lane = 0; lane < LANES; lane++) {
        write_public(writer, row->input[lane], LIMBS, last && lane + 1 == LANES);
    }
}

static void write_rows(const example_writer *writer)
{
    const keccak_tables tables = make_tables();
    uint64_t lanes[LANES] = {0};
    memcpy(lanes, "weft\x1f", 5);
    lanes[SHAKE128_LANES - 1] = (uint64_t)1 << 63;

    keccak_row row = {0};
    size_t index = 0;
    do {
        unsigned round = (unsigned)(index % ROUNDS);
        memset(row.round, 0, sizeof row.round);
        row.round[round] = 1;
        row.count = (uint32_t)(index / ROUNDS);
        apply_round(&row, lanes, &tables, round);
        if (round == 0) {
            memcpy(row.input, row.state, sizeof row.input);
        }
        if (index == 0) {
            write_input(writer, &row, false);
        }
    } while (write_row(writer, (const uint32_t *)&row) && ++index < writer->rows);
    write_public(writer, &row.count, 1, false);
    write_input(writer, &row, true);
}

const example keccak_example = {
    .name = "keccak",
    .comment =
        "# `result` is `start` after `permutations` applications of Keccak-f[1600]. A row is one\n"
        "# round. Lane x + 5y of a state is four limbs of 16 bits, or 64 bits, the lowest first.\n",
    .default_log_rows = 12,
    .columns = count_columns,
    .write_air = write_constraints,
    .write_trace = write_rows,
};

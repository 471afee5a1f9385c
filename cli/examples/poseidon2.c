/* A chain of Poseidon2 permutations of width 16, one to a row.
 *
 * The permutation is written once, over wires that have both a name and a value. Running it gives a
 * row of the trace, or with `describing` set, the text of the constraints. */
#include "cli/examples/example.h"
#include "weft/hash.h"

#define WIDTH 16
#define MAX_COLUMNS                                                                                \
    (WIDTH + 2 * (WEFT_POSEIDON2_FULL_ROUNDS * WIDTH + WEFT_POSEIDON2_MAX_PARTIAL_ROUNDS))

typedef struct wire {
    uint64_t value;
    const char *stem;
    unsigned round, index;
} wire;

typedef struct permutation {
    const example_writer *writer;
    const weft_poseidon2_info *info;
    uint64_t modulus;
    bool describing;
    unsigned round; /* 0 is the first linear layer */
    wire state[WIDTH];
    uint32_t row[MAX_COLUMNS];
    size_t columns; /* filled so far */
} permutation;

/* x^7 is x (x^3)^2, with a column for the cube, which keeps the degree at 3. */
static bool needs_cube(const weft_poseidon2_info *info)
{
    return info->sbox_degree == 7;
}

static size_t count_columns(weft_field field)
{
    const weft_poseidon2_info *info = weft_poseidon2_describe(field, WIDTH);
    size_t boxes = (size_t)WEFT_POSEIDON2_FULL_ROUNDS * WIDTH + info->partial_rounds;
    return WIDTH + (needs_cube(info) ? 2 : 1) * boxes;
}

typedef struct wire_name {
    char text[40];
} wire_name;

static wire_name name_of(wire named)
{
    wire_name name;
    (void)snprintf(name.text, sizeof name.text, "%s%u_%u", named.stem, named.round, named.index);
    return name;
}

static wire new_column(permutation *run, const char *stem, unsigned index, uint64_t value)
{
    wire column = {value, stem, run->round, index};
    run->row[run->columns++] = (uint32_t)value;
    if (run->describing) {
        write_air(run->writer, "columns %s\n", name_of(column).text);
    }
    return column;
}

/* The sum of weights[i] * terms[i], or of the terms if `weights` is NULL. */
static wire weighted_sum(const permutation *run, const char *stem, unsigned index,
                         const wire *terms, const uint32_t *weights, size_t count)
{
    wire sum = {0, stem, run->round, index};
    if (run->describing) {
        write_air(run->writer, "let %s =", name_of(sum).text);
    }
    for (size_t term = 0; term < count; term++) {
        uint32_t weight = weights ? weights[term] : 1;
        sum.value += weight * terms[term].value; /* at most one weight is large */
        if (run->describing) {
            write_air(run->writer, "%s", term ? " + " : " ");
            if (weight != 1) {
                write_air(run->writer, "%u*", weight);
            }
            write_air(run->writer, "%s%s", name_of(terms[term]).text, term + 1 < count ? "" : "\n");
        }
    }
    sum.value %= run->modulus;
    return sum;
}

/* The circulant (2, 3, 1, 1) on each block of four, then to each block the sum of all four. */
static void external_layer(permutation *run)
{
    static const uint32_t circulant[] = {3, 1, 1, 2, 3, 1, 1};
    wire mixed[4][WIDTH / 4];
    for (unsigned index = 0; index < WIDTH; index++) {
        unsigned lane = index % 4;
        mixed[lane][index / 4] =
            weighted_sum(run, "mixed", index, &run->state[index - lane], circulant + 3 - lane, 4);
    }
    for (unsigned lane = 0; lane < 4; lane++) {
        wire sum = weighted_sum(run, "sum", lane, mixed[lane], NULL, WIDTH / 4);
        for (unsigned index = lane; index < WIDTH; index += 4) {
            const wire terms[] = {mixed[lane][index / 4], sum};
            run->state[index] = weighted_sum(run, "state", index, terms, NULL, 2);
        }
    }
}

static void internal_layer(permutation *run)
{
    wire sum = weighted_sum(run, "sum", 0, run->state, NULL, WIDTH);
    for (unsigned index = 0; index < WIDTH; index++) {
        const wire terms[] = {run->state[index], sum};
        const uint32_t weights[] = {run->info->diagonal[index], 1};
        run->state[index] = weighted_sum(run, "state", index, terms, weights, 2);
    }
}

static void sbox(permutation *run, unsigned index, uint32_t constant)
{
    wire input = run->state[index];
    uint64_t base = (input.value + constant) % run->modulus;
    uint64_t power = base * base % run->modulus * base % run->modulus;
    wire cube = new_column(run, "cube", index, power);
    run->state[index] = cube;
    if (run->describing) {
        write_air(run->writer, "every: %s = (%s + %u)^3\n", name_of(cube).text, name_of(input).text,
                  constant);
    }
    if (needs_cube(run->info)) {
        power = power * power % run->modulus * base % run->modulus;
        run->state[index] = new_column(run, "seventh", index, power);
        if (run->describing) {
            write_air(run->writer, "every: %s = %s^2 * (%s + %u)\n",
                      name_of(run->state[index]).text, name_of(cube).text, name_of(input).text,
                      constant);
        }
    }
}

static void permute(permutation *run)
{
    const unsigned half = WEFT_POSEIDON2_FULL_ROUNDS / 2;
    const unsigned partial_rounds = run->info->partial_rounds;
    run->round = 0;
    run->columns = 0;
    for (unsigned index = 0; index < WIDTH; index++) {
        run->state[index] = new_column(run, "input", index, run->state[index].value);
    }
    external_layer(run);
    for (unsigned round = 0; round < 2 * half + partial_rounds; round++) {
        run->round = round + 1;
        bool partial = round >= half && round < half + partial_rounds;
        if (run->describing) {
            write_air(run->writer, "\n# Round %u, a %s one.\n", run->round,
                      partial ? "partial" : "full");
        }
        if (partial) {
            sbox(run, 0, run->info->constants.partial[round - half]);
            internal_layer(run);
            continue;
        }
        const uint32_t *constants =
            run->info->constants.full[round < half ? round : round - partial_rounds];
        for (unsigned index = 0; index < WIDTH; index++) {
            sbox(run, index, constants[index]);
        }
        external_layer(run);
    }
}

static permutation start_chain(const example_writer *writer, bool describing)
{
    permutation run = {.writer = writer,
                       .info = weft_poseidon2_describe(writer->field, WIDTH),
                       .modulus = weft_field_describe(writer->field)->modulus,
                       .describing = describing};
    for (unsigned index = 0; index < WIDTH; index++) {
        run.state[index].value = index;
    }
    return run;
}

static void write_constraints(const example_writer *writer)
{
    write_air(writer, "public start[%d] result[%d]\n\n", WIDTH, WIDTH);
    permutation run = start_chain(writer, true);
    permute(&run);
    write_air(writer, "\n# The chain.\n");
    for (unsigned index = 0; index < WIDTH; index++) {
        wire_name output = name_of(run.state[index]);
        write_air(writer, "first: input0_%u = start[%u]\n", index, index);
        write_air(writer, "transition: input0_%u' = %s\n", index, output.text);
        write_air(writer, "last: %s = result[%u]\n", output.text, index);
    }
}

static void write_state(const permutation *run, bool last)
{
    uint32_t values[WIDTH];
    for (unsigned index = 0; index < WIDTH; index++) {
        values[index] = (uint32_t)run->state[index].value;
    }
    write_public(run->writer, values, WIDTH, last);
}

static void write_rows(const example_writer *writer)
{
    permutation run = start_chain(writer, false);
    write_state(&run, false);
    size_t row = 0;
    do {
        permute(&run);
    } while (write_row(writer, run.row) && ++row < writer->rows);
    write_state(&run, true);
}

const example poseidon2_example = {
    .name = "poseidon2",
    .comment = "# `result` is `start` after as many Poseidon2 permutations of width 16 as there "
               "are rows.\n"
               "# A name ends in its round and its place in the state.\n",
    .default_log_rows = 14,
    .columns = count_columns,
    .write_air = write_constraints,
    .write_trace = write_rows,
};

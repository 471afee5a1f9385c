/* A register machine with 14-bit words, in the four tables that a zkVM has. */
#include "cli/examples/example.h"

enum { WORD_BITS = 14, WORDS = 1 << WORD_BITS, PROGRAM_ROWS = 256, ACCESSES = 3 };
enum { CPU_FILE, MEMORY_FILE, PROGRAM_FILE, RANGE_FILE, CODE_FILE, WORDS_FILE };

typedef struct instruction {
    uint32_t add, mul, load, store, branch;
    uint32_t a, b, c, immediate;
} instruction;

/* The CPU's columns, in their order. */
typedef struct step {
    uint32_t clock, pc;
    instruction is;
    uint32_t x, y, z, carry, old, y_address, z_address, inverse, taken;
    uint32_t low[ACCESSES], high[ACCESSES];
} step;

typedef struct machine {
    struct {
        uint32_t address, value, time;
    } memory[WORDS];
    uint32_t fetches[PROGRAM_ROWS], checks[WORDS];
    uint32_t modulus, clock, pc;
} machine;

/* It stirs the memory for ever. Register 0 stays zero, 1 is the pointer and 5 its end. */
static const instruction program[PROGRAM_ROWS] = {
    {.add = 1, .a = 5, .immediate = 16000},
    {.add = 1, .a = 1, .immediate = 16},
    {.load = 1, .a = 2, .b = 1},
    {.load = 1, .a = 3, .b = 1, .immediate = 55},
    {.add = 1, .a = 2, .b = 2, .c = 6, .immediate = 12345},
    {.add = 1, .a = 1, .b = 1, .immediate = 1},
    {.mul = 1, .a = 4, .b = 2, .c = 1},
    {.add = 1, .a = 6, .b = 4, .c = 3, .immediate = 7},
    {.store = 1, .b = 1, .c = 6, .immediate = 23},
    {.branch = 1, .b = 1, .c = 5, .immediate = 2},
    {.branch = 1, .b = 1, .immediate = 1},
};

static const char tables[] =
    "\n"
    "# A row for each step. It reads x from register b; reads y from register c, or"
    " for a load from\n"
    "# x + immediate; and writes z to register a, or for a store to x + immediate."
    " The registers are\n"
    "# the first cells of the memory. A branch goes to `immediate` unless x = y.\n"
    "table cpu\n"
    "columns clock pc add mul load store branch a b c immediate\n"
    "columns x y z carry old y_address z_address inverse taken low[3] high[3]\n"
    "public result\n"
    "\n"
    "first: clock = 0\n"
    "first: pc = 0\n"
    "transition: clock' = clock + 1\n"
    "transition: pc' = pc + 1 + taken * (immediate - pc - 1)\n"
    "last: z = result\n"
    "every: y_address = c + load * (x + immediate - c)\n"
    "every: z_address = a + store * (x + immediate - a)\n"
    "every: z + 16384 * carry = add * (x + y + immediate) + mul * x * y + (load + store) * y\n"
    "every: taken = branch * (x - y) * inverse\n"
    "every: branch * (x - y) * (1 - taken) = 0\n"
    "\n"
    "send program (pc, add, mul, load, store, branch, a, b, c, immediate)\n"
    "\n"
    "# Each access takes a cell off the bus as an earlier one left it, and puts it"
    " back with its own\n"
    "# time. The limbs low and high, being words, show that the earlier one was earlier.\n"
    "let now = 3 * clock\n"
    "receive memory (b, x, now - low[0] - 16384 * high[0])\n"
    "send memory (b, x, now + 1)\n"
    "receive memory (y_address, y, now + 1 - low[1] - 16384 * high[1])\n"
    "send memory (y_address, y, now + 2)\n"
    "receive memory (z_address, old, now + 2 - low[2] - 16384 * high[2])\n"
    "send memory (z_address, z, now + 3)\n"
    "\n"
    "send range (z)\n"
    "send range (carry)\n"
    "send range (low[0])\n"
    "send range (high[0])\n"
    "send range (low[1])\n"
    "send range (high[1])\n"
    "send range (low[2])\n"
    "send range (high[2])\n"
    "\n"
    "# Every cell starts as zero, and ends as the last access left it.\n"
    "table memory\n"
    "rows 16384\n"
    "columns address value time\n"
    "first: address = 0\n"
    "transition: address' = address + 1\n"
    "send memory (address, 0, 0)\n"
    "receive memory (address, value, time)\n"
    "\n"
    "table program\n"
    "columns uses\n"
    "preprocessed pc add mul load store branch a b c immediate from \"vm.code.csv\"\n"
    "provide program (pc, add, mul, load, store, branch, a, b, c, immediate) * uses\n"
    "\n"
    "table range\n"
    "columns uses\n"
    "preprocessed word from \"vm.words.csv\"\n"
    "provide range (word) * uses\n";

static size_t count_columns(weft_field field)
{
    (void)field;
    return sizeof(step) / sizeof(uint32_t);
}

static void write_tables(const example_writer *writer)
{
    write_air(writer, "%s", tables);
}

static uint32_t invert(uint64_t value, uint32_t modulus)
{
    uint64_t power = 1;
    for (uint32_t exponent = modulus - 2; exponent; exponent /= 2) {
        power = exponent % 2 ? power * value % modulus : power;
        value = value * value % modulus;
    }
    return (uint32_t)power;
}

/* Returns what the cell holds. */
static uint32_t access_cell(machine *state, step *row, unsigned access, uint32_t address)
{
    uint32_t now = ACCESSES * state->clock + access;
    uint32_t gap = now - state->memory[address].time;
    state->memory[address].time = now + 1;
    state->checks[row->low[access] = gap % WORDS]++;
    state->checks[row->high[access] = gap / WORDS]++;
    return state->memory[address].value;
}

static step execute(machine *state)
{
    instruction is = program[state->pc];
    step row = {state->clock, state->pc, .is = is};
    row.x = access_cell(state, &row, 0, is.b);
    row.y_address = is.load ? row.x + is.immediate : is.c;
    row.y = access_cell(state, &row, 1, row.y_address);
    row.z_address = is.store ? row.x + is.immediate : is.a;
    row.old = access_cell(state, &row, 2, row.z_address);
    uint32_t result = is.add * (row.x + row.y + is.immediate) + is.mul * row.x * row.y +
                      (is.load + is.store) * row.y;
    state->checks[row.z = result % WORDS]++;
    state->checks[row.carry = result / WORDS]++;
    state->memory[row.z_address].value = row.z;
    row.taken = is.branch && row.x != row.y;
    row.inverse =
        row.taken ? invert((state->modulus + row.x - row.y) % state->modulus, state->modulus) : 0;
    state->fetches[state->pc]++;
    state->pc = row.taken ? is.immediate : state->pc + 1;
    state->clock++;
    return row;
}

static void write_table(example_writer writer, size_t file, const void *values, size_t rows,
                        size_t columns)
{
    writer.trace = writer.parts[file];
    writer.rows = rows;
    writer.columns = columns;
    write_trace_header(&writer);
    (void)fwrite(values, sizeof(uint32_t), rows * columns, writer.trace);
}

static void write_preprocessed(FILE *code, FILE *words)
{
    (void)fputs("pc,add,mul,load,store,branch,a,b,c,immediate\n", code);
    for (unsigned pc = 0; pc < PROGRAM_ROWS; pc++) {
        instruction is = program[pc];
        (void)fprintf(code, "%u,%u,%u,%u,%u,%u,%u,%u,%u,%u\n", pc, is.add, is.mul, is.load,
                      is.store, is.branch, is.a, is.b, is.c, is.immediate);
    }
    (void)fputs("word\n", words);
    for (unsigned word = 0; word < WORDS; word++) {
        (void)fprintf(words, "%u\n", word);
    }
}

static void write_rows(const example_writer *writer)
{
    static machine state;
    state = (machine){.modulus = weft_field_describe(writer->field)->modulus};
    for (uint32_t address = 0; address < WORDS; address++) {
        state.memory[address].address = address;
    }
    step row;
    do {
        row = execute(&state);
    } while (write_row(writer, (const uint32_t *)&row) && state.clock < writer->rows);
    write_public(writer, &row.z, 1, true);
    write_table(*writer, MEMORY_FILE, state.memory, WORDS, sizeof *state.memory / sizeof(uint32_t));
    write_table(*writer, PROGRAM_FILE, state.fetches, PROGRAM_ROWS, 1);
    write_table(*writer, RANGE_FILE, state.checks, WORDS, 1);
    write_preprocessed(writer->parts[CODE_FILE], writer->parts[WORDS_FILE]);
}

const example vm_example = {
    .name = "vm",
    .comment = "# A register machine runs the program in vm.code.csv, and its last step writes "
               "`result`.\n",
    .default_log_rows = 20,
    .parts = {[CPU_FILE] = "cpu.npy",
              [MEMORY_FILE] = "memory.npy",
              [PROGRAM_FILE] = "program.npy",
              [RANGE_FILE] = "range.npy",
              [CODE_FILE] = "code.csv",
              [WORDS_FILE] = "words.csv"},
    .columns = count_columns,
    .write_air = write_tables,
    .write_trace = write_rows,
};

/* The kernels of multilinear tables and of the general sumcheck. */
#include <string.h>

#include "kernels/multilinear/cpu/runs.h"

/* From eq of some coordinates, in `rows` rows, to eq of y and those. It may work in place. */
INLINE void extend_eq(weft_tile to, weft_tile from, size_t rows, ext y, int degree)
{
    for (size_t row = 0; row < rows; row += LANES) {
        ext x = ext_load(from, row, 0, rows - row, degree);
        ext upper = ext_product(x, y, degree);
        ext_store(to, row, 0, ext_subtract(x, upper, degree), rows - row, degree);
        ext_store(to, rows + row, 0, upper, rows - row, degree);
    }
}

/* Of as many coordinates, up to `end`, as the height asks for. */
INLINE void fill_eq(weft_tile out, weft_tile point, size_t end, const ext *scale, int degree)
{
    ext_store(out, 0, 0, *scale, 1, degree);
    for (size_t rows = 1; rows < out.rows; rows *= 2) {
        extend_eq(out, out, rows, ext_all(point, --end, degree), degree);
    }
}

SUBROUTINE weft_tile take_eq(uint32_t **scratch, weft_tile point, size_t end, size_t rows,
                             ext scale, int degree)
{
    weft_tile out = take_tile(scratch, rows, (size_t)degree);
    BY_DEGREE(degree, fill_eq, out, point, end, &scale);
    return out;
}

INLINE void fill_suffixes(weft_tile out, weft_tile point, int degree)
{
    ext_store(out, 0, 0, ext_zero(), 1, degree);
    ext_store(out, 1, 0, ext_of(vec_all(ONE)), 1, degree);
    for (size_t rows = 1, end = point.rows; end--; rows *= 2) {
        extend_eq(tile_rows(out, 2 * rows, 2 * rows), tile_rows(out, rows, rows), rows,
                  ext_all(point, end, degree), degree);
    }
}

static void suffixes(const weft_task *task)
{
    BY_DEGREE(task->tiles[1].columns, fill_suffixes, task->tiles[1], task->tiles[0]);
}

/* Each run of rows is one table of the low variables, times its own factor. */
INLINE void write_eq(const weft_task *task, int degree)
{
    const eq_arguments *eq = task->arguments;
    weft_tile point = task->tiles[EQ_POINT], out = task->tiles[EQ_OUTPUT];
    weft_tile given = task->tiles[EQ_SCALE];
    uint32_t *scratch = task->scratch;
    ext one = ext_of(vec_all(ONE));
    ext scale = eq_at(given.rows ? ext_all(given, 0, degree) : one, point, 0,
                      point.rows - log2_of(out.rows), eq->first_row / out.rows, degree);
    size_t rows = size_min(out.rows, two_to(EQ_LOW_VARIABLES));
    weft_tile low = take_eq(&scratch, point, point.rows, rows, one, degree);
    weft_tile high =
        take_eq(&scratch, point, point.rows - log2_of(rows), out.rows / rows, scale, degree);
    for (size_t run = 0; run < high.rows; run++) {
        ext_matrix by;
        multiplier_at(&by, high, run);
        for (size_t row = 0; row < rows; row += LANES) {
            size_t at = run * rows + row;
            ext onto = eq->add ? ext_load(out, at, 0, rows, degree) : ext_zero();
            ext sum = add_multiple(onto, ext_load(low, row, 0, LANES, degree), degree, &by, degree);
            ext_store(out, at, 0, sum, rows, degree);
        }
    }
}

static void eq(const weft_task *task)
{
    BY_DEGREE(task->tiles[EQ_OUTPUT].columns, write_eq, task);
}

static void fix_one(const weft_task *task)
{
    weft_tile tile = task->tiles[FIX_OUTPUT];
    uint32_t *scratch = task->scratch;
    table halves[2];
    for (int i = 0; i < 2; i++) {
        halves[i] = table_of(task->tiles[FIX_PARTS + i], task->tiles[FIX_PARTS].columns);
        pad_input(&halves[i], tile.rows, &scratch);
    }
    table out = table_of(tile, tile.columns);
    pad_output(&out, tile.rows, &scratch);
    ext_matrix challenge;
    multiplier_at(&challenge, task->tiles[FIX_POINT], 0);
    fix_run(&out, &halves[0], &halves[1], 0, tile.rows, &challenge, &(lookahead){0});
    unpad_output(tile, &out, tile.rows);
}

/* The output is a combination of all the parts' columns. It takes them four at a time, for a run of
 * rows, so that memory sees few streams. */
INLINE void fix_several(const weft_task *task, int degree)
{
    enum { MOST = WEFT_MAX_EXTENSION << FIXED_AT_ONCE, VECTORS = 32 };
    weft_tile out = task->tiles[FIX_OUTPUT], point = task->tiles[FIX_POINT];
    uint32_t *scratch = task->scratch;
    weft_tile eq =
        take_eq(&scratch, point, point.rows, two_to(point.rows), ext_of(vec_all(ONE)), degree);
    const uint32_t *columns[MOST] = {0};
    weft_tile weights = take_tile(&scratch, MOST, degree);
    size_t count = 0;
    for (size_t part = 0; part < eq.rows; part++) {
        weft_tile own = task->tiles[FIX_PARTS + part];
        ext_matrix matrix = ext_matrix_of(ext_all(eq, part, degree), degree);
        for (size_t i = 0; i < own.columns; i++, count++) {
            columns[count] = tile_at(own, 0, i);
            ext_store(weights, count, 0, matrix.shifted[i], 1, degree);
        }
    }
    ext_wide *sums = (void *)scratch;
    for (size_t first = 0; first < out.rows; first += VECTORS * LANES) {
        size_t rows = size_min(out.rows, VECTORS * LANES);
        memset(sums, 0, divide_up(rows, LANES) * sizeof *sums);
        for (size_t c = 0; c < count; c += 4) {
            for (size_t row = 0; row < rows; row += LANES) {
                vec x[4];
                UNROLL
                for (int i = 0; i < 4; i++) {
                    x[i] = vec_load_some(columns[c + i] + first + row, rows);
                    __builtin_prefetch(columns[c + i] + first + row + rows);
                }
                EACH_COEFFICIENT(k) {
                    wide sum = sums[row / LANES].c[k];
                    UNROLL
                    for (int i = 0; i < 4; i++) {
                        vec weight = vec_all(*tile_at(weights, c + i, k));
                        sum = wide_dot_lazily(sum, wide_scale(x[i], weight), 4 + i);
                    }
                    sums[row / LANES].c[k] = sum;
                }
            }
        }
        for (size_t row = 0; row < rows; row += LANES) {
            ext fixed = ext_restore(raw_reduce(&sums[row / LANES], false, degree), degree);
            ext_store(out, first + row, 0, fixed, rows, degree);
        }
    }
}

static void fix(const weft_task *task)
{
    if (task->tiles[FIX_POINT].rows == 1) {
        fix_one(task);
    } else {
        BY_DEGREE(task->tiles[FIX_OUTPUT].columns, fix_several, task);
    }
}

INLINE void prefetch_gates(table in, table out, size_t gate, int degree)
{
    if (in.words && in.columns > 1) {
        prefetch_group(in, 2 * gate, degree);
        prefetch_group(in, 2 * gate + PACKED_ROWS, degree);
    }
    if (out.words) {
        prefetch_group(out, gate, degree);
    }
}

INLINE vec evaluate_layer(layer_tables layer, weft_layer_kind kind, size_t gates, int degree)
{
    vec largest = vec_all(0);
    for (size_t gate = 0; gate < gates; gate += LANES) {
        if (gate % PACKED_ROWS == 0 && gates > AHEAD_ROWS) {
            prefetch_gates(layer.values, layer.out_values, gate + AHEAD_ROWS, degree);
            prefetch_gates(layer.numerators, layer.out_numerators, gate + AHEAD_ROWS, degree);
        }
        largest = evaluate_gates(layer, kind, gate, largest, degree);
    }
    return largest;
}

static void next_layer(const weft_task *task)
{
    const layer_arguments *shape = task->arguments;
    const weft_tile *tiles = task->tiles;
    uint32_t *scratch = task->scratch;
    size_t gates = shape->rows;
    layer_tables layer = layer_tables_of(tiles, shape);
    pad_input(&layer.numerators, 2 * gates, &scratch);
    pad_input(&layer.values, 2 * gates, &scratch);
    pad_output(&layer.out_numerators, 2 * gates, &scratch);
    pad_output(&layer.out_values, 2 * gates, &scratch);
    uint32_t largest[LANES];
    vec_store(largest, BY_DEGREE(shape->target.degree, evaluate_layer, layer, shape->kind, gates));
    unpad_output(tiles[NEXT_OUT_NUMERATORS], &layer.out_numerators, gates);
    unpad_output(tiles[NEXT_OUT_VALUES], &layer.out_values, gates);
    if (tiles[NEXT_OUTSIDE].words) {
        bool outside = false;
        for (int lane = 0; lane < LANES; lane++) {
            outside |= largest[lane] > LARGEST_WORD;
        }
        *tiles[NEXT_OUTSIDE].words = outside;
    }
}

INLINE void multiply_loop(table out, table a, table b, size_t rows, int degree)
{
    for (size_t row = 0; row < rows; row += LANES) {
        ext product = raw_multiply(table_load(a, row, degree, degree),
                                   table_load(b, row, degree, degree), degree);
        table_store(out, row, ext_restore(product, degree), degree);
    }
}

/* `out` has the columns of a, and b has no more than that. */
SUBROUTINE void multiply_run(table out, table a, table b, size_t rows)
{
    if (b.columns > 1) {
        BY_DEGREE(b.columns, multiply_loop, out, a, b, rows);
        return;
    }
    for (size_t row = 0; row < rows; row += LANES) {
        vec by = vec_load(table_at(b, row, 0));
        for (size_t k = 0; k < a.columns; k++) {
            vec_store(table_at(out, row, k), field_multiply(vec_load(table_at(a, row, k)), by));
        }
    }
}

INLINE void dot_loop(ext_tally *total, table a, table b, size_t rows, lookahead *shared, int degree)
{
    ext_tally sum = *total;
    lookahead ahead = *shared;
    for (size_t row = 0; row < rows; row += LANES) {
        look_ahead(&ahead, row, degree);
        ext_matrix matrix = ext_matrix_of(table_load(b, row, degree, degree), degree);
        tally_add_product(&sum, &matrix, table_load(a, row, degree, degree), false, degree);
    }
    *total = sum;
    shared->next = ahead.next;
}

/* Again, b has no more columns than a. */
SUBROUTINE void dot_run(ext_tally *total, table a, table b, size_t rows, lookahead *ahead)
{
    if (b.columns > 1) {
        BY_DEGREE(b.columns, dot_loop, total, a, b, rows, ahead);
        return;
    }
    for (size_t k = 0; k < a.columns; k++) {
        tally sum = total->c[k];
        for (size_t row = 0; row < rows; row += FEWEST_ROWS) {
            wide terms[2];
            UNROLL
            for (size_t i = 0; i < 2; i++) {
                terms[i] = wide_multiply(vec_load(table_at(a, row + i * LANES, k)),
                                         vec_load(table_at(b, row + i * LANES, 0)));
            }
            tally_add(&sum, wide_add(terms[0], terms[1]));
        }
        total->c[k] = sum;
    }
}

typedef struct summand {
    table given[4], fixed[2];
    table slope, beyond; /* a run of high - low, and of the values at 2 or 3 */
} summand;

typedef struct summation {
    const sum_arguments *sum;
    unsigned points;
    const ext_matrix *challenge; /* or NULL */
    summand tables[WEFT_MAX_SUM_TABLES];
    table ones, partial;
    lookahead ahead;
    ext_tally (*tallies)[WEFT_MAX_SUM_FACTORS]; /* for each product and point */
} summation;

/* Takes the factors of the extension first, so that the running product has the most columns. */
static void sum_product(summation *self, const weft_product *product, const table *operands,
                        ext_tally *sum, size_t rows)
{
    table factors[WEFT_MAX_SUM_FACTORS] = {[1] = self->ones};
    for (unsigned i = 0, front = 0, back = product->count; i < product->count; i++) {
        table own = operands[product->factors[i]];
        factors[own.columns > 1 ? front++ : --back] = own;
    }
    unsigned last = product->count > 1 ? product->count - 1 : 1;
    for (unsigned i = 1; i < last; i++) {
        table partial = self->partial;
        partial.columns = factors[0].columns;
        multiply_run(partial, factors[0], factors[i], rows);
        factors[0] = partial;
    }
    dot_run(sum, factors[0], factors[last], rows, &self->ahead);
}

static void sum_run(summation *self, size_t first, size_t rows)
{
    const sum_arguments *sum = self->sum;
    table operands[WEFT_MAX_SUM_TABLES] = {0};
    for (unsigned point = 0; point < self->points; point++) {
        for (unsigned t = 0; t < sum->table_count; t++) {
            const summand *own = &self->tables[t];
            for (int i = 0; i < 2 && !point && self->challenge; i++) {
                fix_run(&own->fixed[i], &own->given[i], &own->given[i + 2], first, rows,
                        self->challenge, &self->ahead);
            }
            const table *halves = self->challenge ? own->fixed : own->given;
            table low = table_from(halves[0], first), high = table_from(halves[1], first);
            if (point == 1) {
                subtract_run(&own->slope, &high, &low, rows, &self->ahead);
            } else if (point) {
                linear_loop(own->beyond, point == 2 ? high : own->beyond, own->slope, rows, false);
            }
            operands[t] = point > 1 ? own->beyond : point ? own->slope : low;
        }
        for (unsigned p = 0; p < sum->product_count; p++) {
            if (point != 1 || sum->products[p].count == self->points) {
                sum_product(self, &sum->products[p], operands, &self->tallies[p][point], rows);
            }
        }
    }
}

INLINE void collect_tallies(ext *sums, const summation *self, weft_tile coefficients, int degree)
{
    for (unsigned p = 0; p < self->sum->product_count; p++) {
        for (unsigned point = 0; point < self->points; point++) {
            ext term = tally_read(&self->tallies[p][point], degree);
            if (coefficients.rows) {
                term = ext_product(term, ext_all(coefficients, p, degree), degree);
            }
            sums[point] = ext_add(sums[point], term, degree);
        }
    }
}

static void prepare_summand(summand *own, const weft_task *task, size_t t, uint32_t **scratch)
{
    const weft_tile *given = &task->tiles[SUM_TABLES + 4 * t];
    const weft_tile *fixed = &task->tiles[SUM_FIXED + 2 * t];
    for (int i = 0; i < 4; i++) {
        own->given[i] = table_of(given[i], given[i].columns);
        pad_input(&own->given[i], given->rows, scratch);
    }
    for (int i = 0; i < 2; i++) {
        own->fixed[i] = table_of(fixed[i], fixed[i].columns);
        pad_output(&own->fixed[i], given->rows, scratch);
    }
    size_t columns = size_max(given->columns, fixed->columns);
    own->slope = take_table(scratch, RUN_ROWS, columns);
    own->beyond = take_table(scratch, RUN_ROWS, columns);
}

static void round_sums(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    weft_tile out = tiles[SUM_OUTPUT];
    uint32_t *scratch = task->scratch;
    summation self = {.sum = task->arguments, .points = (unsigned)out.rows};
    ext_matrix challenge;
    if (tiles[SUM_CHALLENGE].rows) {
        multiplier_at(&challenge, tiles[SUM_CHALLENGE], 0);
        self.challenge = &challenge;
    }
    for (size_t t = 0; t < self.sum->table_count; t++) {
        prepare_summand(&self.tables[t], task, t, &scratch);
    }
    self.partial = take_table(&scratch, RUN_ROWS, out.columns);
    self.ones = take_table(&scratch, RUN_ROWS, 1);
    for (size_t row = 0; row < RUN_ROWS; row += LANES) {
        vec_store(self.ones.words + row, vec_all(ONE));
    }
    self.tallies = (void *)scratch;
    table *groups = (table *)(self.tallies + self.sum->product_count);
    table *end = groups;
    for (size_t t = 0; tiles[SUM_TABLES].rows > RUN_ROWS && t < self.sum->table_count; t++) {
        for (int i = 0; i < 6; i++) {
            const summand *own = &self.tables[t];
            end = list_groups(end, i < 4 ? own->given[i] : own->fixed[i - 4], RUN_ROWS);
        }
    }
    ext sums[WEFT_MAX_SUM_FACTORS] = {0};
    size_t rows = size_max(tiles[SUM_TABLES].rows, FEWEST_ROWS);
    size_t stretch = size_min(rows, (size_t)TALLY_CAPACITY * LANES);
    for (size_t start = 0; start < rows; start += stretch) {
        memset(self.tallies, 0, self.sum->product_count * sizeof *self.tallies);
        for (size_t first = start; first < start + stretch; first += RUN_ROWS) {
            self.ahead = (lookahead){groups, end, first + AHEAD_ROWS};
            sum_run(&self, first, size_min(rows, RUN_ROWS));
        }
        BY_DEGREE(out.columns, collect_tallies, sums, &self, tiles[SUM_COEFFICIENTS]);
    }
    for (size_t i = 0; i < 2 * (size_t)self.sum->table_count; i++) {
        unpad_output(tiles[SUM_FIXED + i], &self.tables[i / 2].fixed[i % 2],
                     tiles[SUM_TABLES].rows);
    }
    for (size_t point = 0; point < out.rows; point++) {
        store_total(out, point, &sums[point]);
    }
}

static void total(const weft_task *task)
{
    weft_tile parts = task->tiles[0], out = task->tiles[1];
    for (size_t k = 0; k < out.columns; k++) {
        for (size_t row = 0; row < out.rows; row++) {
            uint64_t sum = 0;
            for (size_t at = row; at < parts.rows; at += out.rows) {
                sum += *tile_at(parts, at, k);
            }
            *tile_at(out, row, k) = (uint32_t)(sum % MODULUS);
        }
    }
}

const table_kernels VARIANT(tables) = {fix, eq, suffixes, next_layer, round_sums, total};

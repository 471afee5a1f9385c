/* The blocks of tasks/tables.h. */
#include "tasks/tables.h"

#include <string.h>

#include "tests/support/reference/polynomial.h"
#include "tests/tasks/properties/properties.h"

static matrix stacked(matrix of, unsigned log_rows)
{
    size_t rows = (size_t)1 << log_rows;
    size_t columns = 1;
    while (columns < of.columns) {
        columns *= 2;
    }
    matrix table = matrix_zero(rows * columns, 1);
    for (size_t i = 0; i < rows * of.columns; i++) {
        table.words[i] = *cell(of, i % rows < of.rows ? i % rows : 0, i / rows);
    }
    return table;
}

void try_stack(trial *self)
{
    const ring *in = &self->in;
    unsigned log_rows = random_between(0, 10);
    size_t height = (size_t)1 << log_rows;
    matrix given =
        matrix_random(in, random_one_in(3) ? height : random_between(1, height), random_size(3));
    weft_layout layout = {random_one_in(2), random_one_in(2)};
    note("%zu x %zu in 2^%u rows", given.rows, given.columns, log_rows);
    matrix words = layout.montgomery ? matrix_montgomery(in, given) : given;
    weft_source source = {trial_words(self, layout.column_major ? words : matrix_transposed(words)),
                          given.rows, given.columns, layout};
    weft_view table = weft_stack_source(self->graph, in->field, source, log_rows).values;
    expect_elements(self, "stack", table, stacked(given, log_rows));

    matrix weights = matrix_random(in, given.columns, in->degree);
    matrix offset = matrix_random(in, 1, in->degree);
    matrix prints = matrix_zero(height, in->degree);
    for (size_t row = 0; row < height; row++) {
        number sum = number_at(offset, 0);
        for (size_t c = 0; c < given.columns; c++) {
            number value = number_of(*cell(given, row < given.rows ? row : 0, c));
            sum = number_horner(in, number_at(weights, c), value, sum);
        }
        number_put(prints, row, sum);
    }
    expect_elements(self, "fingerprints",
                    weft_fingerprints(self->graph, in->field,
                                      (row_stack){table, log_rows, given.columns},
                                      trial_elements(self, weights), trial_elements(self, offset)),
                    prints);
}

/* Few values, so that rows repeat, and differ in one column only. */
static matrix small_values(size_t rows, size_t columns, unsigned most)
{
    matrix made = matrix_zero(rows, columns);
    for (size_t i = 0; i < rows * columns; i++) {
        made.words[i] = random_between(0, most);
    }
    return made;
}

void try_count_rows(trial *self)
{
    row_stack values = {.log_rows = random_between(0, 10), .columns = random_between(1, 3)};
    row_stack table = {.log_rows = random_between(0, 7), .columns = values.columns};
    unsigned most = random_between(1, 6);
    matrix looked = small_values((size_t)1 << values.log_rows, values.columns, most);
    matrix listed = small_values((size_t)1 << table.log_rows, table.columns, most);
    note("%zu rows of %zu columns among %zu", looked.rows, looked.columns, listed.rows);
    matrix counts = matrix_zero(listed.rows, 1);
    matrix missing = matrix_zero(1, 1);
    *missing.words = UINT32_MAX;
    for (size_t row = looked.rows; row--;) {
        size_t at = 0;
        while (at < listed.rows && memcmp(cell(listed, at, 0), cell(looked, row, 0),
                                          listed.columns * sizeof(uint32_t)) != 0) {
            at++;
        }
        if (at < listed.rows) {
            counts.words[at]++;
        } else {
            *missing.words = (uint32_t)row;
        }
    }
    matrix slots = matrix_zero(2 * listed.rows, 1);
    row_index index = {slots.words, slots.rows, (uint64_t)random_word() << 32 | random_word()};
    /* A poor key makes rows collide, even in their tags. */
    index.key = random_one_in(3) ? 0 : index.key;
    weft_index_rows(index, stacked(listed, table.log_rows).words, table, listed.rows);
    values.table = trial_words(self, stacked(looked, values.log_rows));
    table.table = trial_words(self, stacked(listed, table.log_rows));
    row_counts made = weft_count_rows(self->graph, self->in.field, values, table,
                                      trial_words(self, slots), index.key);
    expect_elements(self, "counts", made.counts, counts);
    expect_words(self, "missing row", made.missing, missing);
}

void try_add_powers(trial *self)
{
    const ring *in = &self->in;
    unsigned log_order = random_between(1, 10);
    size_t order = (size_t)1 << log_order;
    matrix sums = matrix_random(in, order >> random_between(0, log_order), in->degree);
    matrix indices = small_values(random_size(5), 1, (unsigned)order - 1);
    matrix weights = matrix_random(in, indices.rows, in->degree);
    note("%zu rows, %zu points of order %zu", sums.rows, indices.rows, order);
    weft_view table = weft_buffer(self->graph, "sums", sums.rows, sums.columns);
    weft_copy(self->graph, table, trial_elements(self, sums));
    weft_view views[] = {trial_words(self, indices), trial_elements(self, weights)};
    weft_add_powers(self->graph, weft_domain_open(self->graph, in->field, log_order), table,
                    log_order, views[0], views[1]);

    matrix expected = matrix_zero(sums.rows, sums.columns);
    matrix scattered = matrix_zero(order, in->degree);
    memcpy(expected.words, sums.words, sums.rows * sums.columns * sizeof *sums.words);
    for (size_t i = 0; i < indices.rows; i++) {
        number term = number_at(weights, i);
        size_t place = indices.words[i];
        number_put(scattered, place, number_add(in, number_at(scattered, place), term));
        number point = number_of(mod_power(in, mod_root(in, order), place));
        for (size_t row = 0; row < sums.rows; row++) {
            number_put(expected, row, number_add(in, number_at(expected, row), term));
            term = number_multiply(in, term, point);
        }
    }
    expect_elements(self, "sums", table, expected);
    expect_elements(self, "scattered",
                    weft_scatter(self->graph, in->field, order, views[0], views[1]), scattered);

    matrix point = matrix_zero(log_order, in->degree);
    number power = number_at(weights, 0);
    for (size_t row = point.rows; row--; power = number_multiply(in, power, power)) {
        number_put(point, row, power);
    }
    expect_elements(self, "point",
                    weft_expand_point(self->graph, in->field, weft_rows(views[1], 0, 1), log_order),
                    point);
}

static void expect_weighed(trial *self, matrix table, weft_view view, size_t rows)
{
    const ring *in = &self->in;
    matrix weights = matrix_random(in, rows, in->degree);
    matrix sums = matrix_zero(table.rows / rows, in->degree);
    for (size_t i = 0; i < table.rows; i++) {
        number_put(sums, i / rows,
                   number_horner(in, number_at(weights, i % rows), number_of(table.words[i]),
                                 number_at(sums, i / rows)));
    }
    weft_view out = weft_buffer(self->graph, "sums", sums.rows, sums.columns);
    weft_weigh_parts(self->graph, in->field, out, view, trial_elements(self, weights));
    expect_elements(self, "dot products", out, sums);
}

void try_parts(trial *self)
{
    const ring *in = &self->in;
    unsigned log_parts = random_between(0, 4);
    unsigned log_rows = random_between(0, 10 - log_parts);
    unsigned log_blowup = random_between(0, 2);
    size_t rows = (size_t)1 << log_rows;
    matrix table = matrix_random(in, rows << log_parts, random_one_in(3) ? in->degree : 1);
    note("2^%u parts of %zu x %zu, blowup 2^%u", log_parts, rows, table.columns, log_blowup);
    matrix parts = matrix_zero(rows, table.columns << log_parts);
    for (size_t i = 0; i < table.rows; i++) {
        memcpy(cell(parts, i % rows, i / rows * table.columns), cell(table, i, 0),
               table.columns * sizeof *table.words);
    }
    weft_view view = trial_elements(self, table);
    weft_domain *domain = weft_domain_open(self->graph, in->field, log_rows + log_blowup);
    expect_elements(self, "codeword",
                    weft_encode_parts(self->graph, domain, view, log_parts, log_blowup),
                    evaluated(in, parts, rows << log_blowup, 1));
    if (table.columns == 1) {
        expect_weighed(self, table, view, rows);
    }
}

#include "tests/support/batch.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/check.h"
#include "tests/support/random.h"

static const char tables[] = "table user\n"
                             "columns byte square passes left right\n"
                             "periodic odd = 0 1\n"
                             "public start\n"
                             "first: byte = start\n"
                             "every: square = byte^2 + odd\n"
                             "send range (byte)\n"
                             "send range (byte') * 2\n"
                             "send squares (byte, square - odd) * 3 * passes max 3\n"
                             "send pairs (byte * square + start, left) * passes\n"
                             "exclusive range: send (byte) if left; send (odd * 0) * 5 if right\n"
                             "local: send (byte, square); receive (byte', square')\n"
                             "%s\n"
                             "table bytes\n"
                             "preprocessed value from \"values\"\n"
                             "transition: value' = value + 1\n"
                             "provide range (value) * auto\n"
                             "provide squares (value, value^2) * auto\n"
                             "table pairs\n"
                             "columns key side used\n"
                             "receive pairs (key, side) * used\n"
                             "table lone\n"
                             "columns count unread\n"
                             "public top\n"
                             "transition: count' = count + 1\n"
                             "last: count = top\n";

static weft_status read_values(weft_trace *values, void *context, const weft_air_file *file,
                               weft_error *error)
{
    (void)error;
    matrix column = matrix_zero(*(size_t *)context, file->columns);
    for (uint32_t row = 0; row < column.rows; row++) {
        column.words[row] = row;
    }
    *values = (weft_trace){column.words, column.rows, .columns = 1};
    return WEFT_OK;
}

statement batch_traces(weft_air *air, batch_shape shape)
{
    static const size_t widths[BATCH_TABLES] = {USER_COLUMNS, 0, 3, 2};
    matrix *all = keep(BATCH_TABLES, sizeof *all);
    for (size_t t = 0; t < BATCH_TABLES; t++) {
        note("2^%u rows", shape.log_rows[t]);
        all[t] = matrix_zero((size_t)1 << shape.log_rows[t], widths[t]);
    }
    uint32_t *public_values = keep(2, sizeof *public_values);
    statement made = {
        ring_of(shape.field, 1), air, all[0], {public_values, .public_count = 2}, all + 1};
    for (size_t row = 0; row < all[0].rows; row++) {
        uint32_t *own = cell(all[0], row, 0);
        uint32_t byte = own[USER_BYTE] = random_between(0, all[1].rows - 1);
        unsigned side = random_between(0, 2);
        public_values[0] = *all[0].words;
        own[USER_SQUARE] = byte * byte + row % 2;
        own[USER_PASSES] = random_one_in(2);
        own[USER_LEFT] = side == 1;
        own[USER_RIGHT] = side == 2;
        uint32_t *pair = cell(all[2], all[2].rows - 1 - row, 0);
        pair[0] =
            mod_add(&made.in, mod_multiply(&made.in, byte, own[USER_SQUARE]), public_values[0]);
        pair[1] = own[USER_LEFT];
        pair[2] = own[USER_PASSES];
    }
    for (uint32_t row = 0; row < all[3].rows; row++) {
        public_values[1] = *cell(all[3], row, 0) = row + 7;
        *cell(all[3], row, 1) = random_between(0, 1000);
    }
    return made;
}

statement batch_statement(batch_shape shape)
{
    char text[sizeof tables + 256];
    int start =
        snprintf(text, sizeof text, "field %s\n%s\n", weft_field_describe(shape.field)->name,
                 shape.secret ? "" : "witness public");
    int size = start + snprintf(text + start, sizeof text - (size_t)start, tables,
                                shape.more ? shape.more : "");
    size_t values = (size_t)1 << shape.log_rows[1];
    weft_air *air;
    weft_error error;
    require_success(
        weft_air_parse_with(&air, text, (size_t)size, "batch.air", read_values, &values, &error),
        &error);
    return batch_traces(air, shape);
}

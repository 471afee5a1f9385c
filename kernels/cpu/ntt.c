/* The tasks of NTTs over a field, and of the tables that they read. */
#include "kernels/cpu/ntt.h"

#include "kernels/cpu/load.h"
#include "kernels/elements/table.h"

void VARIANT(table)(const weft_task *task)
{
    const table_arguments *table = task->arguments;
    weft_tile out = task->tiles[0];
    pack first[RESIDENT_ROWS / PACK];
    size_t rows = ELEMENTS(out.rows);
    size_t count = size_min(rows, RESIDENT_ROWS) / PACK;
    first[0] = table_entry(table, pack_all(table->start), pack_lane_numbers());
    for (size_t half = 1; half < count; half *= 2) {
        for (size_t i = 0; i < half; i++) {
            first[half + i] = pack_multiply(first[i], pack_all(table->steps[log2_of(half * PACK)]));
        }
    }
    for (size_t row = 0; row < rows; row += RESIDENT_ROWS) {
        pack step =
            table_entry(table, pack_all(ELEMENT_ONE), pack_all(table->first_row + (uint32_t)row));
        for (size_t i = 0; i < count; i++) {
            table_store(out, row + i * PACK, pack_multiply(first[i], step));
        }
    }
}

void VARIANT(layers)(const weft_task *task)
{
    const layers_arguments *arguments = task->arguments;
    const weft_tile *tiles = task->tiles;
    size_t parts = task->tile_count - 1;
    /* Nothing follows the last inverse layers, and only those of a 31-bit field are canonical. */
    const bool finishes = ELEMENT_WORDS > 1;
    for (size_t column = 0; column < tiles[1].columns; column++) {
        element *out[4];
        const element *in[4];
        for (size_t i = 0; i < 4; i++) {
            in[i] = out[i] = element_at(tiles[1 + i % parts], 0, column);
        }
        size_t rows = ELEMENTS(tiles[1].rows);
        size_t block = arguments->block;
        if (parts == 2) {
            arguments->inverse ? butterflies(out, in, rows, tiles[0], block, 2, true, finishes)
                               : butterflies(out, in, rows, tiles[0], block, 2, false, false);
        } else {
            arguments->inverse ? butterflies(out, in, rows, tiles[0], block, 4, true, finishes)
                               : butterflies(out, in, rows, tiles[0], block, 4, false, false);
        }
    }
}

static void copy_rows(element *out, const element *in, size_t rows, bool streams)
{
    for (size_t row = 0; out != in && row < rows; row += PACK) {
        streams ? pack_stream(out + row, pack_load(in + row))
                : pack_store(out + row, pack_load(in + row));
    }
}

/* `spare` is room for the coefficients, and `work` for a coset on its way out. Either may be NULL,
 * and then the output itself is used. */
static void transform_column(const weft_task *task, element *out, const element *in, size_t rows,
                             element *spare, element *work)
{
    const transform_arguments *steps = task->arguments;
    const weft_tile *tiles = task->tiles;
    size_t cosets = ELEMENTS(tiles[TRANSFORM_OUTPUT].rows) / rows;
    size_t kept = steps->keeps_source ? steps->source_coset - steps->first_coset : SIZE_MAX;
    bool evaluates = tiles[TRANSFORM_FORWARD].words;
    if (kept < cosets) {
        copy_rows(out + kept * rows, in, rows, steps->streams);
    }
    if (kept < cosets && cosets == 1) {
        return;
    }
    /* The coset that is evaluated last can hold the coefficients until then. */
    size_t last = cosets - 1 - (kept == cosets - 1);
    span run = {spare && evaluates ? spare : out + last * rows, in, rows, steps->source_coset,
                RESIDENT_ROWS * sizeof(element)};
    if (tiles[TRANSFORM_INVERSE].words && rows > 1) {
        inverse(&run, &tiles[TRANSFORM_INVERSE]);
        run.in = run.out;
    }
    if (tiles[TRANSFORM_SCALE].words || steps->scale) {
        scale(run, tiles[TRANSFORM_SCALE], steps->scale);
        run.in = run.out;
    }
    for (size_t coset = 0; coset < cosets; coset++) {
        element *result = out + coset * rows;
        if (coset != kept && evaluates && rows > 1) {
            /* Nothing needs the coefficients after the last coset. */
            element *through = coset == last ? spare : work;
            span whole = {through ? through : result, run.in, rows, steps->first_coset + coset, 0};
            forward(&whole, result, &tiles[TRANSFORM_FORWARD], work && steps->streams);
        } else if (coset != kept) {
            copy_rows(result, run.in, rows, false);
        }
    }
}

/* The columns of the caller's matrix from `first` on, and only the rows that are this task's. */
static weft_tile source_part(const transform_arguments *steps, weft_tile source, size_t first)
{
    if (steps->order == SOURCE_COLUMNS) {
        source.words += first * source.stride;
    } else {
        source.words += first + steps->part * source.stride;
        source.stride <<= steps->log_parts;
    }
    return source;
}

void VARIANT(transform)(const weft_task *task)
{
    const transform_arguments *steps = task->arguments;
    weft_tile out = task->tiles[TRANSFORM_OUTPUT];
    weft_tile source = task->tiles[TRANSFORM_SOURCE].words ? task->tiles[TRANSFORM_SOURCE] : out;
    size_t rows = steps->order == SOURCE_ROWS ? source.columns >> steps->log_parts : source.rows;
    uint32_t *scratch = task->scratch;
    element *work =
        steps->group ? (element *)take_tile(&scratch, rows + LINE_WORDS, 1).words : NULL;
    weft_tile staging = take_tile(&scratch, rows + LINE_WORDS, steps->group);
    size_t group = steps->group ? steps->group : out.columns;
    uint32_t largest = 0;
    for (size_t first = 0; first < out.columns; first += group) {
        size_t count = size_min(group, out.columns - first);
        weft_tile in = tile_columns(source, first, count);
        if (steps->order != SOURCE_READY) {
            in = steps->group ? tile_rows(staging, 0, rows) : tile_rows(out, out.rows - rows, rows);
            in.columns = count;
            uint32_t found = VARIANT(load)(in, source_part(steps, source, first), steps->order);
            largest = found > largest ? found : largest;
        }
        for (size_t c = 0; c < count; c++) {
            transform_column(task, element_at(out, 0, first + c), element_at(in, 0, c),
                             ELEMENTS(rows), steps->group ? element_at(staging, 0, c) : NULL, work);
        }
    }
    if (task->tiles[TRANSFORM_LARGEST].words) {
        *task->tiles[TRANSFORM_LARGEST].words = largest;
    }
    stream_fence();
}

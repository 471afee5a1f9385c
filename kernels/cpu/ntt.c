/* NTTs, depth first and two layers to a pass, and the tables that they read. */
#include "kernels/cpu/variant.h"
#include "kernels/math/butterfly.h"

/* A block of this many words stays in the first-level cache, with its twiddles. */
#define RESIDENT_WORDS 2048
#define CACHED_TWIDDLES 131072

/* The last layers work within a pair of vectors; several pairs at once hide the latency. */
#define PAIR_WORDS (2 * (size_t)LANES)
#define PAIRS (LANES == 1 ? 1 : LANES == 16 ? 8 : 4)
#define EACH_PAIR(i)                                                                               \
    UNROLL                                                                                         \
    for (size_t i = 0; i < pairs; i++)

/* How many vectors of each part of a block the other layers take at once. */
#define ROWS (LANES > 1 ? 2 : 1)

/* The shortest columns fill only this many pairs. */
#define FEW_PAIRS (PAIRS * PAIR_WORDS > VECTOR_ROWS ? VECTOR_ROWS / PAIR_WORDS : PAIRS)

void VARIANT(table)(const weft_task *task)
{
    const table_arguments *table = task->arguments;
    weft_tile out = task->tiles[0];
    vec first[RESIDENT_WORDS / LANES];
    size_t count = size_min(out.rows, RESIDENT_WORDS) / LANES;
    first[0] = table_entry(table, vec_all(table->start), vec_lane_numbers());
    for (size_t half = 1; half < count; half *= 2) {
        for (size_t i = 0; i < half; i++) {
            first[half + i] = field_scale(first[i], table->steps[log2_of(half * LANES)]);
        }
    }
    for (size_t row = 0; row < out.rows; row += RESIDENT_WORDS) {
        vec step = table_entry(table, vec_all(ONE), vec_all(table->first_row + (uint32_t)row));
        for (size_t i = 0; i < count; i++) {
            table_store(out, row + i * LANES, field_multiply(first[i], step));
        }
    }
}

/* One layer between the parts that are `apart` in number, on ROWS vectors of each. */
INLINE void layer(vec x[4][ROWS], const factor *twiddles, int parts, int apart, bool inverse)
{
    vec low[2 * ROWS];
    vec high[2 * ROWS];
    factor own[2 * ROWS];
    const int count = parts / 2 * ROWS;
    EACH_OF(i) {
        int part = i / ROWS * (apart == 1 ? 2 : 1);
        low[i] = x[part][i % ROWS];
        high[i] = x[part + apart][i % ROWS];
        own[i] = twiddles[part / (2 * apart)];
    }
    inverse ? bundle_inverse(low, high, own, true, count)
            : bundle_forward(low, high, own, true, count);
    EACH_OF(i) {
        int part = i / ROWS * (apart == 1 ? 2 : 1);
        x[part][i % ROWS] = low[i];
        x[part + apart][i % ROWS] = high[i];
    }
}

/* One or two layers on `rows` rows of each of the 2 or 4 parts of a block. */
INLINE void butterflies(uint32_t *const *out, const uint32_t *const *in, size_t rows,
                        weft_tile table, size_t block, int parts, bool inverse)
{
    factor outer = table_load(table, block, 1);
    factor inner[] = {parts == 4 ? table_load(table, 2 * block, 1) : outer,
                      parts == 4 ? table_load(table, 2 * block + 1, 1) : outer};
    const int count = parts * ROWS;
    for (size_t row = 0; row < rows; row += (size_t)ROWS * LANES) {
        vec x[4][ROWS];
        EACH_OF(i) {
            x[i / ROWS][i % ROWS] = vec_load(in[i / ROWS] + row + (size_t)i % ROWS * LANES);
        }
        if (inverse && parts == 4) {
            layer(x, inner, parts, 1, true);
        }
        layer(x, &outer, parts, parts / 2, inverse);
        if (!inverse && parts == 4) {
            layer(x, inner, parts, 1, false);
        }
        EACH_OF(i) {
            vec_store(out[i / ROWS] + row + (size_t)i % ROWS * LANES, x[i / ROWS][i % ROWS]);
        }
    }
}

/* Rows of a column that hold consecutive blocks of one layer, the first with the number `block`. */
typedef struct span {
    uint32_t *out;
    const uint32_t *in;
    size_t words;
    size_t block;
} span;

INLINE void pass_by_parts(span run, size_t size, weft_tile table, int parts, bool inverse)
{
    size_t part = size / (size_t)parts;
    for (size_t row = 0; row < run.words; row += size) {
        uint32_t *out[4];
        const uint32_t *in[4];
        UNROLL
        for (int i = 0; i < parts; i++) {
            out[i] = run.out + row + (size_t)i * part;
            in[i] = run.in + row + (size_t)i * part;
        }
        butterflies(out, in, part, table, run.block++, parts, inverse);
    }
}

/* Into how many parts a pass splits a block: two only to make the number of layers even. */
static size_t parts_of(size_t size)
{
    return log2_of(size / PAIR_WORDS) % 2 ? 2 : 4;
}

SUBROUTINE void pass(span run, size_t size, weft_tile table, bool inverse)
{
    if (parts_of(size) == 2) {
        inverse ? pass_by_parts(run, size, table, 2, true)
                : pass_by_parts(run, size, table, 2, false);
    } else {
        inverse ? pass_by_parts(run, size, table, 4, true)
                : pass_by_parts(run, size, table, 4, false);
    }
}

/* A long column's lowest layers have too many twiddles for the caches. So these pairs prefetch the
 * twiddles of their counterparts in the next resident block. */
INLINE void prefetch_twiddles(weft_tile table, size_t block, size_t pairs)
{
    for (size_t count = LANES; table.rows > CACHED_TWIDDLES && count * pairs >= LINE_WORDS;
         count /= 2) {
        size_t first = (block + RESIDENT_WORDS / PAIR_WORDS) * count;
        for (size_t row = first; row < first + count * pairs; row += LINE_WORDS) {
            __builtin_prefetch(tile_at(table, row, 0), 0, 2);
            __builtin_prefetch(tile_at(table, row, 1), 0, 2);
        }
    }
}

INLINE void load_pairs(vec *x, vec *y, const uint32_t *words, size_t pairs)
{
    EACH_PAIR(i) {
        x[i] = vec_load(words + i * PAIR_WORDS);
        y[i] = vec_load(words + i * PAIR_WORDS + LANES);
    }
}

/* Each zip brings the next layer's partners into the same lane of the two vectors, and leaves the
 * blocks in an order for which the twiddles are consecutive rows, repeated. */
INLINE void finish_forward(span run, weft_tile table, bool streams, size_t pairs)
{
    for (size_t row = 0; row < run.words; row += pairs * PAIR_WORDS, run.block += pairs) {
        vec x[PAIRS];
        vec y[PAIRS];
        prefetch_twiddles(table, run.block, pairs);
        load_pairs(x, y, run.in + row, pairs);
        UNROLL
        for (size_t count = 1; count <= LANES; count *= 2) {
            factor twiddles[PAIRS];
            EACH_PAIR(i) {
                twiddles[i] = table_load(table, (run.block + i) * count, count);
            }
            bundle_forward(x, y, twiddles, count == 1, (int)pairs);
            EACH_PAIR(i) {
                vec_zip(&x[i], &y[i]);
            }
        }
        EACH_PAIR(i) {
            uint32_t *out = run.out + row + i * PAIR_WORDS;
            streams ? vec_stream(out, field_lower(x[i])) : vec_store(out, field_lower(x[i]));
            out += LANES;
            streams ? vec_stream(out, field_lower(y[i])) : vec_store(out, field_lower(y[i]));
        }
    }
}

INLINE void begin_inverse(span run, weft_tile table, size_t pairs)
{
    for (size_t row = 0; row < run.words; row += pairs * PAIR_WORDS, run.block += pairs) {
        vec x[PAIRS];
        vec y[PAIRS];
        prefetch_twiddles(table, run.block, pairs);
        load_pairs(x, y, run.in + row, pairs);
        EACH_PAIR(i) {
            UNROLL
            for (size_t word = 0; word + LINE_WORDS <= PAIR_WORDS; word += LINE_WORDS) {
                __builtin_prefetch(run.in + row + i * PAIR_WORDS + word + RESIDENT_WORDS, 0, 2);
            }
        }
        UNROLL
        for (size_t count = LANES; count; count /= 2) {
            factor twiddles[PAIRS];
            EACH_PAIR(i) {
                vec_unzip(&x[i], &y[i]);
                twiddles[i] = table_load(table, (run.block + i) * count, count);
            }
            bundle_inverse(x, y, twiddles, count == 1, (int)pairs);
        }
        EACH_PAIR(i) {
            vec_store(run.out + row + i * PAIR_WORDS, x[i]);
            vec_store(run.out + row + i * PAIR_WORDS + LANES, y[i]);
        }
    }
}

/* Takes one block from run.in, through run.out, to `result`. */
static void forward(span run, uint32_t *result, weft_tile table, bool streams)
{
    if (run.words > RESIDENT_WORDS) {
        size_t parts = parts_of(run.words);
        size_t part = run.words / parts;
        pass(run, run.words, table, false);
        for (size_t i = 0; i < parts; i++) {
            span inner = {run.out + i * part, run.out + i * part, part, run.block * parts + i};
            forward(inner, result + i * part, table, streams);
        }
        return;
    }
    for (size_t size = run.words; size > PAIR_WORDS; size /= parts_of(size)) {
        pass(run, size, table, false);
        run.in = run.out;
        run.block *= parts_of(size);
    }
    run.out = result;
    if (FEW_PAIRS < PAIRS && run.words < PAIRS * PAIR_WORDS) {
        finish_forward(run, table, false, FEW_PAIRS);
    } else if (streams) {
        finish_forward(run, table, true, PAIRS);
    } else {
        finish_forward(run, table, false, PAIRS);
    }
}

static void inverse(span run, weft_tile table)
{
    if (run.words > RESIDENT_WORDS) {
        size_t parts = parts_of(run.words);
        size_t part = run.words / parts;
        for (size_t i = 0; i < parts; i++) {
            inverse((span){run.out + i * part, run.in + i * part, part, run.block * parts + i},
                    table);
        }
        pass((span){run.out, run.out, run.words, run.block}, run.words, table, true);
        return;
    }
    span lowest = {run.out, run.in, run.words, run.block * (run.words / PAIR_WORDS)};
    if (FEW_PAIRS < PAIRS && run.words < PAIRS * PAIR_WORDS) {
        begin_inverse(lowest, table, FEW_PAIRS);
    } else {
        begin_inverse(lowest, table, PAIRS);
    }
    for (size_t size = PAIR_WORDS; size < run.words;) {
        size = size_min(4 * size, run.words);
        pass((span){run.out, run.out, run.words, run.block * (run.words / size)}, size, table,
             true);
    }
}

void VARIANT(layers)(const weft_task *task)
{
    const layers_arguments *arguments = task->arguments;
    const weft_tile *tiles = task->tiles;
    size_t parts = task->tile_count - 1;
    for (size_t column = 0; column < tiles[1].columns; column++) {
        uint32_t *out[4];
        const uint32_t *in[4];
        for (size_t i = 0; i < 4; i++) {
            in[i] = out[i] = tile_at(tiles[1 + i % parts], 0, column);
        }
        size_t rows = tiles[1].rows;
        size_t block = arguments->block;
        if (parts == 2) {
            arguments->inverse ? butterflies(out, in, rows, tiles[0], block, 2, true)
                               : butterflies(out, in, rows, tiles[0], block, 2, false);
        } else {
            arguments->inverse ? butterflies(out, in, rows, tiles[0], block, 4, true)
                               : butterflies(out, in, rows, tiles[0], block, 4, false);
        }
    }
}

static void scale(span run, weft_tile table, uint32_t constant)
{
    factor by = factor_of(vec_all(constant));
    for (size_t row = 0; row < run.words; row += LANES) {
        by = table.words ? table_load(table, row, LANES) : by;
        vec_store(run.out + row, field_lower(factor_apply(vec_load(run.in + row), by)));
    }
}

static void copy_words(uint32_t *out, const uint32_t *in, size_t words, bool streams)
{
    for (size_t row = 0; out != in && row < words; row += LANES) {
        streams ? vec_stream(out + row, vec_load(in + row))
                : vec_store(out + row, vec_load(in + row));
    }
}

/* `spare` is room for the coefficients, and `work` for a coset on its way out. Either may be NULL,
 * and then the output itself is used. */
static void transform_column(const weft_task *task, uint32_t *out, const uint32_t *in, size_t rows,
                             uint32_t *spare, uint32_t *work)
{
    const transform_arguments *steps = task->arguments;
    const weft_tile *tiles = task->tiles;
    size_t cosets = tiles[TRANSFORM_OUTPUT].rows / rows;
    size_t kept = steps->keeps_source ? steps->source_coset - steps->first_coset : SIZE_MAX;
    bool evaluates = tiles[TRANSFORM_FORWARD].words;
    if (kept < cosets) {
        copy_words(out + kept * rows, in, rows, steps->streams);
    }
    if (kept < cosets && cosets == 1) {
        return;
    }
    /* The coset that is evaluated last can hold the coefficients until then. */
    size_t last = cosets - 1 - (kept == cosets - 1);
    span run = {spare && evaluates ? spare : out + last * rows, in, rows, steps->source_coset};
    if (tiles[TRANSFORM_INVERSE].words && rows > 1) {
        inverse(run, tiles[TRANSFORM_INVERSE]);
        run.in = run.out;
    }
    if (tiles[TRANSFORM_SCALE].words || steps->scale) {
        scale(run, tiles[TRANSFORM_SCALE], steps->scale);
        run.in = run.out;
    }
    for (size_t coset = 0; coset < cosets; coset++) {
        uint32_t *result = out + coset * rows;
        if (coset != kept && evaluates && rows > 1) {
            /* Nothing needs the coefficients after the last coset. */
            uint32_t *through = coset == last ? spare : work;
            span whole = {through ? through : result, run.in, rows, steps->first_coset + coset};
            forward(whole, result, tiles[TRANSFORM_FORWARD], work && steps->streams);
        } else if (coset != kept) {
            copy_words(result, run.in, rows, false);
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
    uint32_t *work = steps->group ? take_tile(&scratch, rows + LINE_WORDS, 1).words : NULL;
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
            transform_column(task, tile_at(out, 0, first + c), tile_at(in, 0, c), rows,
                             steps->group ? tile_at(staging, 0, c) : NULL, work);
        }
    }
    if (task->tiles[TRANSFORM_LARGEST].words) {
        *task->tiles[TRANSFORM_LARGEST].words = largest;
    }
    stream_fence();
}

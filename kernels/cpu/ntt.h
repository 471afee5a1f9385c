/* One column's NTT, for any elements: depth first, and two layers to a pass. */
#ifndef WEFT_KERNELS_CPU_NTT_H
#define WEFT_KERNELS_CPU_NTT_H

#include "kernels/cpu/tiles.h"
#include "kernels/elements/elements.h"

#define LINE_ROWS ELEMENTS(LINE_WORDS)

/* A block of this many rows stays in the first-level cache, with its twiddles. */
#define RESIDENT_ROWS ELEMENTS(2048)
#define CACHED_TWIDDLES 131072

/* The last layers work within a pair of vectors; several pairs at once hide the latency. */
#define PAIR_ROWS (2 * (size_t)PACK)
#define PAIRS (PACK == 1 ? 1 : PACK == 16 || SHORT_BUTTERFLIES ? 8 : 4)
#define EACH_PAIR(i)                                                                               \
    UNROLL                                                                                         \
    for (size_t i = 0; i < pairs; i++)

/* How many vectors of each part of a block the other layers take at once. */
#define ROWS (SHORT_BUTTERFLIES ? 4 : PACK > 1 ? 2 : 1)

/* The blocks that the passes leave to the pairs. Short butterflies would spend too much on loads
 * and stores, so they also take the layers between the pairs that they hold. */
#define LAST_BLOCK(pairs) ((SHORT_BUTTERFLIES ? (pairs) : 1) * PAIR_ROWS)

/* The shortest columns fill only this many pairs. */
#define FEW_PAIRS                                                                                  \
    (PAIRS * PAIR_ROWS > ELEMENTS(VECTOR_ROWS) ? ELEMENTS(VECTOR_ROWS) / PAIR_ROWS : PAIRS)

/* One layer between the parts that are `apart` in number, on ROWS vectors of each. */
INLINE void layer(pack x[4][ROWS], const factor *twiddles, int parts, int apart, bool inverse)
{
    pack low[2 * ROWS];
    pack high[2 * ROWS];
    factor own[2 * ROWS];
    const int count = parts / 2 * ROWS;
    EACH_OF(i) {
        int part = i / ROWS * (apart == 1 ? 2 : 1);
        low[i] = x[part][i % ROWS];
        high[i] = x[part + apart][i % ROWS];
        own[i] = twiddles[part / (2 * apart)];
    }
    /* Of two layers only the first brings values down. Going forward, the second part is still to
     * be multiplied, which leaves the first. */
    bool second = parts == 4 && (apart == 1) != inverse;
    inverse ? layer_inverse(low, high, own, true, count, second ? 0 : count)
            : layer_forward(low, high, own, true, count, second ? 0 : ROWS);
    EACH_OF(i) {
        int part = i / ROWS * (apart == 1 ? 2 : 1);
        x[part][i % ROWS] = low[i];
        x[part + apart][i % ROWS] = high[i];
    }
}

/* One or two layers on `rows` rows of each of the 2 or 4 parts of a block. The results are
 * canonical if it `finishes`. */
INLINE void butterflies(element *const *out, const element *const *in, size_t rows,
                        factor_table table, size_t block, int parts, bool inverse, bool finishes)
{
    factor outer = table_load(table, block, 1);
    factor inner[] = {parts == 4 ? table_load(table, 2 * block, 1) : outer,
                      parts == 4 ? table_load(table, 2 * block + 1, 1) : outer};
    const int count = parts * ROWS;
    for (size_t row = 0; row < rows; row += (size_t)ROWS * PACK) {
        pack x[4][ROWS];
        EACH_OF(i) {
            x[i / ROWS][i % ROWS] = pack_load(in[i / ROWS] + row + (size_t)i % ROWS * PACK);
        }
        if (inverse && parts == 4) {
            layer(x, inner, parts, 1, true);
        }
        layer(x, &outer, parts, parts / 2, inverse);
        if (!inverse && parts == 4) {
            layer(x, inner, parts, 1, false);
        }
        EACH_OF(i) {
            pack result = x[i / ROWS][i % ROWS];
            pack_store(out[i / ROWS] + row + (size_t)i % ROWS * PACK,
                       finishes ? pack_finished(result, table) : result);
        }
    }
}

/* Rows of a column that hold consecutive blocks of one layer, the first with the number `block`. */
typedef struct span {
    element *out;
    const element *in;
    size_t rows;
    size_t block;
    /* Bytes from the result, or for the inverse from the input, to rows worth prefetching; or 0. */
    uintptr_t ahead;
} span;

INLINE void pass_by_parts(span run, size_t size, factor_table table, int parts, bool inverse)
{
    size_t part = size / (size_t)parts;
    for (size_t row = 0; row < run.rows; row += size) {
        element *out[4];
        const element *in[4];
        UNROLL
        for (int i = 0; i < parts; i++) {
            out[i] = run.out + row + (size_t)i * part;
            in[i] = run.in + row + (size_t)i * part;
        }
        butterflies(out, in, part, table, run.block++, parts, inverse, false);
    }
}

/* Into how many parts a pass splits a block: two only to make the number of layers even. */
static size_t parts_of(size_t size)
{
    return log2_of(size / LAST_BLOCK(FEW_PAIRS)) % 2 ? 2 : 4;
}

SUBROUTINE void pass(span run, size_t size, factor_table table, bool inverse)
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
INLINE void prefetch_twiddles(factor_table table, size_t block, size_t pairs)
{
    for (size_t count = PACK; table.rows > CACHED_TWIDDLES && count * pairs >= LINE_ROWS;
         count /= 2) {
        size_t first = (block + RESIDENT_ROWS / PAIR_ROWS) * count;
        for (size_t row = first; row < first + count * pairs; row += LINE_ROWS) {
            const uint32_t *words = table_from(table, row).words;
            __builtin_prefetch(words, 0, 2);
            __builtin_prefetch(words + (table.columns - 1) * table.stride, 0, 2);
        }
    }
}

/* Where there is room, it is enough to lower one of the layers within pairs. */
INLINE int lowered_pairs(size_t count, size_t pairs)
{
    return count == 2 ? (int)pairs : 0;
}

INLINE void prefetch_pairs(uintptr_t start, size_t pairs)
{
    UNROLL
    for (size_t row = 0; row + LINE_ROWS <= pairs * PAIR_ROWS; row += LINE_ROWS) {
        __builtin_prefetch((const void *)(start + row * sizeof(element)), 0, 2);
    }
}

INLINE void load_pairs(pack *x, pack *y, const element *words, size_t pairs)
{
    EACH_PAIR(i) {
        x[i] = pack_load(words + i * PAIR_ROWS);
        y[i] = pack_load(words + i * PAIR_ROWS + PACK);
    }
}

/* The layers between `pairs` pairs, of which the first has the number `block`. */
INLINE void between_pairs(pack *x, pack *y, factor_table table, size_t block, size_t pairs,
                          bool inverse)
{
    UNROLL
    for (size_t step = 1; SHORT_BUTTERFLIES && step < pairs; step *= 2) {
        size_t apart = inverse ? step : pairs / 2 / step;
        pack low[PAIRS];
        pack high[PAIRS];
        factor twiddles[PAIRS];
        EACH_PAIR(i) {
            size_t first = i & ~apart;
            low[i] = i & apart ? y[first] : x[first];
            high[i] = i & apart ? y[first + apart] : x[first + apart];
            twiddles[i] = table_load(table, block / (2 * apart) + i / (2 * apart), 1);
        }
        int lowered = pairs == 2 || (apart == 2) != inverse ? (int)pairs : 0;
        inverse ? layer_inverse(low, high, twiddles, true, (int)pairs, lowered)
                : layer_forward(low, high, twiddles, true, (int)pairs, lowered);
        EACH_PAIR(i) {
            pack *own = i & apart ? y : x;
            own[i & ~apart] = low[i];
            own[i | apart] = high[i];
        }
    }
}

/* Each zip brings the next layer's partners into the same lane of the two vectors, and leaves the
 * blocks in an order for which the twiddles are consecutive rows, repeated. */
INLINE void finish_forward(span run, factor_table table, bool streams, size_t pairs)
{
    for (size_t row = 0; row < run.rows; row += pairs * PAIR_ROWS, run.block += pairs) {
        pack x[PAIRS];
        pack y[PAIRS];
        prefetch_twiddles(table, run.block, pairs);
        load_pairs(x, y, run.in + row, pairs);
        if (run.ahead) {
            prefetch_pairs((uintptr_t)(run.out + row) + run.ahead, pairs);
        }
        between_pairs(x, y, table, run.block, pairs, false);
        UNROLL
        for (size_t count = 1; count <= PACK; count *= 2) {
            factor twiddles[PAIRS];
            EACH_PAIR(i) {
                twiddles[i] = table_load(table, (run.block + i) * count, count);
            }
            layer_forward(x, y, twiddles, count == 1, (int)pairs, lowered_pairs(count, pairs));
            EACH_PAIR(i) {
                pack_zip(&x[i], &y[i]);
            }
        }
        EACH_PAIR(i) {
            element *out = run.out + row + i * PAIR_ROWS;
            streams ? pack_stream(out, pack_finished(x[i], table))
                    : pack_store(out, pack_finished(x[i], table));
            out += PACK;
            streams ? pack_stream(out, pack_finished(y[i], table))
                    : pack_store(out, pack_finished(y[i], table));
        }
    }
}

INLINE void begin_inverse(span run, factor_table table, size_t pairs)
{
    for (size_t row = 0; row < run.rows; row += pairs * PAIR_ROWS, run.block += pairs) {
        pack x[PAIRS];
        pack y[PAIRS];
        prefetch_twiddles(table, run.block, pairs);
        load_pairs(x, y, run.in + row, pairs);
        prefetch_pairs((uintptr_t)(run.in + row) + run.ahead, pairs);
        UNROLL
        for (size_t count = PACK; count; count /= 2) {
            factor twiddles[PAIRS];
            EACH_PAIR(i) {
                pack_unzip(&x[i], &y[i]);
                twiddles[i] = table_load(table, (run.block + i) * count, count);
            }
            layer_inverse(x, y, twiddles, count == 1, (int)pairs, lowered_pairs(count, pairs));
        }
        between_pairs(x, y, table, run.block, pairs, true);
        EACH_PAIR(i) {
            pack_store(run.out + row + i * PAIR_ROWS, x[i]);
            pack_store(run.out + row + i * PAIR_ROWS + PACK, y[i]);
        }
    }
}

/* Takes one block from run.in, through run.out, to `result`. */
static void forward(const span *given, element *result, const factor_table *twiddles, bool streams)
{
    span run = *given;
    factor_table table = *twiddles;
    if (run.rows > RESIDENT_ROWS) {
        size_t parts = parts_of(run.rows);
        size_t part = run.rows / parts;
        pass(run, run.rows, table, false);
        for (size_t i = 0; i < parts; i++) {
            span inner = {run.out + i * part, run.out + i * part, part, run.block * parts + i,
                          run.ahead};
            forward(&inner, result + i * part, twiddles, streams);
        }
        return;
    }
    bool few = FEW_PAIRS < PAIRS && run.rows < PAIRS * PAIR_ROWS;
    size_t last = LAST_BLOCK(few ? FEW_PAIRS : PAIRS);
    for (size_t size = run.rows; size > last; size /= parts_of(size)) {
        pass(run, size, table, false);
        run.in = run.out;
        run.block *= parts_of(size);
    }
    run.out = result;
    run.block *= last / PAIR_ROWS;
    if (few) {
        finish_forward(run, table, false, FEW_PAIRS);
    } else if (streams) {
        finish_forward(run, table, true, PAIRS);
    } else {
        finish_forward(run, table, false, PAIRS);
    }
}

static void inverse(const span *given, const factor_table *twiddles)
{
    span run = *given;
    factor_table table = *twiddles;
    if (run.rows > RESIDENT_ROWS) {
        size_t parts = parts_of(run.rows);
        size_t part = run.rows / parts;
        for (size_t i = 0; i < parts; i++) {
            inverse(&(span){run.out + i * part, run.in + i * part, part, run.block * parts + i,
                            run.ahead},
                    twiddles);
        }
        pass((span){run.out, run.out, run.rows, run.block, 0}, run.rows, table, true);
        return;
    }
    span lowest = {run.out, run.in, run.rows, run.block * (run.rows / PAIR_ROWS), run.ahead};
    bool few = FEW_PAIRS < PAIRS && run.rows < PAIRS * PAIR_ROWS;
    if (few) {
        begin_inverse(lowest, table, FEW_PAIRS);
    } else {
        begin_inverse(lowest, table, PAIRS);
    }
    for (size_t size = LAST_BLOCK(few ? FEW_PAIRS : PAIRS); size < run.rows;) {
        size = size_min(4 * size, run.rows);
        pass((span){run.out, run.out, run.rows, run.block * (run.rows / size), 0}, size, table,
             true);
    }
}

/* By the factors of the table, or if it has none by a constant. */
static void scale(span run, factor_table table, uint64_t constant)
{
    factor by = constant_factor(table, constant);
    for (size_t row = 0; row < run.rows; row += PACK) {
        by = table.words ? table_load(table, row, PACK) : by;
        pack_store(run.out + row, pack_scaled(pack_load(run.in + row), by));
    }
}

#endif

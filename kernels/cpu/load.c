/* Reading a caller's matrix: transposed and bit-reversed in one pass.
 *
 * PACK neighbours in bit-reversed order come from rows that are height / PACK apart. So the
 * source is read as PACK streams, and a vector from each gives a square to transpose. */
#include "kernels/cpu/load.h"

#include "kernels/cpu/tiles.h"
#include "kernels/elements/elements.h"

#define ROWS_AHEAD 2

typedef struct streams {
    const element *start[PACK];
    vec largest;
} streams;

INLINE void read_square(pack *square, streams *from, size_t offset, size_t count)
{
    UNROLL
    for (int lane = 0; lane < PACK; lane++) {
        square[lane] = pack_load_some(from->start[lane] + offset, count);
    }
    UNROLL
    for (int apart = PACK / 2; apart; apart /= 2) {
        UNROLL
        for (int i = 0; i < PACK; i++) {
            if (!(i & apart)) {
                pack_zip(&square[i], &square[i + apart]);
            }
        }
    }
}

INLINE void deliver(streams *from, element *words, pack x)
{
    pack_store(words, pack_admitted(x, &from->largest));
}

/* Long rows: the output is written in order, and the rows that it needs next are prefetched. */
static void load_wide(weft_tile values, streams *from, size_t pitch)
{
    size_t groups = ELEMENTS(values.rows) / PACK;
    unsigned bits = log2_of(groups);
    for (size_t group = 0; group < groups; group++) {
        size_t offset = reverse_bits(group, bits) * pitch;
        size_t ahead = reverse_bits(group + ROWS_AHEAD, bits) * pitch;
        for (size_t column = 0; column < values.columns; column += PACK) {
            size_t count = values.columns - column;
            UNROLL
            for (int lane = 0; lane < PACK; lane++) {
                if (column % LINE_WORDS == 0) {
                    __builtin_prefetch(from->start[lane] + ahead + column, 0, 2);
                }
                if (count <= PACK) {
                    __builtin_prefetch(from->start[lane] + ahead + values.columns - 1, 0, 2);
                }
            }
            pack square[PACK];
            read_square(square, from, offset + column, count);
            UNROLL
            for (size_t i = 0; i < PACK; i++) {
                if (i < count) {
                    deliver(from, element_at(values, group * PACK, column + i), square[i]);
                }
            }
        }
    }
}

/* Short rows: the streams are read straight through, past the words of other columns. */
static void load_narrow(weft_tile values, streams *from, size_t pitch)
{
    size_t groups = ELEMENTS(values.rows) / PACK;
    unsigned bits = log2_of(groups);
    size_t length = (groups - 1) * pitch + values.columns;
    size_t row = 0;
    size_t column = 0;
    for (size_t offset = 0; offset < length; offset += PACK) {
        pack square[PACK];
        read_square(square, from, offset, length - offset);
        for (size_t i = 0; i < size_min(PACK, length - offset); i++) {
            if (column < values.columns) {
                deliver(from, element_at(values, reverse_bits(row, bits) * PACK, column),
                        square[i]);
            }
            if (++column == pitch) {
                column = 0;
                row++;
            }
        }
    }
}

static vec load_rows(weft_tile values, const element *words, size_t pitch)
{
    streams from = {.largest = vec_all(0)};
    for (size_t lane = 0; lane < PACK; lane++) {
        from.start[lane] =
            words + reverse_bits(lane, log2_of(PACK)) * (ELEMENTS(values.rows) / PACK) * pitch;
    }
    if (pitch < PACK) {
        load_narrow(values, &from, pitch);
    } else {
        load_wide(values, &from, pitch);
    }
    return from.largest;
}

uint32_t VARIANT(load)(weft_tile values, weft_tile source, source_order order)
{
    vec largest = vec_all(0);
    if (order == SOURCE_ROWS) {
        largest = load_rows(values, element_at(source, 0, 0), source.stride);
    }
    for (size_t c = 0; order == SOURCE_COLUMNS && c < values.columns; c++) {
        largest =
            vec_max(largest, load_rows(tile_columns(values, c, 1), element_at(source, 0, c), 1));
    }
    uint32_t lanes[LANES];
    vec_store(lanes, largest);
    for (int lane = 1; lane < LANES; lane++) {
        lanes[0] = lanes[lane] > lanes[0] ? lanes[lane] : lanes[0];
    }
    return lanes[0];
}

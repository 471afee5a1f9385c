/* Powers, batch inversion and the FRI fold. */
#include "kernels/cpu/variant.h"
#include "kernels/math/butterfly.h"

/* Independent running products, to hide the multiplication's latency. */
#define CHAINS (LANES > 1 ? 4 : 1)
#define EACH_CHAIN(i)                                                                              \
    UNROLL                                                                                         \
    for (size_t i = 0; i < CHAINS; i++)

INLINE vec zero_to_one(vec x)
{
    return vec_max(x, vec_all(1));
}

/* Montgomery's trick: one inversion of the product of all, and three multiplications each. */
void VARIANT(invert_words)(uint32_t *words, uint32_t *prefix, size_t count)
{
    vec running[CHAINS];
    EACH_CHAIN(i) {
        running[i] = vec_all(ONE);
    }
    for (size_t row = 0; row < count; row += (size_t)CHAINS * LANES) {
        EACH_CHAIN(i) {
            vec_store(prefix + row + i * LANES, running[i]);
            running[i] = field_multiply(running[i], zero_to_one(vec_load(words + row + i * LANES)));
        }
    }
    vec before[CHAINS];
    vec all = vec_all(ONE);
    EACH_CHAIN(i) {
        before[i] = all;
        all = field_multiply(all, running[i]);
    }
    all = field_invert(all);
    EACH_CHAIN(i) {
        vec chain = running[CHAINS - 1 - i];
        running[CHAINS - 1 - i] = field_multiply(all, before[CHAINS - 1 - i]);
        all = field_multiply(all, chain);
    }
    for (size_t row = count; row;) {
        row -= (size_t)CHAINS * LANES;
        EACH_CHAIN(i) {
            vec x = vec_load(words + row + i * LANES);
            vec inverse = field_multiply(running[i], vec_load(prefix + row + i * LANES));
            vec_store(words + row + i * LANES, inverse & (vec_all(0) - vec_min(x, vec_all(1))));
            running[i] = field_multiply(running[i], zero_to_one(x));
        }
    }
}

INLINE void invert_block(weft_tile out, weft_tile in, uint32_t *norms, int degree)
{
    size_t padded = divide_up(in.rows, VECTOR_ROWS) * VECTOR_ROWS;
    for (size_t row = 0; row < padded; row += LANES) {
        size_t count = rows_left(in.rows, row);
        ext x = ext_load(in, row, 0, count, degree);
        vec norm = x.c[0];
        ext_store(out, row, 0, degree > 1 ? ext_adjugate(&norm, x, degree) : ext_of(vec_all(ONE)),
                  count, degree);
        vec_store(norms + row, norm);
    }
    VARIANT(invert_words)(norms, norms + INVERSION_ROWS, padded);
    for (size_t row = 0; row < in.rows; row += LANES) {
        ext x = ext_load(out, row, 0, in.rows - row, degree);
        ext_store(out, row, 0, ext_scale(x, vec_load(norms + row), degree), in.rows - row, degree);
    }
}

void VARIANT(invert)(const weft_task *task)
{
    _Alignas(64) uint32_t norms[2 * INVERSION_ROWS];
    for (size_t first = 0; first < task->tiles[0].rows; first += INVERSION_ROWS) {
        size_t count = size_min(INVERSION_ROWS, task->tiles[0].rows - first);
        weft_tile in = tile_rows(task->tiles[0], first, count);
        weft_tile out = tile_rows(task->tiles[1], first, count);
        in.columns == 1 ? invert_block(out, in, norms, 1)
                        : BY_DEGREE(in.columns, invert_block, out, in, norms);
    }
}

void VARIANT(powers)(const weft_task *task)
{
    const range_arguments *range = task->arguments;
    weft_tile out = task->tiles[1];
    bool quartic = out.columns == WEFT_MIN_EXTENSION;
    int degree = quartic ? WEFT_MIN_EXTENSION : WEFT_MAX_EXTENSION;
    ext base = BY_DEGREE(degree, ext_all, task->tiles[0], 0);
    ext step = base;
    for (int lanes = 1; lanes < LANES; lanes *= 2) {
        step = ext_product(step, step, degree);
    }
    ext power = BY_DEGREE(degree, ext_power, base, vec_lane_numbers() + (uint32_t)range->first_row,
                          log2_of(range->first_row + LANES) + 1);
    for (size_t row = 0; row < out.rows; row += LANES) {
        BY_DEGREE(degree, ext_store, out, row, 0, power, out.rows - row);
        power = ext_product(power, step, degree);
    }
}

/* Halves the rows. The last layer also divides by 2 for each layer. */
INLINE void fold_layer(weft_tile out, weft_tile in, weft_tile table, ext beta, unsigned halvings,
                       int degree)
{
    ext_matrix matrix = ext_matrix_of(beta, degree);
    for (size_t row = 0; row < out.rows; row += LANES) {
        ext even = ext_load(in, 2 * row, 0, LANES, degree);
        ext odd = ext_load(in, 2 * row + LANES, 0, LANES, degree);
        EACH_COEFFICIENT(k) {
            vec_unzip(&even.c[k], &odd.c[k]);
        }
        ext folded = fold_pair(even, odd, table_load(table, row, LANES), &matrix, degree);
        EACH_COEFFICIENT(k) {
            folded.c[k] = halvings ? field_halve(folded.c[k], halvings) : folded.c[k];
        }
        ext_store(out, row, 0, folded, LANES, degree);
    }
}

#define FOLD_ROWS 2048

INLINE void fold(const weft_task *task, int degree)
{
    const range_arguments *range = task->arguments;
    weft_tile values = task->tiles[0];
    weft_tile out = task->tiles[3];
    unsigned layers = log2_of(values.rows / out.rows);
    size_t block = size_min(out.rows, size_max(FOLD_ROWS >> layers, LANES));
    ext betas[8] = {ext_all(task->tiles[1], 0, degree)};
    for (unsigned layer = 1; layer < layers; layer++) {
        betas[layer] = ext_product(betas[layer - 1], betas[layer - 1], degree);
    }
    _Alignas(64) uint32_t words[WEFT_MAX_EXTENSION][FOLD_ROWS + LINE_WORDS];
    for (size_t first = 0; first < out.rows; first += block) {
        weft_tile in = tile_rows(values, first << layers, block << layers);
        for (unsigned left = layers; left--;) {
            weft_tile half = {words[0], FOLD_ROWS + LINE_WORDS, block << left, out.columns};
            half = left ? half : tile_rows(out, first, block);
            fold_layer(half, in,
                       tile_rows(task->tiles[2], (range->first_row + first) << left, half.rows),
                       betas[layers - 1 - left], left ? 0 : layers, degree);
            in = half;
        }
    }
}

void VARIANT(fold)(const weft_task *task)
{
    BY_DEGREE(task->tiles[0].columns, fold, task);
}

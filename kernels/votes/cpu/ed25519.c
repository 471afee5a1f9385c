/* Ed25519 on a CPU: in batches where that is cheaper, and singly where it is not or a batch fails.
 */
#include <string.h>

#include "kernels/votes/cpu/buckets.h"
#include "kernels/votes/cpu/variant.h"
#include "kernels/votes/math/ed25519.h"

/* So many vectors of single signatures share an inversion. */
#define SINGLES_TOGETHER 16

/* The parts in which a batch that has failed is tried again. */
#define RETRY_BATCH 512

/* The sum of coefficients times scalars, not yet reduced. */
typedef struct wide_sum {
    uint64_t words[8];
} wide_sum;

typedef struct workspace {
    buckets *buckets;
    term *nonces;
    term *keys; /* the base point first */
    wide_sum *sums;
    claim *claims;
    uint32_t *recent; /* for each signer modulo `capacity`, the term that was last made for one */
    uint32_t *signers;
    size_t capacity;
    size_t bytes;
} workspace;

static void *take(workspace *space, char *scratch, size_t count, size_t size)
{
    space->bytes += count * size;
    return scratch ? scratch + space->bytes - count * size : NULL;
}

static workspace lay_out(char *scratch, size_t signatures)
{
    size_t capacity = size_min(VERIFY_BATCH, two_to(log2_of(signatures - 1) + 1));
    workspace space = {.capacity = capacity};
    space.buckets = take(&space, scratch, 1, sizeof *space.buckets);
    space.nonces = take(&space, scratch, capacity, sizeof *space.nonces);
    space.keys = take(&space, scratch, capacity + 1, sizeof *space.keys);
    space.sums = take(&space, scratch, capacity + 1, sizeof *space.sums);
    space.claims = take(&space, scratch, capacity, sizeof *space.claims);
    space.recent = take(&space, scratch, capacity, sizeof *space.recent);
    space.signers = take(&space, scratch, capacity + 1, sizeof *space.signers);
    return space;
}

size_t VARIANT(verify_scratch)(size_t signatures)
{
    return lay_out(NULL, signatures).bytes;
}

static int ways_for(size_t count)
{
    return (int)size_min(POWER_WAYS, divide_up(count, LANES64));
}

void VARIANT(prepare)(const weft_task *task)
{
    weft_tile keys = task->tiles[0];
    for (size_t first = 0; first < keys.columns; first += (size_t)POWER_WAYS * LANES64) {
        prepare_keys(task->tiles[1], keys, first, ways_for(keys.columns - first));
    }
}

/* The base point has y = 4/5 and an even x. Each lane builds a tooth. */
void VARIANT(base_comb)(uint32_t *comb)
{
    vec64 sixes = vec64_all(0x6666666666666666), found;
    packed minus_base = {{sixes - 0x0e, sixes, sixes, sixes | (uint64_t)1 << 63}};
    affine base;
    decode_negated(&base, &found, &minus_base, 1);
    comb_shape shape = BASE_COMB(COMB_OF), one_tooth = {shape.bits, 1, 1};
    whole_vectors step = {point_of(&base)}, steps = step;
    uint32_t *teeth[LANES64];
    for (int tooth = 0; tooth < shape.teeth; tooth++) {
        int lane = tooth % LANES64;
        for (int i = 0; i < 4 * LIMBS; i++) {
            LANE(steps.words[i], lane) = LANE(step.words[i], lane);
        }
        teeth[lane] = comb + tooth * tooth_entries(shape) * ENTRY_WORDS;
        point_double(&step.sum, shape.bits);
        if (lane == LANES64 - 1) {
            comb_build(teeth, &steps.sum, one_tooth);
        }
    }
}

static void give_verdict(const weft_tile *tiles, const claim *to, bool valid)
{
    *column_of(tiles[VERIFY_VERDICTS], to->column) = valid;
}

/* Whether the points of all lanes encode to the given bytes. */
static bool encode_to(const point *p, const fe *inverse_of_z, const packed *given)
{
    fe x = fe_carry(p->x), y = fe_carry(p->y);
    x = fe_product(&x, inverse_of_z);
    y = fe_product(&y, inverse_of_z);
    packed encoding = fe_pack(&y);
    encoding.words[3] |= fe_pack(&x).words[0] << 63;
    uint64_t difference = 0;
    for (int lane = 0; lane < LANES64; lane++) {
        for (int i = 0; i < 4; i++) {
            difference |= LANE(encoding.words[i], lane) ^ LANE(given->words[i], lane);
        }
    }
    return !difference;
}

/* An honest R is the very encoding of sB - hA, which takes no square root to see. Only vectors with
 * another R get the whole rule. */
static void verify_together(const weft_tile *tiles, const claim *claims, size_t count)
{
    size_t vectors = divide_up(count, LANES64);
    point expected[SINGLES_TOGETHER];
    packed given[SINGLES_TOGETHER];
    fe before[SINGLES_TOGETHER], product = fe_carry(loose_small(1));
    for (size_t v = 0; v < vectors; v++) {
        expected[v] = expected_nonces(tiles, claims + v * LANES64, count - v * LANES64);
        given[v] = given_nonces(claims + v * LANES64, count - v * LANES64);
        fe z = fe_carry(expected[v].z);
        before[v] = product;
        product = fe_product(&product, &z);
    }
    fe inverse = fe_invert(&product);
    /* The doubtful vectors move to the end. */
    size_t origin[SINGLES_TOGETHER], doubtful = vectors;
    vec64 valid[SINGLES_TOGETHER];
    for (size_t v = vectors; v-- > 0;) {
        fe inverse_of_z = fe_product(&inverse, &before[v]), z = fe_carry(expected[v].z);
        inverse = fe_product(&inverse, &z);
        valid[v] = vec64_all(1);
        if (!encode_to(&expected[v], &inverse_of_z, &given[v])) {
            origin[--doubtful] = v;
            expected[doubtful] = expected[v];
            given[doubtful] = given[v];
        }
    }
    for (; doubtful < vectors; doubtful += POWER_WAYS) {
        vec64 agree[POWER_WAYS];
        int ways = (int)size_min(POWER_WAYS, vectors - doubtful);
        nonces_agree(agree, &expected[doubtful], &given[doubtful], ways);
        for (int way = 0; way < ways; way++) {
            valid[origin[doubtful + way]] = agree[way];
        }
    }
    for (size_t i = 0; i < count; i++) {
        give_verdict(tiles, &claims[i], LANE(valid[i / LANES64], i % LANES64));
    }
}

/* Fills in the entry of -R for each claim. Its verdict is whether that is a point. */
static void decode_nonces(const weft_tile *tiles, term *nonces, const claim *claims, size_t count)
{
    for (size_t first = 0; first < count; first += (size_t)POWER_WAYS * LANES64) {
        int ways = ways_for(count - first);
        packed encodings[POWER_WAYS];
        affine points[POWER_WAYS] = {0};
        vec64 found[POWER_WAYS] = {vec64_all(0)};
        for (int way = 0; way < ways; way++) {
            size_t start = first + (size_t)way * LANES64;
            encodings[way] = given_nonces(claims + start, count - start);
        }
        decode_negated(points, found, encodings, ways);
        for (int way = 0; way < ways; way++) {
            uint32_t *places[LANES64];
            for (int lane = 0; lane < LANES64; lane++) {
                size_t item = item_in_lane(first, way * LANES64 + lane, count);
                places[lane] = nonces[item].entry;
                give_verdict(tiles, &claims[item], LANE(found[way], lane));
            }
            entry negated = entry_of(&points[way]);
            store_entry(places, 0, &negated);
        }
    }
}

/* Adds a signed coefficient times a reduced scalar. */
static void add_multiple(wide_sum *sum, const uint64_t *coefficient, scalar value)
{
    double_word magnitude = (double_word)coefficient[1] << 64 | coefficient[0];
    bool negative = coefficient[1] >> 63;
    magnitude = negative ? 0 - magnitude : magnitude;
    scalar signs[] = {value, scalar_subtract(scalar_order(), value)};
    uint64_t words[] = {(uint64_t)magnitude, (uint64_t)(magnitude >> 64)};
    add_product(sum->words, 7, signs[negative].words, 4, words);
}

static void begin_term(const workspace *space, size_t index, const uint32_t *entry_words,
                       uint32_t signer)
{
    memcpy(space->keys[index].entry, entry_words, sizeof space->keys->entry);
    space->sums[index] = (wide_sum){{0}};
    space->signers[index] = signer;
}

/* Whether the sum of z (sB - hA - R) over the claims has small order, for random z of 128 bits.
 * The signatures of one key share its term. If so, the verdicts that this leaves are right. */
static bool batch_holds(const weft_tile *tiles, const workspace *space, const claim *claims,
                        size_t count)
{
    decode_nonces(tiles, space->nonces, claims, count);
    memset(space->recent, 0, space->capacity * sizeof *space->recent);
    begin_term(space, 0, tiles[VERIFY_BASE].words + ENTRY_WORDS, WEFT_NONE);
    size_t key_count = 1;
    for (size_t i = 0; i < count; i++) {
        const claim *each = &claims[i];
        const uint32_t *random = column_of(tiles[VERIFY_COEFFICIENTS], each->column);
        scalar *coefficient = &space->nonces[i].factor;
        *coefficient = (scalar){{load64(random), load64(random + 2)}};
        if (!*column_of(tiles[VERIFY_VERDICTS], each->column)) {
            continue; /* its entry is zero */
        }
        uint32_t *key = &space->recent[each->signer & (space->capacity - 1)];
        if (space->signers[*key] != each->signer) {
            *key = (uint32_t)key_count++;
            begin_term(space, *key, each->key + KEY_ENTRY, each->signer);
        }
        add_multiple(&space->sums[0], coefficient->words, scalar_load(each->signature + 8));
        add_multiple(&space->sums[*key], coefficient->words, each->challenge);
    }
    for (size_t key = 0; key < key_count; key++) {
        space->keys[key].factor = scalar_reduce(space->sums[key].words);
    }
    return sum_is_small(space->buckets, space->nonces, count, space->keys, key_count);
}

/* A false signature takes up to a third longer singly than a true one, and batches may cost two
 * thirds in all. So no input costs more than twice what true signatures do singly. */
static void verify_claims(const weft_tile *tiles, const workspace *space, size_t count)
{
    weft_tile keys = tiles[VERIFY_KEYS];
    size_t allowed =
        tiles[VERIFY_COEFFICIENTS].words ? weft_single_products(keys, count) * 2 / 3 : 0;
    size_t batch = weft_batch_products(keys, count);
    if (batch < allowed && batch_holds(tiles, space, space->claims, count)) {
        return;
    }
    size_t retries = divide_up(count, RETRY_BATCH) * weft_batch_products(keys, RETRY_BATCH);
    bool retry = count > RETRY_BATCH && batch + retries < allowed;
    for (size_t first = 0; first < count; first += RETRY_BATCH) {
        size_t end = size_min(count, first + RETRY_BATCH),
               step = (size_t)SINGLES_TOGETHER * LANES64;
        if (retry && batch_holds(tiles, space, space->claims + first, end - first)) {
            continue;
        }
        for (size_t next = first; next < end; next += step) {
            verify_together(tiles, space->claims + next, size_min(end - next, step));
        }
    }
}

void VARIANT(verify)(const weft_task *task)
{
    const weft_tile *tiles = task->tiles;
    size_t columns = tiles[VERIFY_VERDICTS].columns;
    workspace space = lay_out(task->scratch, columns);
    for (size_t column = 0; column < columns;) {
        size_t count = 0;
        for (; column < columns && count < space.capacity; column++) {
            *column_of(tiles[VERIFY_VERDICTS], column) = 0;
            size_t later = size_min(column + VOTES_AHEAD, columns - 1);
            prefetch_column(tiles[VERIFY_KEYS], *column_of(tiles[VERIFY_SIGNERS], later),
                            KEY_WORDS);
            count += read_claim(&space.claims[count], tiles, column);
        }
        for (size_t first = 0; first < count; first += LANES64) {
            find_challenges(space.claims + first, (int)size_min(count - first, LANES64));
        }
        verify_claims(tiles, &space, count);
    }
}

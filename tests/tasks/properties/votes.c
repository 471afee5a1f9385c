/* The blocks of weft/vote_blocks.h. */
#include <string.h>

#include "tests/support/reference/curve.h"
#include "tests/support/reference/sha2.h"
#include "tests/tasks/properties/properties.h"
#include "weft/vote_blocks.h"

static matrix random_words(size_t rows, size_t columns)
{
    matrix words = matrix_zero(rows, columns);
    for (size_t i = 0; i < rows * columns; i++) {
        words.words[i] = random_word();
    }
    return words;
}

static void put_bytes(matrix words, size_t row, size_t column, const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at < size; at++) {
        ((uint8_t *)cell(words, row + at / 4, column))[at % 4] = bytes[at];
    }
}

static void get_bytes(uint8_t *bytes, matrix words, size_t row, size_t column, size_t size)
{
    for (size_t at = 0; at < size; at++) {
        bytes[at] = ((const uint8_t *)cell(words, row + at / 4, column))[at % 4];
    }
}

void try_sha256(trial *self)
{
    size_t prefix_size = random_one_in(3) ? 0 : random_between(0, 70),
           size = random_between(0, 130);
    matrix prefix = random_words(2 + prefix_size / 4, 1);
    matrix records = random_words(1 + size / 4, random_size(7));
    matrix messages = matrix_zero(9, records.columns);
    note("%zu records of %zu bytes after %zu", records.columns, size, prefix_size);
    prefix.words[0] = (uint32_t)prefix_size;
    for (size_t i = 0; i < records.columns; i++) {
        uint8_t bytes[200], digest[32];
        get_bytes(bytes, prefix, 1, 0, prefix_size);
        get_bytes(bytes + prefix_size, records, 0, i, size);
        reference_sha2(digest, sizeof digest, bytes, prefix_size + size);
        *cell(messages, 0, i) = sizeof digest;
        put_bytes(messages, 1, i, digest, sizeof digest);
    }
    weft_view given = prefix_size || random_one_in(2) ? trial_words(self, prefix) : (weft_view){0};
    expect_words(self, "messages",
                 weft_sha256(self->graph, given, trial_words(self, records), size), messages);
}

/* The reference is slow, so all cases draw on one pool. Every other key and sample is ordinary. */
#define POOL_KEYS 14
#define POOL_SAMPLES (POOL_KEYS * 5)

static struct {
    signing_key keys[POOL_KEYS];
    sample samples[POOL_SAMPLES]; /* sample i is by key i modulo the keys */
    bool valid[POOL_SAMPLES];
} pool;

static void fill_pool(void)
{
    /* Around the ends of SHA-512's blocks. */
    static const size_t sizes[] = {0, 1, 32, 47, 48, 63, 64, 175, 176, MAX_SAMPLE_MESSAGE};
    uint32_t next_seed = random_word();
    random_seed(25519);
    for (size_t i = 0; !pool.samples[POOL_SAMPLES - 1].size && i < POOL_SAMPLES; i++) {
        signing_key *key = &pool.keys[i % POOL_KEYS];
        *key = i < POOL_KEYS ? random_key(i % 2) : *key;
        size_t size = i < COUNT(sizes) ? sizes[i] : random_between(1, 140);
        pool.samples[i] = random_sample(key, size, i >= POOL_KEYS);
        pool.valid[i] = reference_verify(key->bytes, &pool.samples[i]);
        REQUIRE(pool.valid[i] || i >= POOL_KEYS || i % 2,
                "the reference refuses its own signature");
    }
    random_seed(next_seed);
}

typedef struct signature_case {
    matrix keys, signers, signatures, messages, coefficients, verdicts;
} signature_case;

static void put_sample(const signature_case *all, size_t column, size_t index)
{
    const sample *chosen = &pool.samples[index];
    size_t copies = all->keys.columns / POOL_KEYS;
    *cell(all->signers, 0, column) = index % POOL_KEYS + POOL_KEYS * random_between(0, copies - 1);
    put_bytes(all->signatures, 0, column, chosen->signature, sizeof chosen->signature);
    *cell(all->verdicts, 0, column) = pool.valid[index];
    if (chosen->size > 4 * (all->messages.rows - 1) || random_one_in(50)) {
        uint8_t digest[64];
        sample_digest(digest, pool.keys[index % POOL_KEYS].bytes, chosen);
        *cell(all->messages, 0, column) = WEFT_DIGESTED;
        put_bytes(all->messages, 1, column, digest, sizeof digest);
    } else {
        *cell(all->messages, 0, column) = (uint32_t)chosen->size;
        put_bytes(all->messages, 1, column, chosen->message, chosen->size);
    }
}

/* One signature in `rarity` may be invalid, or none if that is 0. */
static signature_case random_case(size_t key_copies, size_t count, unsigned rarity)
{
    fill_pool();
    signature_case all = {matrix_zero(WEFT_KEY_WORDS, key_copies * POOL_KEYS),
                          matrix_zero(1, count),
                          matrix_zero(WEFT_SIGNATURE_WORDS, count),
                          random_words(random_between(17, 80), count),
                          random_words(WEFT_COEFFICIENT_WORDS, count),
                          matrix_zero(1, count)};
    for (size_t key = 0; key < all.keys.columns; key++) {
        put_bytes(all.keys, 0, key, pool.keys[key % POOL_KEYS].bytes, 32);
    }
    for (size_t column = 0; column < count; column++) {
        bool any = rarity && random_one_in(rarity);
        size_t index = random_between(0, POOL_SAMPLES - 1);
        while (!any && !pool.valid[index]) {
            index = (index + 1) % POOL_SAMPLES;
        }
        put_sample(&all, column, index);
        if (random_one_in(30)) {
            bool by_signer = random_one_in(2);
            *cell(by_signer ? all.signers : all.messages, 0, column) =
                by_signer ? all.keys.columns : 4 * all.messages.rows - 3;
            *cell(all.verdicts, 0, column) = 0;
        }
    }
    return all;
}

static void expect_verdicts(trial *self, const signature_case *all, bool combs, bool batches)
{
    note("%zu signatures, %zu keys, combs %d, batches %d", all->signers.columns, all->keys.columns,
         combs, batches);
    weft_view keys = weft_prepare_keys(self->graph, trial_words(self, all->keys), combs);
    weft_signatures given = {trial_words(self, all->signers), trial_words(self, all->signatures),
                             trial_words(self, all->messages),
                             batches ? trial_words(self, all->coefficients) : (weft_view){0}};
    expect_words(self, "verdicts", weft_verify_signatures(self->graph, keys, given), all->verdicts);
}

void try_signatures(trial *self)
{
    bool combs = random_one_in(3);
    signature_case all = random_case(combs ? 1 : random_between(1, 4), random_size(7), 1);
    expect_verdicts(self, &all, combs, random_one_in(2));
}

/* A batch that wrongly failed would be verified singly, and seem right. So this hides a false
 * signature behind a coefficient of zero, where only a batch that holds lets it pass. */
void try_signature_batches(trial *self)
{
    bool on_gpu = weft_graph_machine(self->graph)->gpus, spoilt = random_one_in(3);
    size_t count = on_gpu ? 9 : random_between(130, random_one_in(16) ? 1200 : 200);
    signature_case all =
        random_case(random_between(1, 20), count, spoilt ? (unsigned)count / 4 : 0);
    if (!spoilt) {
        static const uint32_t extremes[][4] = {{0, 0, 0, 1U << 31},
                                               {~0U, ~0U, ~0U, ~0U},
                                               {0x80808080, 0x7f807f80, 0x7f7f7f7f, 0x7f80}};
        for (size_t i = 0; i < COUNT(extremes); i++) {
            put_bytes(all.coefficients, 0, i + 1, (const uint8_t *)extremes[i], sizeof *extremes);
        }
        put_sample(&all, 0, 0);
        *cell(all.signatures, 8, 0) ^= 1;
        *cell(all.verdicts, 0, 0) = !on_gpu;
        put_bytes(all.coefficients, 0, 0, (const uint8_t[16]){0}, 16);
    }
    weft_round_begin(self->graph);
    expect_verdicts(self, &all, false, true);
    weft_round_end(self->graph);
}

/* The first live column that equals each in these rows. */
static matrix leaders_of(matrix keys, size_t first_row, matrix live)
{
    matrix leaders = matrix_zero(1, keys.columns);
    for (size_t i = 0; i < keys.columns; i++) {
        leaders.words[i] = WEFT_NONE;
        for (size_t other = i + 1; live.words[i] && other-- > 0;) {
            bool same = live.words[other];
            for (size_t row = first_row; same && row < keys.rows; row++) {
                same = *cell(keys, row, other) == *cell(keys, row, i);
            }
            leaders.words[i] = same ? (uint32_t)other : leaders.words[i];
        }
    }
    return leaders;
}

static matrix small_words(size_t rows, size_t columns, unsigned most)
{
    matrix words = matrix_zero(rows, columns);
    for (size_t i = 0; i < rows * columns; i++) {
        words.words[i] = random_between(0, most);
    }
    return words;
}

void try_group(trial *self)
{
    matrix keys = matrix_zero(random_between(1, WEFT_MAX_GROUP_WORDS), random_size(9));
    for (size_t i = 0; i < keys.columns; i++) {
        *cell(keys, random_between(0, keys.rows - 1), i) = random_between(0, 3) << 30;
    }
    bool all_live = random_one_in(3);
    matrix live = all_live ? random_words(1, keys.columns) : small_words(1, keys.columns, 2);
    /* With a salt of zeros, all keys collide. */
    matrix salt =
        random_one_in(4) ? matrix_zero(WEFT_SALT_WORDS, 1) : random_words(WEFT_SALT_WORDS, 1);
    weft_view given = trial_words(self, keys), salted = trial_words(self, salt);
    expect_words(
        self, "leaders",
        weft_group(self->graph, given, all_live ? (weft_view){0} : trial_words(self, live), salted),
        leaders_of(keys, 0, live));
}

static void add_words(matrix sums, size_t row, size_t column, const uint32_t *words, size_t count)
{
    uint64_t carry = 0;
    for (size_t i = 0; i < WEFT_TOTAL_WORDS; i++) {
        carry = (carry >> 32) + *cell(sums, row + i, column) + (i < count ? words[i] : 0);
        *cell(sums, row + i, column) = (uint32_t)carry;
    }
}

/* Expects each sum to reach the weight of one of them, or one more. */
static void expect_reached(trial *self, weft_view view, matrix sums, size_t column)
{
    matrix needed = matrix_zero(WEFT_TOTAL_WORDS, 1), reached = matrix_zero(1, sums.columns);
    get_bytes((uint8_t *)needed.words, sums, 0, column, 16);
    add_words(needed, 0, 0, &(uint32_t){random_one_in(2)}, 1);
    for (size_t i = 0; i < sums.columns; i++) {
        size_t row = WEFT_TOTAL_WORDS - 1;
        while (row && *cell(sums, row, i) == needed.words[row]) {
            row--;
        }
        reached.words[i] = *cell(sums, row, i) >= needed.words[row];
    }
    expect_words(self, "reached", weft_reach(self->graph, view, trial_words(self, needed)),
                 reached);
}

void try_sum_weights(trial *self)
{
    size_t count = random_size(8);
    matrix weights = random_words(WEFT_WEIGHT_WORDS, random_between(4, 40));
    matrix votes = small_words(2, count, 3); /* the signer, and the block */
    matrix signers = {votes.words, 1, count}, live = small_words(1, count, 4);
    for (size_t i = 0; i < count; i++) {
        signers.words[i] = random_between(0, weights.columns - 1);
    }
    matrix vote_leaders = leaders_of(votes, 0, live), block_leaders = leaders_of(votes, 1, live);
    bool first_round = random_one_in(2);
    matrix preferences = small_words(1, count, 2), sums = matrix_zero(WEFT_SUM_WORDS, count);
    matrix counted = small_words(1, count, first_round ? 0 : 3);
    matrix before = first_round ? matrix_zero(8, count) : random_words(WEFT_SUM_WORDS, count);
    for (size_t i = 0; i < count; i++) {
        bool counts[2] = {vote_leaders.words[i] == i, false};
        for (size_t other = 0; other < count; other++) {
            counts[1] |= vote_leaders.words[other] == i && preferences.words[other];
        }
        for (size_t part = 0; part < 2; part++) {
            uint32_t words[WEFT_TOTAL_WORDS];
            if (block_leaders.words[i] == i) {
                get_bytes((uint8_t *)words, before, 4 * part, i, 16);
                add_words(sums, 4 * part, i, words, 4);
            }
            if (counts[part] && !(counted.words[i] >> part & 1)) {
                get_bytes((uint8_t *)words, weights, 0, signers.words[i], 8);
                add_words(sums, 4 * part, block_leaders.words[i], words, 2);
            }
        }
    }
    weft_ballots ballots = {trial_words(self, signers), trial_words(self, preferences),
                            trial_words(self, vote_leaders),
                            .block_leaders = trial_words(self, block_leaders)};
    if (!first_round) {
        ballots.counted = trial_words(self, counted);
        ballots.before = trial_words(self, before);
    }
    weft_view result = weft_sum_weights(self->graph, trial_words(self, weights), ballots);
    expect_words(self, "sums", result, sums);
    expect_reached(self, result, sums, random_between(0, count < 3 ? 0 : 2));
}

/* A transcript on the host, one in a graph and the reference take the same random steps. */
#include "weft/transcript.h"

#include <string.h>

#include "tests/support/reference/challenger.h"
#include "tests/tasks/properties/properties.h"

typedef struct three_ways {
    trial *trial;
    weft_transcript_config config;
    challenger plain;
    weft_transcript *host;
    const weft_channel *channel; /* NULL until the host hands over its state */
} three_ways;

static void observe(three_ways *self)
{
    size_t columns = random_size(3);
    matrix words = matrix_random(&self->trial->in, random_size(random_one_in(4) ? 8 : 2), columns);
    note("observe %zu x %zu", words.rows, columns);
    challenger_observe(&self->plain, words);
    weft_transcript_observe(self->host, words.words, words.rows * columns);
    if (self->channel) {
        weft_observe(self->trial->graph, self->channel, trial_words(self->trial, words));
    }
}

static void sample(three_ways *self)
{
    unsigned degree = random_one_in(2) ? 1 : self->trial->in.degree;
    matrix words = matrix_montgomery(&self->trial->in,
                                     challenger_sample(&self->plain, random_size(3), degree));
    note("sample %zu x %u", words.rows, degree);
    for (size_t i = 0; i < words.rows * degree; i++) {
        REQUIRE(weft_transcript_sample(self->host) == words.words[i], "the host's sample differs");
    }
    if (self->channel) {
        expect_words(self->trial, "challenge",
                     weft_sample(self->trial->graph, self->channel, words.rows, degree), words);
    }
}

static void sample_indices(three_ways *self)
{
    /* Uniform indices differ from others only where a duplex draws -1, or no bits at all. */
    bool uniform = random_one_in(2);
    unsigned bits = uniform ? random_between(1, 24) : random_between(0, 30);
    matrix indices = challenger_indices(&self->plain, random_size(5), bits);
    note("%zu indices of %u bits", indices.rows, bits);
    for (size_t i = 0; i < indices.rows; i++) {
        REQUIRE((uniform ? weft_transcript_sample_uniform_bits
                         : weft_transcript_sample_bits)(self->host, bits) == indices.words[i],
                "the host's index differs");
    }
    if (self->channel) {
        expect_words(self->trial, "indices",
                     (uniform ? weft_sample_uniform_indices : weft_sample_indices)(
                         self->trial->graph, self->channel, indices.rows, bits),
                     indices);
    }
}

/* A new transcript that continues the host's. */
static weft_transcript *fork_host(const three_ways *self)
{
    weft_transcript *copy;
    weft_transcript_state state;
    weft_error error;
    weft_transcript_export(&state, self->host);
    require_success(weft_transcript_create(&copy, &self->config, &error), &error);
    require_success(weft_transcript_import(copy, &state, &error), &error);
    return copy;
}

static void grind(three_ways *self, unsigned bits)
{
    note("grind %u bits", bits);
    challenger lazy = self->plain;
    weft_transcript *copy = fork_host(self);
    bool accepted = weft_transcript_check_witness(copy, bits, challenger_grind(&lazy, bits, false));
    weft_transcript_destroy(copy);
    REQUIRE(!accepted, "the host accepts a false witness");

    matrix witness = matrix_zero(1, 1);
    *witness.words = challenger_grind(&self->plain, bits, true);
    REQUIRE(weft_transcript_check_witness(self->host, bits, *witness.words),
            "the host refuses the witness");
    if (self->channel) {
        expect_words(self->trial, "witness", weft_grind(self->trial->graph, self->channel, bits),
                     witness);
    }
}

static void take_steps(three_ways *self, unsigned count)
{
    while (count--) {
        unsigned choice = random_between(0, 6);
        if (choice < 3) {
            observe(self);
        } else if (choice < 5) {
            sample(self);
        } else if (choice == 5) {
            sample_indices(self);
        } else {
            grind(self, random_between(0, 5));
        }
    }
}

static void seed(three_ways *self)
{
    matrix words = matrix_random(&self->trial->in, 1, 20);
    size_t size = random_between(0, 80);
    size -= weft_hash_is_poseidon2(self->config.hash) ? size % sizeof(uint32_t) : 0;
    note("a seed of %zu bytes", size);
    weft_error error;
    challenger_seed(&self->plain, words.words, size);
    require_success(weft_transcript_seed(self->host, words.words, size, &error), &error);
}

static matrix exported(const three_ways *self)
{
    matrix words = matrix_zero(WEFT_TRANSCRIPT_WORDS, 1);
    weft_transcript_export((weft_transcript_state *)words.words, self->host);
    return words;
}

static three_ways start(trial *owner)
{
    hash_choice choice = owner->choice;
    bool overwrite = weft_hash_is_poseidon2(choice.hash) && random_one_in(2);
    three_ways self = {owner,
                       {owner->in.field, choice.hash, overwrite, choice.constants},
                       .plain = {choice, .overwrite = overwrite}};
    note("overwrite %d", overwrite);
    weft_error error;
    require_success(weft_transcript_create(&self.host, &self.config, &error), &error);
    weft_view initial = {0};
    if (!random_one_in(4)) {
        seed(&self);
        take_steps(&self, random_between(0, 3));
        weft_transcript *first = self.host;
        self.host = fork_host(&self);
        weft_transcript_destroy(first);
        initial = trial_words(owner, exported(&self));
    }
    self.channel = weft_channel_open(owner->graph, &self.config, initial);
    return self;
}

static void finish(three_ways *self)
{
    expect_words(self->trial, "state", weft_channel_state(self->channel), exported(self));
    weft_transcript_destroy(self->host);
}

void try_transcript(trial *self)
{
    three_ways ways = start(self);
    take_steps(&ways, random_between(0, 16));
    finish(&ways);
}

/* Many short searches, since only a few go on beyond the parallel waves. */
void try_grind(trial *self)
{
    three_ways ways = start(self);
    grind(&ways, random_between(6, self->choice.hash == WEFT_BLAKE3 ? 13 : 10));
    for (int i = 0; i < 20; i++) {
        observe(&ways);
        grind(&ways, random_between(1, 4));
    }
    sample(&ways);
    finish(&ways);
}

#include "tests/support/electorate.h"

#include <openssl/evp.h>
#include <openssl/sha.h>
#include <string.h>

__extension__ typedef unsigned __int128 two_words;

#define BLOCKS 4

static EVP_PKEY *key_of(size_t number)
{
    uint8_t secret[32] = {0};
    memcpy(secret, &number, sizeof number);
    return EVP_PKEY_new_raw_private_key(EVP_PKEY_ED25519, NULL, secret, sizeof secret);
}

weft_validator *random_validators(size_t count)
{
    weft_validator *validators = keep(count, sizeof *validators);
    for (size_t i = 0; i < count; i++) {
        EVP_PKEY *key = key_of(i);
        REQUIRE(EVP_PKEY_get_raw_public_key(key, validators[i].key, &(size_t){32}), "no key");
        EVP_PKEY_free(key);
        memcpy(validators[i].id + WEFT_ID_SIZE - 4, &(uint32_t){(uint32_t)i}, 4);
        validators[i].weight = i && random_one_in(8) ? 0 : UINT64_MAX - random_word();
    }
    return validators;
}

weft_validator_set *set_of(weft_runtime *runtime, const weft_validator *validators, size_t count,
                           weft_key_use use)
{
    weft_validator_set *set;
    weft_error error;
    require_success(weft_validator_set_create(&set, runtime, validators, count, use, &error),
                    &error);
    return set;
}

void sign_as(uint8_t *signature, size_t number, const uint8_t *message, size_t size)
{
    EVP_PKEY *key = key_of(number);
    EVP_MD_CTX *signer = EVP_MD_CTX_new();
    REQUIRE(EVP_DigestSignInit(signer, NULL, NULL, NULL, key) == 1 &&
                EVP_DigestSign(signer, signature, &(size_t){64}, message, size) == 1,
            "OpenSSL cannot sign");
    EVP_MD_CTX_free(signer);
    EVP_PKEY_free(key);
}

weft_vote vote_of(const weft_validator *validators, size_t number, uint8_t block,
                  uint32_t preference, const weft_round_rules *rules)
{
    weft_vote vote = {.block[WEFT_ID_SIZE - 1] = block, .preference = preference};
    memcpy(vote.voter, validators[number].id, WEFT_ID_SIZE);
    uint8_t bytes[400] = {0}, *end = bytes, message[32];
    if (rules && rules->context_size) {
        bytes[0] = (uint8_t)rules->context_size;
        bytes[1] = (uint8_t)(rules->context_size >> 8);
        end = mempcpy(bytes + 8, rules->context, rules->context_size);
    }
    end = mempcpy(mempcpy(end, vote.voter, WEFT_ID_SIZE), vote.block, WEFT_ID_SIZE);
    *end++ = (uint8_t)preference;
    sign_as(vote.signature, number, SHA256(bytes, (size_t)(end - bytes), message), sizeof message);
    return vote;
}

weft_tally *tally_of(weft_validator_set *set, const weft_round_rules *rules, const weft_vote *votes,
                     size_t count)
{
    weft_tally *tally;
    weft_error error;
    require_success(weft_tally_create(&tally, set, rules, &error), &error);
    require_success(weft_tally_add(NULL, tally, votes, count, NULL, &error), &error);
    return tally;
}

typedef struct model {
    const weft_validator *validators;
    size_t count;
    weft_round_rules rules;
    weft_vote (*signed_votes)[BLOCKS][2]; /* made when first needed */
    bool (*seen)[BLOCKS][2];
} model;

static weft_vote_verdict next_vote(weft_vote *vote, const model *round)
{
    size_t voter = random_between(0, round->count - 1);
    unsigned block = random_one_in(3) ? random_between(0, BLOCKS - 1) : 1, flag = random_one_in(2);
    weft_vote *made = &round->signed_votes[voter][block][flag];
    if (!made->signature[0] && !made->signature[1]) {
        *made = vote_of(round->validators, voter, (uint8_t)block, flag, &round->rules);
    }
    *vote = *made;
    switch (random_between(0, 40)) {
    case 0:
        vote->voter[random_between(0, WEFT_ID_SIZE - 5)] ^= 1;
        return WEFT_VOTE_UNKNOWN_VOTER;
    case 1:
        ((uint8_t *)vote)[random_between(WEFT_ID_SIZE, 2 * WEFT_ID_SIZE)] ^= 1;
        return WEFT_VOTE_BAD_SIGNATURE;
    case 2:
        vote->signature[random_between(0, 63)] ^= 1;
        return WEFT_VOTE_BAD_SIGNATURE;
    default: {
        bool *seen = round->seen[voter][block], again = seen[0] || seen[1];
        seen[flag] = true;
        return again ? WEFT_VOTE_DUPLICATE : WEFT_VOTE_COUNTED;
    }
    }
}

static bool is_total(weft_total found, two_words expected)
{
    return found.low == (uint64_t)expected && found.high == expected >> 64;
}

static void compare_blocks(const weft_tally *tally, const model *round)
{
    const weft_tally_info *info = weft_tally_describe(tally);
    weft_block_weight found[BLOCKS];
    REQUIRE(info->blocks <= BLOCKS, "%zu blocks", info->blocks);
    weft_tally_blocks(found, tally);
    size_t blocks = 0, passing = 0;
    for (unsigned block = 0; block < BLOCKS; block++) {
        two_words total = 0, weight = 0, preferring = 0;
        bool any = false;
        for (size_t voter = 0; voter < round->count; voter++) {
            const bool *seen = round->seen[voter][block];
            any |= seen[0] || seen[1];
            total += round->validators[voter].weight;
            weight += seen[0] || seen[1] ? round->validators[voter].weight : 0;
            preferring += seen[1] ? round->validators[voter].weight : 0;
        }
        weft_threshold share = round->rules.threshold;
        bool passes = weight * share.denominator + share.at_least > total * share.numerator;
        blocks += any;
        passing += passes;
        for (const weft_block_weight *each = found; each < found + info->blocks; each++) {
            REQUIRE(each->block[WEFT_ID_SIZE - 1] != block ||
                        (any && is_total(each->weight, weight) && each->passes == passes &&
                         is_total(each->preferring, preferring)),
                    "block %u has the wrong sums", block);
        }
    }
    REQUIRE(info->blocks == blocks && info->passing == passing && info->quorum == (passing == 1),
            "%zu blocks of which %zu pass, in place of %zu and %zu", info->blocks, info->passing,
            blocks, passing);
    REQUIRE(!info->quorum || (memcmp(info->winner.block, found->block, WEFT_ID_SIZE) == 0 &&
                              info->winner.weight.low == found->weight.low),
            "the winner is not the heaviest block");
}

static void compare_equivocations(const weft_tally *tally, const model *round)
{
    weft_equivocation *found = keep(round->count, sizeof *found), *next = found;
    REQUIRE(!weft_tally_equivocations(found, tally, NULL), "no equivocations");
    for (size_t voter = 0; voter < round->count; voter++) {
        weft_vote expected[BLOCKS];
        size_t blocks = 0;
        for (unsigned block = 0; block < BLOCKS; block++) {
            const bool *seen = round->seen[voter][block];
            expected[blocks] = round->signed_votes[voter][block][seen[1]];
            blocks += seen[0] || seen[1];
        }
        REQUIRE(blocks < 2 || memcmp(next++, expected, sizeof *found) == 0,
                "voter %zu has the wrong equivocation", voter);
    }
    REQUIRE(weft_tally_describe(tally)->equivocations == (size_t)(next - found), "a wrong count");
}

void check_random_round(weft_runtime *runtime, size_t validators, size_t votes,
                        const weft_observer *observer)
{
    static const uint8_t context[WEFT_MAX_CONTEXT] = "chain 1, height 2, round 3";
    static const size_t context_sizes[] = {0, 0, 1, 26, 47, WEFT_MAX_CONTEXT};
    model round = {
        random_validators(validators),
        validators,
        {{random_between(1, 6), 7, random_one_in(2)}, context, RANDOM_ITEM(context_sizes)},
        keep(validators, sizeof *round.signed_votes),
        keep(validators, sizeof *round.seen)};
    note("%zu validators, %zu votes, a context of %zu", validators, votes,
         round.rules.context_size);
    weft_validator_set *set = set_of(runtime, round.validators, validators, random_one_in(2));
    weft_tally *tally = tally_of(set, &round.rules, NULL, 0);
    weft_vote *batch = keep(votes, sizeof *batch);
    weft_vote_verdict *expected = keep(votes, sizeof *expected),
                      *found = keep(votes, sizeof *found);
    for (size_t left = votes, count; left; left -= count) {
        count = random_between(1, left);
        for (size_t i = 0; i < count; i++) {
            expected[i] = next_vote(&batch[i], &round);
        }
        weft_error error;
        require_success(weft_tally_add(found, tally, batch, count, observer, &error), &error);
        for (size_t i = 0; i < count; i++) {
            REQUIRE(found[i] == expected[i], "vote %zu of %zu gets %d in place of %d", i, count,
                    found[i], expected[i]);
        }
        compare_blocks(tally, &round);
        compare_equivocations(tally, &round);
    }
    weft_tally_destroy(tally);
    weft_validator_set_destroy(set);
}

void check_random_signatures(weft_runtime *runtime, size_t count, weft_key_use use)
{
    enum { KEYS = 12, PREPARED = 8, SAMPLES = 48, LONGEST = 5000 };
    const weft_validator *signers = random_validators(KEYS);
    uint8_t keys[2 * PREPARED][WEFT_KEY_SIZE], *text = keep(LONGEST, 1);
    for (size_t i = 0; i < COUNT(keys); i++) {
        memcpy(keys[i], signers[i % PREPARED].key, WEFT_KEY_SIZE);
    }
    for (size_t i = 0; i < LONGEST; i++) {
        text[i] = (uint8_t)random_word();
    }
    weft_signed samples[SAMPLES], *all = keep(count, sizeof *all);
    for (size_t i = 0; i < SAMPLES; i++) {
        static const size_t sizes[] = {0, 1, 47, 48, 175, 176, 177, LONGEST};
        samples[i] = (weft_signed){.message = text,
                                   .size = i < COUNT(sizes) ? sizes[i] : random_between(0, 200)};
        memcpy(samples[i].key, signers[i % KEYS].key, WEFT_KEY_SIZE);
        sign_as(samples[i].signature, i % KEYS, text, samples[i].size);
    }
    bool *expected = keep(count, sizeof *expected), *valid = keep(count, sizeof *valid);
    for (size_t i = 0; i < count; i++) {
        all[i] = RANDOM_ITEM(samples);
        expected[i] = !random_one_in((unsigned)count / 3 + 1);
        all[i].size = expected[i] ? all[i].size : all[i].size ? all[i].size - 1 : 1;
    }
    weft_ed25519 *verifier;
    weft_error error;
    require_success(weft_ed25519_create(&verifier, runtime, *keys, COUNT(keys), use, &error),
                    &error);
    require_success(weft_ed25519_verify(valid, verifier, all, count, NULL, &error), &error);
    REQUIRE(memcmp(valid, expected, count) == 0, "a wrong verdict among %zu", count);
    weft_ed25519_destroy(verifier);
}

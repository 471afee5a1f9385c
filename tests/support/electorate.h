/* Validators whose votes OpenSSL signs, and a plain tally to compare Weft's with. */
#ifndef WEFT_TESTS_SUPPORT_ELECTORATE_H
#define WEFT_TESTS_SUPPORT_ELECTORATE_H

#include "tests/support/check.h"
#include "tests/support/random.h"
#include "weft/votes.h"

/* Their IDs differ only in the last bytes, and their weights are random. */
weft_validator *random_validators(size_t count);

weft_validator_set *set_of(weft_runtime *runtime, const weft_validator *validators, size_t count,
                           weft_key_use use);

/* With the key that random_validators gives to this number. */
void sign_as(uint8_t *signature, size_t number, const uint8_t *message, size_t size);

/* The block's last byte is `block`. */
weft_vote vote_of(const weft_validator *validators, size_t number, uint8_t block,
                  uint32_t preference, const weft_round_rules *rules);

weft_tally *tally_of(weft_validator_set *set, const weft_round_rules *rules, const weft_vote *votes,
                     size_t count);

/* Tallies random votes of every kind, in random batches, and checks each answer after each. */
void check_random_round(weft_runtime *runtime, size_t validators, size_t votes,
                        const weft_observer *observer);

/* Verifies true and false signatures of many lengths, under prepared keys and others. */
void check_random_signatures(weft_runtime *runtime, size_t count, weft_key_use use);

#endif

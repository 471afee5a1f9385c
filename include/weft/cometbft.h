/* CometBFT's commits, headers and light-client rules, for sets of Ed25519 keys. */
#ifndef WEFT_COMETBFT_H
#define WEFT_COMETBFT_H

#include "weft/votes.h"

#define WEFT_COMET_HASH_SIZE 32
#define WEFT_COMET_ADDRESS_SIZE 20
#define WEFT_COMET_MAX_CHAIN_ID 50
#define WEFT_COMET_MAX_APP_HASH 256
#define WEFT_COMET_MAX_SIGN_BYTES 176
#define WEFT_COMET_MAX_POWER (INT64_MAX / 8) /* of a whole set */

typedef struct weft_comet_hash {
    uint8_t bytes[WEFT_COMET_HASH_SIZE];
    bool present;
} weft_comet_hash;

typedef struct weft_comet_block_id {
    weft_comet_hash hash, parts_hash;
    uint32_t parts;
} weft_comet_block_id;

typedef struct weft_comet_time {
    int64_t seconds; /* since 1970 */
    int32_t nanoseconds;
} weft_comet_time;

typedef struct weft_comet_chain {
    char id[WEFT_COMET_MAX_CHAIN_ID + 1]; /* up to a zero */
} weft_comet_chain;

typedef struct weft_comet_validator {
    uint8_t key[WEFT_KEY_SIZE];
    uint8_t address[WEFT_COMET_ADDRESS_SIZE];
    int64_t power;
} weft_comet_validator;

/* In the chain's order. */
typedef struct weft_comet_set {
    const weft_comet_validator *validators;
    size_t count;
} weft_comet_set;

enum { WEFT_COMET_ABSENT = 1, WEFT_COMET_FOR_BLOCK = 2, WEFT_COMET_FOR_NIL = 3 };

typedef struct weft_comet_vote {
    uint8_t signature[WEFT_SIGNATURE_SIZE];
    uint8_t address[WEFT_COMET_ADDRESS_SIZE];
    uint32_t flag;
    weft_comet_time time;
} weft_comet_vote;

typedef struct weft_comet_commit {
    int64_t height;
    int32_t round;
    weft_comet_block_id block_id;
    const weft_comet_vote *votes;
    size_t count;
} weft_comet_commit;

typedef struct weft_comet_header {
    uint64_t block_version, app_version;
    weft_comet_chain chain;
    int64_t height;
    weft_comet_time time;
    weft_comet_block_id last_block_id;
    weft_comet_hash last_commit, data, validators, next_validators, consensus, last_results,
        evidence;
    uint8_t app_hash[WEFT_COMET_MAX_APP_HASH];
    size_t app_hash_size;
    uint8_t proposer[WEFT_COMET_ADDRESS_SIZE];
} weft_comet_header;

/* Writes what the vote signs, at most WEFT_COMET_MAX_SIGN_BYTES, and returns their number. */
WEFT_API size_t weft_comet_sign_bytes(uint8_t *bytes, const weft_comet_chain *chain,
                                      const weft_comet_commit *commit, const weft_comet_vote *vote);

WEFT_API weft_status weft_comet_address(uint8_t *address, const uint8_t *key, weft_error *error);
WEFT_API weft_status weft_comet_set_hash(weft_comet_hash *hash, weft_comet_set set,
                                         weft_error *error);
WEFT_API weft_status weft_comet_header_hash(weft_comet_hash *hash, const weft_comet_header *header,
                                            weft_error *error);

/* Refuses a negative power, and a total above WEFT_COMET_MAX_POWER. */
WEFT_API weft_status weft_comet_total_power(int64_t *total, weft_comet_set set, weft_error *error);

typedef enum weft_comet_rule {
    WEFT_COMET_FULL = 0, /* VerifyCommit: every vote that is present must be valid, nil ones too */
    WEFT_COMET_LIGHT,    /* VerifyCommitLight: the votes for the block, until they are enough */
    WEFT_COMET_TRUSTING  /* VerifyCommitLightTrusting: the same, finding voters by their address */
} weft_comet_rule;

typedef struct weft_comet_check {
    weft_comet_chain chain;
    weft_comet_commit commit;
    weft_comet_set set;
    weft_comet_rule rule;
    weft_threshold threshold;
} weft_comet_check;

typedef enum weft_comet_fault {
    WEFT_COMET_UNCHECKED = 0,
    WEFT_COMET_VALID,
    WEFT_COMET_WRONG_COUNT, /* there is not one vote for each validator */
    WEFT_COMET_UNKNOWN_FLAG,
    WEFT_COMET_WRONG_ADDRESS,
    WEFT_COMET_DOUBLE_VOTE,
    WEFT_COMET_TOO_LITTLE_POWER,
    WEFT_COMET_BAD_SIGNATURE
} weft_comet_fault;

typedef struct weft_comet_verdict {
    weft_comet_fault fault; /* the one that CometBFT would report */
    size_t vote;            /* which is at fault */
    int64_t total_power, needed_power;
    int64_t claimed_power; /* of the votes for the block that the rule looked at */
    int64_t signed_power;  /* of the valid ones among those */
} weft_comet_verdict;

/* Verifies any number of commits as one batch, and gives each its verdict; WEFT_OK says no more
 * than that. `observer` may be NULL. */
WEFT_API weft_status weft_comet_verify(weft_comet_verdict *verdicts, weft_ed25519 *verifier,
                                       const weft_comet_check *checks, size_t count,
                                       const weft_observer *observer, weft_error *error);

/* WEFT_OK for a valid commit, and otherwise WEFT_REJECTED with the fault in words. */
WEFT_API weft_status weft_comet_explain(const weft_comet_verdict *verdict, weft_error *error);

/* WEFT_REJECTED unless the commit is for this very header. It verifies no signature. */
WEFT_API weft_status weft_comet_match(const weft_comet_header *header,
                                      const weft_comet_commit *commit, weft_error *error);

typedef struct weft_comet_trust {
    const weft_comet_header *header;
    /* The header's next validators, or its own. The very next height needs neither. */
    weft_comet_set set;
    weft_comet_time now;
    int64_t period_seconds; /* for which a header is trusted; well below the unbonding period */
    int64_t drift_seconds;  /* by which a header may lie in the future */
    weft_threshold level;   /* all zeros means more than one third, the least that is allowed */
} weft_comet_trust;

/* A light client's step: WEFT_OK if the trusted header vouches for this later one, which its own
 * set has committed. WEFT_REJECTED says why not. */
WEFT_API weft_status weft_comet_follow(weft_ed25519 *verifier, const weft_comet_trust *trusted,
                                       const weft_comet_header *header,
                                       const weft_comet_commit *commit, weft_comet_set set,
                                       weft_error *error);

#endif

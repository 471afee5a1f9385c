/* What the columns of the signature and tally blocks hold. */
#ifndef WEFT_COLUMNS_H
#define WEFT_COLUMNS_H

/* In place of a column's number. */
#define WEFT_NONE 0xffffffffU

/* In place of a message's size: the 16 words that follow are SHA-512(R, key, message). */
#define WEFT_DIGESTED 0xffffffffU

#define WEFT_KEY_WORDS 8
#define WEFT_SIGNATURE_WORDS 16
#define WEFT_COEFFICIENT_WORDS 4

/* Hash tables take keys of up to 16 words, and are salted with two random words for each. */
#define WEFT_MAX_GROUP_WORDS 16
#define WEFT_SALT_WORDS 32

/* A weight is 2 words, low first. A sum is 4 words of weight, then 4 of the weight that prefers. */
#define WEFT_WEIGHT_WORDS 2
#define WEFT_TOTAL_WORDS 4
#define WEFT_SUM_WORDS 8

/* The bits that say which sums have a voter's weight. */
#define WEFT_COUNTED_FOR 1U
#define WEFT_COUNTED_PREFERRING 2U

#endif

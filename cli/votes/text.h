/* Bytes, numbers and times as the vote commands read and write them. Readers say if the text is
 * one.
 */
#ifndef WEFT_CLI_VOTES_TEXT_H
#define WEFT_CLI_VOTES_TEXT_H

#include <jansson.h>

#include "weft/cometbft.h"

/* In either case, with or without 0x. `size` gives the room, and gets the number of bytes. */
bool hex_up_to(uint8_t *bytes, size_t *size, const char *text);
bool hex_exactly(uint8_t *bytes, size_t size, const char *text);

typedef struct hex_text {
    char digits[2 * WEFT_SIGNATURE_SIZE + 1];
} hex_text;

/* CometBFT writes upper case, and vote files lower. */
hex_text upper_hex(const uint8_t *bytes, size_t size);
hex_text lower_hex(const uint8_t *bytes, size_t size);

/* Decimal or 0x, and perhaps with .0 after it. */
bool whole_number(uint64_t *value, const char *text);

/* 2/3, 0.67 or 67%. */
bool exact_share(weft_threshold *share, const char *text);

/* RFC 3339. */
bool moment_of(weft_comet_time *time, const char *text);

/* Such as 14d, 168h or 1h30m. */
bool duration_of(int64_t *seconds, const char *text);

/* A decimal string. */
json_t *total_json(weft_total total);

#endif

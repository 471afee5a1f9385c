/* CometBFT's RPC replies as curl saves them, and the values in them. */
#ifndef WEFT_CLI_VOTES_REPLY_H
#define WEFT_CLI_VOTES_REPLY_H

#include <jansson.h>

#include "weft/cometbft.h"

/* The first failure sticks to it, and later reads give zeros. */
typedef struct reply_reader {
    const char *path;
    const char *part; /* that is being read, for messages */
    weft_status status;
    weft_error *error;
} reply_reader;

/* Calls `read` with the result of each reply in a file, which may hold several or arrays of them.
 */
weft_status reply_read_file(const char *path,
                            void (*read)(reply_reader *reader, json_t *result, void *context),
                            void *context, weft_error *error);

/* Puts the file and the part before the message. */
void reply_fail(reply_reader *reader, weft_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* These read a member of an object. A number may be a string, as CometBFT writes large ones. */
json_t *reply_member(reply_reader *reader, const json_t *object, const char *key, json_type type);
const char *reply_text(reply_reader *reader, const json_t *object, const char *key);
uint64_t reply_number(reply_reader *reader, const json_t *object, const char *key, uint64_t most);
weft_comet_time reply_time(reply_reader *reader, const json_t *object, const char *key);
void reply_base64(reply_reader *reader, uint8_t *bytes, size_t size, const json_t *object,
                  const char *key);

/* Returns the number of bytes, from `least` to `most`. */
size_t reply_hex(reply_reader *reader, uint8_t *bytes, size_t least, size_t most,
                 const json_t *object, const char *key);

#endif

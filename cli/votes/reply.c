#include "cli/votes/reply.h"

#include <ctype.h>
#include <inttypes.h>
#include <openssl/evp.h>
#include <string.h>

#include "cli/input/element.h"
#include "cli/input/file.h"
#include "cli/votes/text.h"

/* Of one reply, or array of them. A commit of 10,000 validators has 3 MiB. */
#define MAX_REPLY_BYTES ((size_t)256 << 20)

void reply_fail(reply_reader *reader, weft_status status, const char *format, ...)
{
    if (!reader->status) {
        char text[sizeof reader->error->message];
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(text, sizeof text, format, arguments);
        va_end(arguments);
        reader->status =
            weft_fail(reader->error, status, "%s: %s%s%s", reader->path,
                      reader->part ? reader->part : "", reader->part ? ": " : "", text);
    }
}

static void refuse(reply_reader *reader, const json_t *object, const char *key, const char *wanted)
{
    const json_t *value = json_object_get(object, key);
    char *text = json_dumps(value, JSON_ENCODE_ANY | JSON_COMPACT);
    reply_fail(reader, WEFT_INVALID, "%s should be %s, and is %s", key, wanted,
               text ? quote(text, strlen(text)).text : "missing");
    free(text);
}

json_t *reply_member(reply_reader *reader, const json_t *object, const char *key, json_type type)
{
    json_t *value = json_object_get(object, key);
    if (value && json_typeof(value) == type) {
        return value;
    }
    refuse(reader, object, key,
           type == JSON_OBJECT  ? "an object"
           : type == JSON_ARRAY ? "a list"
                                : "a string");
    return NULL;
}

const char *reply_text(reply_reader *reader, const json_t *object, const char *key)
{
    const char *text = json_string_value(reply_member(reader, object, key, JSON_STRING));
    return text ? text : "";
}

uint64_t reply_number(reply_reader *reader, const json_t *object, const char *key, uint64_t most)
{
    const json_t *value = json_object_get(object, key);
    uint64_t number = (uint64_t)json_integer_value(value);
    bool read = json_is_string(value) ? whole_number(&number, json_string_value(value))
                                      : json_is_integer(value) && json_integer_value(value) >= 0;
    if (read && number <= most) {
        return number;
    }
    char wanted[64];
    (void)snprintf(wanted, sizeof wanted, "a whole number from 0 to %" PRIu64, most);
    refuse(reader, object, key, wanted);
    return 0;
}

weft_comet_time reply_time(reply_reader *reader, const json_t *object, const char *key)
{
    weft_comet_time time = {0, 0};
    if (!moment_of(&time, reply_text(reader, object, key))) {
        refuse(reader, object, key, "a time such as 2024-05-31T12:00:00.5Z");
    }
    return time;
}

void reply_base64(reply_reader *reader, uint8_t *bytes, size_t size, const json_t *object,
                  const char *key)
{
    const char *text = reply_text(reader, object, key);
    size_t length = (size + 2) / 3 * 4, padding = length / 4 * 3 - size;
    uint8_t padded[WEFT_SIGNATURE_SIZE + 2];
    if (strlen(text) == length && strcspn(text, "=") == length - padding &&
        EVP_DecodeBlock(padded, (const uint8_t *)text, (int)length) == (int)(size + padding)) {
        memcpy(bytes, padded, size);
    } else {
        refuse(reader, object, key,
               size == WEFT_KEY_SIZE ? "32 bytes in base64" : "64 bytes in base64");
    }
}

size_t reply_hex(reply_reader *reader, uint8_t *bytes, size_t least, size_t most,
                 const json_t *object, const char *key)
{
    size_t size = most;
    if (hex_up_to(bytes, &size, reply_text(reader, object, key)) && size >= least) {
        return size;
    }
    char wanted[64];
    (void)snprintf(wanted, sizeof wanted, "%s%zu bytes in hex", least < most ? "up to " : "", most);
    refuse(reader, object, key, wanted);
    return 0;
}

static json_t *result_of(reply_reader *reader, json_t *reply)
{
    reader->part = NULL;
    const json_t *failure = json_object_get(reply, "error");
    if (failure && !json_is_null(failure)) {
        char *text = json_dumps(failure, JSON_ENCODE_ANY | JSON_ENSURE_ASCII);
        reply_fail(reader, WEFT_INVALID, "the node answered with the error %s", text);
        free(text);
    }
    json_t *result = json_object_get(reply, "result");
    return result ? result : reply;
}

static size_t line_at(const char *start, const char *place)
{
    size_t line = 0;
    for (; start < place; start++) {
        line += *start == '\n';
    }
    return line;
}

weft_status reply_read_file(const char *path,
                            void (*read)(reply_reader *reader, json_t *result, void *context),
                            void *context, weft_error *error)
{
    input_file file;
    reply_reader reader = {path, NULL, file_open(&file, path, error), error};
    const char *cursor = reader.status ? NULL : file_text(&file);
    while (!reader.status) {
        size_t left = (size_t)(file.bytes + file.size - cursor);
        json_error_t problem;
        json_t *document = json_loadb(cursor, left < MAX_REPLY_BYTES ? left : MAX_REPLY_BYTES,
                                      JSON_REJECT_DUPLICATES | JSON_DISABLE_EOF_CHECK, &problem);
        if (!document) {
            reader.status = weft_fail(
                error, WEFT_INVALID, "%s:%zu: this is not %s: %s", path,
                line_at(file.bytes, cursor) + (size_t)problem.line,
                left > MAX_REPLY_BYTES ? "a JSON reply within the limit of 256 MiB" : "JSON",
                quote(problem.text, strlen(problem.text)).text);
            break;
        }
        bool several = json_is_array(document);
        for (size_t i = 0; !reader.status && i < (several ? json_array_size(document) : 1); i++) {
            read(&reader, result_of(&reader, several ? json_array_get(document, i) : document),
                 context);
        }
        json_decref(document);
        cursor += problem.position;
        while (cursor < file.bytes + file.size && isspace((unsigned char)*cursor)) {
            cursor++;
        }
        if (cursor == file.bytes + file.size) {
            break;
        }
    }
    file_close(&file);
    return reader.status;
}

/* Cuts the text into tokens, and keeps the place of the first error. */
#include <stdarg.h>

#include "pipelines/stark/air/text/parser.h"

bool weft_text_blame(weft_parser *parser, const char *at)
{
    if (parser->builder->status == WEFT_OK) {
        return true;
    }
    if (!parser->error_at) {
        parser->error_at = at;
    }
    parser->cursor = parser->end;
    parser->token = (weft_token){WEFT_TOKEN_END, parser->end, 0};
    return false;
}

void weft_text_fail(weft_parser *parser, const char *at, const char *format, ...)
{
    weft_error cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    weft_air_builder_fail(parser->builder, WEFT_INVALID, "%s", cause.message);
    weft_text_blame(parser, at);
}

static int shown_length(weft_token token)
{
    return token.length < 40 ? (int)token.length : 40;
}

void weft_text_unexpected(weft_parser *parser, const char *wanted)
{
    weft_token token = parser->token;
    if (token.kind == WEFT_TOKEN_END || token.kind == WEFT_TOKEN_NEWLINE) {
        weft_text_fail(parser, parser->previous_end, "expected %s, but the %s ends", wanted,
                       token.kind == WEFT_TOKEN_END ? "file" : "line");
    } else {
        weft_text_fail(parser, token.start, "expected %s, but found `%.*s`", wanted,
                       shown_length(token), token.start);
    }
}

void weft_text_locate(size_t *line, size_t *column, const weft_parser *parser, const char *at)
{
    *line = *column = 1;
    for (const char *cursor = parser->text; cursor < at; cursor++) {
        *line += *cursor == '\n';
        *column = *cursor == '\n' ? 1 : *column + 1;
    }
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_word_character(char character)
{
    return is_digit(character) || ((character | ' ') >= 'a' && (character | ' ') <= 'z') ||
           character == '_';
}

static const char *skip_blanks(weft_parser *parser)
{
    const char *cursor = parser->cursor;
    while (cursor < parser->end) {
        if (*cursor == ' ' || *cursor == '\t' || *cursor == '\r') {
            cursor++;
        } else if (*cursor == '#') {
            const char *newline = memchr(cursor, '\n', (size_t)(parser->end - cursor));
            cursor = newline ? newline : parser->end;
        } else if (*cursor == '\n' && parser->nesting) {
            parser->line++;
            cursor++;
        } else {
            break;
        }
    }
    return cursor;
}

/* Where a string ends, after its closing quote; or NULL. */
static const char *end_of_string(const weft_parser *parser, const char *start)
{
    const char *stop = start + 1;
    while (stop < parser->end && *stop != '"' && (unsigned char)*stop >= ' ') {
        stop++;
    }
    bool closed = stop < parser->end && *stop == '"';
    return closed && stop - start <= WEFT_TEXT_MAX_STRING + 1 ? stop + 1 : NULL;
}

void weft_text_advance(weft_parser *parser)
{
    parser->previous_end = parser->cursor;
    const char *start = skip_blanks(parser);
    const char *stop = start;
    while (stop < parser->end && is_word_character(*stop)) {
        stop++;
    }
    int kind = WEFT_TOKEN_END;
    if (stop > start) {
        kind = is_digit(*start) ? WEFT_TOKEN_NUMBER : WEFT_TOKEN_NAME;
    } else if (start < parser->end && *start == '"') {
        kind = WEFT_TOKEN_STRING;
        stop = end_of_string(parser, start);
        if (!stop) {
            weft_text_fail(parser, start, "a string must be closed on its line, within %d bytes",
                           WEFT_TEXT_MAX_STRING);
            return;
        }
    } else if (start < parser->end) {
        parser->line += *start == '\n';
        kind = *start == '\n' ? WEFT_TOKEN_NEWLINE : (unsigned char)*start;
        stop++;
    }
    parser->cursor = stop;
    parser->token = (weft_token){kind, start, (size_t)(stop - start)};
    if (kind < ' ' || (kind > '~' && kind < WEFT_TOKEN_END)) {
        weft_text_fail(parser, start,
                       "unexpected byte 0x%02x: outside comments and strings, an AIR is ASCII",
                       (unsigned)kind);
    } else if (kind == WEFT_TOKEN_NAME && parser->token.length > WEFT_TEXT_MAX_NAME) {
        weft_text_fail(parser, start, "a name may have at most %d characters", WEFT_TEXT_MAX_NAME);
    }
}

weft_token weft_text_expect(weft_parser *parser, int kind, const char *wanted)
{
    weft_token token = parser->token;
    if (weft_text_accept(parser, kind)) {
        return token;
    }
    weft_text_unexpected(parser, wanted);
    return parser->token;
}

bool weft_text_accept_word(weft_parser *parser, const char *word)
{
    return weft_token_is(parser->token, word) && weft_text_accept(parser, WEFT_TOKEN_NAME);
}

void weft_text_expect_word(weft_parser *parser, const char *word, const char *wanted)
{
    if (!weft_text_accept_word(parser, word)) {
        weft_text_unexpected(parser, wanted);
    }
}

void weft_text_label(weft_parser *parser, char *label, const char *wanted)
{
    bool quoted = parser->token.kind == WEFT_TOKEN_STRING;
    weft_token token =
        weft_text_expect(parser, quoted ? WEFT_TOKEN_STRING : WEFT_TOKEN_NAME, wanted);
    (void)snprintf(label, WEFT_TEXT_MAX_STRING + 1, "%.*s", (int)token.length - 2 * quoted,
                   token.start + quoted);
}

void weft_text_open(weft_parser *parser, const char *wanted)
{
    parser->nesting++;
    weft_text_expect(parser, '(', wanted);
}

void weft_text_close(weft_parser *parser, const char *wanted)
{
    parser->nesting--;
    weft_text_expect(parser, ')', wanted);
}

uint32_t weft_text_number(weft_parser *parser, const char *what, uint32_t most)
{
    weft_token token = weft_text_expect(parser, WEFT_TOKEN_NUMBER, what);
    bool hexadecimal = token.length > 2 && token.start[0] == '0' && (token.start[1] | ' ') == 'x';
    unsigned base = hexadecimal ? 16 : 10;
    uint64_t value = 0;
    for (size_t index = hexadecimal ? 2 : 0; index < token.length; index++) {
        char character = token.start[index];
        unsigned digit =
            (unsigned)(is_digit(character) ? character - '0' : (character | ' ') - 'a' + 10);
        if (digit >= base) {
            weft_text_fail(parser, token.start, "`%.*s` is not a number", shown_length(token),
                           token.start);
            return 0;
        }
        value = value * base + digit;
        if (value > most) {
            weft_text_fail(parser, token.start, "%.*s is too large: %s here is at most %u",
                           shown_length(token), token.start, what, most);
            return 0;
        }
    }
    return (uint32_t)value;
}

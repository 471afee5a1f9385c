/* The state of the parser, shared by its tokens, symbols, expressions and statements.
 *
 * An error sticks to the builder, and from then on every token is the end of the text. */
#ifndef WEFT_PIPELINES_STARK_AIR_TEXT_PARSER_H
#define WEFT_PIPELINES_STARK_AIR_TEXT_PARSER_H

#include <string.h>

#include "pipelines/stark/air/internal.h"

#define WEFT_TEXT_MAX_NAME 128
#define WEFT_TEXT_MAX_STRING 1024
#define WEFT_TEXT_MAX_RANK 4
#define WEFT_TEXT_MAX_NESTING 1000

/* Any other kind is a character of punctuation. */
enum {
    WEFT_TOKEN_END = 256,
    WEFT_TOKEN_NEWLINE,
    WEFT_TOKEN_NAME,
    WEFT_TOKEN_NUMBER,
    WEFT_TOKEN_STRING
};

typedef struct weft_token {
    int kind;
    const char *start;
    size_t length;
} weft_token;

typedef struct weft_array_shape {
    unsigned rank;
    uint32_t extents[WEFT_TEXT_MAX_RANK];
} weft_array_shape;

typedef struct weft_symbol {
    const char *name; /* where the text declares it */
    uint32_t length;
    weft_expr value; /* the elements of an array are consecutive nodes from here */
    uint32_t shape;  /* of an array, its position in the parser's shapes plus one */
} weft_symbol;

typedef struct weft_parser {
    weft_air_builder *builder;
    const char *text, *cursor, *end;
    weft_token token;
    const char *previous_end; /* of the token before */
    size_t line;              /* of the cursor */
    unsigned nesting;         /* open parentheses, inside which lines run on */
    const char *error_at;
    size_t statement_line;
    weft_air_reader *read;
    void *context;

    weft_symbol *symbols;
    size_t symbol_count, symbol_capacity;
    weft_index symbol_index;
    weft_array_shape *shapes;
    size_t shape_count, shape_capacity;
} weft_parser;

/* Tokens. */

/* Says whether all is well. If the builder has only just failed, puts the blame on `at`. */
bool weft_text_blame(weft_parser *parser, const char *at);

void weft_text_fail(weft_parser *parser, const char *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Fails at the current token, which is not `wanted`. */
void weft_text_unexpected(weft_parser *parser, const char *wanted);

void weft_text_locate(size_t *line, size_t *column, const weft_parser *parser, const char *at);

void weft_text_advance(weft_parser *parser);

/* Takes the current token, or fails unless it is of this kind. */
weft_token weft_text_expect(weft_parser *parser, int kind, const char *wanted);

/* Takes a decimal or hexadecimal number, or fails unless it is at most `most`. */
uint32_t weft_text_number(weft_parser *parser, const char *what, uint32_t most);

/* Takes a name, or the inside of a string, into room for WEFT_TEXT_MAX_STRING bytes and a zero. */
void weft_text_label(weft_parser *parser, char *label, const char *wanted);

/* Each takes a parenthesis of a list, inside which lines run on. */
void weft_text_open(weft_parser *parser, const char *wanted);
void weft_text_close(weft_parser *parser, const char *wanted);

bool weft_text_accept_word(weft_parser *parser, const char *word);
void weft_text_expect_word(weft_parser *parser, const char *word, const char *wanted);

static inline bool weft_text_accept(weft_parser *parser, int kind)
{
    bool found = parser->token.kind == kind;
    if (found) {
        weft_text_advance(parser);
    }
    return found;
}

static inline bool weft_token_is(weft_token token, const char *word)
{
    return token.length == strlen(word) && memcmp(token.start, word, token.length) == 0;
}

/* Symbols. */

/* WEFT_EVERY unless the word is first, last or transition. */
weft_selector weft_text_selector(weft_token word);

/* `shape` is NULL unless the name is that of an array. */
void weft_text_define(weft_parser *parser, weft_token name, weft_expr value,
                      const weft_array_shape *shape);

/* Forgets every name, as a new table begins. */
void weft_text_forget(weft_parser *parser);

/* Takes a name with its indices. */
weft_expr weft_text_reference(weft_parser *parser);

/* Expressions. */

weft_expr weft_text_expression(weft_parser *parser);

/* Statements, each after its keyword. */

/* Has the builder note the statement that has just been read as the origin of what it adds next. */
void weft_text_mark(weft_parser *parser, weft_token keyword);

void weft_text_read_declarations(weft_parser *parser, weft_token keyword);
void weft_text_read_preprocessed(weft_parser *parser, weft_token keyword);
void weft_text_read_periodic(weft_parser *parser, weft_token keyword);
void weft_text_read_lookup(weft_parser *parser, weft_token keyword);

#endif

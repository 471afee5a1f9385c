/* The statements of lookups.
 *
 *     lookup      = role bus interaction
 *                 | "local" ":" role interaction {";" role interaction}
 *                 | "exclusive" bus ["unchecked"] ":" branch {";" branch}
 *     branch      = role interaction "if" expression
 *     interaction = "(" [expression {"," expression}] ")" ["*" ("auto" | expression ["max"
 * number])]
 */
#include <stdlib.h>

#include "pipelines/stark/air/text/parser.h"

typedef struct interactions {
    weft_interaction *items;
    weft_expr *values; /* of all their tuples */
    size_t count, capacity, value_count, value_capacity;
} interactions;

static void read_tuple(weft_parser *parser, interactions *read, weft_interaction *own)
{
    weft_text_open(parser, "`(` and a tuple");
    while (parser->token.kind != ')' && parser->token.kind != WEFT_TOKEN_END) {
        if (own->width) {
            weft_text_expect(parser, ',', "an operator, `,` or `)`");
        }
        weft_expr value = weft_text_expression(parser);
        read->values =
            weft_air_builder_reserve(parser->builder, read->values, &read->value_capacity,
                                     read->value_count + 1, sizeof value);
        if (weft_text_blame(parser, parser->token.start)) {
            read->values[read->value_count++] = value;
            own->width++;
        }
    }
    weft_text_close(parser, "`)`");
}

static void read_count(weft_parser *parser, weft_interaction *own)
{
    const char *start = parser->token.start;
    if (weft_text_accept_word(parser, "auto")) {
        if (own->role != WEFT_PROVIDE) {
            weft_text_fail(parser, start, "only `provide` can have its count made automatically");
        }
        own->role = WEFT_PROVIDE_AUTO;
        return;
    }
    own->count = weft_text_expression(parser);
    start = parser->token.start;
    if (weft_text_accept_word(parser, "max")) {
        own->bound = weft_text_number(parser, "a bound", parser->builder->air->modulus - 1);
        if (own->role == WEFT_PROVIDE || !own->bound) {
            weft_text_fail(parser, start, "a bound is at least 1, and `provide` has none");
        }
    }
}

static void read_interaction(weft_parser *parser, interactions *read, weft_token role, bool flagged)
{
    weft_interaction own = {.role = weft_token_is(role, "send")      ? WEFT_SEND
                                    : weft_token_is(role, "receive") ? WEFT_RECEIVE
                                                                     : WEFT_PROVIDE,
                            .count = weft_air_constant(parser->builder, 1)};
    read_tuple(parser, read, &own);
    if (weft_text_accept(parser, '*')) {
        read_count(parser, &own);
    }
    if (flagged) {
        weft_text_expect_word(parser, "if", "`if` and a flag");
        own.flag = weft_text_expression(parser);
    }
    read->items = weft_air_builder_reserve(parser->builder, read->items, &read->capacity,
                                           read->count + 1, sizeof own);
    if (weft_text_blame(parser, role.start)) {
        read->items[read->count++] = own;
    }
}

/* A line runs on after the colon and after each semicolon. */
static void read_list(weft_parser *parser, interactions *read, bool flagged)
{
    weft_text_expect(parser, ':', "`:`");
    do {
        while (weft_text_accept(parser, WEFT_TOKEN_NEWLINE)) {
        }
        weft_token role = parser->token;
        if (!weft_text_accept_word(parser, "send") && !weft_text_accept_word(parser, "receive")) {
            weft_text_expect_word(parser, "provide", "`send`, `receive` or `provide`");
        }
        read_interaction(parser, read, role, flagged);
    } while (weft_text_accept(parser, ';'));
}

void weft_text_read_lookup(weft_parser *parser, weft_token keyword)
{
    bool local = weft_token_is(keyword, "local");
    bool exclusive = weft_token_is(keyword, "exclusive");
    char bus[WEFT_TEXT_MAX_STRING + 1] = "";
    if (!local) {
        weft_text_label(parser, bus, "the name of a bus");
    }
    bool unchecked = exclusive && weft_text_accept_word(parser, "unchecked");
    interactions read = {0};
    if (local || exclusive) {
        read_list(parser, &read, exclusive);
    } else {
        read_interaction(parser, &read, keyword, false);
    }
    for (size_t i = 0, first = 0; read.values && i < read.count; first += read.items[i++].width) {
        read.items[i].tuple = read.values + first;
    }
    weft_text_mark(parser, keyword);
    if (local) {
        weft_air_local_lookup(parser->builder, read.items, read.count);
    } else if (exclusive) {
        weft_air_exclusive_lookup(parser->builder, bus, read.items, read.count, unchecked);
    } else {
        weft_air_lookup(parser->builder, bus, read.items);
    }
    free(read.items);
    free(read.values);
}

/* Expressions. Only parentheses recurse, so a sum or a product may be of any length.
 *
 *     expression = term {("+" | "-") term}
 *     term       = factor {"*" factor}
 *     factor     = {"-"} atom ["^" number]
 *     atom       = number | reference ["'"] | "(" expression ")"
 */
#include "pipelines/stark/air/text/parser.h"

/* NOLINTBEGIN(misc-no-recursion): the depth is limited. */

static weft_expr parenthesised(weft_parser *parser)
{
    const char *opening = parser->token.start;
    if (parser->nesting == WEFT_TEXT_MAX_NESTING) {
        weft_text_fail(parser, opening,
                       "parentheses nest more than %d deep; name a part with `let`",
                       WEFT_TEXT_MAX_NESTING);
        return (weft_expr){0};
    }
    parser->nesting++;
    weft_text_advance(parser);
    weft_expr inner = weft_text_expression(parser);
    parser->nesting--;
    size_t gap = (size_t)(parser->token.start - parser->previous_end);
    if (parser->token.kind != ')' && memchr(parser->previous_end, '\n', gap)) {
        weft_text_fail(parser, opening, "this `(` is not closed");
    }
    weft_text_expect(parser, ')', "an operator or `)`");
    return inner;
}

static weft_expr atom(weft_parser *parser)
{
    weft_air_builder *builder = parser->builder;
    const char *start = parser->token.start;
    weft_expr value;
    if (parser->token.kind == WEFT_TOKEN_NUMBER) {
        uint32_t largest = builder->air->modulus - 1;
        value = weft_air_constant(builder, weft_text_number(parser, "a constant", largest));
    } else {
        value = parser->token.kind == '(' ? parenthesised(parser) : weft_text_reference(parser);
    }
    while (weft_text_accept(parser, '\'')) {
        value = weft_air_next(builder, value);
        weft_text_blame(parser, start);
    }
    return value;
}

static weft_expr factor(weft_parser *parser)
{
    bool negated = false;
    while (weft_text_accept(parser, '-')) {
        negated = !negated;
    }
    weft_expr value = atom(parser);
    if (weft_text_accept(parser, '^')) {
        uint32_t exponent = weft_text_number(parser, "an integer exponent", UINT32_MAX);
        value = weft_air_pow(parser->builder, value, exponent);
        if (parser->token.kind == '^') {
            weft_text_fail(parser, parser->token.start, "a power of a power needs parentheses");
        }
    }
    return negated ? weft_air_neg(parser->builder, value) : value;
}

static weft_expr term(weft_parser *parser)
{
    weft_expr product = factor(parser);
    while (weft_text_accept(parser, '*')) {
        product = weft_air_mul(parser->builder, product, factor(parser));
    }
    if (parser->token.kind == '/') {
        weft_text_fail(parser, parser->token.start,
                       "there is no division; multiply the other side");
    }
    return product;
}

weft_expr weft_text_expression(weft_parser *parser)
{
    const char *start = parser->token.start;
    weft_expr sum = term(parser);
    while (weft_text_blame(parser, start)) {
        if (weft_text_accept(parser, '+')) {
            sum = weft_air_add(parser->builder, sum, term(parser));
        } else if (weft_text_accept(parser, '-')) {
            sum = weft_air_sub(parser->builder, sum, term(parser));
        } else {
            break;
        }
    }
    return sum;
}

/* NOLINTEND(misc-no-recursion) */

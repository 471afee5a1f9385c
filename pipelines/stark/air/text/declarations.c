/* The statements that declare columns and public values. */
#include <stdlib.h>

#include "pipelines/stark/air/text/parser.h"

typedef weft_expr declarer(weft_air_builder *builder, const char *name);

static weft_array_shape read_shape(weft_parser *parser)
{
    weft_array_shape shape = {0};
    while (weft_text_accept(parser, '[')) {
        const char *start = parser->token.start;
        uint32_t extent = weft_text_number(parser, "a length", WEFT_AIR_MAX_COLUMNS);
        if (extent == 0) {
            weft_text_fail(parser, start, "an array may not be empty");
        } else if (shape.rank == WEFT_TEXT_MAX_RANK) {
            weft_text_fail(parser, start, "an array may have at most %d dimensions",
                           WEFT_TEXT_MAX_RANK);
        } else {
            shape.extents[shape.rank++] = extent;
        }
        weft_text_expect(parser, ']', "`]`");
    }
    return shape;
}

/* Steps to the next element, the last index fastest. False after the last one. */
static bool next_element(uint32_t *indices, const weft_array_shape *shape)
{
    for (unsigned axis = shape->rank; axis-- > 0;) {
        if (++indices[axis] < shape->extents[axis]) {
            return true;
        }
        indices[axis] = 0;
    }
    return false;
}

static void read_declaration(weft_parser *parser, declarer *declare)
{
    weft_token name = weft_text_expect(parser, WEFT_TOKEN_NAME, "a name");
    weft_array_shape shape = read_shape(parser);
    weft_expr first = {(uint32_t)parser->builder->table->info.nodes};
    weft_text_define(parser, name, first, shape.rank ? &shape : NULL);

    uint32_t indices[WEFT_TEXT_MAX_RANK] = {0};
    for (bool more = true; weft_text_blame(parser, name.start) && more;
         more = next_element(indices, &shape)) {
        char spelling[WEFT_TEXT_MAX_NAME + WEFT_TEXT_MAX_RANK * sizeof "[4294967295]"];
        char *end = mempcpy(spelling, name.start, name.length);
        *end = '\0';
        for (unsigned axis = 0; axis < shape.rank; axis++) {
            end += snprintf(end, sizeof "[4294967295]", "[%u]", indices[axis]);
        }
        declare(parser->builder, spelling);
    }
}

static void read_names(weft_parser *parser, declarer *declare, const char *ending)
{
    do {
        read_declaration(parser, declare);
    } while (weft_text_accept(parser, ',') ||
             (parser->token.kind == WEFT_TOKEN_NAME && !weft_token_is(parser->token, ending)));
}

void weft_text_read_declarations(weft_parser *parser, weft_token keyword)
{
    read_names(parser, weft_token_is(keyword, "public") ? weft_air_public : weft_air_column, "");
}

/* Takes `=` and a list of constants, which parentheses may carry over lines. Free the values. */
static weft_trace read_values(weft_parser *parser)
{
    weft_text_expect(parser, '=', "`=`");
    bool enclosed = parser->token.kind == '(';
    if (enclosed) {
        weft_text_open(parser, "`(`");
    }
    uint32_t modulus = parser->builder->air->modulus;
    uint32_t *values = NULL;
    size_t count = 0;
    size_t capacity = 0;
    do {
        bool negated = weft_text_accept(parser, '-');
        uint32_t value = weft_text_number(parser, "a constant", modulus - 1);
        values =
            weft_air_builder_reserve(parser->builder, values, &capacity, count + 1, sizeof value);
        if (weft_text_blame(parser, parser->token.start)) {
            values[count++] = negated && value ? modulus - value : value;
        }
    } while (weft_text_accept(parser, ',') || parser->token.kind == WEFT_TOKEN_NUMBER ||
             parser->token.kind == '-');
    if (enclosed) {
        weft_text_close(parser, "a constant or `)`");
    }
    return (weft_trace){values, count, .columns = 1};
}

void weft_text_read_periodic(weft_parser *parser, weft_token keyword)
{
    (void)keyword;
    weft_token name = weft_text_expect(parser, WEFT_TOKEN_NAME, "a name");
    weft_trace period = read_values(parser);
    char spelling[WEFT_TEXT_MAX_NAME + 1];
    (void)snprintf(spelling, sizeof spelling, "%.*s", (int)name.length, name.start);
    weft_text_define(parser, name,
                     weft_air_periodic(parser->builder, spelling, period.values, period.rows),
                     NULL);
    free((void *)period.values);
}

static void read_file(weft_parser *parser, size_t first)
{
    weft_air_builder *builder = parser->builder;
    const char *start = parser->token.start;
    char path[WEFT_TEXT_MAX_STRING + 1];
    if (parser->token.kind != WEFT_TOKEN_STRING) {
        weft_text_unexpected(parser, "a path in double quotes");
    }
    weft_text_label(parser, path, "a path");
    if (!parser->read) {
        weft_text_fail(parser, start, "this AIR is read without access to files such as \"%s\"",
                       path);
        return;
    }
    const weft_air_names *declared = &builder->table->preprocessed_names;
    size_t count = declared->count - first;
    const char **names = (const char **)calloc(count + 1, sizeof *names);
    if (weft_air_builder_allocated(builder, names != NULL) && weft_text_blame(parser, start)) {
        for (size_t i = 0; i < count; i++) {
            names[i] = builder->air->strings + declared->offsets[first + i];
        }
        weft_trace values = {0};
        weft_air_file file = {path, builder->air->info.field, names, count};
        builder->status = parser->read(&values, parser->context, &file, &builder->error);
        weft_air_fill_preprocessed(builder, &values);
    }
    weft_text_blame(parser, start);
    free((void *)names);
}

void weft_text_read_preprocessed(weft_parser *parser, weft_token keyword)
{
    const weft_air_names *declared = &parser->builder->table->preprocessed_names;
    size_t first = declared->count;
    read_names(parser, weft_air_preprocessed, "from");
    if (parser->token.kind != '=') {
        weft_text_expect_word(parser, "from", "`from \"FILE\"`, or `=` and values");
        read_file(parser, first);
        return;
    }
    if (declared->count != first + 1) {
        weft_text_fail(parser, keyword.start, "a list of values fills one column");
    }
    weft_trace values = read_values(parser);
    weft_air_fill_preprocessed(parser->builder, &values);
    free((void *)values.values);
}

/* Reads an AIR file, a statement to a line. */
#include <stdlib.h>

#include "pipelines/stark/air/text/parser.h"

#define MAX_EXCERPT 80

typedef struct statement {
    const char *keyword;
    void (*read)(weft_parser *parser, weft_token keyword);
    enum { ANY_NUMBER, ONCE_IN_TABLE, ONCE } repeats;
    bool needs_field;
} statement;

static void read_field(weft_parser *parser, weft_token keyword)
{
    (void)keyword;
    for (weft_field field = 0; field < WEFT_FIELD_COUNT; field++) {
        const weft_field_info *known = weft_field_describe(field);
        if (weft_token_is(parser->token, known->name)) {
            parser->builder->air->info.field = field;
            parser->builder->air->modulus = known->modulus;
            weft_text_advance(parser);
            return;
        }
    }
    weft_text_unexpected(parser, "`babybear` or `koalabear`");
}

static void read_witness(weft_parser *parser, weft_token keyword)
{
    (void)keyword;
    if (weft_text_accept_word(parser, "blinded")) {
        weft_air_set_witness_blinded(parser->builder);
    } else {
        weft_text_expect_word(parser, "public", "`public` or `blinded`");
        weft_air_set_witness_public(parser->builder);
    }
}

static void read_table(weft_parser *parser, weft_token keyword)
{
    (void)keyword;
    char name[WEFT_TEXT_MAX_STRING + 1];
    weft_text_label(parser, name, "the name of a table");
    weft_air_begin_table(parser->builder, name);
    weft_text_forget(parser);
}

static void read_open(weft_parser *parser, weft_token keyword)
{
    (void)keyword;
    if (weft_text_accept_word(parser, "preprocessed")) {
        weft_air_open_next_preprocessed_row(parser->builder);
    } else {
        weft_air_open_next_row(parser->builder);
    }
    weft_text_expect_word(parser, "next", "`next`");
}

static void read_lookup_degree(weft_parser *parser, weft_token keyword)
{
    (void)keyword;
    weft_text_expect_word(parser, "degree", "`degree`");
    weft_air_set_lookup_degree(parser->builder,
                               weft_text_number(parser, "a degree", WEFT_AIR_MAX_DEGREE));
}

static void read_rows(weft_parser *parser, weft_token keyword)
{
    (void)keyword;
    weft_air_set_rows(parser->builder, weft_text_number(parser, "a height", UINT32_MAX));
}

static void read_degree(weft_parser *parser, weft_token keyword)
{
    (void)keyword;
    weft_air_set_degree(parser->builder, weft_text_number(parser, "a degree", WEFT_AIR_MAX_DEGREE));
}

static void read_let(weft_parser *parser, weft_token keyword)
{
    (void)keyword;
    weft_token name = weft_text_expect(parser, WEFT_TOKEN_NAME, "a name");
    weft_text_expect(parser, '=', "`=`");
    weft_text_define(parser, name, weft_text_expression(parser), NULL);
}

/* Stores the start of the statement that has just been read, for messages. */
static size_t store_excerpt(weft_parser *parser, const char *start)
{
    char excerpt[MAX_EXCERPT + sizeof " ..."];
    size_t whole = (size_t)(parser->previous_end - start);
    size_t length = 0;
    while (length < whole && length < MAX_EXCERPT && start[length] != '#' &&
           start[length] != '\r' && start[length] != '\n') {
        excerpt[length] = start[length];
        length++;
    }
    const char *end = stpcpy(excerpt + length, length < whole ? " ..." : "");
    return weft_air_store_string(parser->builder, excerpt, (size_t)(end - excerpt));
}

void weft_text_mark(weft_parser *parser, weft_token keyword)
{
    parser->builder->place =
        (weft_air_place){parser->statement_line, store_excerpt(parser, keyword.start)};
}

static void read_constraint(weft_parser *parser, weft_token keyword)
{
    weft_text_expect(parser, ':', "`:`");
    weft_expr left = weft_text_expression(parser);
    weft_text_expect(parser, '=', "an operator or `=`");
    weft_expr right = weft_text_expression(parser);
    weft_text_mark(parser, keyword);
    weft_air_assert(parser->builder, weft_text_selector(keyword), left, right);
}

enum { FIELD_STATEMENT, TABLE_STATEMENT };

static const statement statements[] = {
    [FIELD_STATEMENT] = {"field", read_field, .repeats = ONCE},
    [TABLE_STATEMENT] = {.keyword = "table", .read = read_table},
    {"let", read_let, .needs_field = true},
    {"every", read_constraint, .needs_field = true},
    {"transition", read_constraint, .needs_field = true},
    {"first", read_constraint, .needs_field = true},
    {"last", read_constraint, .needs_field = true},
    {.keyword = "columns", .read = weft_text_read_declarations},
    {.keyword = "public", .read = weft_text_read_declarations},
    {"witness", read_witness, .repeats = ONCE},
    {.keyword = "open", .read = read_open},
    {"degree", read_degree, .repeats = ONCE_IN_TABLE},
    {"lookup", read_lookup_degree, .repeats = ONCE_IN_TABLE},
    {"rows", read_rows, ONCE_IN_TABLE, .needs_field = true},
    {"preprocessed", weft_text_read_preprocessed, .needs_field = true},
    {"periodic", weft_text_read_periodic, .needs_field = true},
    {"send", weft_text_read_lookup, .needs_field = true},
    {"receive", weft_text_read_lookup, .needs_field = true},
    {"provide", weft_text_read_lookup, .needs_field = true},
    {"local", weft_text_read_lookup, .needs_field = true},
    {"exclusive", weft_text_read_lookup, .needs_field = true},
};

#define STATEMENT_COUNT (sizeof statements / sizeof *statements)

static void note_statement(weft_parser *parser, bool seen[STATEMENT_COUNT], size_t index)
{
    const char *start = parser->token.start;
    if (statements[index].repeats && seen[index]) {
        weft_text_fail(parser, start, "`%s` is given twice", statements[index].keyword);
    }
    for (size_t other = 0; index <= TABLE_STATEMENT && other < STATEMENT_COUNT; other++) {
        if (index == FIELD_STATEMENT && seen[other] && statements[other].needs_field) {
            weft_text_fail(parser, start, "`field` must come before `%s`",
                           statements[other].keyword);
        }
        seen[other] &= index != TABLE_STATEMENT || statements[other].repeats != ONCE_IN_TABLE;
    }
    seen[index] = true;
}

static void read_statement(weft_parser *parser, bool seen[STATEMENT_COUNT])
{
    weft_token keyword = parser->token;
    size_t index = 0;
    while (index < STATEMENT_COUNT && !weft_token_is(keyword, statements[index].keyword)) {
        index++;
    }
    if (index == STATEMENT_COUNT) {
        weft_text_unexpected(parser, "a statement (such as field, table, columns, public, let, "
                                     "every, first, last, transition, send or provide)");
        return;
    }
    note_statement(parser, seen, index);
    parser->statement_line = parser->line;
    weft_text_advance(parser);
    statements[index].read(parser, keyword);
    if (weft_text_blame(parser, keyword.start) && parser->token.kind != WEFT_TOKEN_END) {
        weft_text_expect(parser, WEFT_TOKEN_NEWLINE, "the end of the line");
    }
}

static void read_statements(weft_parser *parser)
{
    bool seen[STATEMENT_COUNT] = {false};
    weft_text_advance(parser);
    while (parser->token.kind != WEFT_TOKEN_END) {
        if (!weft_text_accept(parser, WEFT_TOKEN_NEWLINE)) {
            read_statement(parser, seen);
        }
    }
}

weft_status weft_air_parse_with(weft_air **air, const char *text, size_t size, const char *name,
                                weft_air_reader *read, void *context, weft_error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    weft_air_builder *builder = weft_air_begin(WEFT_BABYBEAR);
    if (!builder) {
        return weft_air_finish(air, builder, error);
    }
    name = name ? name : "<air>";
    size = text ? size : 0;
    text = text ? text : "";
    weft_parser parser = {.builder = builder,
                          .text = text,
                          .end = text + size,
                          .line = 1,
                          .read = read,
                          .context = context};
    if (size >= 3 && memcmp(text, byte_order_mark, 3) == 0) {
        parser.text += 3;
    }
    parser.cursor = parser.text;
    builder->air->file_name = weft_air_store_string(builder, name, strlen(name));
    read_statements(&parser);
    weft_text_forget(&parser);
    free(parser.symbols);
    free(parser.shapes);

    weft_error cause;
    weft_status status = weft_air_finish(air, builder, &cause);
    if (status == WEFT_OK) {
        return WEFT_OK;
    }
    size_t line;
    size_t column;
    weft_text_locate(&line, &column, &parser, parser.error_at ? parser.error_at : parser.text);
    return weft_fail(error, status, "%s:%zu:%zu: %s", name, line, column, cause.message);
}

weft_status weft_air_parse(weft_air **air, const char *text, size_t size, const char *name,
                           weft_error *error)
{
    return weft_air_parse_with(air, text, size, name, NULL, NULL, error);
}

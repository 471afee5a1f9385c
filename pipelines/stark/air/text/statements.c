/* Reads an AIR file, a statement to a line. */
#include <stdlib.h>

#include "pipelines/stark/air/text/parser.h"

#define MAX_EXCERPT 80

typedef struct statement {
    const char *keyword;
    void (*read)(weft_parser *parser, weft_token keyword);
    bool once;
    bool needs_field;
} statement;

static void expect_word(weft_parser *parser, const char *word, const char *wanted)
{
    if (!weft_token_is(parser->token, word)) {
        weft_text_unexpected(parser, wanted);
    }
    weft_text_advance(parser);
}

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
    expect_word(parser, "public", "`public`");
    weft_air_set_witness_public(parser->builder);
}

static void read_open(weft_parser *parser, weft_token keyword)
{
    (void)keyword;
    expect_word(parser, "next", "`next`");
    weft_air_open_next_row(parser->builder);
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

static void read_declaration(weft_parser *parser,
                             weft_expr (*declare)(weft_air_builder *, const char *))
{
    weft_token name = weft_text_expect(parser, WEFT_TOKEN_NAME, "a name");
    weft_array_shape shape = read_shape(parser);
    weft_expr first = {(uint32_t)parser->builder->air->info.nodes};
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

static void read_declarations(weft_parser *parser, weft_token keyword)
{
    do {
        read_declaration(parser,
                         weft_token_is(keyword, "public") ? weft_air_public : weft_air_column);
    } while (weft_text_accept(parser, ',') || parser->token.kind == WEFT_TOKEN_NAME);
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

static void read_constraint(weft_parser *parser, weft_token keyword)
{
    size_t line = parser->line;
    weft_text_expect(parser, ':', "`:`");
    weft_expr left = weft_text_expression(parser);
    weft_text_expect(parser, '=', "an operator or `=`");
    weft_expr right = weft_text_expression(parser);
    weft_air_assert(parser->builder, weft_text_selector(keyword), left, right);
    if (weft_text_blame(parser, keyword.start)) {
        weft_air *air = parser->builder->air;
        weft_air_origin *origin = &air->origins[air->info.constraints - 1];
        origin->line = line;
        origin->excerpt = store_excerpt(parser, keyword.start);
    }
}

static void refuse(weft_parser *parser, weft_token keyword)
{
    weft_text_fail(parser, keyword.start,
                   "`%.*s` is not supported: an AIR is one table, without lookups and without "
                   "preprocessed or periodic columns",
                   (int)keyword.length, keyword.start);
}

enum { FIELD_STATEMENT = 0 };

static const statement statements[] = {
    [FIELD_STATEMENT] = {"field", read_field, .once = true},
    {"let", read_let, .needs_field = true},
    {"every", read_constraint, .needs_field = true},
    {"transition", read_constraint, .needs_field = true},
    {"first", read_constraint, .needs_field = true},
    {"last", read_constraint, .needs_field = true},
    {.keyword = "columns", .read = read_declarations},
    {.keyword = "public", .read = read_declarations},
    {"witness", read_witness, .once = true},
    {"open", read_open, .once = true},
    {"degree", read_degree, .once = true},
    {"rows", read_rows, .once = true, .needs_field = true},
    {.keyword = "table", .read = refuse},
    {.keyword = "preprocessed", .read = refuse},
    {.keyword = "periodic", .read = refuse},
    {.keyword = "send", .read = refuse},
    {.keyword = "receive", .read = refuse},
    {.keyword = "provide", .read = refuse},
};

#define STATEMENT_COUNT (sizeof statements / sizeof *statements)

static void read_statement(weft_parser *parser, bool seen[STATEMENT_COUNT])
{
    weft_token keyword = parser->token;
    size_t index = 0;
    while (index < STATEMENT_COUNT && !weft_token_is(keyword, statements[index].keyword)) {
        index++;
    }
    if (index == STATEMENT_COUNT) {
        weft_text_unexpected(parser, "a statement (field, witness, columns, public, rows, degree, "
                                     "open, let, every, first, last or transition)");
        return;
    }
    const statement *found = &statements[index];
    if (found->once && seen[index]) {
        weft_text_fail(parser, keyword.start, "`%s` is given twice", found->keyword);
    } else if (found->needs_field && !seen[FIELD_STATEMENT]) {
        weft_text_fail(parser, keyword.start,
                       "`field babybear` or `field koalabear` must come before `%s`",
                       found->keyword);
    }
    seen[index] = true;
    weft_text_advance(parser);
    found->read(parser, keyword);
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
    if (!seen[FIELD_STATEMENT]) {
        weft_text_fail(parser, parser->text, "the AIR has no `field` statement");
    }
}

weft_status weft_air_parse(weft_air **air, const char *text, size_t size, const char *name,
                           weft_error *error)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    weft_air_builder *builder = weft_air_begin(WEFT_BABYBEAR);
    if (!builder) {
        return weft_air_finish(air, builder, error);
    }
    name = name ? name : "<air>";
    size = text ? size : 0;
    text = text ? text : "";
    weft_parser parser = {.builder = builder, .text = text, .end = text + size, .line = 1};
    if (size >= 3 && memcmp(text, byte_order_mark, 3) == 0) {
        parser.text += 3;
    }
    parser.cursor = parser.text;
    builder->air->file_name = weft_air_store_string(builder, name, strlen(name));
    read_statements(&parser);
    free(parser.symbols);
    free(parser.symbol_index.slots);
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

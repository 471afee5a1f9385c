/* The names of columns, public values and subexpressions, which share a table's scope. */
#include <stdlib.h>

#include "pipelines/stark/air/text/parser.h"

/* Exporters number their names, and mostly use recent ones. So names that differ only in a last
 * digit get neighbouring slots. */
static uint32_t hash_name(weft_token name)
{
    uint64_t hash = 0;
    for (size_t index = 0; index < name.length; index++) {
        hash = weft_index_mix(hash, 0) + (unsigned char)name.start[index];
    }
    return (uint32_t)hash;
}

/* The name's slot, or the free one where it would go. The index must not be empty. */
static weft_index_slot *find(const weft_parser *parser, weft_token name, uint32_t hash)
{
    weft_index_slot *slot = NULL;
    while ((slot = weft_index_probe(&parser->symbol_index, hash, slot))->entry) {
        const weft_symbol *symbol = &parser->symbols[slot->entry - 1];
        if (symbol->length == name.length && memcmp(symbol->name, name.start, name.length) == 0) {
            break;
        }
    }
    return slot;
}

weft_selector weft_text_selector(weft_token word)
{
    if (weft_token_is(word, "first")) {
        return WEFT_FIRST;
    }
    if (weft_token_is(word, "last")) {
        return WEFT_LAST;
    }
    return weft_token_is(word, "transition") ? WEFT_TRANSITION : WEFT_EVERY;
}

/* WEFT_EVERY unless the name is is_first, is_last or is_transition. */
static weft_selector selector_named(weft_token name)
{
    if (name.length < 3 || memcmp(name.start, "is_", 3) != 0) {
        return WEFT_EVERY;
    }
    return weft_text_selector((weft_token){name.kind, name.start + 3, name.length - 3});
}

static bool make_room(weft_parser *parser)
{
    weft_symbol *symbols = weft_array_reserve(parser->symbols, &parser->symbol_capacity,
                                              parser->symbol_count + 1, sizeof *symbols);
    weft_array_shape *shapes = weft_array_reserve(parser->shapes, &parser->shape_capacity,
                                                  parser->shape_count + 1, sizeof *shapes);
    parser->symbols = symbols ? symbols : parser->symbols;
    parser->shapes = shapes ? shapes : parser->shapes;
    return symbols && shapes && weft_index_reserve(&parser->symbol_index, parser->symbol_count + 1);
}

void weft_text_define(weft_parser *parser, weft_token name, weft_expr value,
                      const weft_array_shape *shape)
{
    if (selector_named(name) != WEFT_EVERY) {
        weft_text_fail(parser, name.start, "`%.*s` is the name of a selector", (int)name.length,
                       name.start);
    } else if (parser->symbol_count == WEFT_AIR_MAX_NODES) {
        weft_text_fail(parser, name.start, "an AIR may have at most %u names", WEFT_AIR_MAX_NODES);
    }
    weft_air_builder_allocated(parser->builder, make_room(parser));
    if (!weft_text_blame(parser, name.start)) {
        return;
    }
    uint32_t hash = hash_name(name);
    weft_index_slot *slot = find(parser, name, hash);
    if (slot->entry) {
        size_t line;
        size_t column;
        weft_text_locate(&line, &column, parser, parser->symbols[slot->entry - 1].name);
        weft_text_fail(parser, name.start, "`%.*s` is already declared on line %zu",
                       (int)name.length, name.start, line);
        return;
    }
    if (shape) {
        parser->shapes[parser->shape_count++] = *shape;
    }
    parser->symbols[parser->symbol_count++] = (weft_symbol){
        name.start, (uint32_t)name.length, value, shape ? (uint32_t)parser->shape_count : 0};
    *slot = (weft_index_slot){hash, (uint32_t)parser->symbol_count};
}

void weft_text_forget(weft_parser *parser)
{
    free(parser->symbol_index.slots);
    parser->symbol_index = (weft_index){0};
    parser->symbol_count = parser->shape_count = 0;
}

/* Takes the indices that follow a name, and returns the element's offset. */
static uint32_t take_indices(weft_parser *parser, weft_token name, const weft_array_shape *shape)
{
    uint32_t offset = 0;
    unsigned taken = 0;
    for (; taken < shape->rank && weft_text_accept(parser, '['); taken++) {
        uint32_t extent = shape->extents[taken];
        offset = offset * extent + weft_text_number(parser, "an index", extent - 1);
        weft_text_expect(parser, ']', "`]`");
    }
    if (shape->rank == 0 && parser->token.kind == '[') {
        weft_text_fail(parser, name.start, "`%.*s` is not an array", (int)name.length, name.start);
    } else if (taken < shape->rank || parser->token.kind == '[') {
        weft_text_fail(parser, name.start, "`%.*s` is an array that takes %u %s", (int)name.length,
                       name.start, shape->rank, shape->rank == 1 ? "index" : "indices");
    }
    return offset;
}

weft_expr weft_text_reference(weft_parser *parser)
{
    static const weft_array_shape scalar = {0};
    weft_token name = weft_text_expect(parser, WEFT_TOKEN_NAME, "a name, a number or `(`");
    uint32_t entry = parser->symbol_count ? find(parser, name, hash_name(name))->entry : 0;
    if (entry) {
        const weft_symbol *symbol = &parser->symbols[entry - 1];
        const weft_array_shape *shape =
            symbol->shape ? &parser->shapes[symbol->shape - 1] : &scalar;
        return (weft_expr){symbol->value.node + take_indices(parser, name, shape)};
    }
    weft_selector selector = selector_named(name);
    if (selector == WEFT_EVERY) {
        weft_text_fail(parser, name.start, "`%.*s` is not declared before this line",
                       (int)name.length, name.start);
    }
    return weft_air_selector(parser->builder, selector);
}

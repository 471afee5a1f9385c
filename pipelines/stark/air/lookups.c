/* Buses and interactions, and the order and the numbers that Plonky3 gives them. */
#include <stdlib.h>
#include <string.h>

#include "kernels/bits.h"
#include "pipelines/stark/air/internal.h"

#define MAX_BUSES 4096U
#define NO_BUS SIZE_MAX

static size_t add_bus(weft_air_builder *builder, bus_kind kind, const char *name, size_t width)
{
    weft_air *air = builder->air;
    air->buses = weft_air_builder_reserve(builder, air->buses, &builder->bus_capacity,
                                          air->bus_count + 1, sizeof *air->buses);
    size_t stored = weft_air_store_string(builder, name, strlen(name));
    if (!weft_air_below_limit(builder, air->bus_count, MAX_BUSES, "buses and local lookups")) {
        return NO_BUS;
    }
    air->buses[air->bus_count] =
        (air_bus){kind, stored, width, .first_table = air->info.tables - 1};
    air->widest_tuple = size_max(air->widest_tuple, width);
    air->info.batched = true;
    return air->bus_count++;
}

static size_t find_bus(weft_air_builder *builder, const char *name, size_t width)
{
    weft_air *air = builder->air;
    for (size_t index = 0; index < air->bus_count; index++) {
        air_bus *bus = &air->buses[index];
        if (bus->kind == BUS_NAMED && strcmp(air->strings + bus->name, name) == 0) {
            bus->shared |= bus->first_table != air->info.tables - 1;
            return index;
        }
    }
    return add_bus(builder, BUS_NAMED, name, width);
}

static void assert_bit(weft_air_builder *builder, weft_expr value)
{
    weft_expr less = weft_air_sub(builder, value, weft_air_constant(builder, 1));
    weft_air_assert(builder, WEFT_EVERY, weft_air_mul(builder, value, less), (weft_expr){0});
}

/* Without a bound, counts of 1 and -1 would cancel, and so would p counts of 1. */
static uint32_t bound_count(weft_air_builder *builder, const weft_interaction *given)
{
    if (given->role >= WEFT_PROVIDE || given->bound) {
        return given->role < WEFT_PROVIDE ? given->bound : 0;
    }
    weft_air_side count = weft_air_side_of(builder, given->count);
    if (count.is_constant) {
        return (uint32_t)size_min(count.value, builder->air->modulus - count.value);
    }
    assert_bit(builder, given->count);
    return 1;
}

/* Plonky3's prover would take a selector in a lookup for 0 or 1, and its verifier would not. */
static bool accept_value(weft_air_builder *builder, weft_expr value)
{
    if (weft_air_usable(builder, value) && builder->table->draft.notes[value.node].selects) {
        weft_air_builder_fail(builder, WEFT_INVALID,
                              "a lookup may not use is_first, is_last or is_transition, which are "
                              "not 1 where they are not 0; use a column instead");
    }
    return !weft_air_builder_failed(builder);
}

static bool accept_interaction(weft_air_builder *builder, const weft_interaction *given, size_t bus,
                               bool exclusive)
{
    const air_bus *own = &builder->air->buses[bus];
    if (given->role > WEFT_PROVIDE_AUTO || (given->width && !given->tuple) ||
        given->width > WEFT_AIR_MAX_TUPLE) {
        weft_air_builder_fail(builder, WEFT_INVALID,
                              "an interaction needs a role, and a tuple of at most %u values",
                              WEFT_AIR_MAX_TUPLE);
        return false;
    }
    if (given->width != own->width) {
        weft_air_builder_fail(builder, WEFT_INVALID,
                              "this tuple has %zu values, but the first on its bus has %zu",
                              given->width, own->width);
    }
    if (exclusive && given->role == WEFT_PROVIDE_AUTO) {
        weft_air_builder_fail(builder, WEFT_INVALID, "an exclusive lookup has no automatic count");
    }
    for (size_t index = 0; index < given->width; index++) {
        accept_value(builder, given->tuple[index]);
    }
    return accept_value(builder, given->count) && accept_value(builder, given->flag) &&
           weft_air_below_limit(builder, builder->interactions++, WEFT_AIR_MAX_INTERACTIONS,
                                "interactions");
}

static void add_interaction(weft_air_builder *builder, const weft_interaction *given,
                            air_interaction made)
{
    if (!accept_interaction(builder, given, made.bus, made.exclusive)) {
        return;
    }
    weft_table *table = builder->table;
    table->interactions =
        weft_air_builder_reserve(builder, table->interactions, &table->draft.interaction_capacity,
                                 table->info.interactions + 1, sizeof made);
    made.role = given->role;
    made.bound = bound_count(builder, given);
    made.place = builder->place;
    weft_expr count = given->role == WEFT_SEND ? given->count : weft_air_neg(builder, given->count);
    uint32_t *tuple =
        weft_air_builder_failed(builder) ? NULL : calloc(given->width + 1, sizeof *tuple);
    if (weft_air_builder_allocated(builder, tuple)) {
        for (size_t index = 0; index < given->width; index++) {
            tuple[index] = given->tuple[index].node;
        }
        made.term =
            (weft_term){tuple, given->width, count.node, made.exclusive ? given->flag.node : 0};
        table->interactions[table->info.interactions++] = made;
        builder->air->buses[made.bus].counted |= given->role == WEFT_PROVIDE_AUTO;
    }
}

static void add_lookup(weft_air_builder *builder, const char *name, const weft_interaction *given,
                       size_t count, bool local, bool exclusive)
{
    if (!given || !count || !name) {
        weft_air_builder_fail(builder, WEFT_INVALID, "a lookup needs a bus and an interaction");
        return;
    }
    if (weft_air_builder_failed(builder)) {
        return;
    }
    air_interaction common = {
        .bus = local ? add_bus(builder, BUS_LOCAL, name, given->width)
                     : find_bus(builder, name, given->width),
        .lookup = builder->table->info.interactions,
        .exclusive = exclusive,
    };
    for (size_t index = 0; index < count && !weft_air_builder_failed(builder); index++) {
        add_interaction(builder, &given[index], common);
    }
}

void weft_air_lookup(weft_air_builder *builder, const char *bus,
                     const weft_interaction *interaction)
{
    add_lookup(builder, bus, interaction, 1, false, false);
}

void weft_air_local_lookup(weft_air_builder *builder, const weft_interaction *interactions,
                           size_t count)
{
    add_lookup(builder, "", interactions, count, true, false);
}

void weft_air_exclusive_lookup(weft_air_builder *builder, const char *bus,
                               const weft_interaction *interactions, size_t count,
                               bool flags_are_constrained)
{
    add_lookup(builder, bus, interactions, count, false, true);
    if (flags_are_constrained || weft_air_builder_failed(builder)) {
        return;
    }
    weft_expr sum = {0};
    for (size_t index = 0; index < count; index++) {
        assert_bit(builder, interactions[index].flag);
        sum = weft_air_add(builder, sum, interactions[index].flag);
    }
    assert_bit(builder, sum);
}

static weft_expr add_column(weft_air_builder *builder, const char *name)
{
    builder->table->info.added_columns++;
    return weft_air_column(builder, name);
}

/* Says whether the table has an interaction on a named bus. */
static bool add_counts(weft_air_builder *builder)
{
    weft_table *table = builder->table;
    bool named = false;
    for (size_t index = 0; index < table->info.interactions; index++) {
        air_interaction *own = &table->interactions[index];
        named |= builder->air->buses[own->bus].kind == BUS_NAMED;
        if (own->role == WEFT_PROVIDE_AUTO) {
            own->column = table->info.added_columns;
            own->term.count = weft_air_neg(builder, add_column(builder, "auto")).node;
        }
    }
    return named;
}

/* No soundness rests on this bus, so its count needs no bound. Its denominators differ from those
 * of every other bus, so it can cancel nothing there. */
static void add_blinding(weft_air_builder *builder, size_t bus)
{
    weft_expr tuple[BLINDING_WIDTH];
    for (size_t index = 0; index < BLINDING_WIDTH; index++) {
        tuple[index] = add_column(builder, "blinding");
    }
    weft_interaction passed = {WEFT_SEND, tuple, BLINDING_WIDTH, add_column(builder, "blinding"),
                               .bound = 1};
    weft_table *table = builder->table;
    add_interaction(builder, &passed,
                    (air_interaction){.bus = bus, .lookup = table->info.interactions});
    if (!weft_air_builder_failed(builder)) {
        table->interactions[table->info.interactions - 1].bound = 0;
        table->contents.blinded = true;
    }
}

void weft_air_add_columns(weft_air_builder *builder)
{
    weft_air *air = builder->air;
    bool shared = false;
    for (size_t index = 0; index < air->bus_count; index++) {
        shared |= air->buses[index].shared;
    }
    builder->place = (weft_air_place){0};
    size_t bus = shared && !air->info.witness_public && !air->blinds_itself
                     ? add_bus(builder, BUS_BLINDING, "blinding", BLINDING_WIDTH)
                     : NO_BUS;
    for (size_t index = 0; index < air->info.tables && !weft_air_builder_failed(builder); index++) {
        builder->table = air->tables[index];
        if (add_counts(builder) && bus != NO_BUS) {
            add_blinding(builder, bus);
        }
    }
}

static int compare_ranks(const void *one, const void *other)
{
    size_t first = ((const air_interaction *)one)->rank;
    size_t second = ((const air_interaction *)other)->rank;
    return (first > second) - (first < second);
}

/* Local lookups come first, then exclusive ones, then the others bus by bus. Buses are numbered as
 * they then appear. */
void weft_air_sort_lookups(weft_air_builder *builder, uint32_t *numbered_buses)
{
    weft_table *table = builder->table;
    air_bus *buses = builder->air->buses;
    size_t count = table->info.interactions;
    size_t *groups = calloc(builder->air->bus_count + 1, sizeof *groups);
    if (!weft_air_builder_allocated(builder, groups)) {
        return;
    }
    for (size_t index = 0; index < count; index++) {
        air_interaction *own = &table->interactions[index];
        size_t group = own->exclusive;
        if (buses[own->bus].kind != BUS_LOCAL && !own->exclusive) {
            group = groups[own->bus] = groups[own->bus] ? groups[own->bus] : 2 + index;
        }
        own->rank = group * count + index;
    }
    free(groups);
    if (count) {
        qsort(table->interactions, count, sizeof *table->interactions, compare_ranks);
    }
    for (size_t index = 0; index < count; index++) {
        air_bus *bus = &buses[table->interactions[index].bus];
        bus->number = bus->number ? bus->number : ++*numbered_buses;
    }
}

void weft_air_group_lookups(weft_air_builder *builder)
{
    weft_table *table = builder->table;
    size_t count = table->info.interactions;
    if (!count) {
        return;
    }
    table->terms = calloc(count, sizeof *table->terms);
    table->lookups = calloc(count, sizeof *table->lookups);
    if (!weft_air_builder_allocated(builder, table->terms && table->lookups)) {
        return;
    }
    uint64_t bound = 0;
    for (size_t index = 0; index < count; index++) {
        const air_interaction *own = &table->interactions[index];
        table->terms[index] = own->term;
        if (!index || own->lookup != own[-1].lookup) {
            table->lookups[table->lookup_count++] = (weft_fraction){
                &table->terms[index], 0, builder->air->buses[own->bus].number - 1, own->exclusive};
            table->bounds += bound;
            bound = 0;
        }
        table->lookups[table->lookup_count - 1].count++;
        bound = own->exclusive ? size_max(bound, own->bound) : bound + own->bound;
    }
    table->bounds += bound;
}

/* Counting the tuples on a bus exactly: for automatic counts, and to name one that is left over. */
#include <stdlib.h>
#include <string.h>

#include "pipelines/stark/air/internal.h"

#define MAX_SHOWN_VALUES 32

/* An interaction on one row. */
typedef struct event {
    const table_values *values;
    const air_interaction *interaction;
    size_t row;
    const uint32_t *tuple;
    uint32_t count;
} event;

typedef struct tally {
    const weft_air *air;
    const table_values *values;
    size_t bus, width;
    uint32_t *entries; /* each a net count and a tuple */
    size_t count, capacity;
    weft_index index;
    weft_error *error;
} tally;

/* Any status but WEFT_OK ends the walk. */
typedef weft_status visitor(tally *self, const event *seen);

/* A set of roles. */
#define ROLE(role) (1U << (role))
#define ALL_ROLES (ROLE(WEFT_PROVIDE_AUTO + 1) - 1)

static weft_status out_of_memory(const tally *self)
{
    return weft_fail(self->error, WEFT_EXHAUSTED, "out of memory while counting a bus's tuples");
}

/* Lists the chosen interactions, then in descending order the nodes that they read. `marks` starts
 * as zeros. Returns the number of the interactions, and sets `end` to that of both. */
static size_t list_work(uint32_t *list, size_t *end, uint32_t *marks, const weft_table *table,
                        size_t bus, unsigned roles)
{
    size_t count = 0;
    for (uint32_t index = 0; index < table->info.interactions; index++) {
        const air_interaction *own = &table->interactions[index];
        if (own->bus == bus && ROLE(own->role) & roles) {
            list[count++] = index;
            marks[own->term.count] = marks[own->term.flag] = 1;
            for (size_t i = 0; i < own->term.width; i++) {
                marks[own->term.tuple[i]] = 1;
            }
        }
    }
    *end = count;
    for (size_t index = count ? table->info.nodes : 0; index--;) {
        weft_node node = table->nodes[index];
        if (marks[index] && weft_node_has_operands(node)) {
            marks[node.left] = marks[node.right] = 1;
        }
        list[*end] = (uint32_t)index;
        *end += marks[index];
    }
    return count;
}

static weft_status walk_table(tally *self, const table_values *values, unsigned roles,
                              visitor *visit)
{
    const weft_table *table = values->table;
    uint32_t modulus = self->air->modulus;
    uint32_t *nodes = calloc(2 * table->info.nodes + table->info.interactions + 1, sizeof *nodes);
    if (!nodes) {
        return out_of_memory(self);
    }
    uint32_t *list = nodes + table->info.nodes;
    size_t end;
    size_t count = list_work(list, &end, nodes, table, self->bus, roles);
    uint32_t tuple[WEFT_AIR_MAX_TUPLE];
    weft_status status = WEFT_OK;
    for (size_t row = 0; count && row < values->trace->rows && !status; row++) {
        for (size_t at = end; at-- > count;) {
            weft_node node = table->nodes[list[at]];
            nodes[list[at]] =
                weft_node_has_operands(node)
                    ? weft_node_apply(node.operation, nodes[node.left], nodes[node.right], modulus)
                    : weft_leaf_value(values, row, node);
        }
        for (size_t at = 0; at < count && !status; at++) {
            const air_interaction *own = &table->interactions[list[at]];
            event seen = {values, own, row, tuple, nodes[own->term.count]};
            if (own->exclusive) {
                seen.count =
                    weft_node_apply(WEFT_NODE_MUL, seen.count, nodes[own->term.flag], modulus);
            }
            for (size_t i = 0; i < self->width; i++) {
                tuple[i] = nodes[own->term.tuple[i]];
            }
            status = visit(self, &seen);
        }
    }
    free(nodes);
    return status;
}

static weft_status walk(tally *self, unsigned roles, visitor *visit)
{
    weft_status status = WEFT_OK;
    for (size_t t = 0; t < self->air->info.tables && !status; t++) {
        if (self->values[t].table->info.interactions) {
            status = walk_table(self, &self->values[t], roles, visit);
        }
    }
    return status;
}

static uint32_t *entry_at(const tally *self, size_t position)
{
    return self->entries + position * (self->width + 1);
}

/* The tuple's slot, or the free one where it would go. The address of the tally, which differs from
 * run to run, keeps a trace from being made to collide. */
static weft_index_slot *find_slot(const tally *self, const uint32_t *tuple)
{
    uint64_t state = (uintptr_t)self;
    for (size_t i = 0; i < self->width; i++) {
        state = weft_index_mix(state, tuple[i]);
    }
    weft_index_slot *slot = NULL;
    do {
        slot = weft_index_probe(&self->index, (uint32_t)state, slot);
    } while (slot->entry &&
             memcmp(entry_at(self, slot->entry - 1) + 1, tuple, self->width * sizeof *tuple) != 0);
    slot->hash = (uint32_t)state;
    return slot;
}

static uint32_t *find_count(const tally *self, const uint32_t *tuple)
{
    uint32_t entry = self->count ? find_slot(self, tuple)->entry : 0;
    return entry ? entry_at(self, entry - 1) : NULL;
}

static weft_status add_count(tally *self, const event *seen)
{
    if (!seen->count) {
        return WEFT_OK;
    }
    uint32_t *count = find_count(self, seen->tuple);
    if (count) {
        *count = weft_node_apply(WEFT_NODE_ADD, *count, seen->count, self->air->modulus);
        return WEFT_OK;
    }
    uint32_t *moved = weft_array_reserve(self->entries, &self->capacity, self->count + 1,
                                         (self->width + 1) * sizeof *moved);
    self->entries = moved ? moved : self->entries;
    if (!moved || self->count >= INT32_MAX || !weft_index_reserve(&self->index, self->count + 1)) {
        return out_of_memory(self);
    }
    count = entry_at(self, self->count);
    *count = seen->count;
    memcpy(count + 1, seen->tuple, self->width * sizeof *count);
    find_slot(self, seen->tuple)->entry = (uint32_t)++self->count;
    return WEFT_OK;
}

/* The first row that provides a tuple takes all of its count. */
static weft_status take_count(tally *self, const event *seen)
{
    uint32_t *count = find_count(self, seen->tuple);
    if (count) {
        seen->values->added[seen->interaction->column * seen->values->trace->rows + seen->row] =
            *count;
        *count = 0;
    }
    return WEFT_OK;
}

static weft_status name_leftover(tally *self, const event *seen)
{
    const uint32_t *net = seen->count ? find_count(self, seen->tuple) : NULL;
    if (!net || !*net) {
        return WEFT_OK;
    }
    const weft_air *air = self->air;
    const air_bus *bus = &air->buses[self->bus];
    const weft_table *table = seen->values->table;
    weft_error text;
    weft_fail(&text, WEFT_REJECTED, "%s%.128s is unbalanced: the tuple (",
              bus->kind == BUS_LOCAL ? "a local lookup" : "bus ", air->strings + bus->name);
    for (size_t i = 0; i < self->width && i < MAX_SHOWN_VALUES; i++) {
        weft_fail(&text, WEFT_REJECTED, "%s%s%u", text.message, i ? ", " : "", seen->tuple[i]);
    }
    bool sent = *net <= air->modulus / 2;
    uint32_t excess = sent ? *net : air->modulus - *net;
    weft_fail(&text, WEFT_REJECTED, "%s%s) on row %zu%s%s is %s %u time%s more than it is %s",
              text.message, self->width > MAX_SHOWN_VALUES ? ", ..." : "", seen->row,
              table->name ? " of table " : "", table->info.name,
              sent ? "sent" : "received or provided", excess, excess == 1 ? "" : "s",
              sent ? "received or provided" : "sent");
    weft_air_locate(&text, air, seen->interaction->place);
    return weft_fail(self->error, WEFT_REJECTED, "%s", text.message);
}

/* What is sent and provided nowhere is the likeliest cause, so it is looked for first. */
static weft_status name_excess(tally *self, const event *seen)
{
    const uint32_t *net = find_count(self, seen->tuple);
    return net && *net <= self->air->modulus / 2 ? name_leftover(self, seen) : WEFT_OK;
}

static weft_status settle(tally self, bool counts)
{
    self.width = self.air->buses[self.bus].width;
    weft_status status = walk(&self, ALL_ROLES, add_count);
    if (counts) {
        status = status ? status : walk(&self, ROLE(WEFT_PROVIDE_AUTO), take_count);
    }
    bool balanced = true;
    for (size_t i = 0; !counts && i < self.count; i++) {
        balanced &= !*entry_at(&self, i);
    }
    if (!balanced) {
        status = status ? status : walk(&self, ROLE(WEFT_SEND), name_excess);
        status = status ? status : walk(&self, ALL_ROLES, name_leftover);
    }
    free(self.entries);
    free(self.index.slots);
    return status;
}

weft_status weft_air_count(const weft_air *air, const table_values *values, weft_error *error)
{
    weft_status status = WEFT_OK;
    for (size_t bus = 0; bus < air->bus_count && !status; bus++) {
        if (air->buses[bus].counted) {
            status = settle((tally){air, values, bus, .error = error}, true);
        }
    }
    return status;
}

weft_status weft_air_explain_buses(const weft_air *air, const table_values *values,
                                   weft_error *error)
{
    weft_status status = WEFT_OK;
    for (size_t bus = 0; bus < air->bus_count && !status; bus++) {
        status = settle((tally){air, values, bus, .error = error}, false);
    }
    return status;
}

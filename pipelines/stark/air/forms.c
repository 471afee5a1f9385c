/* What the heights decide: the degrees, the quotients' chunks, and which lookups share a column. */
#include <stdlib.h>

#include "kernels/bits.h"
#include "pipelines/stark/air/internal.h"

/* Degrees saturate here, far above any that is accepted. */
#define CEILING ((size_t)1 << 40)

/* The degree of each kind of leaf. */
typedef struct scale {
    size_t column, end, transition;
    size_t rows; /* with 0, a periodic column counts as any other */
} scale;

typedef struct measure {
    const weft_table *table;
    scale by;
    size_t *degrees; /* of the nodes */
} measure;

static size_t leaf_degree(const measure *self, weft_node leaf)
{
    switch (leaf.operation) {
    case WEFT_NODE_CONSTANT:
    case WEFT_NODE_PUBLIC:
        return 0;
    case WEFT_NODE_IS_FIRST:
    case WEFT_NODE_IS_LAST:
        return self->by.end;
    case WEFT_NODE_IS_TRANSITION:
        return self->by.transition;
    case WEFT_NODE_PERIODIC:
        return self->by.rows
                   ? self->by.rows - self->by.rows / self->table->periodic[leaf.left].period
                   : self->by.column;
    default:
        return self->by.column;
    }
}

static void weigh_nodes(measure *self, scale by)
{
    self->by = by;
    for (size_t index = 0; index < self->table->info.nodes; index++) {
        weft_node node = self->table->nodes[index];
        if (!weft_node_has_operands(node)) {
            self->degrees[index] = leaf_degree(self, node);
            continue;
        }
        size_t left = self->degrees[node.left];
        size_t right = self->degrees[node.right];
        self->degrees[index] = node.operation == WEFT_NODE_MUL ? size_min(left + right, CEILING)
                                                               : size_max(left, right);
    }
}

/* The degrees of a fraction's numerator and denominator. */
typedef struct ratio {
    size_t top, bottom;
} ratio;

static ratio add_terms(const measure *self, ratio sum, weft_fraction fraction)
{
    for (const weft_term *term = fraction.terms; term < fraction.terms + fraction.count; term++) {
        size_t count = self->degrees[term->count];
        size_t tuple = 0;
        for (size_t i = 0; i < term->width; i++) {
            tuple = size_max(tuple, self->degrees[term->tuple[i]]);
        }
        weft_node flag = self->table->nodes[term->flag];
        if (!fraction.exclusive) {
            sum = (ratio){size_max(sum.top + tuple, sum.bottom + count), sum.bottom + tuple};
        } else if (flag.operation != WEFT_NODE_CONSTANT || flag.left) {
            sum = (ratio){size_max(sum.top, self->degrees[term->flag] + count),
                          size_max(sum.bottom, self->degrees[term->flag] + tuple)};
        }
    }
    return sum;
}

static size_t constraint_degree(const measure *self, ratio fraction)
{
    return size_max(fraction.top, fraction.bottom + self->by.column);
}

static size_t highest_degree(const measure *self, const weft_fraction *fractions, size_t count)
{
    size_t highest = count ? self->by.column + size_max(self->by.end, self->by.transition) : 0;
    for (size_t index = 0; index < self->table->info.constraints; index++) {
        highest = size_max(highest, self->degrees[self->table->constraints[index]]);
    }
    for (size_t index = 0; index < count; index++) {
        highest = size_max(highest,
                           constraint_degree(self, add_terms(self, (ratio){0}, fractions[index])));
    }
    return highest;
}

/* Plonky3 counts columns, unless some are periodic: then it rounds the true degree up. */
static size_t counted_degree(measure *self, size_t rows, const weft_fraction *fractions,
                             size_t count)
{
    const weft_table *table = self->table;
    size_t degree = table->info.degree;
    if (table->info.periodic_columns) {
        weigh_nodes(self, (scale){rows - 1, rows - 1, 1, rows});
        degree = highest_degree(self, fractions, count);
        degree = degree ? divide_up(degree - 1, size_max(1, rows - 1)) : 0;
    } else if (count) {
        weigh_nodes(self, (scale){1, 1, 0, 0});
        degree = highest_degree(self, fractions, count);
    }
    return size_max(degree, table->declared_degree);
}

/* Before hiding doubles them. */
static unsigned log_chunks_for(size_t degree, bool hiding)
{
    return log2_of(2 * (size_max(degree + hiding, 2) - 1) - 1);
}

static void pack(table_form *form, measure *self, size_t budget)
{
    const weft_table *table = self->table;
    weigh_nodes(self, (scale){1, 1, 0, 0});
    ratio sum = {0};
    weft_fraction *last = NULL;
    for (const weft_fraction *next = table->lookups; next < table->lookups + table->lookup_count;
         next++) {
        sum = add_terms(self, sum, *next);
        if (last && last->bus == next->bus && !last->exclusive && !next->exclusive &&
            constraint_degree(self, sum) <= budget) {
            last->count += next->count;
        } else {
            last = &form->fractions[form->fraction_count++];
            *last = *next;
            sum = add_terms(self, (ratio){0}, *next);
        }
    }
}

static weft_status measure_form(table_form *form, measure *self, weft_error *error)
{
    const weft_table *table = form->table;
    bool hiding = !table->air->info.witness_public;
    size_t rows = two_to(form->log_rows);
    size_t degree = counted_degree(self, rows, table->lookups, table->lookup_count);
    if (table->lookup_count) {
        size_t free_degree = two_to(log_chunks_for(degree, hiding)) + 1 - hiding;
        pack(form, self, size_max(free_degree, table->lookup_degree));
        degree = counted_degree(self, rows, form->fractions, form->fraction_count);
    }
    if (degree > WEFT_AIR_MAX_DEGREE) {
        return weft_fail(error, WEFT_INVALID,
                         "the constraints and lookups have degree %zu, above the limit of %u",
                         degree, WEFT_AIR_MAX_DEGREE);
    }
    form->degree = (unsigned)degree;
    form->log_chunks = log_chunks_for(degree, hiding) + hiding;

    /* is_transition adds nothing to the counted degree, but is linear. With enough such factors the
     * quotient overflows its chunks, and an honest proof would not verify. */
    weigh_nodes(self, (scale){(rows << hiding) - 1, rows - 1, 1, rows});
    form->cosets = size_max(1, highest_degree(self, form->fractions, form->fraction_count) / rows);
    if (form->cosets > two_to(form->log_chunks)) {
        return weft_fail(error, WEFT_INVALID,
                         "a constraint has so many factors of is_transition that its quotient does "
                         "not fit at %zu rows; remove the repeated ones, or declare `degree %zu`",
                         rows, form->cosets + 1);
    }
    return WEFT_OK;
}

static weft_status make_form(table_form *form, const weft_table *table, size_t rows,
                             weft_error *error)
{
    *form = (table_form){table, &table->info, &table->contents, .log_rows = log2_of(rows)};
    weft_status status = weft_table_accept_rows(table, rows, error);
    if (status) {
        return status;
    }
    form->fractions = calloc(table->lookup_count + 1, sizeof *form->fractions);
    measure self = {table, .degrees = calloc(table->info.nodes + 1, sizeof *self.degrees)};
    status = form->fractions && self.degrees
                 ? measure_form(form, &self, error)
                 : weft_fail(error, WEFT_EXHAUSTED, "out of memory for the degrees of the AIR");
    free(self.degrees);
    return status;
}

weft_status weft_forms_create(table_form **forms, const weft_air *air, const size_t *rows,
                              weft_error *error)
{
    *forms = calloc(air->info.tables, sizeof **forms);
    if (!*forms) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the tables");
    }
    weft_status status = WEFT_OK;
    double most_counts = 0;
    for (size_t index = 0; index < air->info.tables && !status; index++) {
        const weft_table *table = air->tables[index];
        status =
            weft_table_blame(table, make_form(*forms + index, table, rows[index], error), error);
        most_counts += (double)table->bounds * (double)rows[index];
    }
    if (!status && most_counts >= air->modulus) {
        status = weft_fail(error, WEFT_INVALID,
                           "the lookups' bounds times their tables' heights sum to %.0f, so counts "
                           "could wrap around the modulus %u",
                           most_counts, air->modulus);
    }
    if (status) {
        weft_forms_destroy(*forms, air);
        *forms = NULL;
    }
    return status;
}

void weft_forms_destroy(table_form *forms, const weft_air *air)
{
    for (size_t index = 0; forms && index < air->info.tables; index++) {
        free(forms[index].fractions);
    }
    free(forms);
}

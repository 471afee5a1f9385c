/* The digest of an AIR: a label, its shape, then each table's shape, nodes, constraints, lookups
 * and fixed values, as little-endian words. */
#include <openssl/evp.h>

#include "pipelines/stark/air/internal.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(weft_node) == 12,
               "nodes are hashed as they lie in memory");

typedef struct hasher {
    EVP_MD_CTX *context;
    bool sound;
} hasher;

static void take(hasher *self, const void *items, size_t count, size_t size)
{
    self->sound = self->sound && EVP_DigestUpdate(self->context, items, count * size);
}

static void take_lookup(hasher *self, weft_fraction lookup)
{
    const uint64_t shape[] = {lookup.count, lookup.bus, lookup.exclusive, lookup.terms->width};
    take(self, shape, 1, sizeof shape);
    for (const weft_term *term = lookup.terms; term < lookup.terms + lookup.count; term++) {
        take(self, (uint32_t[]){term->count, term->flag}, 2, sizeof(uint32_t));
        take(self, term->tuple, term->width, sizeof(uint32_t));
    }
}

static void take_table(hasher *self, const weft_table *table)
{
    const weft_table_info *info = &table->info;
    const uint64_t shape[] = {
        info->columns + info->added_columns,
        info->preprocessed_columns,
        info->periodic_columns,
        info->public_values,
        info->rows,
        /* Periodic columns may bring the counted degree below that of the constraints. */
        info->periodic_columns ? table->declared_degree : info->degree,
        table->lookup_degree,
        info->opens_next_row,
        info->opens_next_preprocessed_row,
        info->nodes,
        info->constraints,
        table->lookup_count,
        table->bounds,
    };
    take(self, shape, 1, sizeof shape);
    take(self, table->nodes, info->nodes, sizeof *table->nodes);
    take(self, table->constraints, info->constraints, sizeof *table->constraints);
    for (size_t index = 0; index < table->lookup_count; index++) {
        take_lookup(self, table->lookups[index]);
    }
    for (size_t index = 0; index < info->periodic_columns; index++) {
        periodic_column column = table->periodic[index];
        take(self, &(uint64_t){column.period}, 1, sizeof(uint64_t));
        take(self, column.values, column.period, sizeof *column.values);
    }
    take(self, table->contents.preprocessed.values, info->rows * info->preprocessed_columns,
         sizeof(uint32_t));
}

bool weft_air_compute_digest(weft_air *air)
{
    static const char label[] = "weft air 1";
    const weft_air_info *info = &air->info;
    const uint64_t shape[] = {info->field, info->witness_public, info->batched, info->tables};
    hasher self = {.context = EVP_MD_CTX_new()};
    self.sound = self.context && EVP_DigestInit_ex(self.context, EVP_sha256(), NULL);
    take(&self, label, 1, sizeof label);
    take(&self, shape, 1, sizeof shape);
    for (size_t index = 0; index < info->tables; index++) {
        take_table(&self, air->tables[index]);
    }
    self.sound = self.sound && EVP_DigestFinal_ex(self.context, air->digest, NULL);
    EVP_MD_CTX_free(self.context);
    return self.sound;
}

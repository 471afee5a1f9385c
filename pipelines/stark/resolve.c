/* Choosing the parameters that are left open. */
#include <math.h>

#include "kernels/bits.h"
#include "pipelines/stark/security.h"

enum {
    PREFERRED_LOG_ARITY = 3,
    PREFERRED_LOG_FINAL_LENGTH = 5,
    PREFERRED_CAP_HEIGHT = 3,
    FREE_GRINDING = 8,   /* costs about as much as one query */
    CHEAP_GRINDING = 16, /* costs less than a larger extension or blowup */
    SALT_BITS = 30,      /* of each element */
};

typedef struct chooser {
    const weft_statement_shape *shape;
    weft_stark_parameters given;
    int most_grinding;
    size_t least_rows; /* shorter tables are taken to have this height */
} chooser;

static int set_or(int value, int fallback)
{
    return value == WEFT_AUTO ? fallback : value;
}

/* `value` rounded up and brought into a range. */
static int ceiling_within(double value, int least, int most)
{
    return (int)fmax(least, fmin(ceil(value), most));
}

/* log2 of the most by which the field's domains let a column of this height be extended. */
static int log_headroom(const weft_statement_shape *shape, unsigned log_rows)
{
    return (int)weft_field_describe(shape->air->field)->two_adicity - (int)log_rows;
}

static weft_status check_heights(const weft_stark_parameters *parameters,
                                 const weft_statement_shape *shape, weft_error *error)
{
    const weft_field_info *field = weft_field_describe(shape->air->field);
    int log_blowup = set_or(parameters->log_blowup, 1) + !shape->air->witness_public;
    for (const table_form *table = shape->tables; table < shape->tables + shape->air->tables;
         table++) {
        bool quotient_is_larger = (int)table->log_chunks > log_blowup;
        int log_growth = quotient_is_larger ? (int)table->log_chunks : log_blowup;
        if (log_growth > log_headroom(shape, table->log_rows)) {
            weft_fail(error, WEFT_INVALID,
                      "2^%u rows are too many: with %s of %d%s, %s has domains for 2^%d rows",
                      table->log_rows, quotient_is_larger ? "a quotient degree" : "a blowup",
                      1 << log_growth, shape->air->witness_public ? "" : " for hiding", field->name,
                      (int)field->two_adicity - log_growth);
            return weft_table_blame(table->table, WEFT_INVALID, error);
        }
    }
    if (parameters->log_final_length > 0 &&
        parameters->log_final_length >= (int)shape->least_log_rows) {
        return weft_fail(error, WEFT_INVALID,
                         "log_final_length is %d, but must be 0 or below log2 of the height, %u",
                         parameters->log_final_length, shape->least_log_rows);
    }
    if (shape->openings > MAX_OPENINGS) {
        return weft_fail(error, WEFT_INVALID,
                         "the tables and their quotients' chunks make %zu openings, above the "
                         "limit of %d",
                         shape->openings, MAX_OPENINGS);
    }
    return WEFT_OK;
}

/* A column has a random value for each row. A query shows two combinations of them, with the
 * quotient's, and so does each coefficient of an opening. */
static int masked_queries(const table_form *table, size_t least_rows, int degree)
{
    size_t rows = size_max(least_rows, two_to(table->log_rows));
    return (int)(rows / 2) - degree * (int)weft_table_points(table);
}

static const table_form *weakest_mask(const chooser *self, int degree)
{
    const table_form *weakest = self->shape->tables;
    for (const table_form *table = weakest; table < self->shape->tables + self->shape->air->tables;
         table++) {
        if (masked_queries(table, self->least_rows, degree) <
            masked_queries(weakest, self->least_rows, degree)) {
            weakest = table;
        }
    }
    return weakest;
}

/* Gives the open ones among the queries and grindings the least values that reach the level, or
 * else their largest. The other parameters are resolved. */
static void choose_work(weft_stark_parameters *chosen, const chooser *self, int decoding,
                        int most_queries)
{
    double target = chosen->security;
    int most = self->most_grinding;
    weft_stark_parameters idle = *chosen;
    idle.lookup_grinding = idle.ood_grinding = idle.batch_grinding = 0;
    idle.commit_grinding = idle.query_grinding = 0;
    idle.queries = 1;
    weft_soundness bits = weft_soundness_of(self->shape, &idle, decoding);

    chosen->lookup_grinding =
        set_or(chosen->lookup_grinding, ceiling_within(target - bits.lookup, 0, most));
    chosen->ood_grinding = set_or(chosen->ood_grinding, ceiling_within(target - bits.ood, 0, most));
    chosen->batch_grinding =
        set_or(chosen->batch_grinding, ceiling_within(target - bits.batch, 0, most));
    chosen->commit_grinding =
        set_or(chosen->commit_grinding, ceiling_within(target - bits.commit, 0, most));

    /* Grinding saves queries. It is worth about one hash for every 16 committed values. */
    int worthwhile = ceiling_within(log2(self->shape->cells / 16) + chosen->log_blowup,
                                    FREE_GRINDING, CHEAP_GRINDING);
    int wanted =
        chosen->queries == WEFT_AUTO ? ceiling_within(target - bits.query, 0, worthwhile) : 0;
    chosen->query_grinding = set_or(
        chosen->query_grinding,
        ceiling_within(target - bits.query * set_or(chosen->queries, most_queries), wanted, most));
    chosen->queries = set_or(
        chosen->queries, ceiling_within((target - chosen->query_grinding) / fmax(bits.query, 1e-9),
                                        1, most_queries));
}

/* Takes the way of decoding that needs the fewest queries, and returns its level; or if none
 * reaches the level, the highest. */
static unsigned choose_decoding(weft_stark_parameters *chosen, const chooser *self)
{
    const weft_stark_parameters open = *chosen;
    int most_queries = WEFT_MAX_QUERIES;
    if (!self->shape->air->witness_public) {
        int degree = open.extension_degree;
        most_queries = masked_queries(weakest_mask(self, degree), self->least_rows, degree);
        most_queries = most_queries < WEFT_MAX_QUERIES ? most_queries : WEFT_MAX_QUERIES;
    }
    chosen->queries = 0;
    if (most_queries < set_or(open.queries, 1)) {
        return 0;
    }
    unsigned best = 0;
    int last = weft_last_decoding(self->shape, open.proven);
    for (int decoding = open.proven ? UNIQUE_DECODING : CONJECTURED_DECODING; decoding <= last;
         decoding++) {
        weft_stark_parameters tried = open;
        choose_work(&tried, self, decoding, most_queries);
        unsigned level = weft_soundness_level(weft_soundness_of(self->shape, &tried, decoding));
        if (!chosen->queries ||
            (best < open.security ? level > best
                                  : level >= open.security && tried.queries < chosen->queries)) {
            *chosen = tried;
            best = level;
        }
    }
    return best;
}

/* Tries the open ones among blowup, arity and extension degree, from the fastest to the slowest,
 * and stops at the first that reaches the level. Otherwise `best` has the highest that it saw. */
static bool search(weft_stark_parameters *chosen, unsigned *best, const chooser *self)
{
    const weft_stark_parameters *given = &self->given;
    bool hiding = !self->shape->air->witness_public;
    int most_blowup =
        ceiling_within(log_headroom(self->shape, self->shape->log_rows), 1, WEFT_MAX_LOG_BLOWUP);
    for (int blowup = set_or(given->log_blowup, 1);
         blowup <= set_or(given->log_blowup, most_blowup); blowup++) {
        for (int arity = set_or(given->max_log_arity, PREFERRED_LOG_ARITY);
             arity >= set_or(given->max_log_arity, 1); arity--) {
            for (int degree = set_or(given->extension_degree, WEFT_MIN_EXTENSION);
                 degree <= set_or(given->extension_degree, WEFT_MAX_EXTENSION); degree++) {
                *chosen = *given;
                chosen->log_blowup = blowup;
                chosen->max_log_arity = arity;
                chosen->extension_degree = degree;
                chosen->random_codewords = set_or(given->random_codewords, hiding * degree);
                unsigned level = choose_decoding(chosen, self);
                if (chosen->queries && level >= given->security) {
                    return true;
                }
                *best = level > *best ? level : *best;
            }
        }
    }
    return false;
}

static bool choose(weft_stark_parameters *chosen, unsigned *best, chooser self)
{
    self.most_grinding = CHEAP_GRINDING;
    if (search(chosen, best, &self)) {
        return true;
    }
    self.most_grinding = WEFT_MAX_GRINDING_BITS;
    return search(chosen, best, &self);
}

static weft_status refuse_level(chooser self, weft_error *error)
{
    const weft_statement_shape *shape = self.shape;
    const table_form *weakest = weakest_mask(&self, WEFT_MIN_EXTENSION);
    weft_stark_parameters chosen;
    unsigned best = 0;
    self.least_rows = 4 * (size_t)WEFT_MAX_QUERIES;
    if (!choose(&chosen, &best, self)) {
        return weft_fail(error, WEFT_INVALID,
                         "%u bits of %ssecurity cannot be reached: this AIR at 2^%u rows, with %s "
                         "and the parameters that are set, allows at most %u bits%s",
                         self.given.security, self.given.proven ? "proven " : "",
                         shape->log_rows - !shape->air->witness_public,
                         weft_hash_name(self.given.hash), best,
                         shape->constraints ? "" : ", since it has no constraints");
    }
    self.least_rows = two_to(weakest->log_rows);
    do {
        self.least_rows *= 2;
    } while (!choose(&chosen, &best, self));
    weft_fail(error, WEFT_INVALID,
              "%zu row%s too few to hide the witness from the verifier's queries; %zu rows "
              "would do, or `witness public` if nothing in the trace is secret",
              two_to(weakest->log_rows), weakest->log_rows ? "s are" : " is", self.least_rows);
    return weft_table_blame(weakest->table, WEFT_INVALID, error);
}

static weft_status check_choice(weft_stark_parameters *chosen, const weft_statement_shape *shape,
                                weft_error *error)
{
    if ((size_t)chosen->queries << chosen->log_final_length > WEFT_MAX_FINAL_WORK) {
        return weft_fail(error, WEFT_INVALID,
                         "%d queries of a final polynomial of 2^%d coefficients are more than a "
                         "verifier evaluates",
                         chosen->queries, chosen->log_final_length);
    }
    /* A matrix that joined its tree above the cap would not be committed to at all. */
    int most_cap = shape->least_log_rows < shape->log_rows
                       ? (int)shape->least_log_rows + chosen->log_blowup
                       : WEFT_MAX_CAP_HEIGHT;
    chosen->cap_height =
        set_or(chosen->cap_height, ceiling_within(most_cap, 0, PREFERRED_CAP_HEIGHT));
    if (chosen->cap_height > most_cap) {
        return weft_fail(error, WEFT_INVALID,
                         "cap_height is %d, but the shortest table's extension has 2^%d rows",
                         chosen->cap_height, most_cap);
    }
    if (!shape->air->witness_public && chosen->random_codewords < chosen->extension_degree) {
        return weft_fail(error, WEFT_INVALID,
                         "random_codewords is %d, but must be at least the extension's degree, %d",
                         chosen->random_codewords, chosen->extension_degree);
    }
    return WEFT_OK;
}

weft_status weft_parameters_resolve(weft_stark_parameters *parameters,
                                    const weft_statement_shape *shape, weft_error *error)
{
    weft_status status = weft_parameters_check(parameters, shape->air, error);
    status = status ? status : check_heights(parameters, shape, error);
    if (status) {
        return status;
    }
    chooser self = {shape, .given = *parameters};
    weft_stark_parameters *given = &self.given;
    given->transcript = set_or(given->transcript, (int)given->hash);
    given->log_final_length =
        set_or(given->log_final_length,
               ceiling_within(shape->least_log_rows - 1.0, 0, PREFERRED_LOG_FINAL_LENGTH));
    given->salts = set_or(given->salts, shape->air->witness_public
                                            ? 0
                                            : ceiling_within((double)given->security / SALT_BITS,
                                                             WEFT_MIN_SALTS, WEFT_MAX_SALTS));
    weft_stark_parameters chosen;
    unsigned best = 0;
    status = choose(&chosen, &best, self) ? check_choice(&chosen, shape, error)
                                          : refuse_level(self, error);
    *parameters = status ? *parameters : chosen;
    return status;
}

weft_status weft_stark_resolve(weft_stark_parameters *parameters, weft_security *security,
                               const weft_air *air, const size_t *rows, weft_error *error)
{
    if (!parameters || !air || !rows) {
        return weft_fail(error, WEFT_INVALID, "resolving needs parameters, an AIR and heights");
    }
    table_form *tables;
    weft_status status = weft_forms_create(&tables, air, rows, error);
    if (status) {
        return status;
    }
    weft_statement_shape shape = weft_statement_of(air, tables);
    status = weft_parameters_resolve(parameters, &shape, error);
    if (!status && security) {
        *security = (weft_security){weft_security_level(&shape, parameters, false),
                                    weft_security_level(&shape, parameters, true)};
    }
    weft_forms_destroy(tables, air);
    return status;
}

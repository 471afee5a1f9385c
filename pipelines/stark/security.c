#include "pipelines/stark/security.h"

#include <math.h>

#include "kernels/bits.h"
#include "weft/logup.h"

/* List decoding holds for any multiplicity m >= 3; Plonky3 looks for the best one up to 1000. */
enum { MAX_MULTIPLICITY = 1000 };
_Static_assert(UNIQUE_DECODING + 1 == 3, "a way of list decoding is its multiplicity");

unsigned weft_table_points(const table_form *table)
{
    const weft_table_info *info = table->info;
    return info->opens_next_row || info->opens_next_preprocessed_row || table->fraction_count ? 2
                                                                                              : 1;
}

static void add_table(weft_statement_shape *shape, const table_form *table)
{
    const weft_table_info *info = table->info;
    bool hiding = !shape->air->witness_public;
    size_t chunks = two_to(table->log_chunks);
    size_t sums = table->fraction_count ? table->fraction_count + 1 : 0;
    size_t columns = info->columns + info->added_columns;
    size_t points = 1 + info->opens_next_row;
    size_t fixed_points = info->preprocessed_columns ? 1 + info->opens_next_preprocessed_row : 0;
    size_t masked = points + chunks + hiding + (sums ? 2 : 0);
    shape->log_rows = (unsigned)size_max(shape->log_rows, table->log_rows + hiding);
    shape->least_log_rows = (unsigned)size_min(shape->least_log_rows, table->log_rows + hiding);
    shape->log_chunks = (unsigned)size_max(shape->log_chunks, table->log_chunks);
    shape->degree = (unsigned)size_max(shape->degree, table->degree);
    shape->points = (unsigned)size_max(shape->points, weft_table_points(table));
    shape->constraints =
        size_max(shape->constraints,
                 info->constraints + (sums ? table->fraction_count + WEFT_TOTAL_CONSTRAINTS : 0));
    shape->openings += masked + fixed_points;
    shape->masked_openings += masked;
    shape->base_claims += points * columns + fixed_points * info->preprocessed_columns;
    shape->wide_claims += chunks + hiding + 2 * sums;
    shape->interactions += info->interactions << (table->log_rows + hiding);
    shape->cells += ldexp((double)(columns + WEFT_MIN_EXTENSION * (chunks + sums)),
                          (int)table->log_rows + hiding);
}

/* A false statement has a table that is false, so the terms of single tables do not add up. */
weft_statement_shape weft_statement_of(const weft_air *air, const table_form *tables)
{
    weft_statement_shape shape = {weft_air_describe(air), tables, .least_log_rows = UINT32_MAX,
                                  .widest_tuple = weft_air_widest_tuple(air)};
    for (size_t t = 0; t < shape.air->tables; t++) {
        add_table(&shape, &tables[t]);
    }
    shape.interactions = divide_up(shape.interactions, two_to(shape.log_rows));
    return shape;
}

/* The quantities that the bounds are written in. */
typedef struct instance {
    const weft_statement_shape *shape;
    const weft_stark_parameters *parameters;
    double element_bits; /* log2 of the base field's order */
    double field_bits;   /* the bit length of the extension's order */
    double rows;
    double length; /* of a committed column */
    double rate;
    double arity;
    double points; /* at which a column is opened */
    /* Dividing by those points raises a column's degree, and with it the rate: most of all that of
     * the shortest table. */
    double raised_rate;
} instance;

static instance describe(const weft_statement_shape *shape, const weft_stark_parameters *parameters)
{
    double element_bits = log2(weft_field_describe(shape->air->field)->modulus);
    return (instance){
        .shape = shape,
        .parameters = parameters,
        .element_bits = element_bits,
        .field_bits = ceil(parameters->extension_degree * element_bits),
        .rows = ldexp(1, (int)shape->log_rows),
        .length = ldexp(1, (int)shape->log_rows + parameters->log_blowup),
        .rate = ldexp(1, -parameters->log_blowup),
        .arity = ldexp(1, parameters->max_log_arity),
        .points = shape->points,
        .raised_rate =
            ldexp(1 + ldexp(shape->points, -(int)shape->least_log_rows), -parameters->log_blowup),
    };
}

/* What a challenge is worth when this many of its values favour a cheat. */
static double challenge_bits(const instance *proof, double bad_values, int grinding)
{
    return proof->field_bits - log2(bad_values) + grinding;
}

/* The degree of the identity that is tested at the out-of-domain point. */
static double identity_degree(const instance *proof)
{
    double degree = fmax(proof->shape->degree, 1);
    double chunks = ldexp(1, (int)proof->shape->log_chunks);
    double constraints = degree * (proof->rows + proof->points - 1) + proof->rows - 1;
    double quotient = (chunks + 1) * proof->rows + proof->points - 1;
    return fmax(constraints, quotient);
}

/* How a way of decoding enters the bounds. */
typedef struct regime {
    double list_size;   /* codewords near one committed word */
    double line_values; /* points of a line through two words that are near the code by luck */
    double fold_values; /* bad challenges of the first fold; 0 for no such term */
    double agreement;   /* the chance that one query misses a cheat; 1 for no bound at all */
} regime;

static weft_soundness soundness(const instance *proof, regime decoding)
{
    const weft_stark_parameters *parameters = proof->parameters;
    const weft_statement_shape *shape = proof->shape;
    double constraints = (double)shape->constraints;
    double openings = (double)shape->base_claims +
                      (double)shape->wide_claims * parameters->extension_degree +
                      (double)shape->masked_openings * parameters->random_codewords;
    double digest_bits =
        WEFT_DIGEST_WORDS * (weft_hash_is_poseidon2(parameters->hash) ? proof->element_bits : 32);

    weft_soundness bits = {
        .ood = challenge_bits(proof, decoding.list_size * identity_degree(proof),
                              parameters->ood_grinding),
        .batch = challenge_bits(proof, decoding.line_values * (openings - 1),
                                parameters->batch_grinding),
        .commit = INFINITY,
        .lookup = INFINITY,
        .collision = floor(digest_bits / 2),
    };
    if (shape->interactions) {
        double tuples = proof->rows * (double)shape->interactions;
        /* A cheat may choose among the traces of the list once it has seen these challenges. */
        bits.lookup =
            challenge_bits(proof, decoding.list_size * tuples * (double)(shape->widest_tuple + 2),
                           parameters->lookup_grinding);
    }
    if (constraints > 0) {
        bits.constraints = challenge_bits(proof, decoding.list_size * constraints, 0);
    }
    if (decoding.fold_values > 0) {
        bits.commit = challenge_bits(proof, decoding.fold_values, parameters->commit_grinding);
    }
    if (decoding.agreement < 1) {
        bits.query = parameters->query_grinding - parameters->queries * log2(decoding.agreement);
    }
    return bits;
}

unsigned weft_soundness_level(weft_soundness bits)
{
    double algebraic = fmin(fmin(bits.constraints, bits.ood), fmin(bits.batch, bits.commit));
    algebraic = fmin(algebraic, bits.lookup);
    return (unsigned)fmax(fmin(algebraic, fmin(bits.query, bits.collision)), 0);
}

static regime unique_decoding(const instance *proof, double agreement)
{
    /* Plonky3 has no term for a fold unless the codeword has room for one of the full arity. */
    bool folds = proof->length >= ldexp(proof->arity, proof->parameters->log_final_length);
    return (regime){
        .list_size = 1,
        .line_values = proof->length,
        .fold_values = folds ? (proof->arity - 1) * (proof->length + 1) : 0,
        .agreement = agreement,
    };
}

/* Decoding within the Johnson radius. Needs at least two rows. */
static regime list_decoding(const instance *proof, double multiplicity)
{
    double root_rate = sqrt(proof->rate);
    double shifted = multiplicity + 0.5;
    double reduced_rate = (proof->rows - 1) / proof->length;
    double line_values = 8 * proof->length * shifted * shifted * shifted / (3 * reduced_rate);
    double agreement = (1 + 0.5 / multiplicity) * root_rate;
    return (regime){
        .list_size = shifted / root_rate,
        .line_values = line_values,
        .fold_values = fmax((proof->arity - 1) * line_values,
                            proof->arity * (proof->length + 1) * 2 * shifted / root_rate),
        .agreement = proof->raised_rate < agreement ? agreement : 1,
    };
}

/* The conjecture is that a cheat agrees with the code no better than a random word does. */
static double conjectured_agreement(const instance *proof)
{
    return proof->rate +
           (M_LOG2E + proof->parameters->log_blowup) * proof->rate / proof->field_bits;
}

int weft_last_decoding(const weft_statement_shape *shape, bool proven)
{
    if (!proven) {
        return CONJECTURED_DECODING;
    }
    double raised = 1 + ldexp(shape->points, -(int)shape->least_log_rows);
    double limit = 1 / (2 * (sqrt(raised) - 1));
    return (int)fmax(UNIQUE_DECODING, fmin(ceil(limit) - 1, MAX_MULTIPLICITY));
}

weft_soundness weft_soundness_of(const weft_statement_shape *shape,
                                 const weft_stark_parameters *parameters, int decoding)
{
    instance proof = describe(shape, parameters);
    if (decoding > UNIQUE_DECODING) {
        return soundness(&proof, list_decoding(&proof, decoding));
    }
    /* Plonky3 proves nothing of a trace of one row. */
    double proven_agreement = shape->log_rows ? (1 + proof.raised_rate) / 2 : 1;
    return soundness(&proof, unique_decoding(&proof, decoding == UNIQUE_DECODING
                                                         ? proven_agreement
                                                         : conjectured_agreement(&proof)));
}

unsigned weft_security_level(const weft_statement_shape *shape,
                             const weft_stark_parameters *parameters, bool proven)
{
    unsigned best = 0;
    int last = weft_last_decoding(shape, proven);
    for (int decoding = proven ? UNIQUE_DECODING : CONJECTURED_DECODING; decoding <= last;
         decoding++) {
        unsigned bits = weft_soundness_level(weft_soundness_of(shape, parameters, decoding));
        best = bits > best ? bits : best;
    }
    return best;
}

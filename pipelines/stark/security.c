#include "pipelines/stark/security.h"

#include <math.h>

/* List decoding holds for any multiplicity m >= 3; Plonky3 looks for the best one up to 1000. */
enum { MIN_MULTIPLICITY = 3, MAX_MULTIPLICITY = 1000 };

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
    double points; /* at which a column of the trace is opened */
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
        .points = shape->air->opens_next_row ? 2 : 1,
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
    double degree = fmax(proof->shape->air->degree, 1);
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
    const weft_air_info *air = proof->shape->air;
    double constraints = (double)air->constraints;
    double openings = proof->points * (double)air->columns +
                      ldexp(parameters->extension_degree, (int)proof->shape->log_chunks);
    double digest_bits =
        WEFT_DIGEST_WORDS * (weft_hash_is_poseidon2(parameters->hash) ? proof->element_bits : 32);

    weft_soundness bits = {
        .ood = challenge_bits(proof, decoding.list_size * identity_degree(proof),
                              parameters->ood_grinding),
        .batch = challenge_bits(proof, decoding.line_values * (openings - 1),
                                parameters->batch_grinding),
        .commit = INFINITY,
        .collision = floor(digest_bits / 2),
    };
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

static unsigned level(weft_soundness bits)
{
    double algebraic = fmin(fmin(bits.constraints, bits.ood), fmin(bits.batch, bits.commit));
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
        .agreement = proof->rows + proof->points < agreement * proof->length ? agreement : 1,
    };
}

/* The conjecture is that a cheat agrees with the code no better than a random word does. */
static double conjectured_agreement(const instance *proof)
{
    return proof->rate +
           (M_LOG2E + proof->parameters->log_blowup) * proof->rate / proof->field_bits;
}

weft_soundness weft_conjectured_soundness(const weft_statement_shape *shape,
                                          const weft_stark_parameters *parameters)
{
    instance proof = describe(shape, parameters);
    return soundness(&proof, unique_decoding(&proof, conjectured_agreement(&proof)));
}

double weft_conjectured_bits_per_query(const weft_statement_shape *shape,
                                       const weft_stark_parameters *parameters)
{
    instance proof = describe(shape, parameters);
    return -log2(conjectured_agreement(&proof));
}

unsigned weft_conjectured_level(const weft_statement_shape *shape,
                                const weft_stark_parameters *parameters)
{
    return level(weft_conjectured_soundness(shape, parameters));
}

unsigned weft_proven_level(const weft_statement_shape *shape,
                           const weft_stark_parameters *parameters)
{
    if (shape->log_rows == 0) {
        return 0;
    }
    /* Dividing by the opening points raises a column's degree, and with it the rate. */
    instance proof = describe(shape, parameters);
    double raised_rows = proof.rows + proof.points;
    double agreement = (1 + raised_rows / proof.length) / 2;
    unsigned best = level(soundness(&proof, unique_decoding(&proof, agreement)));

    double limit = 1 / (2 * (sqrt(raised_rows / proof.rows) - 1));
    for (int multiplicity = MIN_MULTIPLICITY;
         multiplicity <= MAX_MULTIPLICITY && multiplicity < limit; multiplicity++) {
        unsigned bits = level(soundness(&proof, list_decoding(&proof, multiplicity)));
        best = bits > best ? bits : best;
    }
    return best;
}

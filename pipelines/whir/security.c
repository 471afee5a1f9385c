/* WHIR's errors in bits, by the formulas of Plonky3's p3-security; docs/whir.md lists them. */
#include <math.h>

#include "pipelines/whir/shape.h"

/* A Reed-Solomon code, and the field of the challenges. */
typedef struct code {
    weft_decoding decoding;
    double variables, log_blowup;
    double field_bits;
} code;

static code code_of(const whir_shape *shape, size_t stage, double field_bits)
{
    return (code){shape->parameters.decoding, shape->stages[stage].variables,
                  shape->stages[stage].log_blowup, field_bits};
}

/* The radius stops short of its bound by a 20th of the square root of the rate, or of the rate. */
static double log_slack(code in)
{
    return -((in.decoding == WEFT_JOHNSON_BOUND ? 0.5 : 1) * in.log_blowup + log2(10) + 1);
}

static double list_bits(code in)
{
    if (in.decoding == WEFT_UNIQUE_DECODING) {
        return 0;
    }
    return in.decoding == WEFT_JOHNSON_BOUND ? in.log_blowup / 2 - (1 + log_slack(in))
                                             : in.variables + in.log_blowup - log_slack(in);
}

/* A fold brings a word near the code by luck. */
static double gap_bits(code in)
{
    double log_length = in.variables + in.log_blowup;
    if (in.decoding == WEFT_JOHNSON_BOUND) {
        double log_rate = log2(1 - exp2(-in.variables)) - in.log_blowup;
        return in.field_bits - (3 + log_length + 3 * log2(10.5) - log2(3) - log_rate);
    }
    return in.field_bits - (in.decoding == WEFT_UNIQUE_DECODING
                                ? log_length
                                : log_length + in.log_blowup - log_slack(in));
}

static double sumcheck_bits(code in)
{
    return in.field_bits - (list_bits(in) + 1);
}

/* Two codewords of the list agree at all the samples. */
static double sample_bits(code in, unsigned samples)
{
    if (in.decoding == WEFT_UNIQUE_DECODING) {
        return INFINITY;
    }
    return samples * in.field_bits + 1 - (2 * list_bits(in) + in.variables * samples);
}

static double bits_per_query(code in)
{
    if (in.decoding == WEFT_UNIQUE_DECODING) {
        return -(log2(1 + exp2(-in.log_blowup)) - 1);
    }
    return -(log2(21. / 20.) - (in.decoding == WEFT_JOHNSON_BOUND ? 0.5 : 1) * in.log_blowup);
}

/* False claims of a stage's queries, or of the next one's samples, cancel in their combination. */
static double combination_bits(const whir_shape *shape, size_t stage, double field_bits)
{
    if (stage + 1 == shape->stage_count) {
        return INFINITY;
    }
    double claims = (double)(shape->stages[stage + 1].samples + shape->stages[stage].draws);
    return field_bits - (log2(claims) + list_bits(code_of(shape, stage + 1, field_bits)) + 1);
}

static double first_combination_bits(const whir_shape *shape, double field_bits)
{
    size_t claims = shape->points + shape->stages[0].samples;
    return claims == 1
               ? INFINITY
               : field_bits - log2((double)claims - 1) - list_bits(code_of(shape, 0, field_bits));
}

/* Plonky3 chooses by the length of the field's order, but adds up with one bit less, and with a
 * further bit less for each gap at the Johnson bound. */
static double total_error(const whir_shape *shape, double field_bits)
{
    double error = exp2(-first_combination_bits(shape, field_bits));
    for (size_t s = 0; s < shape->stage_count; s++) {
        const whir_stage *stage = &shape->stages[s];
        code in = code_of(shape, s, field_bits);
        double gap = gap_bits(in) - (in.decoding == WEFT_JOHNSON_BOUND);
        error += exp2(-sample_bits(in, stage->samples));
        error +=
            stage->fold * (exp2(-gap) + exp2(-sumcheck_bits(in))) * exp2(-1.0 * stage->fold_work);
        error += (exp2(-bits_per_query(in) * (double)stage->draws) +
                  exp2(-combination_bits(shape, s, field_bits))) *
                 exp2(-1.0 * stage->query_work);
    }
    return error + shape->final_variables * exp2(1 - field_bits - shape->final_work);
}

static unsigned work_for(double level, double bits)
{
    return (unsigned)ceil(fmax(0, level - bits));
}

const char *weft_whir_secure(whir_shape *shape)
{
    const weft_whir_parameters *parameters = &shape->parameters;
    double level = parameters->term_security;
    double field_bits = ceil(shape->degree * log2(weft_field_describe(shape->field)->modulus));
    if (parameters->grinding >= parameters->term_security) {
        return "the grinding leaves no queries";
    }
    size_t most_work = shape->final_work = work_for(level, field_bits - 1);
    for (size_t s = shape->stage_count; s--;) {
        whir_stage *stage = &shape->stages[s];
        code in = code_of(shape, s, field_bits);
        stage->samples = in.decoding != WEFT_UNIQUE_DECODING;
        while (sample_bits(in, stage->samples) < level) {
            if (++stage->samples > WHIR_MAX_SAMPLES) {
                return "it takes too many samples outside the domain";
            }
        }
        stage->fold_work = work_for(level, fmin(gap_bits(in), sumcheck_bits(in)));
        stage->draws = (size_t)ceil((level - parameters->grinding) / bits_per_query(in));
        stage->queries = size_min(stage->draws, two_to(stage->log_leaves));
        stage->query_work = work_for(level, fmin(bits_per_query(in) * (double)stage->draws,
                                                 combination_bits(shape, s, field_bits)));
        most_work = size_max(most_work, size_max(stage->fold_work, stage->query_work));
    }
    if (first_combination_bits(shape, field_bits - 1) < level) {
        return "the extension is too small to combine the claims";
    }
    shape->error = total_error(shape, field_bits - 1);
    shape->list_bits = list_bits(code_of(shape, 0, field_bits));
    return most_work > (size_t)parameters->grinding ? "it takes more grinding" : NULL;
}

double weft_collision_bits(weft_field field, weft_hash hash)
{
    double word = weft_hash_is_poseidon2(hash) ? log2(weft_field_describe(field)->modulus) : 32;
    return floor(WEFT_DIGEST_WORDS * word / 2);
}

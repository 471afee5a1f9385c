/* Sizes, and the security that they leave. */
#include "pipelines/lookup/shape.h"

#include <math.h>

/* The level is shared out among four parts: two openings, the fingerprints, and GKR. */
#define LOG_PARTS 2

weft_lookup_parameters weft_lookup_defaults(void)
{
    return (weft_lookup_parameters){WEFT_BABYBEAR, WEFT_BLAKE3, WEFT_DEFAULT_SECURITY};
}

/* No row can then occur p times, which would be as good as never. */
_Static_assert(WEFT_MAX_VARIABLES <= 30, "every modulus is above 2^30");

weft_status weft_lookup_pad(padded_shape *padded, size_t rows, size_t columns, const char *what,
                            weft_error *error)
{
    if (rows == 0 || columns == 0 || columns > WEFT_LOOKUP_MAX_COLUMNS) {
        return weft_fail(error, WEFT_INVALID,
                         "%s: %zu rows of %zu columns; it takes a row, and from 1 to %d columns",
                         what, rows, columns, WEFT_LOOKUP_MAX_COLUMNS);
    }
    *padded = (padded_shape){rows, columns, log2_of(rows - 1) + 1, log2_of(2 * columns - 1)};
    if (padded->log_rows + padded->log_columns > WEFT_MAX_VARIABLES) {
        return weft_fail(error, WEFT_INVALID, "%s: %zu rows; with %zu column%s the most are 2^%u",
                         what, rows, columns, columns == 1 ? "" : "s",
                         WEFT_MAX_VARIABLES - padded->log_columns);
    }
    return WEFT_OK;
}

weft_whir_parameters weft_lookup_scheme(const weft_lookup_parameters *parameters)
{
    weft_whir_parameters scheme = weft_whir_defaults(parameters->field);
    scheme.hash = parameters->hash;
    scheme.cap_height = 0;
    scheme.extension_degree = LOOKUP_DEGREE;
    scheme.security = 0;
    return scheme;
}

/* A cheat may choose among the polynomials that each commitment stands for. */
static void count_errors(lookup_shape *shape)
{
    const weft_lookup_parameters *parameters = &shape->parameters;
    const whir_shape *openings = shape->openings;
    double challenge_bits = LOOKUP_DEGREE * log2(weft_field_describe(parameters->field)->modulus) -
                            openings[SIDE_VALUES].list_bits - openings[SIDE_TABLE].list_bits;
    double fractions =
        (double)(two_to(shape->values.log_rows) + two_to(shape->table->shape.log_rows));
    double fingerprint_bits = challenge_bits - log2(fractions * fmax(1, shape->values.log_columns));
    shape->work = (unsigned)ceil(fmax(0, parameters->security + LOG_PARTS - fingerprint_bits));
    double layers = (double)shape->gkr.point;
    double error = openings[SIDE_VALUES].error + openings[SIDE_TABLE].error +
                   exp2(-fingerprint_bits - shape->work) +
                   1.5 * layers * (layers + 1) * exp2(-challenge_bits);
    shape->bits =
        fmax(0, fmin(-log2(error), weft_collision_bits(parameters->field, parameters->hash)));
}

weft_status weft_lookup_shape_of(lookup_shape *shape, const weft_lookup_table *table, size_t rows,
                                 const weft_lookup_parameters *parameters, weft_error *error)
{
    *shape = (lookup_shape){*parameters, .table = table};
    if (!weft_hash_name(parameters->hash)) {
        return weft_fail(error, WEFT_INVALID, "unknown hash");
    }
    double most = weft_collision_bits(parameters->field, parameters->hash);
    if (parameters->security > most) {
        return weft_fail(error, WEFT_INVALID,
                         "%u bits of security cannot be reached: %s allows at most %.0f",
                         parameters->security, weft_hash_name(parameters->hash), most);
    }
    weft_status status =
        weft_lookup_pad(&shape->values, rows, table->shape.columns, "the values", error);
    shape->circuits[SIDE_VALUES] = (weft_gkr_instance){WEFT_LOGUP_SINGLES, shape->values.log_rows};
    shape->circuits[SIDE_TABLE] =
        (weft_gkr_instance){WEFT_LOGUP_MULTIPLICITIES, table->shape.log_rows};
    const unsigned variables[SIDES] = {shape->values.log_columns + shape->values.log_rows,
                                       table->shape.log_rows};
    weft_whir_parameters scheme = weft_lookup_scheme(parameters);
    scheme.security = parameters->security + LOG_PARTS;
    for (size_t side = 0; !status && side < SIDES; side++) {
        status = weft_whir_shape_of(&shape->openings[side], &scheme, variables[side], 1, error);
        shape->openings[side].parameters.security = 0;
    }
    weft_gkr_batch batch = lookup_batch(shape);
    status = status ? status : weft_gkr_measure(&shape->gkr, &batch, error);
    if (!status) {
        count_errors(shape);
    }
    return status;
}

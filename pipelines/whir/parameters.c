/* Checking WHIR's parameters, and choosing those that are left open. */
#include <math.h>

#include "pipelines/whir/shape.h"

#define MAX_TERM_SECURITY 256

weft_whir_parameters weft_whir_defaults(weft_field field)
{
    return (weft_whir_parameters){.field = field,
                                  .hash = WEFT_BLAKE3,
                                  .log_blowup = WEFT_AUTO,
                                  .first_fold = WEFT_AUTO,
                                  .cap_height = WEFT_AUTO,
                                  .security = WEFT_DEFAULT_SECURITY,
                                  .decoding = WEFT_JOHNSON_BOUND,
                                  .extension_degree = WEFT_AUTO,
                                  .fold = WEFT_AUTO,
                                  .blowup_step = WEFT_AUTO,
                                  .term_security = WEFT_AUTO,
                                  .grinding = WEFT_AUTO};
}

static weft_status check_statement(const weft_whir_parameters *given, unsigned variables,
                                   size_t points, weft_error *error)
{
    if (!weft_field_describe(given->field) || !weft_hash_name(given->hash) ||
        (unsigned)given->decoding > WEFT_CAPACITY_BOUND) {
        return weft_fail(error, WEFT_INVALID, "WHIR: unknown field, hash or decoding");
    }
    if (variables < 1 || variables > WEFT_MAX_VARIABLES) {
        return weft_fail(error, WEFT_INVALID, "WHIR takes from 1 to %d variables, not %u",
                         WEFT_MAX_VARIABLES, variables);
    }
    if (points < 1 || points > WEFT_WHIR_MAX_POINTS) {
        return weft_fail(error, WEFT_INVALID, "WHIR opens at from 1 to %d points, not %zu",
                         WEFT_WHIR_MAX_POINTS, points);
    }
    return WEFT_OK;
}

/* A wide first fold keeps the later codewords, which are in the extension, small beside the first.
 * With the quintic extension no fold needs grinding. */
static weft_status fill_in(weft_whir_parameters *parameters, int variables, weft_error *error)
{
    int first_fold = variables < 14 ? 4 : 5 + (variables >= 18) + (variables >= 30);
    int most_fold = variables < WEFT_WHIR_MAX_FOLD ? variables : WEFT_WHIR_MAX_FOLD;
#define MEMBER(name) #name, &parameters->name
    const struct {
        const char *name;
        int *value;
        int least, most, chosen;
    } members[] = {
        {MEMBER(log_blowup), 1, WEFT_MAX_LOG_BLOWUP, 1},
        {MEMBER(first_fold), 1, most_fold, first_fold < most_fold ? first_fold : most_fold},
        {MEMBER(cap_height), 0, WEFT_MAX_CAP_HEIGHT, 0},
        {MEMBER(extension_degree), WEFT_MIN_EXTENSION, WEFT_MAX_EXTENSION, WEFT_MAX_EXTENSION},
        {MEMBER(fold), 1, WEFT_WHIR_MAX_FOLD, 4},
        {MEMBER(blowup_step), 0, WEFT_WHIR_MAX_FOLD, 1},
        {MEMBER(term_security), 1, MAX_TERM_SECURITY, WEFT_AUTO},
        {MEMBER(grinding), 0, WEFT_MAX_GRINDING_BITS, WEFT_AUTO},
    };
    for (size_t i = 0; i < sizeof members / sizeof *members; i++) {
        int value = *members[i].value;
        if (value == WEFT_AUTO) {
            *members[i].value = members[i].chosen;
        } else if (value < members[i].least || value > members[i].most) {
            return weft_fail(error, WEFT_INVALID, "WHIR: %s is %d, and must be from %d to %d",
                             members[i].name, value, members[i].least, members[i].most);
        }
    }
    return WEFT_OK;
}

static weft_status lay_out_stages(whir_shape *shape, weft_error *error)
{
    const weft_whir_parameters *parameters = &shape->parameters;
    const weft_field_info *field = weft_field_describe(shape->field);
    whir_stage stage = {shape->variables, (unsigned)parameters->first_fold,
                        (unsigned)parameters->log_blowup, .degree = 1};
    do {
        stage.log_leaves = stage.variables - stage.fold + stage.log_blowup;
        if (stage.log_leaves > field->two_adicity) {
            return weft_fail(error, WEFT_INVALID,
                             "WHIR: a codeword would have 2^%u leaves, and %s allows 2^%u",
                             stage.log_leaves, field->name, field->two_adicity);
        }
        unsigned cap_height = (unsigned)size_min((size_t)parameters->cap_height, stage.log_leaves);
        stage.levels = stage.log_leaves - cap_height;
        stage.cap = two_to(cap_height);
        shape->stages[shape->stage_count++] = stage;
        stage.variables -= stage.fold;
        stage.log_blowup += (unsigned)size_min((size_t)parameters->blowup_step, stage.fold - 1);
        stage.fold = (unsigned)size_min((size_t)parameters->fold, stage.variables);
        stage.degree = shape->degree;
    } while (stage.variables > WHIR_FINAL_VARIABLES);
    shape->final_variables = stage.variables;
    return WEFT_OK;
}

/* Grinding that is left open is a small part of the commitment's hashing, unless it takes more. */
static const char *secure_at_level(whir_shape *shape, int grinding)
{
    weft_whir_parameters *parameters = &shape->parameters;
    int usual = (int)size_min(size_max(shape->variables, 14) - 8, 16);
    parameters->grinding = grinding != WEFT_AUTO               ? grinding
                           : usual < parameters->term_security ? usual
                                                               : 0;
    const char *problem = weft_whir_secure(shape);
    while (problem && grinding == WEFT_AUTO && parameters->grinding < WEFT_MAX_GRINDING_BITS) {
        parameters->grinding++;
        problem = weft_whir_secure(shape);
    }
    return problem;
}

/* The errors add up to a few bits less than each is aimed at. */
static weft_status choose_level(whir_shape *shape, weft_error *error)
{
    weft_whir_parameters *parameters = &shape->parameters;
    const weft_whir_parameters given = *parameters;
    if (given.term_security == WEFT_AUTO) {
        parameters->term_security = (int)size_min(size_max(given.security, 1), MAX_TERM_SECURITY);
    }
    for (;; parameters->term_security++) {
        const char *problem = secure_at_level(shape, given.grinding);
        if (problem) {
            return weft_fail(error, WEFT_INVALID,
                             "WHIR cannot give %d bits for each error, with %u variables: %s",
                             parameters->term_security, shape->variables, problem);
        }
        if (!given.security || -log2(shape->error) >= given.security) {
            return WEFT_OK;
        }
        if (given.term_security != WEFT_AUTO) {
            return weft_fail(error, WEFT_INVALID,
                             "WHIR's parameters give %.1f bits of security, and %u are required",
                             -log2(shape->error), given.security);
        }
    }
}

weft_status weft_whir_shape_of(whir_shape *shape, const weft_whir_parameters *parameters,
                               unsigned variables, size_t points, weft_error *error)
{
    *shape = (whir_shape){*parameters, parameters->field, .variables = variables, .points = points};
    weft_status status = check_statement(parameters, variables, points, error);
    status = status ? status : fill_in(&shape->parameters, (int)variables, error);
    shape->degree = (unsigned)shape->parameters.extension_degree;
    status = status ? status : lay_out_stages(shape, error);
    return status ? status : choose_level(shape, error);
}

weft_status weft_whir_accept(whir_shape *shape, const weft_whir_parameters *parameters,
                             unsigned variables, size_t points, weft_error *error)
{
    weft_status status = weft_whir_shape_of(shape, parameters, variables, points, error);
    double most = status ? 0 : weft_collision_bits(parameters->field, parameters->hash);
    if (!status && parameters->security > most) {
        return weft_fail(error, WEFT_INVALID,
                         "%u bits of security cannot be reached: %s allows at most %.0f",
                         parameters->security, weft_hash_name(parameters->hash), most);
    }
    return status;
}

weft_status weft_whir_resolve(weft_whir_parameters *parameters, double *bits, unsigned variables,
                              size_t points, weft_error *error)
{
    whir_shape shape;
    weft_status status = weft_whir_accept(&shape, parameters, variables, points, error);
    if (status) {
        return status;
    }
    *parameters = shape.parameters;
    if (bits) {
        *bits =
            fmax(0, fmin(-log2(shape.error), weft_collision_bits(shape.field, parameters->hash)));
    }
    return WEFT_OK;
}

/* Round-by-round soundness of the STARK in bits, by the formulas of Plonky3's p3-security. */
#ifndef WEFT_PIPELINES_STARK_SECURITY_H
#define WEFT_PIPELINES_STARK_SECURITY_H

#include "pipelines/stark/air/air.h"
#include "weft/stark.h"

/* Of a matrix at a point. */
#define MAX_OPENINGS 4088

/* What is proved, as far as the parameters depend on it. Heights are those of the committed
 * polynomials, which hiding doubles. */
typedef struct weft_statement_shape {
    const weft_air_info *air;
    const table_form *tables;
    unsigned log_rows, least_log_rows;
    unsigned log_chunks, degree, points; /* the most of any table */
    size_t constraints;                  /* likewise */
    size_t openings;
    size_t masked_openings;          /* those that have random codewords */
    size_t base_claims, wide_claims; /* opened columns of the field, and of its extension */
    size_t interactions;             /* on each row, if all were in the tallest table */
    size_t widest_tuple;
    double cells; /* that are committed, before the blowup */
} weft_statement_shape;

weft_statement_shape weft_statement_of(const weft_air *air, const table_form *tables);

/* At how many points any of a table's columns are opened. */
unsigned weft_table_points(const table_form *table);

/* What each challenge is worth, with the grinding before it. The level is the least of them. */
typedef struct weft_soundness {
    double lookup;      /* the fingerprints of the tuples */
    double constraints; /* combining the constraints */
    double ood;         /* the out-of-domain point */
    double batch;       /* combining the opened columns */
    double commit;      /* the first and weakest fold */
    double query;
    double collision; /* of the hash */
} weft_soundness;

/* Checks the range of each parameter that is set. */
weft_status weft_parameters_check(const weft_stark_parameters *parameters, const weft_air_info *air,
                                  weft_error *error);

weft_status weft_parameters_resolve(weft_stark_parameters *parameters,
                                    const weft_statement_shape *shape, weft_error *error);

/* Every other function takes parameters that are resolved and in range. */

/* A way of decoding: the conjectured one; or a proven one, which is unique decoding or else list
 * decoding at a multiplicity. */
enum { CONJECTURED_DECODING = 1, UNIQUE_DECODING };

/* The ways run from the first of their kind to this one. */
int weft_last_decoding(const weft_statement_shape *shape, bool proven);

weft_soundness weft_soundness_of(const weft_statement_shape *shape,
                                 const weft_stark_parameters *parameters, int decoding);
unsigned weft_soundness_level(weft_soundness bits);

/* By the best way of decoding. */
unsigned weft_security_level(const weft_statement_shape *shape,
                             const weft_stark_parameters *parameters, bool proven);

#endif

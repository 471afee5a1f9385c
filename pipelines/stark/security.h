/* Round-by-round soundness of the STARK in bits, by the formulas of Plonky3's p3-security. */
#ifndef WEFT_PIPELINES_STARK_SECURITY_H
#define WEFT_PIPELINES_STARK_SECURITY_H

#include "weft/stark.h"

/* What is proved, as far as soundness depends on it. */
typedef struct weft_statement_shape {
    const weft_air_info *air;
    unsigned log_rows;
    unsigned log_chunks;
} weft_statement_shape;

/* What each challenge is worth, with the grinding before it. The level is the least of them. */
typedef struct weft_soundness {
    double constraints; /* combining the constraints */
    double ood;         /* the out-of-domain point */
    double batch;       /* combining the opened columns */
    double commit;      /* the first and weakest fold */
    double query;
    double collision; /* of the hash */
} weft_soundness;

/* Checks the range of each parameter that is set. */
weft_status weft_parameters_check(const weft_stark_parameters *parameters, weft_field field,
                                  weft_error *error);

/* Every other function takes parameters that are resolved and in range. */
weft_soundness weft_conjectured_soundness(const weft_statement_shape *shape,
                                          const weft_stark_parameters *parameters);
double weft_conjectured_bits_per_query(const weft_statement_shape *shape,
                                       const weft_stark_parameters *parameters);

unsigned weft_conjectured_level(const weft_statement_shape *shape,
                                const weft_stark_parameters *parameters);
unsigned weft_proven_level(const weft_statement_shape *shape,
                           const weft_stark_parameters *parameters);

#endif

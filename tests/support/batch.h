/* AIRs of several tables, with traces that satisfy them. */
#ifndef WEFT_TESTS_SUPPORT_BATCH_H
#define WEFT_TESTS_SUPPORT_BATCH_H

#include "tests/support/statement.h"

#define BATCH_TABLES 4

/* The tables are `user`, with every kind of lookup and column; `bytes`, preprocessed and with no
 * trace; `pairs`, which receives; and `lone`, whose last column nothing reads. */
typedef struct batch_shape {
    weft_field field;
    unsigned log_rows[BATCH_TABLES]; /* the first is at least 1, and at most the third */
    bool secret;
    const char *more; /* statements for the first table, or NULL */
} batch_shape;

/* The columns of the first table. */
enum { USER_BYTE, USER_SQUARE, USER_PASSES, USER_LEFT, USER_RIGHT, USER_COLUMNS };

statement batch_statement(batch_shape shape);

/* Other traces for the same AIR, whose second height they must have. */
statement batch_traces(weft_air *air, batch_shape shape);

#endif

/* A second prover, made of the reference's arithmetic, that can be told to cheat. It takes only the
 * shape, the separators, the automatic counts and the wire format from the library. */
#ifndef WEFT_TESTS_PIPELINES_STARK_FORGER_H
#define WEFT_TESTS_PIPELINES_STARK_FORGER_H

#include "pipelines/stark/verifier/verifier.h"
#include "tests/support/statement.h"

typedef enum cheat {
    CHEAT_NOT,
    /* These three concern the last table's last column, which no constraint reads. */
    CHEAT_HIGH_DEGREE, /* it gets a term X^rows, and honest claims */
    CHEAT_FALSE_CLAIM,
    CHEAT_HIDDEN_CLAIM, /* the claim is false, but FRI runs on the codeword of the true one */
    /* Each of these gives a witness that is no proof of work. */
    CHEAT_LOOKUP_WORK,
    CHEAT_OOD_WORK,
    CHEAT_BATCH_WORK,
    CHEAT_COMMIT_WORK,
    CHEAT_QUERY_WORK,
    CHEAT_SKIPPED_TABLE, /* FRI takes in no shorter codeword */
    /* These make the lookups' totals cancel, and each breaks one constraint of the last table. */
    CHEAT_TOTAL_AT_THE_END,
    CHEAT_TOTAL_AT_THE_START,
    CHEAT_TOTAL_BETWEEN_ROWS,
    CHEAT_FRACTION,
} cheat;

/* It lasts until the next case begins. */
typedef struct forgery {
    stark_shape shape;
    stark_proof proof;
    challenges drawn;
} forgery;

/* It does not look whether the trace satisfies the AIR. */
forgery *forge(const statement *of, const weft_stark_parameters *parameters, cheat how);

weft_proof forged_bytes(forgery *of);

/* Takes the excess of all the totals from one table's, if the cheat is of that kind. */
void hide_imbalance(const ring *in, cheat how, matrix sums, number *total, number excess);

#endif

/* Random cases of every block, against the reference. They need neither Criterion nor StarPU. */
#ifndef WEFT_TESTS_TASKS_PROPERTIES_PROPERTIES_H
#define WEFT_TESTS_TASKS_PROPERTIES_PROPERTIES_H

#include "tests/support/trial.h"

/* Each with the cycles of cases that an ISA gets. */
#define EACH_PROPERTY(X)                                                                           \
    X(sha256, 2)                                                                                   \
    X(signatures, 1)                                                                               \
    X(signature_batches, 1)                                                                        \
    X(group, 2)                                                                                    \
    X(sum_weights, 2)                                                                              \
    X(ntt, 8)                                                                                      \
    X(extend, 8)                                                                                   \
    X(extend_coset, 8)                                                                             \
    X(load, 8)                                                                                     \
    X(extend_source, 12)                                                                           \
    X(hash_rows, 6)                                                                                \
    X(commit, 10)                                                                                  \
    X(commit_tall, 1)                                                                              \
    X(goldilocks_ntt, 6)                                                                           \
    X(goldilocks_rows, 1)                                                                          \
    X(goldilocks_commit, 3)                                                                        \
    X(ring_transform, 6)                                                                           \
    X(ring_product, 4)                                                                             \
    X(ring_rank, 4)                                                                                \
    X(invert, 4)                                                                                   \
    X(powers, 4)                                                                                   \
    X(fold, 8)                                                                                     \
    X(open, 6)                                                                                     \
    X(quotient, 8)                                                                                 \
    X(logup_sums, 3)                                                                               \
    X(logup_quotient, 3)                                                                           \
    X(roll_in, 1)                                                                                  \
    X(randomise, 1)                                                                                \
    X(mix, 1)                                                                                      \
    X(rearrange, 2)                                                                                \
    X(violations, 6)                                                                               \
    X(stack, 3)                                                                                    \
    X(count_rows, 3)                                                                               \
    X(add_powers, 2)                                                                               \
    X(parts, 3)                                                                                    \
    X(fix_variables, 4)                                                                            \
    X(eq, 3)                                                                                       \
    X(next_layer, 3)                                                                               \
    X(sumcheck, 4)                                                                                 \
    X(blake2s, 1)                                                                                  \
    X(gkr, 3)                                                                                      \
    X(transcript, 6)                                                                               \
    X(grind, 4)

#define DECLARE_PROPERTY(name, cycles) property try_##name;
EACH_PROPERTY(DECLARE_PROPERTY)

#endif

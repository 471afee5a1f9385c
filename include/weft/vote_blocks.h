/* The blocks of a vote round. A key, a signature or a vote is a column of a view, and its bytes lie
 * in the column's words as they do in memory. A `live` view is a row of words, where zero leaves a
 * column out; an empty one leaves out none. */
#ifndef WEFT_VOTE_BLOCKS_H
#define WEFT_VOTE_BLOCKS_H

#include "weft/columns.h"
#include "weft/graph.h"

/* A message is a word with its size in bytes, and then the bytes. This gives one for each record:
 * SHA-256 of the prefix, which is a message or empty, and the record's first `record_size` bytes.
 */
WEFT_API weft_view weft_sha256(weft_graph *graph, weft_view prefix, weft_view records,
                               size_t record_size);

/* Decodes Ed25519 keys, into 192 bytes each. With combs a key takes 34 KiB and the time of four
 * signatures, and then a signature takes a third of the time when there are too few to batch. */
WEFT_API weft_view weft_prepare_keys(weft_graph *graph, weft_view keys, bool combs);

typedef struct weft_signatures {
    weft_view signers;    /* the column of each one's key; beyond the keys, it is simply invalid */
    weft_view signatures; /* R, then s */
    weft_view messages;   /* a size may be WEFT_DIGESTED */
    /* Secret random words, fresh for each run; or empty, to verify every signature singly. */
    weft_view coefficients;
} weft_signatures;

/* A row with 1 for each signature that is valid by ZIP-215, and 0 for the others. */
WEFT_API weft_view weft_verify_signatures(weft_graph *graph, weft_view prepared_keys,
                                          weft_signatures given);

/* For each live column the first live one with an equal key, its leader; else WEFT_NONE. A column
 * that is not its own leader is a duplicate. The salt is a column of secret random words. */
WEFT_API weft_view weft_group(weft_graph *graph, weft_view keys, weft_view live, weft_view salt);

typedef struct weft_ballots {
    weft_view signers;
    weft_view preferences;   /* zero or not */
    weft_view vote_leaders;  /* the valid votes, grouped by voter and block */
    weft_view block_leaders; /* and by block */
    /* What earlier rounds have left, or empty: the WEFT_COUNTED bits of each vote's voter and
     * block, and the sum of each vote's block. */
    weft_view counted, before;
} weft_ballots;

/* A block's sum in the column of its leader, and zeros elsewhere. A voter counts once for a block,
 * and prefers it if any of those votes does. */
WEFT_API weft_view weft_sum_weights(weft_graph *graph, weft_view weights, weft_ballots ballots);

/* A row with 1 for each sum whose weight is at least `needed`, a column of WEFT_TOTAL_WORDS. */
WEFT_API weft_view weft_reach(weft_graph *graph, weft_view sums, weft_view needed);

#endif

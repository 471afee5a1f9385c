/* Keys that are prepared once, for the graphs of many rounds to borrow. */
#ifndef WEFT_PIPELINES_VOTES_KEYS_H
#define WEFT_PIPELINES_VOTES_KEYS_H

#include "pipelines/votes/rounds.h"
#include "weft/ed25519.h"

/* They stay in the memory of the run that made them. All zeros is none. */
typedef struct prepared_keys {
    round_plan made;
    weft_run *run;
    weft_tile keys;
    uint8_t set_hash[32];
} prepared_keys;

/* Takes dense columns. If `members` has words, it also finds their set hash. The caller releases
 * the keys, also after a failure. */
weft_status weft_keys_prepare(prepared_keys *prepared, weft_runtime *runtime, weft_tile keys,
                              weft_tile members, weft_key_use use, weft_error *error);
void weft_keys_release(prepared_keys *prepared);

weft_view weft_keys_view(weft_graph *graph, const prepared_keys *prepared);

#endif

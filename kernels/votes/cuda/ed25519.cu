/* Ed25519 on a GPU: a thread for each key, and for each signature. */
#include "kernels/votes/cuda/variant.cuh"
#include "kernels/votes/math/ed25519.h"

/* Small blocks spread a round of few votes over more multiprocessors. */
constexpr unsigned CURVE_THREADS = 64;

static __global__ void prepare_columns(weft_tile prepared, weft_tile keys)
{
    if (thread_number() < keys.columns) {
        prepare_keys(prepared, keys, thread_number(), 1);
    }
}

void VARIANT(prepare)(const weft_task *task)
{
    launch(prepare_columns, divide_up(task->tiles[0].columns, CURVE_THREADS), CURVE_THREADS, 0,
           task->stream, task->tiles[1], task->tiles[0]);
}

static __global__ void verify_columns(tile_list<VERIFY_VERDICTS + 1> list)
{
    size_t column = thread_number();
    if (column >= list.tiles[VERIFY_VERDICTS].columns) {
        return;
    }
    claim own;
    vec64 valid = 0;
    if (read_claim(&own, list.tiles, column)) {
        find_challenges(&own, 1);
        point expected = expected_nonces(list.tiles, &own, 1);
        packed given = given_nonces(&own, 1);
        nonces_agree(&valid, &expected, &given, 1);
    }
    *column_of(list.tiles[VERIFY_VERDICTS], column) = valid & 1;
}

void VARIANT(verify)(const weft_task *task)
{
    launch(verify_columns, divide_up(task->tiles[VERIFY_VERDICTS].columns, CURVE_THREADS),
           CURVE_THREADS, 0, task->stream, tile_list<VERIFY_VERDICTS + 1>(task));
}

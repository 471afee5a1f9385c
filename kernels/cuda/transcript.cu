/* The transcript, in one warp with its state in shared memory; and grinding, in a whole grid. */
#include "kernels/cuda/variant.cuh"
#include "kernels/math/transcript.h"

constexpr unsigned STAGED_WORDS = 1024;

/* About as many as a large card runs at once. */
constexpr size_t GRINDING_THREADS = 1 << 17;

/* A lane's constants, for a permutation that has a word of the sponge in each lane. */
struct lane_keys {
    uint32_t full[WEFT_POSEIDON2_FULL_ROUNDS];
    uint32_t diagonal;
};

template <int Width> INLINE lane_keys keys_of_lane(const poseidon2_keys *keys)
{
    lane_keys own = {};
    UNROLL
    for (int round = 0; round < WEFT_POSEIDON2_FULL_ROUNDS; round++) {
        own.full[round] = keys->full[round][threadIdx.x % Width];
    }
    UNROLL
    for (unsigned i = 0; i < Width; i++) {
        own.diagonal = i == threadIdx.x ? poseidon2_diagonal(0, ONE, i, Width) : own.diagonal;
    }
    return own;
}

/* The external matrix, whose blocks take x to (the sum of the four) + x + 2 (the next). */
template <int Width> INLINE vec mix_lanes(vec x)
{
    vec next = __shfl_sync(ALL_LANES, x, threadIdx.x + 1, 4);
    vec pair = field_add(x, next);
    x = field_add(field_add(pair, next), warp_total(pair, 2, 4));
    x = threadIdx.x < Width ? x : 0;
    return field_add(x, warp_total(x, 4, Width));
}

/* Takes about a quarter of the instructions, one after another, that a single thread would. */
template <int Width> INLINE vec permute_lanes(vec x, const lane_keys &own, const uint32_t *partial)
{
    constexpr int PARTIAL_ROUNDS = Width == 16 ? PARTIAL_ROUNDS_16 : PARTIAL_ROUNDS_24;
    x = mix_lanes<Width>(x);
    UNROLL
    for (int round = 0; round < WEFT_POSEIDON2_FULL_ROUNDS; round++) {
        if (round == WEFT_POSEIDON2_FULL_ROUNDS / 2) {
            /* Every lane follows the first word, so its S-box need not wait for the others' sum. */
            vec first = __shfl_sync(ALL_LANES, x, 0);
            bool other = threadIdx.x && threadIdx.x < Width;
            ROLLED
            for (int i = 0; i < PARTIAL_ROUNDS; i++) {
                vec rest = warp_total(other ? x : 0, 1, Width);
                poseidon2_sboxes(&first, &partial[i], 1);
                x = field_add(field_add(field_multiply(x, own.diagonal), first), rest);
                first = field_subtract(rest, first);
            }
            x = other ? x : first;
        }
        poseidon2_sboxes(&x, &own.full[round], 1);
        x = mix_lanes<Width>(x);
    }
    return x;
}

template <int Width> INLINE void duplex_observe(transcript self, const vec *words, uint32_t count)
{
    constexpr uint32_t RATE = Width - WEFT_DIGEST_WORDS;
    weft_duplex_state *state = &self.state->duplex;
    lane_keys own = keys_of_lane<Width>(self.keys);
    unsigned lane = threadIdx.x;
    vec x = state->sponge[lane % Width];
    uint32_t observed = state->observed;
    ROLLED
    while (count) {
        uint32_t taken = vec_min(count, RATE - observed);
        x = lane - observed < taken ? words[lane - observed] : x;
        words += taken;
        count -= taken;
        observed = (observed + taken) % RATE;
        if (!observed) {
            x = duplex_pad(x, lane, RATE, RATE, self.overwrite);
            x = permute_lanes<Width>(x, own, self.keys->partial);
        }
    }
    __syncthreads();
    if (lane < Width) {
        state->sponge[lane] = x;
    }
    if (lane == 0) {
        state->observed = observed;
        state->available = observed ? 0 : RATE;
    }
}

/* The first word of a BLAKE3 block goes the usual way, which makes room for the other fifteen. */
INLINE void bytes_observe(transcript self, const vec *words, uint32_t count)
{
    weft_byte_state *state = &self.state->bytes;
    ROLLED
    for (uint32_t at = 0; at < count; at++) {
        transcript_observe(self, words[at]);
        if (self.hash == WEFT_BLAKE3 && state->length % 64 == 4 &&
            count - at >= BLAKE3_BLOCK_WORDS) {
            UNROLL
            for (unsigned i = 1; i < BLAKE3_BLOCK_WORDS; i++) {
                state->block[i] = words[++at];
            }
            state->length += 60;
        }
    }
}

template <int Width> INLINE void observe(transcript self, weft_tile data, vec *staged)
{
    uint32_t total = data.rows * data.columns;
    uint32_t columns = data.columns;
    for (uint32_t first = 0; first < total; first += STAGED_WORDS) {
        uint32_t count = vec_min(STAGED_WORDS, total - first);
        for (uint32_t i = threadIdx.x; i < count; i += WARP) {
            staged[i] = __ldg(tile_at(data, (first + i) / columns, (first + i) % columns));
        }
        __syncthreads();
        if constexpr (Width != 0) {
            duplex_observe<Width>(self, staged, count);
        } else if (threadIdx.x == 0) {
            bytes_observe(self, staged, count);
        }
        __syncthreads();
    }
}

template <weft_hash Hash>
static __global__ void __launch_bounds__(WARP)
    take_step(uint32_t *kept, weft_tile data, transcript_arguments step,
              const __grid_constant__ poseidon2_keys keys)
{
    __shared__ weft_transcript_state state;
    __shared__ vec staged[STAGED_WORDS];
    uint32_t *words = reinterpret_cast<uint32_t *>(&state);
    for (unsigned i = threadIdx.x; i < WEFT_TRANSCRIPT_WORDS; i += WARP) {
        words[i] = kept[i];
    }
    __syncthreads();
    transcript self = {&state, &keys, Hash, POSEIDON2_WIDTH(Hash), step.overwrite};
    if (threadIdx.x == 0 && step.action == TRANSCRIPT_OBSERVE) {
        transcript_confine(self);
    } else if (threadIdx.x == 0) {
        transcript_step(self, step.action, data, step.bits);
    }
    __syncthreads();
    if (step.action == TRANSCRIPT_OBSERVE) {
        observe<POSEIDON2_WIDTH(Hash)>(self, data, staged);
    }
    for (unsigned i = threadIdx.x; i < WEFT_TRANSCRIPT_WORDS; i += WARP) {
        kept[i] = words[i];
    }
}

/* Without the pointer to the host's memory. */
static transcript_arguments step_of(const weft_task *task)
{
    transcript_arguments step = arguments_of<transcript_arguments>(task);
    step.hasher = nullptr;
    return step;
}

void VARIANT(transcript)(const weft_task *task)
{
    const weft_hasher &hasher = *arguments_of<transcript_arguments>(task).hasher;
    launch(FOR_HASH(hasher.hash, take_step), 1, WARP, 0, task->stream, task->tiles[0].words,
           task->tiles[1], step_of(task), hasher.sponge);
}

/* During the search, `best` is canonical. */
static __global__ void begin_search(uint32_t *best, weft_tile earlier)
{
    uint32_t smallest = NO_WITNESS;
    for (size_t i = 0; i < earlier.rows; i++) {
        if (earlier.words[i] != NO_WITNESS) {
            smallest = vec_min(smallest, field_to_canonical(earlier.words[i]));
        }
    }
    *best = smallest;
}

/* A thread stops only at a candidate above some witness, so none below the smallest is left out. */
template <weft_hash Hash>
static __global__ void __launch_bounds__(BLOCK_THREADS)
    search(uint32_t *best, const weft_transcript_state *state, transcript_arguments work,
           const __grid_constant__ poseidon2_keys keys)
{
    const volatile uint32_t *latest = best;
    ROLLED
    for (uint32_t candidate = work.first + thread_number(); candidate < vec_min(work.end, *latest);
         candidate += thread_count()) {
        vec left = field_from_canonical(candidate);
        work_left(&left, state, &keys, Hash, work.overwrite, work.bits);
        if (!left) {
            atomicMin(best, candidate);
        }
    }
}

static __global__ void end_search(uint32_t *best)
{
    if (*best != NO_WITNESS) {
        *best = field_from_canonical(*best);
    }
}

void VARIANT(grind)(const weft_task *task)
{
    const weft_hasher &hasher = *arguments_of<transcript_arguments>(task).hasher;
    transcript_arguments work = step_of(task);
    uint32_t *best = task->tiles[2].words;
    launch(begin_search, 1, 1, 0, task->stream, best, task->tiles[1]);
    launch_threads(FOR_HASH(hasher.hash, search), size_min(two_to(work.bits + 1), GRINDING_THREADS),
                   task->stream, best,
                   reinterpret_cast<const weft_transcript_state *>(task->tiles[0].words), work,
                   hasher.sponge);
    launch(end_search, 1, 1, 0, task->stream, best);
}

/* Threads, barriers, shared memory and intrinsics. */
#include "support.h"

static __global__ void count_visits(uint32_t *visits)
{
    unsigned block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
    unsigned thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
    atomicAdd(&visits[block * blockDim.x * blockDim.y * blockDim.z + thread], 1);
}

Test(threads, each_runs_once)
{
    const size_t count = (3 * 5 * 2) * (7 * 3 * 5);
    uint32_t *visits = device_words(count);
    expect_success(cudaMemset(visits, 0, count * 4));
    expect_success(launch(count_visits, dim3(3, 5, 2), dim3(7, 3, 5), 0, nullptr, visits));
    cr_assert(download(visits, count) == words(count, 1));
}

static __global__ void take_turns(uint32_t *turns)
{
    turns[1 + blockIdx.x + threadIdx.x] = atomicAdd(turns, 1);
}

Test(threads, neighbours_run_in_either_order)
{
    uint32_t *turns = device_words(3);
    for (unsigned blocks = 1; blocks <= 2; blocks++) {
        unsigned late = 0;
        for (int trial = 0; trial < 64; trial++) {
            expect_success(cudaMemset(turns, 0, 4));
            expect_success(launch(take_turns, blocks, 3 - blocks, 0, nullptr, turns));
            late += download(turns, 2)[1];
        }
        cr_assert(late > 16 && late < 48);
    }
}

template <bool Barrier, bool Dynamic> static __global__ void reverse(uint32_t *output)
{
    __shared__ uint32_t fixed[1024];
    uint32_t *staged = Dynamic ? dynamic_shared<uint32_t>() : fixed;
    staged[threadIdx.x] = threadIdx.x;
    if (Barrier) {
        __syncthreads();
    }
    output[blockIdx.x * blockDim.x + threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

/* Counts the words of eight blocks that come out reversed; the others must be poison. */
static size_t count_reversed(void (*kernel)(uint32_t *), unsigned threads)
{
    uint32_t *output = device_words(8 * threads);
    expect_success(launch(kernel, 8, threads, threads * 4, nullptr, output));
    size_t right = 0, index = 0;
    for (uint32_t word : download(output, 8 * threads)) {
        bool reversed = word == threads - 1 - index++ % threads;
        cr_assert(reversed || word == poison);
        right += reversed;
    }
    return right;
}

Test(threads, a_barrier_orders_shared_memory)
{
    for (unsigned threads : {1, 33, 100, 1024}) {
        cr_assert_eq(count_reversed(reverse<true, false>, threads), 8 * threads);
        cr_assert_eq(count_reversed(reverse<true, true>, threads), 8 * threads);
    }
}

/* Were shared memory left as it is, later blocks would find the right values of earlier ones. */
Test(threads, a_missing_barrier_reads_poison_in_every_block)
{
    cr_assert_eq(count_reversed(reverse<false, false>, 64), 8 * 32);
    cr_assert_eq(count_reversed(reverse<false, true>, 64), 8 * 32);
}

static __global__ void sum_indices(uint32_t *total, unsigned count)
{
    __shared__ uint32_t partial[32];
    if (threadIdx.x >= count) {
        return;
    }
    uint32_t sum = threadIdx.x;
    for (int flip = 1; flip < warpSize; flip *= 2) {
        sum += __shfl_xor_sync(~0u, sum, flip);
    }
    partial[threadIdx.x / warpSize] = sum;
    __syncthreads();
    for (unsigned warp = 0; threadIdx.x == 0 && warp < count / warpSize; warp++) {
        atomicAdd(total, partial[warp]);
    }
}

Test(threads, shuffles_and_barriers_do_not_wait_for_ended_threads)
{
    uint32_t *total = device_words(1);
    expect_success(cudaMemset(total, 0, 4));
    expect_success(launch(sum_indices, 5, 250, 0, nullptr, total, 192));
    cr_assert_eq(download(total, 1)[0], 5 * 191 * 192 / 2);
}

static __global__ void exchange(uint32_t *output)
{
    unsigned lane = threadIdx.x;
    output[lane] = __shfl_sync(~0u, lane, 11, 8);
    output[32 + lane] = __shfl_up_sync(~0u, lane, 3, 16);
    output[64 + lane] = __shfl_down_sync(~0u, uint64_t{lane} << 32, 3, 16) >> 32;
    output[96 + lane] = __shfl_xor_sync(lane < 16 ? 0xffff : 0xffff0000, lane, 5);
    __syncwarp();
    if (lane < 20) {
        output[128 + lane] = __ballot_sync(~0u, lane % 2);
        output[160 + lane] = __shfl_sync(~0u, lane, 31);
    }
}

Test(threads, shuffles_follow_their_width_and_mask)
{
    uint32_t *output = device_words(192);
    expect_success(launch(exchange, 1, 32, 0, nullptr, output));
    words result = download(output, 192);
    for (unsigned lane = 0; lane < 32; lane++) {
        cr_assert_eq(result[lane], lane / 8 * 8 + 3);
        cr_assert_eq(result[32 + lane], lane % 16 < 3 ? lane : lane - 3);
        cr_assert_eq(result[64 + lane], lane % 16 > 12 ? lane : lane + 3);
        cr_assert_eq(result[96 + lane], lane ^ 5);
    }
    cr_assert_eq(result[128], 0xaaaaa);
    cr_assert_eq(result[160], poison);
}

enum mistake { TWO_BARRIERS, SKIPPED_SHUFFLE, STATIC_OVERRUN, DYNAMIC_OVERRUN, MISALIGNED };

static __global__ void err(mistake kind, uint32_t *memory)
{
    __shared__ uint32_t staged[31];
    if (kind == STATIC_OVERRUN) {
        staged[threadIdx.x] = 0;
        memory[0] = staged[0];
    } else if (kind == DYNAMIC_OVERRUN) {
        dynamic_shared<uint32_t>()[threadIdx.x] = 0;
    } else if (kind == MISALIGNED) {
        *reinterpret_cast<uint4 *>(memory + 2) = make_uint4(1, 2, 3, 4);
    } else if (threadIdx.x == 0) {
        __syncthreads();
    } else if (kind == SKIPPED_SHUFFLE) {
        __syncwarp();
    } else {
        __syncthreads();
    }
}

Test(threads, mistakes_end_the_process)
{
    const char *messages[] = {"divergent barriers", "deadlock", "out of bounds",
                              "overran its 124 bytes", "misaligned"};
    uint32_t *memory = device_words(8);
    for (int kind = TWO_BARRIERS; kind <= MISALIGNED; kind++) {
        expect_violation(messages[kind],
                         [&] { launch(err, 1, 32, 124, nullptr, mistake(kind), memory); });
    }
}

Test(threads, integer_intrinsics)
{
    cr_assert_eq(__umulhi(0xffffffff, 0xfffffffe), 0xfffffffd);
    cr_assert_eq(__mulhi(-2, 3), -1);
    cr_assert_eq(__brev(0x12345678), 0x1e6a2c48);
    cr_assert_eq(__byte_perm(0x33221100, 0x77665544, 0x0752), 0x00775522);
    cr_assert_eq(__funnelshift_l(0x89abcdef, 0x01234567, 40), 0x23456789);
    cr_assert_eq(__funnelshift_r(0x89abcdef, 0x01234567, 40), 0x6789abcd);
    cr_assert_eq(__clz(0), 32);
    unsigned word = 6;
    cr_assert_eq(atomicMin(&word, 4), 6);
    cr_assert_eq(atomicOr(&word, 5), 4);
    cr_assert_eq(atomicMax(&word, 3), 5);
    cr_assert_eq(word, 5);
}

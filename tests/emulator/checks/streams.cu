/* The order of work, launch limits and injected faults. */
#include "support.h"

Test(streams, work_waits_until_it_is_needed)
{
    uint32_t *word = device_words(1), seen = 0;
    cudaStream_t producer = new_stream(), consumer = new_stream();
    cudaEvent_t event;
    expect_success(cudaEventCreate(&event));
    expect_success(fill_words(word, 1, 7, producer));
    expect_success(cudaEventRecord(event, producer));
    expect_success(fill_words(word, 1, 8, producer));

    expect_success(cudaMemcpyAsync(&seen, word, 4, cudaMemcpyDefault, consumer));
    cr_assert_eq(seen, poison);
    expect_success(cudaStreamWaitEvent(consumer, event));
    expect_success(cudaMemcpyAsync(&seen, word, 4, cudaMemcpyDefault, consumer));
    cr_assert_eq(seen, 7);
    expect_success(cudaEventDestroy(event));
}

Test(streams, the_default_stream_follows_blocking_ones)
{
    uint32_t *pair = device_words(2), seen[2];
    cudaStream_t blocking;
    expect_success(cudaStreamCreate(&blocking));
    expect_success(fill_words(pair, 1, 7, blocking));
    expect_success(fill_words(pair + 1, 1, 7, new_stream()));
    expect_success(cudaMemcpy(seen, pair, 8, cudaMemcpyDefault));
    cr_assert(seen[0] == 7 && seen[1] == poison);
}

Test(streams, polling_finishes_work_but_not_always_at_once)
{
    uint32_t *word = device_words(1);
    cudaStream_t stream = new_stream();
    unsigned refusals = 0;
    for (unsigned round = 1; round <= 32; round++) {
        expect_success(fill_words(word, 1, round, stream));
        while (cudaStreamQuery(stream) == cudaErrorNotReady) {
            refusals++;
        }
        cr_assert_eq(emulator_count(0).kernels, round);
    }
    cr_assert_gt(refusals, 0);
    expect_success(cudaGetLastError());
}

Test(streams, belong_to_one_device)
{
    setenv("WEFT_EMULATED_GPUS", "2", 1);
    cudaStream_t stream = new_stream();
    expect_success(cudaSetDevice(1));
    expect_status(fill_words(device_words(1), 1, 0, stream), cudaErrorInvalidResourceHandle);
    expect_status(cudaSetDevice(2), cudaErrorInvalidDevice);
}

template <size_t Bytes> struct payload {
    char bytes[Bytes];
};

template <size_t Bytes> static __global__ void carry(payload<Bytes>)
{
}

static __global__ void idle()
{
}

Test(limits, of_blocks_grids_and_arguments)
{
    for (dim3 block : {dim3(0), dim3(1025), dim3(33, 32), dim3(1, 1, 65)}) {
        expect_status(launch(idle, 1, block, 0, nullptr), cudaErrorInvalidConfiguration);
    }
    for (dim3 grid : {dim3(0), dim3(1u << 31), dim3(1, 65536), dim3(1, 1, 65536)}) {
        expect_status(launch(idle, grid, 1, 0, nullptr), cudaErrorInvalidConfiguration);
    }
    expect_status(launch(carry<4097>, 1, 1, 0, nullptr, {}), cudaErrorInvalidValue);
    expect_success(launch(carry<4096>, 1, 1024, 0, nullptr, {}));
    expect_status(cudaGetLastError(), cudaErrorInvalidValue);
    expect_success(cudaGetLastError());
}

template <unsigned Words> static __global__ void stage(uint32_t *output)
{
    __shared__ uint32_t staged[Words];
    staged[threadIdx.x] = 1;
    __syncthreads();
    *output = staged[0];
}

Test(limits, of_shared_memory_count_both_kinds)
{
    uint32_t *output = device_words(1);
    expect_success(launch(stage<256>, 1, 1, 47 << 10, nullptr, output));
    expect_status(launch(stage<256>, 1, 1, 48 << 10, nullptr, output), cudaErrorInvalidValue);
    expect_success(launch(stage<256>, 1, 1, 98 << 10, nullptr, output));
    expect_status(launch(stage<256>, 1, 1, 99 << 10, nullptr, output), cudaErrorInvalidValue);
    cr_assert_eq(download(output, 1)[0], 1);
}

Test(faults, without_a_device)
{
    setenv("WEFT_EMULATED_GPUS", "0", 1);
    int count;
    expect_status(cudaGetDeviceCount(&count), cudaErrorNoDevice);
}

Test(faults, strike_the_chosen_calls)
{
    setenv("WEFT_EMULATED_FAIL_ALLOCATION", "2+", 1);
    setenv("WEFT_EMULATED_FAIL_PINNING", "1", 1);
    setenv("WEFT_EMULATED_FAIL_LAUNCH", "2", 1);
    uint32_t *word = device_words(1), *more;
    expect_status(cudaMalloc(&more, 4), cudaErrorMemoryAllocation);
    expect_status(cudaMalloc(&more, 4), cudaErrorMemoryAllocation);
    expect_status(cudaMallocHost(&more, 4), cudaErrorMemoryAllocation);
    expect_success(fill_words(word, 1, 1));
    expect_status(fill_words(word, 1, 2), cudaErrorLaunchOutOfResources);
    cr_assert_eq(download(word, 1)[0], 1);
    expect_success(fill_words(word, 1, 3));
}

Test(faults, a_failed_kernel_shows_late_and_stays)
{
    setenv("WEFT_EMULATED_FAIL_KERNEL", "1", 1);
    expect_success(launch(idle, 1, 1, 0, nullptr));
    expect_status(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
    expect_status(cudaGetLastError(), cudaErrorLaunchFailure);
    expect_status(launch(idle, 1, 1, 0, nullptr), cudaErrorLaunchFailure);
}

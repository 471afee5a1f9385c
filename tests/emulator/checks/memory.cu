/* Who may touch which memory, and copies. */
#include <numeric>

#include "support.h"

static void two_devices()
{
    setenv("WEFT_EMULATED_GPUS", "2", 1);
    setenv("WEFT_EMULATED_MEMORY_MIB", "1", 1);
}

TestSuite(memory, .init = two_devices);

static uint32_t *words_of_second_device(size_t count)
{
    expect_success(cudaSetDevice(1));
    uint32_t *pointer = device_words(count);
    expect_success(cudaSetDevice(0));
    return pointer;
}

Test(memory, is_poisoned_and_limited_on_each_device)
{
    uint32_t *all = device_words(1 << 18), *more = nullptr;
    cr_assert(download(all, 1 << 18) == words(1 << 18, poison));
    expect_status(cudaMalloc(&more, 1), cudaErrorMemoryAllocation);
    words_of_second_device(1 << 18);
    expect_success(cudaFree(all));
    expect_status(cudaFree(all), cudaErrorInvalidValue);
    expect_success(cudaMalloc(&more, 1));
}

Test(memory, a_kernel_gets_only_its_own_devices)
{
    uint32_t *foreign = words_of_second_device(4), *freed = device_words(4), *pinned, on_stack[4];
    expect_success(cudaFree(freed));
    expect_success(cudaMallocHost(&pinned, 16));
    expect_violation("a pointer of device 1", [&] { fill_words(foreign, 4, 0); });
    expect_violation("freed", [&] { fill_words(freed, 4, 0); });
    expect_violation("host pointer", [&] { fill_words(pinned, 4, 0); });
    expect_violation("host pointer", [&] { fill_words(on_stack, 4, 0); });
}

Test(memory, a_kernel_may_use_mapped_host_memory)
{
    uint32_t *mapped;
    expect_success(cudaHostAlloc(&mapped, 4, cudaHostAllocMapped));
    expect_success(fill_words(mapped, 1, 7));
    expect_success(cudaDeviceSynchronize());
    cr_assert_eq(*mapped, 7);
}

struct padded_list {
    weft_tile tiles[16];
    bool flag;
    uint32_t *sum;
};

static __global__ void add_strides(padded_list list)
{
    *list.sum = list.flag;
    for (weft_tile tile : list.tiles) {
        *list.sum += tile.stride + (uintptr_t)tile.words - (uintptr_t)list.sum;
    }
}

Test(memory, padding_is_no_pointer_and_spoils_no_argument)
{
    padded_list list;
    const void *on_stack = &list;
    memcpy(reinterpret_cast<char *>(&list) + offsetof(padded_list, flag), &on_stack, 8);
    list.flag = true;
    list.sum = device_words(1);
    for (weft_tile &tile : list.tiles) {
        tile = {list.sum, 0x1000, 0, 0};
    }
    expect_success(launch(add_strides, 1, 1, 0, nullptr, list));
    cr_assert_eq(download(list.sum, 1)[0], 0x10001);
}

static __global__ void follow(uint32_t **table)
{
    **table = 0;
}

Test(memory, is_out_of_reach_of_the_host_and_other_devices)
{
    uint32_t *foreign = words_of_second_device(1);
    auto table = reinterpret_cast<uint32_t **>(device_words(2));
    expect_success(cudaMemcpy(table, &foreign, sizeof foreign, cudaMemcpyDefault));
    expect_violation("illegal access by the host", [&] { *(volatile uint32_t *)foreign = 0; });
    expect_violation("follow", [&] { launch(follow, 1, 1, 0, nullptr, table); });
}

static __global__ void write_before(uint32_t *pointer)
{
    pointer[-1] = 0;
}

Test(memory, overruns_are_caught)
{
    uint32_t *ragged = device_words(10), *aligned = device_words(64), host[11] = {};
    expect_violation("overran an allocation of 40 bytes", [&] { fill_words(ragged, 11, 0); });
    expect_violation("thread (64, 0, 0)", [&] { fill_words(aligned, 65, 0); });
    expect_violation("wrote before", [&] { launch(write_before, 1, 1, 0, nullptr, ragged); });
    expect_violation("40 bytes by 4", [&] { cudaMemcpy(ragged, host, 44, cudaMemcpyDefault); });
    expect_violation("40 bytes by 1", [&] { cudaMemset(ragged, 0, 41); });
}

Test(memory, a_copy_must_name_its_sides_truly)
{
    uint32_t *own = device_words(2), *foreign = words_of_second_device(1), host = 0;
    expect_violation("host pointer", [&] { cudaMemcpy(own, &host, 4, cudaMemcpyDeviceToDevice); });
    expect_violation("for host memory",
                     [&] { cudaMemcpy(own, foreign, 4, cudaMemcpyHostToDevice); });
    expect_violation("a pointer of device 0", [&] { cudaMemcpyPeer(own, 1, foreign, 1, 4); });
    expect_violation("overlap", [&] { cudaMemcpy(own, own, 4, cudaMemcpyDefault); });
}

Test(memory, rectangles_travel_between_devices)
{
    words source(5 * 4);
    std::iota(source.begin(), source.end(), 0);
    uint32_t *first = device_words(4 * 4), *second = words_of_second_device(3 * 4);
    expect_success(cudaMemcpy2D(first, 16, source.data(), 20, 16, 4, cudaMemcpyHostToDevice));
    expect_status(cudaMemcpy2D(first, 12, source.data(), 20, 16, 4, cudaMemcpyHostToDevice),
                  cudaErrorInvalidPitchValue);

    cudaMemcpy3DPeerParms box = {};
    box.srcPtr = make_cudaPitchedPtr(first, 16, 16, 2);
    box.srcPos = make_cudaPos(4, 0, 0);
    box.dstPtr = make_cudaPitchedPtr(second, 12, 12, 2);
    box.dstDevice = 1;
    box.extent = make_cudaExtent(12, 2, 2);
    expect_success(cudaSetDevice(1));
    expect_success(cudaMemcpy3DPeer(&box));
    cr_assert(download(second, 12) == (words{1, 2, 3, 6, 7, 8, 11, 12, 13, 16, 17, 18}));
    cr_assert_eq(emulator_count(0).bytes_uploaded, 64);
    cr_assert_eq(emulator_count(1).bytes_from_peers, 48);
    cr_assert_eq(emulator_count(1).bytes_downloaded, 48);
}

Test(memory, only_pinned_copies_read_their_source_late)
{
    uint32_t *target = device_words(2), host[2] = {1, 1};
    cudaStream_t stream = new_stream();
    expect_success(cudaHostRegister(host + 1, 4, 0));
    expect_status(cudaHostRegister(host, 8, 0), cudaErrorHostMemoryAlreadyRegistered);
    expect_status(cudaMemcpy(target, host, 8, cudaMemcpyDefault), cudaErrorInvalidValue);
    for (int i = 0; i < 2; i++) {
        expect_success(cudaMemcpyAsync(target + i, host + i, 4, cudaMemcpyDefault, stream));
        host[i] = 2;
    }
    cr_assert(download(target, 2) == (words{1, 2}));
}

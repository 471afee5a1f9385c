/* Included ahead of a .cu file, this makes it host C++ whose kernels run on the emulator. */
#ifndef WEFT_TESTS_DEVICE_CODE_H
#define WEFT_TESTS_DEVICE_CODE_H

/* One host thread runs a block at a time, so what is local to it is shared by the block. */
#define __shared__ thread_local
#define __launch_bounds__(...)

#include <cstring>
#include <cuda_runtime.h>
#include <type_traits>
#include <utility>

#include "emulator.h"
#include "intrinsics.h"

/* Defined after the system's headers, so that only ours take their device branches. */
#define __CUDACC__ 1
#define __CUDA_ARCH__ 900

namespace emulator
{

/* A kernel's arguments, laid out as on a device: in order, each at its own alignment. */
template <typename... Parameters> struct packing {
    static constexpr size_t count = sizeof...(Parameters);

    /* The offset of the index `count` is the size of them all. */
    static constexpr size_t offset(size_t index)
    {
        const size_t sizes[] = {sizeof(Parameters)..., 0};
        const size_t alignments[] = {alignof(Parameters)..., 1};
        size_t end = 0;
        for (size_t i = 0; i < index; i++) {
            end = (end + sizes[i] + alignments[i + 1] - 1) / alignments[i + 1] * alignments[i + 1];
        }
        return end;
    }

    template <typename Value> static void store(unsigned char *place, const void *argument)
    {
        static_assert(std::is_trivially_copyable_v<Value>, "a launch copies bytes");
        /* Outside a union, GCC 12 clears the wrong bytes for padding that follows a long array. */
        union {
            Value value;
        } copy = {*static_cast<const Value *>(argument)};
#if __has_builtin(__builtin_clear_padding)
        /* What the stack left there could pass for a pointer. */
        __builtin_clear_padding(&copy);
#endif
        std::memcpy(place, &copy, sizeof copy);
    }

    template <typename Value, size_t Offset> static const Value &load(const void *packed)
    {
        return *reinterpret_cast<const Value *>(static_cast<const char *>(packed) + Offset);
    }

    template <size_t... Index>
    static void invoke(const void *kernel, [[maybe_unused]] const void *packed)
    {
        reinterpret_cast<void (*)(Parameters...)>(kernel)(
            load<Parameters, offset(Index)>(packed)...);
    }

    template <size_t... Index>
    static cudaError_t launch(const void *kernel, dim3 grid, dim3 block,
                              [[maybe_unused]] void **arguments, size_t shared_bytes,
                              cudaStream_t stream, std::index_sequence<Index...>)
    {
        unsigned char packed[offset(count) + 1] = {};
        (store<Parameters>(packed + offset(Index), arguments[Index]), ...);
        const emulator_launch description = {kernel, invoke<Index...>, packed, offset(count), grid,
                                             block,  shared_bytes};
        return emulator_launch_kernel(&description, stream);
    }
};

} // namespace emulator

/* Preferred to the toolkit's template, which forgets the parameters' types. */
template <typename... Parameters>
cudaError_t cudaLaunchKernel(void (*kernel)(Parameters...), dim3 grid, dim3 block, void **arguments,
                             size_t shared_bytes, cudaStream_t stream)
{
    return emulator::packing<Parameters...>::launch(reinterpret_cast<const void *>(kernel), grid,
                                                    block, arguments, shared_bytes, stream,
                                                    std::index_sequence_for<Parameters...>());
}

#endif

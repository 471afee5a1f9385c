/* Shared by the emulator's own tests. Each test is a process, so it can set the emulator up. */
#ifndef WEFT_TESTS_EMULATOR_SUPPORT_H
#define WEFT_TESTS_EMULATOR_SUPPORT_H

#include <criterion/criterion.h>
#include <string>
#include <sys/wait.h>
#include <unistd.h>
#include <vector>

#include "kernels/cuda/launch.cuh"
#include "weft/graph.h"

using words = std::vector<uint32_t>;
constexpr uint32_t poison = 0xdbdbdbdb;

#define expect_status(call, status) cr_assert_eq(call, status, "%s is not %s", #call, #status)
#define expect_success(call) expect_status(call, cudaSuccess)

inline uint32_t *device_words(size_t count)
{
    uint32_t *pointer = nullptr;
    expect_success(cudaMalloc(&pointer, count * sizeof *pointer));
    return pointer;
}

inline words download(const uint32_t *pointer, size_t count)
{
    words result(count);
    expect_success(cudaDeviceSynchronize());
    expect_success(cudaMemcpy(result.data(), pointer, count * 4, cudaMemcpyDeviceToHost));
    return result;
}

inline cudaStream_t new_stream()
{
    cudaStream_t stream = nullptr;
    expect_success(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    return stream;
}

/* Each thread writes a word of the tile's first column, whether or not that is in the tile. */
inline __global__ void fill(weft_tile tile, uint32_t value)
{
    tile.words[blockIdx.x * blockDim.x + threadIdx.x] = value;
}

inline cudaError_t fill_words(uint32_t *pointer, unsigned count, uint32_t value,
                              cudaStream_t stream = nullptr)
{
    return launch(fill, 1, count, 0, stream, weft_tile{pointer, count, count, 1}, value);
}

/* Expects the action, or the work that it queues, to end a copy of this process with the message.
 */
template <typename Action> void expect_violation(const char *message, Action action)
{
    int ends[2], status = 0;
    cr_assert_eq(pipe(ends), 0);
    pid_t child = fork();
    if (child == 0) {
        dup2(ends[1], STDERR_FILENO);
        action();
        cudaDeviceSynchronize();
        _exit(0);
    }
    close(ends[1]);
    std::string output;
    for (char letter; read(ends[0], &letter, 1) == 1;) {
        output += letter;
    }
    close(ends[0]);
    cr_assert_eq(waitpid(child, &status, 0), child);
    cr_assert(status != 0 && output.find(message) != std::string::npos,
              "expected \"%s\", but got status %d and \"%s\"", message, status, output.c_str());
}

#endif

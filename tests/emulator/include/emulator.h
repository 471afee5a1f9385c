/* What the emulated runtime exports besides CUDA's own functions. */
#ifndef WEFT_TESTS_EMULATOR_H
#define WEFT_TESTS_EMULATOR_H

#include <cuda_runtime_api.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { EMULATOR_MAX_DEVICES = 16 };

/* What a device has done since the process started. A peer copy counts at its destination. */
typedef struct emulator_counts {
    uint64_t kernels, threads;
    uint64_t bytes_uploaded, bytes_downloaded, bytes_from_peers;
    uint64_t captures, instantiations, updates, replays;
} emulator_counts;

emulator_counts emulator_count(int device);

/* Watches for this word from now on. Returns how many allocations of device or pinned memory hold
 * the word of the call before, or have been given back with it since. */
uint64_t emulator_watch(uint64_t word);

/* The rest serves device_code.h. */

typedef struct emulator_launch {
    const void *kernel;
    void (*invoke)(const void *kernel, const void *arguments); /* runs one thread */
    const void *arguments;
    size_t argument_bytes;
    uint3 grid, block;
    size_t shared_bytes;
} emulator_launch;

cudaError_t emulator_launch_kernel(const emulator_launch *launch, cudaStream_t stream);

/* Waits for the block's other threads, which must all come from the same source line. */
void emulator_barrier(int line);

/* Waits for the lanes in `mask`, and returns the value that lane `source` brought. The source
 * EMULATOR_BALLOT gives a bit for each lane whose value is not zero. */
enum { EMULATOR_BALLOT = 32 };
uint64_t emulator_exchange(uint32_t mask, uint64_t value, unsigned source);

#ifdef __cplusplus
}
#endif

#endif

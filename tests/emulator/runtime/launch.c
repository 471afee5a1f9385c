/* Launching a kernel: its limits, and the pointers among its arguments. */
#include <limits.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime.h"

typedef struct kernel_record {
    struct kernel_record *next;
    kernel_symbols symbols;
    size_t dynamic_limit[EMULATOR_MAX_DEVICES];
} kernel_record;

static kernel_record *record_of(const void *kernel)
{
    static kernel_record *records;
    for (kernel_record *record = records; record; record = record->next) {
        if (record->symbols.kernel == kernel) {
            return record;
        }
    }
    kernel_record *record = zeroed(sizeof *record);
    *record = (kernel_record){.next = records, .symbols = find_symbols(kernel)};
    if (record->symbols.shared_bytes > DEFAULT_SHARED_BYTES) {
        violation("%s declares more than 48 KB of shared memory", record->symbols.name);
    }
    for (int device = 0; device < EMULATOR_MAX_DEVICES; device++) {
        record->dynamic_limit[device] = DEFAULT_SHARED_BYTES - record->symbols.shared_bytes;
    }
    return records = record;
}

static const void *argument_word(const operation *work, size_t index)
{
    const void *word;
    memcpy((void *)&word, work->arguments + index * sizeof word, sizeof word);
    return word;
}

/* Programs, heaps and stacks lie above 2^46, where sizes and pairs of small numbers do not. */
static bool is_host_pointer(const void *word)
{
    uintptr_t address = (uintptr_t)word, page = address & -(uintptr_t)sysconf(_SC_PAGESIZE);
    unsigned char resident;
    return address >> 46 && !(address >> 48) && address % 4 == 0 &&
           mincore((void *)page, 1, &resident) == 0;
}

/* Arguments have no types here, so any aligned word that points at memory is taken as a pointer. */
static void check_kernel(const operation *work, int device)
{
    const char *name = record_of(work->launch.kernel)->symbols.name;
    for (size_t i = 0; i < work->launch.argument_bytes / sizeof(void *); i++) {
        const void *word = argument_word(work, i);
        if (owner_of(word) != HOST || (is_host_pointer(word) && pinning_of(word, 1) != MAPPED)) {
            require_allocated(word, 0, device, name);
        }
    }
}

static void run_kernel(const operation *work, int device)
{
    if (fault_strikes(FAULT_KERNEL)) {
        devices[device].failure = cudaErrorLaunchFailure;
        return;
    }
    emulator_launch launch = work->launch;
    launch.arguments = work->arguments;
    const kernel_symbols *symbols = &record_of(launch.kernel)->symbols;
    uint64_t seed = random_word();
    devices[device].counts.kernels++;
    devices[device].counts.threads += volume(launch.grid) * volume(launch.block);

    open_memory(device);
    pthread_mutex_unlock(&lock);
    run_grid(&launch, symbols, seed);
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < launch.argument_bytes / sizeof(void *); i++) {
        check_guards(argument_word(work, i), symbols->name);
    }
    close_memory(device);
}

static bool fits(uint3 size, uint3 limit)
{
    return volume(size) > 0 && size.x <= limit.x && size.y <= limit.y && size.z <= limit.z;
}

static cudaError_t check_limits(const emulator_launch *launch, int device)
{
    if (device != current_device) {
        return cudaErrorInvalidResourceHandle;
    }
    if (!fits(launch->grid, (uint3){INT_MAX, MAX_GRID_HEIGHT, MAX_GRID_HEIGHT}) ||
        !fits(launch->block, (uint3){MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH}) ||
        volume(launch->block) > MAX_BLOCK_THREADS) {
        return cudaErrorInvalidConfiguration;
    }
    if (launch->argument_bytes > MAX_ARGUMENT_BYTES ||
        launch->shared_bytes > record_of(launch->kernel)->dynamic_limit[device]) {
        return cudaErrorInvalidValue;
    }
    return fault_strikes(FAULT_LAUNCH) ? cudaErrorLaunchOutOfResources : cudaSuccess;
}

static cudaError_t queue_kernel(const emulator_launch *launch, cudaStream_t stream)
{
    static const operation_kind kernel_kind = {.check = check_kernel, .run = run_kernel};
    cudaError_t status = resolve_stream(&stream);
    if (!status) {
        status = check_limits(launch, stream->device);
    }
    /* A capture is left valid, without this launch: only the caller's own check can save it. */
    if (status) {
        return status;
    }
    operation *work = new_operation(&kernel_kind, launch->argument_bytes);
    work->launch = *launch;
    memcpy(work->arguments, launch->arguments, launch->argument_bytes);
    return submit(stream, work);
}

cudaError_t emulator_launch_kernel(const emulator_launch *launch, cudaStream_t stream)
{
    return LOCKED(queue_kernel(launch, stream));
}

static cudaError_t set_attribute(kernel_record *record, enum cudaFuncAttribute attribute, int value)
{
    if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
        return cudaSuccess;
    }
    if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize || value < 0 ||
        value + record->symbols.shared_bytes > MAX_SHARED_BYTES) {
        return cudaErrorInvalidValue;
    }
    record->dynamic_limit[current_device] = value;
    return cudaSuccess;
}

cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value)
{
    return LOCKED(set_attribute(record_of(kernel), attribute, value));
}

static cudaError_t describe_kernel(struct cudaFuncAttributes *attributes,
                                   const kernel_record *record)
{
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = record->symbols.shared_bytes,
        .maxThreadsPerBlock = MAX_BLOCK_THREADS,
        .maxDynamicSharedSizeBytes = (int)record->dynamic_limit[current_device],
    };
    return cudaSuccess;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    return LOCKED(describe_kernel(attributes, record_of(kernel)));
}

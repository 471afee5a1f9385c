/* Pinned host memory: only copies to and from it are deferred. */
#include "runtime.h"

typedef struct pinned_range {
    struct pinned_range *next;
    uintptr_t start, end;
    bool mapped, owned;
} pinned_range;

static pinned_range *ranges;

pinning pinning_of(const void *address, size_t bytes)
{
    uintptr_t start = (uintptr_t)address, end = start + bytes;
    for (const pinned_range *range = ranges; range; range = range->next) {
        if (start >= range->start && end <= range->end) {
            return range->mapped ? MAPPED : PINNED;
        }
        if (start < range->end && end > range->start) {
            return PARTLY_PINNED;
        }
    }
    return PAGEABLE;
}

void look_through_pinned(void)
{
    for (const pinned_range *range = ranges; range; range = range->next) {
        look_for_watched((span){(char *)range->start, range->end - range->start});
    }
}

static cudaError_t pin(void *address, size_t bytes, bool mapped, bool owned)
{
    cudaError_t status = is_device(current_device) ? forbid_in_capture() : cudaErrorNoDevice;
    if (status) {
        return status;
    }
    if (!address || bytes == 0 || owner_of(address) != HOST) {
        return cudaErrorInvalidValue;
    }
    if (pinning_of(address, bytes) != PAGEABLE) {
        return cudaErrorHostMemoryAlreadyRegistered;
    }
    if (fault_strikes(FAULT_PINNING)) {
        return cudaErrorMemoryAllocation;
    }
    pinned_range *range = zeroed(sizeof *range);
    *range = (pinned_range){ranges, (uintptr_t)address, (uintptr_t)address + bytes, mapped, owned};
    ranges = range;
    return cudaSuccess;
}

static cudaError_t unpin(void *address, bool owned)
{
    cudaError_t status = forbid_in_capture();
    if (status) {
        return status;
    }
    finish_all_devices();
    for (pinned_range **link = &ranges; *link; link = &(*link)->next) {
        pinned_range *range = *link;
        if (range->start == (uintptr_t)address && range->owned == owned) {
            look_for_watched((span){address, range->end - range->start});
            *link = range->next;
            free(range);
            free(owned ? address : NULL);
            return cudaSuccess;
        }
    }
    return owned ? cudaErrorInvalidValue : cudaErrorHostMemoryNotRegistered;
}

static cudaError_t allocate_pinned(void **pointer, size_t bytes, bool mapped)
{
    void *memory = NULL;
    *pointer = NULL;
    if (bytes == 0) {
        return cudaSuccess;
    }
    if (posix_memalign(&memory, 4096, bytes) != 0) {
        return cudaErrorMemoryAllocation;
    }
    cudaError_t status = pin(memory, bytes, mapped, true);
    if (status) {
        free(memory);
    } else {
        *pointer = memset(memory, POISON, bytes);
    }
    return status;
}

cudaError_t cudaHostRegister(void *address, size_t bytes, unsigned flags)
{
    return LOCKED(pin(address, bytes, flags & cudaHostRegisterMapped, false));
}

cudaError_t cudaHostUnregister(void *address)
{
    return LOCKED(unpin(address, false));
}

cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags)
{
    return LOCKED(allocate_pinned(pointer, bytes, flags & cudaHostAllocMapped));
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes)
{
    return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

cudaError_t cudaFreeHost(void *address)
{
    return LOCKED(address ? unpin(address, true) : cudaSuccess);
}

cudaError_t cudaHostGetDevicePointer(void **device_pointer, void *address, unsigned flags)
{
    *device_pointer = address;
    return LOCKED(!flags && pinning_of(address, 1) == MAPPED ? cudaSuccess : cudaErrorInvalidValue);
}

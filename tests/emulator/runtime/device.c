/* Choosing, describing and resetting devices. */
#include <limits.h>

#include "runtime.h"

static cudaError_t answer(int *result, int value)
{
    *result = value;
    return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int *count)
{
    return LOCKED(answer(count, configured.devices));
}

cudaError_t cudaGetDevice(int *device)
{
    return LOCKED(answer(device, current_device));
}

cudaError_t cudaSetDevice(int device)
{
    return LOCKED(is_device(device) ? answer(&current_device, device) : cudaErrorInvalidDevice);
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    return answer(version, CUDART_VERSION);
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return answer(version, CUDART_VERSION);
}

static cudaError_t describe(struct cudaDeviceProp *properties, int device)
{
    if (!is_device(device)) {
        return cudaErrorInvalidDevice;
    }
    *properties = (struct cudaDeviceProp){
        .name = "Emulated GPU",
        .major = 9,
        .totalGlobalMem = configured.memory,
        .sharedMemPerBlock = DEFAULT_SHARED_BYTES,
        .sharedMemPerBlockOptin = MAX_SHARED_BYTES,
        .warpSize = WARP_SIZE,
        .memPitch = INT_MAX,
        .maxThreadsPerBlock = MAX_BLOCK_THREADS,
        .maxThreadsDim = {MAX_BLOCK_THREADS, MAX_BLOCK_THREADS, MAX_BLOCK_DEPTH},
        .maxGridSize = {INT_MAX, MAX_GRID_HEIGHT, MAX_GRID_HEIGHT},
        /* Few, so that grids sized to fill the device are quick to emulate. */
        .multiProcessorCount = 4,
        .maxThreadsPerMultiProcessor = 1536,
        .l2CacheSize = 4 << 20,
        .concurrentKernels = 1,
        .asyncEngineCount = 2,
        .unifiedAddressing = 1,
        .canMapHostMemory = 1,
        .pciBusID = device + 1,
    };
    return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp *properties, int device)
{
    return LOCKED(describe(properties, device));
}

static cudaError_t get_attribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    struct cudaDeviceProp properties;
    cudaError_t status = describe(&properties, device);
    if (status) {
        return status;
    }
    switch (attribute) {
    case cudaDevAttrComputeCapabilityMajor:
        return answer(value, properties.major);
    case cudaDevAttrComputeCapabilityMinor:
        return answer(value, properties.minor);
    case cudaDevAttrComputeMode:
        return answer(value, cudaComputeModeDefault);
    case cudaDevAttrMultiProcessorCount:
        return answer(value, properties.multiProcessorCount);
    case cudaDevAttrL2CacheSize:
        return answer(value, properties.l2CacheSize);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
        return answer(value, (int)properties.sharedMemPerBlockOptin);
    default:
        violation("device attribute %d is not emulated", attribute);
    }
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    return LOCKED(get_attribute(value, attribute, device));
}

cudaError_t cudaDeviceCanAccessPeer(int *can, int device, int peer)
{
    return LOCKED(is_device(device) && is_device(peer)
                      ? answer(can, configured.peer_access && device != peer)
                      : cudaErrorInvalidDevice);
}

static cudaError_t enable_peer(int peer)
{
    if (!is_device(peer) || peer == current_device) {
        return cudaErrorInvalidDevice;
    }
    if (!configured.peer_access) {
        return cudaErrorPeerAccessUnsupported;
    }
    if (devices[current_device].peers >> peer & 1) {
        return cudaErrorPeerAccessAlreadyEnabled;
    }
    devices[current_device].peers |= 1u << peer;
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    return LOCKED(flags ? cudaErrorInvalidValue : enable_peer(peer));
}

static cudaError_t synchronize_device(void)
{
    cudaError_t status = forbid_on_capturing_device(current_device, false);
    if (!status) {
        finish_device(current_device);
    }
    return status;
}

cudaError_t cudaDeviceSynchronize(void)
{
    return LOCKED(synchronize_device());
}

static cudaError_t reset_device(void)
{
    cudaError_t status = synchronize_device();
    if (status) {
        return status;
    }
    destroy_all_streams(current_device);
    free_all_memory(current_device);
    devices[current_device].peers = 0;
    for (int device = 0; device < configured.devices; device++) {
        devices[device].peers &= ~(1u << current_device);
    }
    return cudaSuccess;
}

cudaError_t cudaDeviceReset(void)
{
    return LOCKED(reset_device());
}

/* Launching kernels through plain function calls, which any C++ compiler can parse. */
#ifndef WEFT_KERNELS_CUDA_LAUNCH_CUH
#define WEFT_KERNELS_CUDA_LAUNCH_CUH

#include <cuda_runtime.h>

extern __shared__ uint4 weft_dynamic_shared[];

/* The block's share of launch's `shared_bytes`, aligned to 16 bytes. */
template <typename Element> static __device__ __forceinline__ Element *dynamic_shared()
{
    return reinterpret_cast<Element *>(weft_dynamic_shared);
}

/* Raises a kernel's limit on dynamic shared memory, on the current device. It asks for all there
 * is, so that one launch never lowers the limit under another thread's launch or captured graph. */
static inline cudaError_t allow_all_shared_memory(const void *kernel)
{
    int device = 0, limit = 0;
    cudaFuncAttributes attributes;
    cudaError_t status = cudaGetDevice(&device);
    if (status == cudaSuccess) {
        status = cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, device);
    }
    if (status == cudaSuccess) {
        status = cudaFuncGetAttributes(&attributes, kernel);
    }
    if (status != cudaSuccess) {
        return status;
    }
    return cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                limit - static_cast<int>(attributes.sharedSizeBytes));
}

/* Keeps an argument out of type deduction, so that it converts to the kernel's parameter. */
template <typename Parameter> struct converted {
    using type = Parameter;
};

/* Queues a kernel on a cudaStream_t. A failure is also left for cudaGetLastError, so a run of
 * launches needs one check at its end. A grid without blocks is an error. */
template <typename... Parameters>
static inline cudaError_t launch(void (*kernel)(Parameters...), dim3 grid, dim3 block,
                                 size_t shared_bytes, void *stream,
                                 typename converted<Parameters>::type... arguments)
{
    const size_t default_shared_limit = 48 << 10;
    if (shared_bytes > default_shared_limit) {
        cudaError_t status = allow_all_shared_memory(reinterpret_cast<const void *>(kernel));
        if (status != cudaSuccess) {
            return status;
        }
    }
    void *addresses[] = {&arguments..., nullptr};
    return cudaLaunchKernel(kernel, grid, block, addresses, shared_bytes,
                            static_cast<cudaStream_t>(stream));
}

#endif

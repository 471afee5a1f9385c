/* Copies and memsets, all as rectangles of bytes. */
#include <limits.h>

#include "runtime.h"

static size_t extent(rectangle side, const transfer *copy)
{
    return (copy->height - 1) * side.pitch + copy->width;
}

static void check_side(rectangle side, const transfer *copy)
{
    if (side.device != HOST) {
        require_allocated(side.bytes, extent(side, copy), side.device, "a copy");
    } else if (owner_of(side.bytes) != HOST) {
        violation("a copy was given the device pointer %p for host memory", (void *)side.bytes);
    }
}

static void check_fill(const operation *work, int device)
{
    require_allocated(work->copy.to.bytes, extent(work->copy.to, &work->copy), device, "a memset");
}

static bool overlaps(const transfer *copy)
{
    uintptr_t to = (uintptr_t)copy->to.bytes, from = (uintptr_t)copy->from.bytes;
    return to < from + copy->width && from < to + copy->width;
}

static void check_copy(const operation *work, int device)
{
    const transfer *copy = &work->copy;
    check_side(copy->to, copy);
    check_side(copy->from, copy);
    if (copy->to.device != device && copy->from.device != device &&
        (copy->to.device != HOST || copy->from.device != HOST)) {
        violation("a copy on a stream of device %d touches only other devices", device);
    }
    if (overlaps(copy)) {
        violation("a copy's source and destination overlap");
    }
}

static void count_bytes(const transfer *copy)
{
    int to = copy->to.device, from = copy->from.device;
    size_t bytes = copy->width * copy->height;
    if (to == from) {
        return;
    }
    if (from == HOST) {
        devices[to].counts.bytes_uploaded += bytes;
    } else if (to == HOST) {
        devices[from].counts.bytes_downloaded += bytes;
    } else {
        devices[to].counts.bytes_from_peers += bytes;
    }
}

static void run_transfer(const operation *work, int device)
{
    (void)device;
    const transfer *copy = &work->copy;
    count_bytes(copy);
    open_memory(copy->to.device);
    open_memory(copy->from.device);
    pthread_mutex_unlock(&lock);
    for (size_t row = 0; row < copy->height; row++) {
        char *to = copy->to.bytes + row * copy->to.pitch;
        if (copy->from.bytes) {
            memcpy(to, copy->from.bytes + row * copy->from.pitch, copy->width);
        } else {
            memset(to, copy->value, copy->width);
        }
    }
    pthread_mutex_lock(&lock);
    close_memory(copy->from.device);
    close_memory(copy->to.device);
}

static bool same_place(rectangle a, rectangle b)
{
    return a.bytes == b.bytes && a.pitch == b.pitch;
}

/* CUDA promises to update only transfers of one dimension, between the same devices. */
static bool can_become(const operation *work, const operation *other)
{
    const transfer *a = &work->copy, *b = &other->copy;
    bool unchanged = same_place(a->to, b->to) && same_place(a->from, b->from) &&
                     a->width == b->width && a->value == b->value;
    return a->to.device == b->to.device && a->from.device == b->from.device &&
           a->height == b->height && (a->height == 1 || unchanged);
}

static const operation_kind copy_kind = {check_copy, run_transfer, can_become};
static const operation_kind fill_kind = {check_fill, run_transfer, can_become};

static bool fits_pitch(rectangle side, const transfer *copy)
{
    return copy->height == 1 || (copy->width <= side.pitch && side.pitch <= INT_MAX);
}

static pinning host_side_pinning(const transfer *copy)
{
    rectangle side = copy->to.device == HOST ? copy->to : copy->from;
    return side.device == HOST ? pinning_of(side.bytes, extent(side, copy)) : PINNED;
}

/* Even the calls without "Async" wait only if they involve the host's memory. */
static cudaError_t queue_transfer(const operation_kind *kind, transfer copy, cudaStream_t stream,
                                  bool asynchronous)
{
    cudaError_t status = resolve_stream(&stream);
    if (status || copy.width == 0 || copy.height == 0) {
        return status;
    }
    if (kind == &fill_kind) {
        copy.to.device = copy.from.device = stream->device;
    } else if (!fits_pitch(copy.from, &copy)) {
        return cudaErrorInvalidPitchValue;
    }
    if (!fits_pitch(copy.to, &copy)) {
        return cudaErrorInvalidPitchValue;
    }
    pinning host_side = host_side_pinning(&copy);
    if (host_side == PARTLY_PINNED || !copy.to.bytes || (kind == &copy_kind && !copy.from.bytes)) {
        return cudaErrorInvalidValue;
    }
    bool blocks = !asynchronous && (copy.to.device == HOST || copy.from.device == HOST);
    status = blocks ? forbid_in_capture() : cudaSuccess;
    if (status) {
        return status;
    }
    operation *work = new_operation(kind, 0);
    work->copy = copy;
    status = submit(stream, work);
    if (!status && !stream->capture && (blocks || host_side == PAGEABLE)) {
        run_until(end_of(stream));
    }
    return status;
}

/* A side that is said to be on a device but is not gets the current one, and fails its check. */
static rectangle locate(const void *address, size_t pitch, bool on_host, bool on_device)
{
    int owner = owner_of(address);
    int device = on_host ? HOST : on_device && owner == HOST ? current_device : owner;
    return (rectangle){(char *)address, pitch, device};
}

static cudaError_t copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                             size_t width, size_t height, enum cudaMemcpyKind kind,
                             cudaStream_t stream, bool asynchronous)
{
    bool stated = kind != cudaMemcpyDefault;
    bool to_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost;
    bool from_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
    transfer copy = {.to = locate(to, to_pitch, to_host, stated),
                     .from = locate(from, from_pitch, from_host, stated),
                     .width = width,
                     .height = height};
    if (width > to_pitch || width > from_pitch) {
        return cudaErrorInvalidPitchValue;
    }
    return queue_transfer(&copy_kind, copy, stream, asynchronous);
}

cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    return LOCKED(copy_rows(to, bytes, from, bytes, bytes, 1, kind, NULL, false));
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind,
                            cudaStream_t stream)
{
    return LOCKED(copy_rows(to, bytes, from, bytes, bytes, 1, kind, stream, true));
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, enum cudaMemcpyKind kind)
{
    return LOCKED(copy_rows(to, to_pitch, from, from_pitch, width, height, kind, NULL, false));
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, enum cudaMemcpyKind kind,
                              cudaStream_t stream)
{
    return LOCKED(copy_rows(to, to_pitch, from, from_pitch, width, height, kind, stream, true));
}

static void *slice(struct cudaPitchedPtr box, struct cudaPos corner, size_t depth)
{
    return (char *)box.ptr + ((corner.z + depth) * box.ysize + corner.y) * box.pitch + corner.x;
}

static cudaError_t copy_box(const struct cudaMemcpy3DParms *box, cudaStream_t stream,
                            bool asynchronous)
{
    cudaError_t status = box->srcArray || box->dstArray ? cudaErrorInvalidValue : cudaSuccess;
    for (size_t depth = 0; depth < box->extent.depth && !status; depth++) {
        status = copy_rows(slice(box->dstPtr, box->dstPos, depth), box->dstPtr.pitch,
                           slice(box->srcPtr, box->srcPos, depth), box->srcPtr.pitch,
                           box->extent.width, box->extent.height, box->kind, stream, asynchronous);
    }
    return status;
}

cudaError_t cudaMemcpy3D(const struct cudaMemcpy3DParms *box)
{
    return LOCKED(copy_box(box, NULL, false));
}

cudaError_t cudaMemcpy3DAsync(const struct cudaMemcpy3DParms *box, cudaStream_t stream)
{
    return LOCKED(copy_box(box, stream, true));
}

static cudaError_t copy_between_peers(const struct cudaMemcpy3DPeerParms *box, cudaStream_t stream)
{
    if (!is_device(box->dstDevice) || !is_device(box->srcDevice)) {
        return cudaErrorInvalidDevice;
    }
    cudaError_t status = resolve_stream(&stream);
    if (!status) {
        status = forbid_on_capturing_stream(stream);
    }
    if (status || !box->extent.width || !box->extent.height || !box->extent.depth) {
        return status;
    }
    require_allocated(box->dstPtr.ptr, 0, box->dstDevice, "a peer copy's destination");
    require_allocated(box->srcPtr.ptr, 0, box->srcDevice, "a peer copy's source");
    struct cudaMemcpy3DParms plain = {.srcPos = box->srcPos,
                                      .srcPtr = box->srcPtr,
                                      .dstPos = box->dstPos,
                                      .dstPtr = box->dstPtr,
                                      .extent = box->extent,
                                      .kind = cudaMemcpyDeviceToDevice};
    return copy_box(&plain, stream, true);
}

cudaError_t cudaMemcpy3DPeerAsync(const struct cudaMemcpy3DPeerParms *box, cudaStream_t stream)
{
    return LOCKED(copy_between_peers(box, stream));
}

cudaError_t cudaMemcpy3DPeer(const struct cudaMemcpy3DPeerParms *box)
{
    return cudaMemcpy3DPeerAsync(box, NULL);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t bytes, cudaStream_t stream)
{
    struct cudaMemcpy3DPeerParms box = {.srcPtr = {(void *)from, bytes, bytes, 1},
                                        .srcDevice = from_device,
                                        .dstPtr = {to, bytes, bytes, 1},
                                        .dstDevice = to_device,
                                        .extent = {bytes, 1, 1}};
    return cudaMemcpy3DPeerAsync(&box, stream);
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device, size_t bytes)
{
    return cudaMemcpyPeerAsync(to, to_device, from, from_device, bytes, NULL);
}

cudaError_t cudaMemset2DAsync(void *to, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream)
{
    transfer fill = {.to = {to, pitch, HOST}, .width = width, .height = height, .value = value};
    return LOCKED(queue_transfer(&fill_kind, fill, stream, true));
}

cudaError_t cudaMemsetAsync(void *to, int value, size_t bytes, cudaStream_t stream)
{
    return cudaMemset2DAsync(to, bytes, value, bytes, 1, stream);
}

cudaError_t cudaMemset(void *to, int value, size_t bytes)
{
    return cudaMemsetAsync(to, value, bytes, NULL);
}

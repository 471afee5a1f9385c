/* Events, which carry no time. */
#include "runtime.h"

struct CUevent_st {
    int device;
    mark moment;
};

static cudaError_t create_event(cudaEvent_t *event)
{
    *event = zeroed(sizeof **event);
    (*event)->device = current_device;
    return cudaSuccess;
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags)
{
    (void)flags;
    return LOCKED(create_event(event));
}

cudaError_t cudaEventCreate(cudaEvent_t *event)
{
    return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventDestroy(cudaEvent_t event)
{
    cudaError_t status = LOCKED(event ? cudaSuccess : cudaErrorInvalidResourceHandle);
    free(event);
    return status;
}

static cudaError_t prepare_stream(cudaStream_t *stream)
{
    cudaError_t status = resolve_stream(stream);
    if (status) {
        return status;
    }
    if ((*stream)->capture) {
        violation("events within a capture are not emulated");
    }
    order_with_default_stream(*stream);
    return cudaSuccess;
}

static cudaError_t record(cudaEvent_t event, cudaStream_t stream)
{
    cudaError_t status = prepare_stream(&stream);
    if (status) {
        return status;
    }
    if (event->device != stream->device) {
        return cudaErrorInvalidResourceHandle;
    }
    event->moment = end_of(stream);
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream)
{
    return LOCKED(record(event, stream));
}

static cudaError_t follow(cudaStream_t stream, cudaEvent_t event)
{
    cudaError_t status = prepare_stream(&stream);
    if (!status) {
        wait_for(stream, event->moment);
    }
    return status;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags)
{
    return LOCKED(flags ? cudaErrorInvalidValue : follow(stream, event));
}

cudaError_t cudaEventQuery(cudaEvent_t event)
{
    return LOCKED(await_mark(event->moment, false));
}

cudaError_t cudaEventSynchronize(cudaEvent_t event)
{
    return LOCKED(await_mark(event->moment, true));
}

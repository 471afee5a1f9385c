/* Capturing a stream's work as a graph, and what that forbids meanwhile. */
#include "runtime.h"

struct capture {
    cudaGraph_t graph;
    enum cudaStreamCaptureMode mode;
    pthread_t thread;
    bool spoiled;
};

static size_t capture_count;

static bool is_own(const struct capture *capture)
{
    return pthread_equal(capture->thread, pthread_self());
}

cudaError_t forbid_on_capturing_stream(cudaStream_t stream)
{
    if (!stream->capture) {
        return cudaSuccess;
    }
    stream->capture->spoiled = true;
    return cudaErrorStreamCaptureUnsupported;
}

cudaError_t forbid_in_capture(void)
{
    cudaError_t status = cudaSuccess;
    for (cudaStream_t stream = all_streams; capture_count && stream; stream = stream->next) {
        const struct capture *capture = stream->capture;
        if (capture && (capture->mode == cudaStreamCaptureModeGlobal ||
                        (capture->mode == cudaStreamCaptureModeThreadLocal && is_own(capture)))) {
            status = forbid_on_capturing_stream(stream);
        }
    }
    return status;
}

cudaError_t forbid_on_capturing_device(int device, bool blocking_streams_only)
{
    cudaError_t status = cudaSuccess;
    for (cudaStream_t stream = all_streams; capture_count && stream; stream = stream->next) {
        if (stream->device == device && (stream->blocking || !blocking_streams_only) &&
            forbid_on_capturing_stream(stream)) {
            status = blocking_streams_only ? cudaErrorStreamCaptureImplicit
                                           : cudaErrorStreamCaptureUnsupported;
        }
    }
    return status;
}

cudaError_t capture_operation(cudaStream_t stream, operation *work)
{
    append(&stream->capture->graph->nodes, work);
    return stream->capture->spoiled ? cudaErrorStreamCaptureInvalidated : cudaSuccess;
}

static cudaError_t begin_capture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    if (!stream || stream == cudaStreamLegacy) {
        return cudaErrorStreamCaptureUnsupported;
    }
    cudaError_t status = resolve_stream(&stream);
    if (status || stream->capture) {
        return status ? status : cudaErrorIllegalState;
    }
    cudaGraph_t graph = zeroed(sizeof *graph);
    graph->device = stream->device;
    stream->capture = zeroed(sizeof *stream->capture);
    *stream->capture = (struct capture){.graph = graph, .mode = mode, .thread = pthread_self()};
    capture_count++;
    return cudaSuccess;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    return LOCKED(begin_capture(stream, mode));
}

static cudaError_t end_capture(cudaStream_t stream, cudaGraph_t *graph)
{
    *graph = NULL;
    cudaError_t status = resolve_stream(&stream);
    if (status || !stream->capture) {
        return status ? status : cudaErrorIllegalState;
    }
    struct capture *capture = stream->capture;
    if (capture->mode != cudaStreamCaptureModeRelaxed && !is_own(capture)) {
        return cudaErrorStreamCaptureWrongThread;
    }
    if (capture->spoiled) {
        destroy_graph(capture->graph);
        status = cudaErrorStreamCaptureInvalidated;
    } else {
        *graph = capture->graph;
        devices[stream->device].counts.captures++;
    }
    free(capture);
    stream->capture = NULL;
    capture_count--;
    return status;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    return LOCKED(end_capture(stream, graph));
}

static cudaError_t describe_capture(cudaStream_t stream, enum cudaStreamCaptureStatus *state)
{
    cudaError_t status = resolve_stream(&stream);
    *state = cudaStreamCaptureStatusNone;
    if (!status && stream->capture) {
        *state = stream->capture->spoiled ? cudaStreamCaptureStatusInvalidated
                                          : cudaStreamCaptureStatusActive;
    }
    return status;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *state)
{
    return LOCKED(describe_capture(stream, state));
}

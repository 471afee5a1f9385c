/* Streams. Work runs as late as it may: on the thread that waits for it or polls it. */
#include "runtime.h"

/* Streams are never freed, so that marks stay valid and a use after destruction is recognised. */
cudaStream_t all_streams;
static cudaStream_t default_streams[EMULATOR_MAX_DEVICES];
static pthread_cond_t progress = PTHREAD_COND_INITIALIZER;

operation *new_operation(const operation_kind *kind, size_t argument_bytes)
{
    operation *work = zeroed(sizeof *work + argument_bytes);
    work->kind = kind;
    work->size = sizeof *work + argument_bytes;
    return work;
}

void append(operation_list *list, operation *work)
{
    work->next = NULL;
    *(list->first ? &list->last->next : &list->first) = work;
    list->last = work;
}

static cudaError_t create_stream(cudaStream_t *stream, bool blocking)
{
    *stream = zeroed(sizeof **stream);
    **stream =
        (struct CUstream_st){.next = all_streams, .device = current_device, .blocking = blocking};
    all_streams = *stream;
    return cudaSuccess;
}

cudaError_t resolve_stream(cudaStream_t *stream)
{
    if (*stream == cudaStreamPerThread) {
        violation("cudaStreamPerThread is not emulated");
    }
    if (*stream && *stream != cudaStreamLegacy) {
        return (*stream)->destroyed ? cudaErrorInvalidResourceHandle : cudaSuccess;
    }
    if (!default_streams[current_device]) {
        create_stream(&default_streams[current_device], false);
    }
    *stream = default_streams[current_device];
    return forbid_on_capturing_device(current_device, true);
}

mark end_of(cudaStream_t stream)
{
    return (mark){stream, stream->queued};
}

static bool has_passed(mark moment)
{
    return !moment.stream || moment.stream->finished >= moment.operations;
}

void run_until(mark moment)
{
    cudaStream_t stream = moment.stream;
    while (!has_passed(moment)) {
        if (stream->running) {
            pthread_cond_wait(&progress, &lock);
            continue;
        }
        operation *work = stream->pending.first;
        stream->pending.first = work->next;
        stream->running = true;
        if (!devices[stream->device].failure) {
            work->kind->run(work, stream->device);
        }
        stream->running = false;
        stream->finished++;
        free(work);
        pthread_cond_broadcast(&progress);
    }
}

static void run_wait(const operation *work, int device)
{
    (void)device;
    run_until(work->wait);
}

void wait_for(cudaStream_t stream, mark moment)
{
    static const operation_kind wait_kind = {.run = run_wait};
    if (!has_passed(moment)) {
        operation *work = new_operation(&wait_kind, 0);
        work->wait = moment;
        append(&stream->pending, work);
        stream->queued++;
    }
}

/* The default stream and the blocking streams of its device wait for one another. */
void order_with_default_stream(cudaStream_t stream)
{
    cudaStream_t standard = default_streams[stream->device];
    if (stream == standard) {
        for (cudaStream_t other = all_streams; other; other = other->next) {
            if (other->blocking && other->device == stream->device) {
                wait_for(stream, end_of(other));
            }
        }
    } else if (standard && stream->blocking) {
        wait_for(stream, end_of(standard));
    }
}

cudaError_t submit(cudaStream_t stream, operation *work)
{
    work->kind->check(work, stream->device);
    if (stream->capture) {
        return capture_operation(stream, work);
    }
    order_with_default_stream(stream);
    append(&stream->pending, work);
    stream->queued++;
    return cudaSuccess;
}

void finish_device(int device)
{
    for (cudaStream_t stream = all_streams; stream; stream = stream->next) {
        if (stream->device == device) {
            run_until(end_of(stream));
        }
    }
}

void finish_all_devices(void)
{
    for (int device = 0; device < configured.devices; device++) {
        finish_device(device);
    }
}

void destroy_all_streams(int device)
{
    for (cudaStream_t stream = all_streams; stream; stream = stream->next) {
        stream->destroyed |= stream->device == device && stream != default_streams[device];
    }
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags)
{
    return LOCKED(create_stream(stream, !(flags & cudaStreamNonBlocking)));
}

cudaError_t cudaStreamCreate(cudaStream_t *stream)
{
    return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

static cudaError_t destroy_stream(cudaStream_t stream)
{
    if (!stream || stream == cudaStreamLegacy || resolve_stream(&stream)) {
        return cudaErrorInvalidResourceHandle;
    }
    stream->destroyed = true;
    return cudaSuccess;
}

cudaError_t cudaStreamDestroy(cudaStream_t stream)
{
    return LOCKED(destroy_stream(stream));
}

cudaError_t await_mark(mark moment, bool block)
{
    cudaError_t status = forbid_in_capture();
    if (status) {
        return status;
    }
    /* Unfinished work is not ready half of the time, so that streams finish in varying order. */
    if (!block && !has_passed(moment) && (moment.stream->running || random_word() % 2)) {
        return cudaErrorNotReady;
    }
    run_until(moment);
    return moment.stream ? devices[moment.stream->device].failure : cudaSuccess;
}

static cudaError_t await_stream(cudaStream_t stream, bool block)
{
    cudaError_t status = resolve_stream(&stream);
    if (!status) {
        status = forbid_on_capturing_stream(stream);
    }
    if (status) {
        return status;
    }
    if (block) {
        order_with_default_stream(stream);
    }
    return await_mark(end_of(stream), block);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream)
{
    return LOCKED(await_stream(stream, true));
}

cudaError_t cudaStreamQuery(cudaStream_t stream)
{
    return LOCKED(await_stream(stream, false));
}

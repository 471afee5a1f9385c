/* Settings, injected faults and errors. */
#include <stdarg.h>
#include <stdio.h>

#include "runtime.h"

settings configured;
device_state devices[EMULATOR_MAX_DEVICES];
_Thread_local int current_device;
pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static _Thread_local cudaError_t last_error;
static uint64_t random_state;
static bool verbose;
static struct {
    uint64_t calls, first, last;
} faults[FAULT_KINDS];

void violation(const char *format, ...)
{
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    fprintf(stderr, "CUDA emulator: %s\n", message);
    abort();
}

void *zeroed(size_t bytes)
{
    void *memory = calloc(1, bytes ? bytes : 1);
    if (!memory) {
        violation("the host is out of memory");
    }
    return memory;
}

/* Reads a number that may be followed by `suffix`. */
static uint64_t read_setting(const char *name, uint64_t fallback, uint64_t most, const char *suffix)
{
    const char *text = getenv(name);
    if (!text || !*text) {
        return fallback;
    }
    char *end;
    uint64_t value = strtoull(text, &end, 10);
    if (end == text || value > most || (*end && strcmp(end, suffix) != 0)) {
        violation("%s is \"%s\", not a number from 0 to %lu", name, text, most);
    }
    return value;
}

/* "N" fails the Nth call, and "N+" all from the Nth on. */
static void read_fault(fault kind, const char *name)
{
    uint64_t first = read_setting(name, 0, UINT32_MAX, "+");
    faults[kind].first = first;
    faults[kind].last = first && strchr(getenv(name), '+') ? UINT64_MAX : first;
}

static void configure(void)
{
    configured.devices = (int)read_setting("WEFT_EMULATED_GPUS", 1, EMULATOR_MAX_DEVICES, "");
    configured.memory = read_setting("WEFT_EMULATED_MEMORY_MIB", 1024, 16384, "") << 20;
    configured.isolation = read_setting("WEFT_EMULATED_ISOLATION", 1, 1, "");
    configured.peer_access = read_setting("WEFT_EMULATED_PEER_ACCESS", 1, 1, "");
    verbose = read_setting("WEFT_EMULATED_VERBOSE", 0, 1, "");
    random_state = read_setting("WEFT_EMULATED_SEED", 1, UINT32_MAX, "");
    read_fault(FAULT_ALLOCATION, "WEFT_EMULATED_FAIL_ALLOCATION");
    read_fault(FAULT_PINNING, "WEFT_EMULATED_FAIL_PINNING");
    read_fault(FAULT_LAUNCH, "WEFT_EMULATED_FAIL_LAUNCH");
    read_fault(FAULT_KERNEL, "WEFT_EMULATED_FAIL_KERNEL");
}

void enter(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, configure);
    pthread_mutex_lock(&lock);
}

cudaError_t leave(const char *function, cudaError_t status)
{
    if (configured.devices == 0) {
        status = cudaErrorNoDevice;
    } else if (devices[current_device].failure) {
        status = devices[current_device].failure;
    }
    pthread_mutex_unlock(&lock);
    if (status == cudaErrorNotReady) {
        /* The caller is polling, and may share its core with many others that do. */
        sched_yield();
    } else if (status) {
        last_error = status;
        if (verbose) {
            fprintf(stderr, "CUDA emulator: %s: %s\n", function, cudaGetErrorString(status));
        }
    }
    return status;
}

bool is_device(int device)
{
    return device >= 0 && device < configured.devices;
}

bool fault_strikes(fault kind)
{
    uint64_t call = ++faults[kind].calls;
    return call >= faults[kind].first && call <= faults[kind].last;
}

uint64_t random_word(void)
{
    uint64_t high = next_random(&random_state);
    return high << 32 | next_random(&random_state);
}

emulator_counts emulator_count(int device)
{
    enter();
    emulator_counts counts = is_device(device) ? devices[device].counts : (emulator_counts){0};
    pthread_mutex_unlock(&lock);
    return counts;
}

cudaError_t cudaPeekAtLastError(void)
{
    return LOCKED(last_error);
}

cudaError_t cudaGetLastError(void)
{
    cudaError_t status = cudaPeekAtLastError();
    last_error = cudaSuccess;
    return status;
}

const char *cudaGetErrorString(cudaError_t error)
{
    static const struct {
        cudaError_t error;
        const char *text;
    } texts[] = {
        {cudaSuccess, "no error"},
        {cudaErrorInvalidValue, "invalid argument"},
        {cudaErrorMemoryAllocation, "out of memory"},
        {cudaErrorInvalidConfiguration, "invalid block or grid size"},
        {cudaErrorInvalidPitchValue, "invalid pitch"},
        {cudaErrorNoDevice, "no CUDA device"},
        {cudaErrorInvalidDevice, "invalid device number"},
        {cudaErrorPeerAccessUnsupported, "no peer access between these devices"},
        {cudaErrorInvalidResourceHandle, "stream or event is destroyed or another device's"},
        {cudaErrorIllegalState, "not allowed in the stream's present state"},
        {cudaErrorNotReady, "not ready"},
        {cudaErrorLaunchOutOfResources, "too many resources requested for launch"},
        {cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"},
        {cudaErrorHostMemoryAlreadyRegistered, "host memory is already registered"},
        {cudaErrorHostMemoryNotRegistered, "host memory is not registered"},
        {cudaErrorLaunchFailure, "a kernel failed"},
        {cudaErrorStreamCaptureUnsupported, "not permitted during a capture"},
        {cudaErrorStreamCaptureInvalidated, "an earlier error spoiled the capture"},
        {cudaErrorStreamCaptureImplicit, "the default stream would wait for a capture"},
        {cudaErrorStreamCaptureWrongThread, "the capture belongs to another thread"},
        {cudaErrorGraphExecUpdateFailure, "the graph cannot be updated in place"},
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        if (texts[i].error == error) {
            return texts[i].text;
        }
    }
    return "unrecognized error code";
}

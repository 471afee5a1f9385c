/* The emulated runtime's parts. One lock guards all state; only running an operation releases it.
 *
 * What CUDA reports as an error is returned as that error. What a card would let pass with wrong
 * results, or punish later, is a violation: it is printed, and the process aborts. */
#ifndef WEFT_TESTS_RUNTIME_H
#define WEFT_TESTS_RUNTIME_H

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "emulator.h"

/* The smallest limits among the cards that Weft is built for. */
enum {
    WARP_SIZE = 32,
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_DEPTH = 64,
    MAX_GRID_HEIGHT = 65535,
    MAX_ARGUMENT_BYTES = 4096,
    DEFAULT_SHARED_BYTES = 48 << 10,
    MAX_SHARED_BYTES = 99 << 10,
};

/* Words of POISON are in no field. HOST stands for the host where a device's number is expected. */
enum { POISON = 0xdb, HOST = -1 };

/* state.c */

typedef enum { FAULT_ALLOCATION, FAULT_PINNING, FAULT_LAUNCH, FAULT_KERNEL, FAULT_KINDS } fault;

typedef struct settings {
    int devices;
    size_t memory;
    bool isolation, peer_access;
} settings;

typedef struct device_state {
    cudaError_t failure; /* a kernel's, which every later call returns */
    uint32_t peers;      /* a bit for each device to which access is enabled */
    emulator_counts counts;
} device_state;

extern settings configured;
extern device_state devices[EMULATOR_MAX_DEVICES];
extern _Thread_local int current_device;
extern pthread_mutex_t lock;

/* The body of an entry point: evaluates a status under the lock and keeps it as the last error. */
#define LOCKED(status) (enter(), leave(__func__, (status)))
void enter(void);
cudaError_t leave(const char *function, cudaError_t status);

_Noreturn void violation(const char *format, ...) __attribute__((format(printf, 1, 2)));
void *zeroed(size_t bytes);
bool is_device(int device);
bool fault_strikes(fault kind);
uint64_t random_word(void);

/* memory.c */

/* The device among whose addresses this lies, allocated or not, or HOST. */
int owner_of(const void *address);
/* A violation unless the range lies within one live allocation of the device. */
void require_allocated(const void *address, size_t bytes, int device, const char *user);
/* A violation if the guard bytes of the allocation at this address, if any, have changed. */
void check_guards(const void *address, const char *user);
/* A device's memory can be touched only between these calls, which nest. HOST is ignored. */
void open_memory(int device);
void close_memory(int device);
void free_all_memory(int device);

/* pinned.c */

typedef enum { PAGEABLE, PARTLY_PINNED, PINNED, MAPPED } pinning;
pinning pinning_of(const void *address, size_t bytes);

/* Work on a stream. Each kind is a table of functions, and keeps its data in the union. */

typedef struct operation operation;

typedef struct operation_kind {
    void (*check)(const operation *work, int device); /* when queued, so again at each replay */
    void (*run)(const operation *work, int device);
    bool (*can_become)(const operation *work, const operation *other); /* in a graph's update */
} operation_kind;

typedef struct rectangle {
    char *bytes;
    size_t pitch;
    int device;
} rectangle;

typedef struct transfer {
    rectangle to, from;
    size_t width, height;
    int value; /* of a memset, which has no source */
} transfer;

/* The moment at which a stream has finished so many operations. */
typedef struct mark {
    cudaStream_t stream;
    uint64_t operations;
} mark;

struct operation {
    operation *next;
    const operation_kind *kind;
    size_t size; /* with the arguments */
    union {
        transfer copy;
        emulator_launch launch;
        mark wait;
    };
    _Alignas(16) char arguments[];
};

typedef struct operation_list {
    operation *first, *last;
} operation_list;

/* stream.c */

struct CUstream_st {
    cudaStream_t next;
    int device;
    bool blocking, running, destroyed;
    operation_list pending;
    uint64_t queued, finished;
    struct capture *capture;
};

extern cudaStream_t all_streams;

operation *new_operation(const operation_kind *kind, size_t argument_bytes);
void append(operation_list *list, operation *work);
/* Replaces a null stream by the current device's default one. */
cudaError_t resolve_stream(cudaStream_t *stream);
/* Queues the operation, or captures it. It then belongs to the stream, even on an error. */
cudaError_t submit(cudaStream_t stream, operation *work);
void run_until(mark moment);
/* What synchronising does, or else querying. */
cudaError_t await_mark(mark moment, bool block);
/* Makes the stream's later work follow the moment. */
void wait_for(cudaStream_t stream, mark moment);
void order_with_default_stream(cudaStream_t stream);
mark end_of(cudaStream_t stream);
void finish_device(int device);
void finish_all_devices(void);
void destroy_all_streams(int device);

/* capture.c: the checks spoil the captures that they offend. */

cudaError_t capture_operation(cudaStream_t stream, operation *work);
/* For calls that wait or allocate, which a capture on this thread, or a global one, forbids. */
cudaError_t forbid_in_capture(void);
cudaError_t forbid_on_capturing_stream(cudaStream_t stream);
cudaError_t forbid_on_capturing_device(int device, bool blocking_streams_only);

/* graph.c */

struct CUgraph_st {
    int device;
    operation_list nodes;
};

cudaError_t destroy_graph(cudaGraph_t graph);

/* symbols.c */

typedef struct kernel_symbols {
    const void *kernel;
    const char *name;
    size_t shared_bytes; /* declared in the kernel's own body */
    const struct module *module;
} kernel_symbols;

typedef struct span {
    char *bytes;
    size_t size;
} span;

kernel_symbols find_symbols(const void *kernel);
/* This thread's copies of the __shared__ variables in the kernel's module. The caller frees them.
 */
span *shared_variables(size_t *count, const kernel_symbols *kernel);

/* grid.c and block.c: called without the lock. */

void run_grid(const emulator_launch *launch, const kernel_symbols *kernel, uint64_t seed);
/* Says which kernel and thread this host thread is running, or "the host". */
const char *whereabouts(void);
void run_block(const emulator_launch *launch, uint64_t seed);

extern _Thread_local uint3 threadIdx, blockIdx, blockDim, gridDim;

static inline uint64_t volume(uint3 size)
{
    return (uint64_t)size.x * size.y * size.z;
}

static inline uint3 coordinates(uint64_t index, uint3 size)
{
    if (index < size.x) {
        return (uint3){index, 0, 0};
    }
    return (uint3){index % size.x, index / size.x % size.y, index / size.x / size.y};
}

/* The least 2^k - 1 that is no less than any index below `count`. */
static inline uint64_t index_mask(uint64_t count)
{
    return count > 1 ? UINT64_MAX >> __builtin_clzll(count - 1) : 0;
}

/* Steps a linear congruential generator, and returns the better half of its state. */
static inline uint32_t next_random(uint64_t *state)
{
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return *state >> 32;
}

static inline bool is_filled(const char *bytes, size_t size, int value)
{
    return size == 0 || (bytes[0] == (char)value && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* watch.c, and where it looks */

void look_for_watched(span memory);
void look_through_devices(void);
void look_through_pinned(void);

#endif

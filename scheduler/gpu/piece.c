/* A StarPU data interface for pieces. Unlike its own matrices, these have 64-bit sizes, count the
 * bytes that move, and fail their run where StarPU would wait for memory for ever. */
#include <errno.h>
#include <string.h>

#include "scheduler/gpu/run.h"

/* With no unit executing, memory that eviction has not found in this time is not coming. */
#define STARVATION_SECONDS 2.0

static atomic_long executing;
static _Atomic double last_progress;

static atomic_llong pinning_left;

void weft_allow_pinning(long long bytes)
{
    atomic_fetch_add(&pinning_left, bytes);
}

void weft_unit_begins(void)
{
    atomic_fetch_add(&executing, 1);
}

void weft_unit_ends(void)
{
    atomic_store(&last_progress, weft_clock());
    atomic_fetch_sub(&executing, 1);
}

void weft_gpu_fail(gpu_run *self, const char *what, const char *cause)
{
    if (!atomic_exchange(&self->failed, true)) {
        weft_fail(&self->failure, WEFT_EXHAUSTED, "%s: %s", what, cause);
    }
}

/* Of a copy that StarPU allocates. Data at home has a stride of its own. */
typedef struct piece_state {
    piece_data data;
    size_t stride;
} piece_state;

static size_t bytes_of(const piece_state *state)
{
    return state->stride * state->data.tile.columns * sizeof(uint32_t);
}

static void register_piece(starpu_data_handle_t handle, int home, void *registered)
{
    for (int node = 0; node < STARPU_MAXNODES; node++) {
        piece_state *state = starpu_data_get_interface_on_node(handle, (unsigned)node);
        *state = *(piece_state *)registered;
        if (node != home) {
            state->data.tile.words = NULL;
            state->data.tile.stride = state->stride;
        }
    }
}

static bool starves(gpu_run *owner)
{
    double now = weft_clock();
    if (atomic_load(&executing) ||
        atomic_load(&owner->starving_since) <= atomic_load(&last_progress)) {
        atomic_store(&owner->starving_since, now);
    }
    return now - atomic_load(&owner->starving_since) > STARVATION_SECONDS;
}

static bool is_host(unsigned node)
{
    return starpu_node_get_kind(node) == STARPU_CPU_RAM;
}

/* StarPU's own allocator aborts when the host has no pinned memory to give. */
static uint32_t *take_memory(unsigned node, size_t bytes)
{
    void *pinned = NULL;
    if (is_host(node)) {
        /* A refusal has StarPU free cached memory of plans that are gone, and then ask again. */
        static _Thread_local bool refused;
        refused = !refused && atomic_load(&pinning_left) < (long long)bytes;
        if (refused || cudaHostAlloc(&pinned, bytes, cudaHostAllocPortable)) {
            return NULL;
        }
        weft_allow_pinning(-(long long)bytes);
        return pinned;
    }
    return (uint32_t *)starpu_malloc_on_node(node, bytes); /* NOLINT(performance-no-int-to-ptr) */
}

static starpu_ssize_t allocate(void *interface, unsigned node)
{
    piece_state *state = interface;
    gpu_run *owner = state->data.owner;
    state->data.tile.words = NULL;
    if (atomic_load(&owner->failed)) {
        return 0;
    }
    state->data.tile.words = take_memory(node, bytes_of(state));
    if (state->data.tile.words) {
        return (starpu_ssize_t)bytes_of(state);
    }
    if (!starves(owner)) {
        return -ENOMEM;
    }
    weft_gpu_fail(owner, "out of memory",
                  is_host(node) ? "the host refuses pinned memory"
                                : "a GPU refuses memory that the plan needs");
    return 0;
}

static void release(void *interface, unsigned node)
{
    piece_state *state = interface;
    if (state->data.tile.words && is_host(node)) {
        (void)cudaFreeHost(state->data.tile.words);
        weft_allow_pinning((long long)bytes_of(state));
    } else if (state->data.tile.words) {
        starpu_free_on_node(node, (uintptr_t)state->data.tile.words, bytes_of(state));
    }
    state->data.tile.words = NULL;
}

/* This may be any thread, and nothing uses the memory any more. */
static void wipe_device(int device, void *words, size_t bytes)
{
    int current = 0;
    (void)cudaGetDevice(&current);
    (void)cudaSetDevice(device);
    (void)cudaMemsetAsync(words, 0, bytes, NULL);
    (void)cudaStreamSynchronize(NULL);
    (void)cudaSetDevice(current);
}

static void wipe_and_release(void *interface, unsigned node)
{
    const piece_state *state = interface;
    if (state->data.tile.words && is_host(node)) {
        explicit_bzero(state->data.tile.words, bytes_of(state));
    } else if (state->data.tile.words) {
        wipe_device(starpu_memory_node_get_devid(node), state->data.tile.words, bytes_of(state));
    }
    release(interface, node);
}

static void reuse(void *interface, const void *cached, unsigned node)
{
    (void)node;
    ((piece_state *)interface)->data.tile.words = ((const piece_state *)cached)->data.tile.words;
}

/* The second is the allocation on offer, which a failed run may have left empty. */
static int can_reuse(void *wanted, void *offered)
{
    return bytes_of(wanted) == bytes_of(offered) && ((piece_state *)offered)->data.tile.words;
}

static size_t size_of(starpu_data_handle_t handle)
{
    return bytes_of(starpu_data_get_interface_on_node(handle, STARPU_MAIN_RAM));
}

static uint32_t footprint(starpu_data_handle_t handle)
{
    size_t bytes = size_of(handle);
    return starpu_hash_crc32c_be_n(&bytes, sizeof bytes, 0);
}

static int transfer(void *source, unsigned from_node, void *destination, unsigned to_node,
                    void *queue)
{
    weft_tile from = ((piece_data *)source)->tile;
    weft_tile to = ((piece_data *)destination)->tile;
    gpu_run *owner = ((piece_data *)destination)->owner;
    if (!from.words || !to.words) {
        /* StarPU frees a queued transfer's event only if it is told to wait for it. */
        return queue ? -EAGAIN : 0;
    }
    const size_t word = sizeof(uint32_t);
    size_t device = is_host(to_node) ? 0 : 1 + (size_t)starpu_memory_node_get_devid(to_node);
    atomic_fetch_add(&owner->bytes[device][!is_host(from_node)], to.rows * to.columns * word);
    atomic_store(&last_progress, weft_clock());
    return starpu_interface_copy2d((uintptr_t)from.words, 0, from_node, (uintptr_t)to.words, 0,
                                   to_node, to.rows * word, to.columns, from.stride * word,
                                   to.stride * word, queue);
}

static const struct starpu_data_copy_methods copy_methods = {.any_to_any = transfer};

static struct starpu_data_interface_ops operations = {
    .register_data_handle = register_piece,
    .allocate_data_on_node = allocate,
    .free_data_on_node = release,
    .reuse_data_on_node = reuse,
    .copy_methods = &copy_methods,
    .get_size = size_of,
    .footprint = footprint,
    .alloc_compare = can_reuse,
    .interfaceid = STARPU_UNKNOWN_INTERFACE_ID,
    .interface_size = sizeof(piece_state),
    .name = "weft piece",
};

/* StarPU keeps no such memory for later, and hands it to no piece of another interface. */
static struct starpu_data_interface_ops secret_operations;

static void take_identifiers(void)
{
    secret_operations = operations;
    secret_operations.free_data_on_node = wipe_and_release;
    secret_operations.dontcache = 1;
    secret_operations.interfaceid =
        (enum starpu_data_interface_id)starpu_data_interface_get_next_id();
    operations.interfaceid = (enum starpu_data_interface_id)starpu_data_interface_get_next_id();
}

starpu_data_handle_t weft_piece_register(gpu_run *owner, weft_tile home, size_t stride)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, take_identifiers);
    struct starpu_data_interface_ops *chosen =
        owner->run->plan->graph->secret ? &secret_operations : &operations;
    piece_state state = {{chosen->interfaceid, home, owner}, stride};
    starpu_data_handle_t handle = NULL;
    starpu_data_register(&handle, home.words ? STARPU_MAIN_RAM : -1, &state, chosen);
    return handle;
}

weft_tile weft_piece_on_host(starpu_data_handle_t handle)
{
    return ((const piece_data *)starpu_data_get_interface_on_node(handle, STARPU_MAIN_RAM))->tile;
}

void weft_copy_on_host(weft_tile to, weft_tile from)
{
    for (size_t c = 0; from.words && c < to.columns; c++) {
        memcpy(to.words + c * to.stride, from.words + c * from.stride, to.rows * sizeof *to.words);
    }
}

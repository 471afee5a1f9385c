/* Runs the threads of a block.
 *
 * A sweep visits each thread once, in shuffled order, and runs it until it ends or must wait. Lanes
 * that their warp releases go before the rest of the sweep, so warps drift as far apart as they
 * may. When a sweep is over, every live thread is at a barrier, and the next sweep releases them.
 * A fiber runs one thread after another until one of them waits. */
#include "fiber.h"
#include "runtime.h"

enum { NO_THREAD = MAX_BLOCK_THREADS };

typedef struct warp {
    uint32_t live, waiting;
    uint32_t masks[WARP_SIZE], sources[WARP_SIZE];
    uint64_t values[WARP_SIZE], results[WARP_SIZE];
} warp;

static _Thread_local struct {
    const emulator_launch *launch;
    uint64_t seed;
    unsigned count, live, thread;
    /* A sweep's order is position ^ key: any two threads run in either order equally often. */
    unsigned position, mask, key;
    int barrier_line; /* 0 until a thread reaches the barrier */
    unsigned woken_count;
    uint16_t woken[MAX_BLOCK_THREADS];
    fiber host, *running, *suspended[MAX_BLOCK_THREADS];
    warp warps[MAX_BLOCK_THREADS / WARP_SIZE];
} block;

static uint32_t lane_bit(unsigned thread)
{
    return 1u << thread % WARP_SIZE;
}

static void begin_sweep(void)
{
    for (unsigned first = 0; first < block.count; first += WARP_SIZE) {
        if (block.warps[first / WARP_SIZE].waiting) {
            violation("deadlock in %s: lanes of warp %u wait for others that never come",
                      whereabouts(), first / WARP_SIZE);
        }
    }
    block.position = 0;
    block.key = next_random(&block.seed) & block.mask;
    block.barrier_line = 0;
}

static inline unsigned choose_thread(void)
{
    if (block.woken_count > 0) {
        return block.woken[--block.woken_count];
    }
    while (block.live > 0) {
        if (block.position > block.mask) {
            begin_sweep();
        }
        unsigned thread = block.position++ ^ block.key;
        if (block.warps[thread / WARP_SIZE].live & lane_bit(thread)) {
            return thread;
        }
    }
    return NO_THREAD;
}

static inline void select_thread(unsigned thread)
{
    block.thread = thread;
    threadIdx = coordinates(thread, blockDim);
}

static inline void switch_to(fiber *next)
{
    fiber *self = block.running;
    block.running = next;
    if (next != self) {
        switch_fiber(self, next);
    }
}

/* Ends the exchange of the lanes in `mask` if all the live ones have come to it. */
static void try_release(unsigned warp_index, uint32_t mask)
{
    warp *lanes = &block.warps[warp_index];
    uint32_t members = mask & lanes->live, ballot = 0;
    if (members & ~lanes->waiting) {
        return;
    }
    for (uint32_t rest = members; rest; rest &= rest - 1) {
        unsigned lane = __builtin_ctz(rest);
        if (lanes->masks[lane] != mask) {
            return;
        }
        ballot |= (uint32_t)(lanes->values[lane] != 0) << lane;
    }
    lanes->waiting &= ~members;
    unsigned key = next_random(&block.seed) % WARP_SIZE;
    for (unsigned position = 0; position < WARP_SIZE; position++) {
        unsigned lane = position ^ key, source = lanes->sources[lane];
        if (!(members >> lane & 1)) {
            continue;
        }
        if (source == EMULATOR_BALLOT) {
            lanes->results[lane] = ballot;
        } else if (members >> source & 1) {
            lanes->results[lane] = lanes->values[source];
        } else {
            memset(&lanes->results[lane], POISON, sizeof lanes->results[lane]);
        }
        block.woken[block.woken_count++] = warp_index * WARP_SIZE + lane;
    }
}

/* Nobody waits for a thread that has ended. */
static inline void end_thread(unsigned thread)
{
    warp *lanes = &block.warps[thread / WARP_SIZE];
    lanes->live &= ~lane_bit(thread);
    block.live--;
    block.suspended[thread] = NULL;
    for (uint32_t rest = lanes->waiting; rest; rest &= (rest - 1) & lanes->waiting) {
        try_release(thread / WARP_SIZE, lanes->masks[__builtin_ctz(rest)]);
    }
}

/* The life of every fiber. It is entered, and resumed when idle, with a new thread selected. */
static void run_threads(void)
{
    for (;;) {
        block.launch->invoke(block.launch->kernel, block.launch->arguments);
        end_thread(block.thread);
        unsigned next = choose_thread();
        fiber *holder = &block.host;
        if (next != NO_THREAD) {
            select_thread(next);
            holder = block.suspended[next];
        }
        if (holder) {
            release_fiber(block.running);
            switch_to(holder);
        }
    }
}

static inline void run_another(void)
{
    unsigned next = choose_thread();
    select_thread(next);
    switch_to(block.suspended[next] ? block.suspended[next] : take_fiber(run_threads));
}

static inline void suspend(void)
{
    block.suspended[block.thread] = block.running;
    run_another();
}

void emulator_barrier(int line)
{
    if (block.barrier_line && block.barrier_line != line) {
        violation("divergent barriers in %s: lines %d and %d", whereabouts(), block.barrier_line,
                  line);
    }
    block.barrier_line = line;
    suspend();
}

uint64_t emulator_exchange(uint32_t mask, uint64_t value, unsigned source)
{
    unsigned warp_index = block.thread / WARP_SIZE, lane = block.thread % WARP_SIZE;
    warp *lanes = &block.warps[warp_index];
    if (!(mask >> lane & 1)) {
        violation("%s is not in its own mask %#x", whereabouts(), mask);
    }
    lanes->masks[lane] = mask;
    lanes->sources[lane] = source;
    lanes->values[lane] = value;
    lanes->waiting |= 1u << lane;
    try_release(warp_index, mask);
    suspend();
    return lanes->results[lane];
}

void run_block(const emulator_launch *launch, uint64_t seed)
{
    block.launch = launch;
    block.seed = seed;
    block.count = block.live = volume(launch->block);
    block.mask = index_mask(block.count);
    for (unsigned first = 0; first < block.count; first += WARP_SIZE) {
        unsigned lanes = block.count - first;
        block.warps[first / WARP_SIZE].live = lanes < WARP_SIZE ? lane_bit(lanes) - 1 : UINT32_MAX;
    }
    begin_sweep();
    block.running = &block.host;
    run_another();
}

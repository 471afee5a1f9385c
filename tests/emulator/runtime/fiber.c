/* makecontext starts a fiber, once. The compiler's own setjmp does all later switches, which then
 * cost a few instructions and no system call. */
#include <sys/mman.h>
#include <ucontext.h>

#include "fiber.h"
#include "runtime.h"

enum { STACK_BYTES = 256 << 10, GUARD_BYTES = 64 << 10 };

static _Thread_local fiber *idle_fibers;
static _Thread_local unsigned fiber_count;
static _Thread_local struct {
    fiber creator, *created;
    void (*entry)(void);
} birth;
static pthread_key_t cleanup_key;

/* __builtin_longjmp may not be in the function that calls __builtin_setjmp. */
__attribute__((noinline)) static void resume(fiber *to)
{
    __builtin_longjmp(to->context, 1);
}

__attribute__((noinline)) void switch_fiber(fiber *from, fiber *to)
{
    if (__builtin_setjmp(from->context) == 0) {
        resume(to);
    }
}

static void begin(void)
{
    void (*entry)(void) = birth.entry;
    switch_fiber(birth.created, &birth.creator);
    entry();
}

__attribute__((noinline)) static void start(const ucontext_t *context)
{
    if (__builtin_setjmp(birth.creator.context) == 0) {
        setcontext(context);
    }
}

static void free_fibers(void *unused)
{
    (void)unused;
    while (idle_fibers) {
        fiber *dead = idle_fibers;
        idle_fibers = dead->next_idle;
        munmap(dead->stack, STACK_BYTES);
        free(dead);
    }
}

__attribute__((constructor)) static void create_cleanup_key(void)
{
    pthread_key_create(&cleanup_key, free_fibers);
}

static fiber *create_fiber(void (*entry)(void))
{
    fiber *created = zeroed(sizeof *created);
    created->stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (created->stack == MAP_FAILED || mprotect(created->stack, GUARD_BYTES, PROT_NONE) != 0) {
        violation("cannot allocate a thread's stack");
    }
    pthread_setspecific(cleanup_key, created);

    ucontext_t context;
    getcontext(&context);
    context.uc_stack.ss_sp = created->stack;
    /* Staggered, or the tops of all stacks would fall in the same few cache sets. */
    context.uc_stack.ss_size = STACK_BYTES - fiber_count++ * 448 % 65536;
    context.uc_link = NULL;
    makecontext(&context, begin, 0);
    birth.created = created;
    birth.entry = entry;
    start(&context);
    return created;
}

fiber *take_fiber(void (*entry)(void))
{
    fiber *taken = idle_fibers;
    if (!taken) {
        return create_fiber(entry);
    }
    idle_fibers = taken->next_idle;
    return taken;
}

void release_fiber(fiber *idle)
{
    idle->next_idle = idle_fibers;
    idle_fibers = idle;
}

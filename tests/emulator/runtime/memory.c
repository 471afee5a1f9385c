/* Device memory. Each device has an arena of addresses that it hands out in rising order, so a
 * freed address stays dead until the arena wraps. An allocation has pages of its own and ends as
 * near to an inaccessible page as its alignment allows; guard bytes fill the rest. */
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "runtime.h"

enum { ALIGNMENT = 256, GUARD = 0xa5, RESERVE = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE };
static const size_t arena_bytes = (size_t)128 << 30;

typedef struct allocation {
    struct allocation *next;
    span pages, data;
} allocation;

static char *arenas;
static struct sigaction previous_handler;
static struct memory {
    allocation *allocations;
    size_t cursor, used;
    unsigned users;
} memories[EMULATOR_MAX_DEVICES];

static size_t round_up(size_t value, size_t unit)
{
    return (value + unit - 1) / unit * unit;
}

int owner_of(const void *address)
{
    size_t arena = ((uintptr_t)address - (uintptr_t)arenas) / arena_bytes;
    return arenas && arena < (size_t)configured.devices ? (int)arena : HOST;
}

static void explain_fault(int signal, siginfo_t *information, void *context)
{
    (void)context;
    int owner = owner_of(information->si_addr);
    if (owner != HOST) {
        violation("illegal access by %s to %p, among the addresses of device %d", whereabouts(),
                  information->si_addr, owner);
    }
    /* The access is retried, and meets what would have handled it. */
    sigaction(signal, &previous_handler, NULL);
}

static void reserve_arenas(void)
{
    /* At the same addresses in every run, or a number among a kernel's arguments would now and then
     * pass for a pointer. */
    void *const usual = (void *)((uintptr_t)0x5a << 39);
    arenas = mmap(usual, configured.devices * arena_bytes, PROT_NONE, RESERVE, -1, 0);
    if (arenas == MAP_FAILED) {
        violation("cannot reserve addresses for the devices");
    }
    struct sigaction action = {.sa_sigaction = explain_fault, .sa_flags = SA_SIGINFO};
    sigaction(SIGSEGV, &action, &previous_handler);
}

static void protect(span pages, bool accessible)
{
    if (mprotect(pages.bytes, pages.size, accessible ? PROT_READ | PROT_WRITE : PROT_NONE) != 0) {
        violation("cannot change the protection of device memory");
    }
}

static void protect_all(int device, bool accessible)
{
    for (allocation *each = memories[device].allocations; each; each = each->next) {
        protect(each->pages, accessible);
    }
}

void open_memory(int device)
{
    if (device != HOST && configured.isolation && memories[device].users++ == 0) {
        protect_all(device, true);
    }
}

void close_memory(int device)
{
    if (device != HOST && configured.isolation && --memories[device].users == 0) {
        protect_all(device, false);
    }
}

/* The link to the allocation that holds the address or ends at it, or the list's null link. */
static allocation **find(const char *address, int device)
{
    allocation **link = &memories[device].allocations;
    while (*link && (uintptr_t)address - (uintptr_t)(*link)->data.bytes > (*link)->data.size) {
        link = &(*link)->next;
    }
    return link;
}

void require_allocated(const void *address, size_t bytes, int device, const char *user)
{
    int owner = owner_of(address);
    if (owner == HOST) {
        violation("%s on device %d was given the host pointer %p", user, device, address);
    }
    if (owner != device) {
        violation("%s on device %d was given %p, a pointer of device %d", user, device, address,
                  owner);
    }
    const allocation *found = *find(address, device);
    if (!found) {
        violation("%s was given %p, which is freed or was never allocated", user, address);
    }
    size_t room = found->data.bytes + found->data.size - (const char *)address;
    if (bytes > room) {
        violation("%s overruns an allocation of %zu bytes by %zu", user, found->data.size,
                  bytes - room);
    }
}

void check_guards(const void *address, const char *user)
{
    int device = owner_of(address);
    const allocation *found = device == HOST ? NULL : *find(address, device);
    if (!found) {
        return;
    }
    span data = found->data;
    if (!is_filled(found->pages.bytes, data.bytes - found->pages.bytes, GUARD)) {
        violation("%s wrote before an allocation of %zu bytes", user, data.size);
    }
    if (!is_filled(data.bytes + data.size, -data.size % ALIGNMENT, GUARD)) {
        violation("%s overran an allocation of %zu bytes", user, data.size);
    }
}

/* Finds unused pages with a gap on either side. */
static span place(int device, size_t bytes)
{
    struct memory *memory = &memories[device];
    const size_t gap = 2 << 20, size = round_up(bytes, sysconf(_SC_PAGESIZE));
    for (;;) {
        if (memory->cursor + size + 2 * gap > arena_bytes) {
            memory->cursor = 0;
        }
        char *start = arenas + device * arena_bytes + memory->cursor + gap;
        memory->cursor += gap + size;
        allocation *other = memory->allocations;
        while (other && (other->pages.bytes >= start + size + gap ||
                         other->pages.bytes + other->pages.size + gap <= start)) {
            other = other->next;
        }
        if (!other) {
            return (span){start, size};
        }
    }
}

static cudaError_t allocate(void **pointer, size_t bytes)
{
    struct memory *memory = &memories[current_device];
    *pointer = NULL;
    cudaError_t status = is_device(current_device) ? forbid_in_capture() : cudaErrorNoDevice;
    if (status || bytes == 0) {
        return status;
    }
    if (fault_strikes(FAULT_ALLOCATION) || bytes > configured.memory - memory->used) {
        return cudaErrorMemoryAllocation;
    }
    if (!arenas) {
        reserve_arenas();
    }
    size_t padded = round_up(bytes, ALIGNMENT);
    span pages = place(current_device, ALIGNMENT + padded);
    char *data = pages.bytes + pages.size - padded;
    /* Huge pages make both the poisoning and each later change of protection cheaper. */
    madvise(pages.bytes, pages.size, MADV_HUGEPAGE);
    protect(pages, true);
    memset(pages.bytes, GUARD, data - pages.bytes);
    memset(data, POISON, bytes);
    memset(data + bytes, GUARD, padded - bytes);
    protect(pages, !configured.isolation || memory->users > 0);

    allocation *created = zeroed(sizeof *created);
    *created = (allocation){memory->allocations, pages, {data, bytes}};
    memory->allocations = created;
    memory->used += bytes;
    *pointer = data;
    return cudaSuccess;
}

cudaError_t cudaMalloc(void **pointer, size_t bytes)
{
    return LOCKED(allocate(pointer, bytes));
}

void look_through_devices(void)
{
    for (int device = 0; device < configured.devices; device++) {
        open_memory(device);
        for (allocation *each = memories[device].allocations; each; each = each->next) {
            look_for_watched(each->data);
        }
        close_memory(device);
    }
}

static void release(allocation **link, int device)
{
    allocation *dead = *link;
    protect(dead->pages, true);
    check_guards(dead->data.bytes, "an earlier kernel");
    look_for_watched(dead->data);
    if (mmap(dead->pages.bytes, dead->pages.size, PROT_NONE, RESERVE | MAP_FIXED, -1, 0) ==
        MAP_FAILED) {
        violation("cannot release device memory");
    }
    memories[device].used -= dead->data.size;
    *link = dead->next;
    free(dead);
}

static cudaError_t free_memory(void *pointer)
{
    cudaError_t status = forbid_in_capture();
    if (status || !pointer) {
        return status;
    }
    int device = owner_of(pointer);
    if (device == HOST) {
        return cudaErrorInvalidValue;
    }
    /* Other devices may still be copying from it. */
    finish_all_devices();
    allocation **link = find(pointer, device);
    if (!*link || (*link)->data.bytes != pointer) {
        return cudaErrorInvalidValue;
    }
    release(link, device);
    return cudaSuccess;
}

cudaError_t cudaFree(void *pointer)
{
    return LOCKED(free_memory(pointer));
}

void free_all_memory(int device)
{
    while (memories[device].allocations) {
        release(&memories[device].allocations, device);
    }
}

static cudaError_t measure(size_t *available, size_t *total)
{
    *available = configured.memory - memories[current_device].used;
    *total = configured.memory;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    return LOCKED(measure(available, total));
}

static cudaError_t describe_pointer(struct cudaPointerAttributes *attributes, void *pointer)
{
    int device = owner_of(pointer);
    *attributes = (struct cudaPointerAttributes){.device = cudaInvalidDeviceId};
    if (device != HOST && *find(pointer, device)) {
        attributes->type = cudaMemoryTypeDevice;
        attributes->device = device;
        attributes->devicePointer = pointer;
    } else if (pinning_of(pointer, 1) >= PINNED) {
        attributes->type = cudaMemoryTypeHost;
        attributes->device = current_device;
        attributes->devicePointer = attributes->hostPointer = pointer;
    }
    return cudaSuccess;
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    return LOCKED(describe_pointer(attributes, (void *)pointer));
}

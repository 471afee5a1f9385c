#include "scheduler/topology.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "scheduler/environment.h"

#define HUGE_PAGE ((size_t)2 << 20)

weft_status weft_topology_load(hwloc_topology_t *topology, weft_error *error)
{
    saved_environment saved;
    weft_environment_enter(&saved, NULL, 0);
    bool created = hwloc_topology_init(topology) == 0;
    bool loaded = created && hwloc_topology_load(*topology) == 0;
    int cause = errno;
    weft_environment_leave(&saved);
    if (!loaded) {
        if (created) {
            hwloc_topology_destroy(*topology);
        }
        *topology = NULL;
        return weft_fail(error, WEFT_EXHAUSTED, "cannot read the topology: %s", strerror(cause));
    }
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    if (allowed && hwloc_get_cpubind(*topology, allowed, HWLOC_CPUBIND_PROCESS) == 0) {
        (void)hwloc_topology_restrict(*topology, allowed, 0);
    }
    hwloc_bitmap_free(allowed);
    return WEFT_OK;
}

/* Reads the start of a file, or gives "". */
static void read_line(char *line, int size, const char *folder, const char *name)
{
    char path[8192];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "re");
    if (!file || !fgets(line, size, file)) {
        line[0] = '\0';
    }
    if (file) {
        (void)fclose(file);
    }
}

/* The number in a file, over the second one if it has two. "max" and a missing file are infinite.
 */
static double read_limit(const char *folder, const char *name)
{
    char line[64];
    read_line(line, sizeof line, folder, name);
    char *rest = NULL;
    double limit = strtod(line, &rest);
    double period = strtod(rest, NULL);
    return limit > 0 ? limit / fmax(period, 1) : INFINITY;
}

/* The tightest limit of the process's version 2 control group and of those above it. */
static double group_limit(const char *name)
{
    static const char mount[] = "/sys/fs/cgroup";
    char line[4000];
    char folder[4096];
    read_line(line, sizeof line, "/proc/self", "cgroup");
    line[strcspn(line, "\n")] = '\0';
    (void)snprintf(folder, sizeof folder, "%s%s", mount, strncmp(line, "0::", 3) ? "" : line + 3);
    double limit = INFINITY;
    while (strlen(folder) >= strlen(mount)) {
        limit = fmin(limit, read_limit(folder, name));
        *strrchr(folder, '/') = '\0';
    }
    return limit;
}

static double cpu_quota(void)
{
    double period = read_limit("/sys/fs/cgroup/cpu", "cpu.cfs_period_us");
    double version_1 = read_limit("/sys/fs/cgroup/cpu", "cpu.cfs_quota_us") / period;
    return fmin(group_limit("cpu.max"), isfinite(period) ? version_1 : INFINITY);
}

static double memory_limit(void)
{
    double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    double version_1 = read_limit("/sys/fs/cgroup/memory", "memory.limit_in_bytes");
    return fmin(physical, fmin(group_limit("memory.max"), version_1));
}

static int core_depth(hwloc_topology_t topology)
{
    return hwloc_get_type_or_below_depth(topology, HWLOC_OBJ_CORE);
}

static size_t cache_bytes(hwloc_topology_t topology, hwloc_obj_type_t level, size_t unknown)
{
    hwloc_obj_t cache = hwloc_get_obj_by_type(topology, level, 0);
    if (!cache || !cache->attr->cache.size) {
        return unknown;
    }
    unsigned cores =
        hwloc_get_nbobjs_inside_cpuset_by_depth(topology, cache->cpuset, core_depth(topology));
    return cache->attr->cache.size / (cores ? cores : 1);
}

void weft_topology_describe(weft_machine *machine, weft_runtime_info *info,
                            hwloc_topology_t topology)
{
    double cores = hwloc_get_nbobjs_by_depth(topology, core_depth(topology));
    machine->cpus = (unsigned)fmax(1, fmin(cores, ceil(cpu_quota())));
    machine->numa_nodes = (unsigned)hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE);
    machine->private_cache = cache_bytes(topology, HWLOC_OBJ_L2CACHE, (size_t)512 << 10);
    machine->shared_cache = cache_bytes(topology, HWLOC_OBJ_L3CACHE, machine->private_cache);
    machine->memory = (size_t)memory_limit();

    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *model = package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL;
    (void)snprintf(info->cpu_model, sizeof info->cpu_model, "%s", model ? model : "unknown");
}

void weft_topology_bind(hwloc_topology_t topology, unsigned worker, unsigned count)
{
    int depth = core_depth(topology);
    hwloc_obj_t place = count == hwloc_get_nbobjs_by_depth(topology, depth)
                            ? hwloc_get_obj_by_depth(topology, depth, worker)
                            : hwloc_get_root_obj(topology);
    (void)hwloc_set_cpubind(topology, place->cpuset, HWLOC_CPUBIND_THREAD);
}

/* Whole huge pages, since the kernel aligns a mapping of such a size to them. */
static size_t mapped_bytes(size_t bytes)
{
    return bytes < HUGE_PAGE ? bytes + 1 : (bytes + HUGE_PAGE - 1) / HUGE_PAGE * HUGE_PAGE;
}

void *weft_arena_map(hwloc_topology_t topology, size_t bytes)
{
    bytes = mapped_bytes(bytes);
    void *arena = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (arena == MAP_FAILED) {
        return NULL;
    }
    (void)madvise(arena, bytes, MADV_HUGEPAGE);
    /* Every phase cuts a matrix differently, so no node is near all the readers of a page. */
    if (hwloc_get_nbobjs_by_type(topology, HWLOC_OBJ_NUMANODE) > 1) {
        (void)hwloc_set_area_membind(topology, arena, bytes, hwloc_get_root_obj(topology)->cpuset,
                                     HWLOC_MEMBIND_INTERLEAVE, 0);
    }
    return arena;
}

void *weft_arena_resize(void *arena, size_t bytes, size_t new_bytes)
{
    void *moved = mremap(arena, mapped_bytes(bytes), mapped_bytes(new_bytes), MREMAP_MAYMOVE);
    return moved == MAP_FAILED ? NULL : moved;
}

void weft_arena_unmap(void *arena, size_t bytes)
{
    if (arena) {
        (void)munmap(arena, mapped_bytes(bytes));
    }
}

/* What this process may use of the host, from hwloc and its control group. */
#ifndef WEFT_SCHEDULER_TOPOLOGY_H
#define WEFT_SCHEDULER_TOPOLOGY_H

#include <hwloc.h>

#include "weft/runtime.h"

/* The host, cut down to the process's CPU affinity. */
weft_status weft_topology_load(hwloc_topology_t *topology, weft_error *error);

/* Fills in the CPU count, caches, NUMA nodes, memory and CPU model. */
void weft_topology_describe(weft_machine *machine, weft_runtime_info *info,
                            hwloc_topology_t topology);

/* Binds the calling worker to a core of its own, if `count` workers are to take them all. With
 * fewer, the kernel knows best which cores other processes leave free. */
void weft_topology_bind(hwloc_topology_t topology, unsigned worker, unsigned count);

/* Untouched memory in huge pages, spread over the NUMA nodes; NULL if there is none. */
void *weft_arena_map(hwloc_topology_t topology, size_t bytes);

/* Keeps the pages that the arena has, though perhaps elsewhere; NULL if it has to stay as it is. */
void *weft_arena_resize(void *arena, size_t bytes, size_t new_bytes);
void weft_arena_unmap(void *arena, size_t bytes);

#endif

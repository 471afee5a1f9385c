/* StarPU's workers, of which a process has one set. */
#ifndef WEFT_SCHEDULER_ENGINE_H
#define WEFT_SCHEDULER_ENGINE_H

#include "scheduler/topology.h"

/* Claims the workers for this machine's GPUs and for `cpus` cores, without starting them. */
weft_status weft_engine_claim(const weft_machine *machine, unsigned cpus, weft_error *error);
void weft_engine_release(void);

/* The workers start at the first wake, and sleep whenever every wake has had its rest. */
weft_status weft_engine_wake(hwloc_topology_t topology, weft_error *error);
void weft_engine_rest(void);

/* Whether this process was forked from one that had workers. It has none, and can get none. */
bool weft_engine_inherited(void);

/* Fills in StarPU's version and limit. */
void weft_engine_describe(weft_runtime_info *info);

#endif

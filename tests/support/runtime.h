/* Runtimes, plans and runs that must not fail. */
#ifndef WEFT_TESTS_SUPPORT_RUNTIME_H
#define WEFT_TESTS_SUPPORT_RUNTIME_H

#include "tests/support/trial.h"
#include "weft/plan.h"

/* A grain that makes every task a unit of its own, and every plan worth dispatching. */
#define FINEST_GRAIN 1e-15

/* With no GPU. */
weft_runtime *runtime_with(weft_runtime_options options);

weft_graph *graph_for(const weft_runtime *runtime);
weft_plan *plan_of(weft_runtime *runtime, weft_graph *graph);
weft_run *run_of(weft_plan *plan);
void execute(weft_run *run);

/* Its context is a runtime. */
executor execute_on_runtime;

#endif

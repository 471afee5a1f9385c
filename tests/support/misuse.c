#include "tests/support/misuse.h"

weft_graph *misused;
static weft_runtime *runtime;

void misuse_set_up(void)
{
    runtime = runtime_with((weft_runtime_options){.cpus = 1});
    misused = graph_for(runtime);
}

void misuse_tear_down(void)
{
    weft_graph_destroy(misused);
    weft_runtime_destroy(runtime);
}

void expect_refused(weft_status status, const char *part)
{
    weft_plan *plan;
    weft_error error;
    weft_status found = weft_plan_create(&plan, runtime, misused, &error);
    misused = graph_for(runtime);
    require_failure(found, &error, status, part);
    REQUIRE(!plan, "a plan that failed is not NULL");
}

#include "tests/support/runtime.h"

weft_runtime *runtime_with(weft_runtime_options options)
{
    weft_runtime *runtime;
    weft_error error;
    require_success(weft_runtime_create(&runtime, &options, &error), &error);
    return runtime;
}

weft_graph *graph_for(const weft_runtime *runtime)
{
    return weft_graph_create(weft_runtime_machine(runtime));
}

weft_plan *plan_of(weft_runtime *runtime, weft_graph *graph)
{
    weft_plan *plan;
    weft_error error;
    require_success(weft_plan_create(&plan, runtime, graph, &error), &error);
    return plan;
}

weft_run *run_of(weft_plan *plan)
{
    weft_run *run;
    weft_error error;
    require_success(weft_run_open(&run, plan, &error), &error);
    return run;
}

void execute(weft_run *run)
{
    weft_error error;
    require_success(weft_run_execute(run, NULL, &error), &error);
}

static weft_tile read_output(void *run, weft_view view)
{
    return weft_run_read(run, view);
}

/* Twice, since the second execution finds the slots full of the first one's words. */
void execute_on_runtime(trial *self, void *context)
{
    weft_plan *plan = plan_of(context, self->graph);
    weft_run *run = run_of(plan);
    weft_error error;
    for (const contents *input = self->inputs; input; input = input->next) {
        require_success(weft_run_bind(run, input->view, input->words.words, &error), &error);
    }
    for (int time = 0; time < 2; time++) {
        execute(run);
        trial_compare(self, read_output, run);
    }
    weft_run_close(run);
    weft_plan_destroy(plan);
}

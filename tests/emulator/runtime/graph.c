/* Graphs: lists of operations, which a replay queues again with the arguments once captured. */
#include "runtime.h"

struct CUgraphExec_st {
    cudaGraph_t graph;
};

static operation *copy_operation(const operation *work)
{
    return memcpy(zeroed(work->size), work, work->size);
}

static cudaGraph_t copy_graph(cudaGraph_t graph)
{
    cudaGraph_t copy = zeroed(sizeof *copy);
    copy->device = graph->device;
    for (const operation *node = graph->nodes.first; node; node = node->next) {
        append(&copy->nodes, copy_operation(node));
    }
    return copy;
}

cudaError_t destroy_graph(cudaGraph_t graph)
{
    while (graph->nodes.first) {
        operation *node = graph->nodes.first;
        graph->nodes.first = node->next;
        free(node);
    }
    free(graph);
    return cudaSuccess;
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    return LOCKED(graph ? destroy_graph(graph) : cudaErrorInvalidValue);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    cudaError_t status = cudaGraphDestroy(executable ? executable->graph : NULL);
    free(executable);
    return status;
}

static cudaError_t instantiate(cudaGraphExec_t *executable, cudaGraph_t graph)
{
    *executable = zeroed(sizeof **executable);
    (*executable)->graph = copy_graph(graph);
    devices[graph->device].counts.instantiations++;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                 unsigned long long flags)
{
    return LOCKED(graph && !flags ? instantiate(executable, graph) : cudaErrorInvalidValue);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph,
                                          unsigned long long flags)
{
    return cudaGraphInstantiate(executable, graph, flags);
}

static enum cudaGraphExecUpdateResult compare(cudaGraph_t before, cudaGraph_t after)
{
    const operation *old = before->nodes.first, *new = after->nodes.first;
    for (; old && new; old = old->next, new = new->next) {
        if (old->kind != new->kind) {
            return cudaGraphExecUpdateErrorNodeTypeChanged;
        }
        if (before->device != after->device ||
            (old->kind->can_become && !old->kind->can_become(old, new))) {
            return cudaGraphExecUpdateErrorParametersChanged;
        }
    }
    return old || new ? cudaGraphExecUpdateErrorTopologyChanged : cudaGraphExecUpdateSuccess;
}

static cudaError_t update(cudaGraphExec_t executable, cudaGraph_t graph,
                          cudaGraphExecUpdateResultInfo *outcome)
{
    *outcome = (cudaGraphExecUpdateResultInfo){.result = compare(executable->graph, graph)};
    if (outcome->result != cudaGraphExecUpdateSuccess) {
        return cudaErrorGraphExecUpdateFailure;
    }
    destroy_graph(executable->graph);
    executable->graph = copy_graph(graph);
    devices[graph->device].counts.updates++;
    return cudaSuccess;
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t executable, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *outcome)
{
    return LOCKED(executable && graph && outcome ? update(executable, graph, outcome)
                                                 : cudaErrorInvalidValue);
}

static cudaError_t replay(cudaGraph_t graph, cudaStream_t stream)
{
    cudaError_t status = resolve_stream(&stream);
    if (!status) {
        status = forbid_on_capturing_stream(stream);
    }
    if (status) {
        return status;
    }
    if (graph->device != stream->device) {
        violation("a graph of device %d was launched on device %d", graph->device, stream->device);
    }
    if (fault_strikes(FAULT_LAUNCH)) {
        return cudaErrorLaunchOutOfResources;
    }
    devices[graph->device].counts.replays++;
    for (const operation *node = graph->nodes.first; node && !status; node = node->next) {
        status = submit(stream, copy_operation(node));
    }
    return status;
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    return LOCKED(executable ? replay(executable->graph, stream) : cudaErrorInvalidValue);
}

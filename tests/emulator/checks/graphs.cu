/* Capture, replay and update. */
#include <functional>
#include <thread>

#include "support.h"

static cudaStream_t stream;
static std::vector<cudaGraph_t> captured;
static cudaGraphExec_t executable;

static void create_stream()
{
    stream = new_stream();
}

static void destroy_graphs()
{
    for (cudaGraph_t graph : captured) {
        cudaGraphDestroy(graph);
    }
    cudaGraphExecDestroy(executable);
}

TestSuite(graphs, .init = create_stream, .fini = destroy_graphs);

static cudaGraph_t capture(const std::function<void()> &action, cudaError_t expected = cudaSuccess,
                           cudaStreamCaptureMode mode = cudaStreamCaptureModeThreadLocal)
{
    cudaGraph_t graph;
    expect_success(cudaStreamBeginCapture(stream, mode));
    action();
    expect_status(cudaStreamEndCapture(stream, &graph), expected);
    captured.push_back(graph);
    return graph;
}

static cudaGraph_t capture_fill(uint32_t *word, uint32_t value)
{
    return capture([&] { expect_success(fill_words(word, 1, value, stream)); });
}

static void instantiate(cudaGraph_t graph)
{
    expect_success(cudaGraphInstantiate(&executable, graph, 0));
}

Test(graphs, an_update_affects_only_later_replays)
{
    uint32_t *pair = device_words(2);
    instantiate(capture_fill(pair, 1));
    cr_assert(download(pair, 2) == words(2, poison));
    expect_success(cudaGraphLaunch(executable, stream));
    cudaGraphExecUpdateResultInfo outcome;
    expect_success(cudaGraphExecUpdate(executable, capture_fill(pair + 1, 2), &outcome));
    expect_success(cudaGraphLaunch(executable, stream));
    expect_success(cudaGraphExecDestroy(std::exchange(executable, nullptr)));
    cr_assert(download(pair, 2) == (words{1, 2}));
    emulator_counts counts = emulator_count(0);
    cr_assert(counts.captures == 2 && counts.instantiations == 1);
    cr_assert(counts.updates == 1 && counts.replays == 2);
}

Test(graphs, an_update_keeps_the_shape)
{
    uint32_t *word = device_words(1);
    instantiate(capture_fill(word, 1));
    cudaGraphExecUpdateResultInfo outcome;
    cudaGraph_t other = capture([&] { cudaMemsetAsync(word, 0, 4, stream); });
    expect_status(cudaGraphExecUpdate(executable, other, &outcome),
                  cudaErrorGraphExecUpdateFailure);
    cr_assert_eq(outcome.result, cudaGraphExecUpdateErrorNodeTypeChanged);
    expect_status(cudaGraphExecUpdate(executable, capture([] {}), &outcome),
                  cudaErrorGraphExecUpdateFailure);
    cr_assert_eq(outcome.result, cudaGraphExecUpdateErrorTopologyChanged);
}

Test(graphs, a_stale_one_is_caught)
{
    uint32_t *word = device_words(1);
    instantiate(capture_fill(word, 1));
    expect_success(cudaFree(word));
    word = device_words(1);
    expect_violation("freed", [&] { cudaGraphLaunch(executable, stream); });
}

Test(graphs, waiting_or_allocating_spoils_a_capture)
{
    uint32_t *word = device_words(1), host;
    const std::function<cudaError_t()> calls[] = {
        [&] { return cudaMalloc(&word, 4); },
        [&] { return cudaStreamSynchronize(stream); },
        [&] { return cudaStreamQuery(stream); },
        [&] { return cudaDeviceSynchronize(); },
        [&] { return cudaMemcpy(&host, &host, 4, cudaMemcpyHostToHost); },
    };
    for (const auto &call : calls) {
        capture([&] { expect_status(call(), cudaErrorStreamCaptureUnsupported); },
                cudaErrorStreamCaptureInvalidated);
    }
}

Test(graphs, other_threads_spoil_a_global_capture_or_by_synchronising_the_device)
{
    auto allocate = [] {
        void *pointer;
        std::thread([&] { cudaMalloc(&pointer, 4); }).join();
    };
    capture(allocate);
    capture(allocate, cudaErrorStreamCaptureInvalidated, cudaStreamCaptureModeGlobal);
    capture([] { std::thread(cudaDeviceSynchronize).join(); }, cudaErrorStreamCaptureInvalidated);
}

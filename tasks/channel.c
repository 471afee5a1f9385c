/* The transcript as tasks of a graph. */
#include "tasks/tasks.h"
#include "weft/commit.h"
#include "weft/transcript.h"

/* A search goes in waves, each over half as many candidates as a witness takes on average. A wave
 * that follows a success does nothing, and a last task searches on alone in the rare other case. */
#define WAVES 10

struct weft_channel {
    transcript_arguments arguments;
    weft_view state;
};

KERNEL_FUNCTIONS(transcript)
KERNEL_FUNCTIONS(grind)

static weft_cost transcript_cost(const weft_task *task)
{
    const transcript_arguments *step = task->arguments;
    size_t words = task->tiles[1].rows * task->tiles[1].columns;
    return (weft_cost){weft_hash_cost(step->hasher, words + 1) + 20.0 * (double)words, 1, 0};
}

static weft_cost grind_cost(const weft_task *task)
{
    const transcript_arguments *work = task->arguments;
    double mean = (double)two_to(work->bits);
    double tries = (double)size_min(work->end - work->first, two_to(work->bits));
    /* Roughly the chance that no earlier wave has found a witness. */
    double late = work->first / mean;
    return (weft_cost){weft_hash_cost(work->hasher, 1) * tries / (1 + late * late), tries, 0};
}

static const weft_task_kind observe_kind = {"observe", "mr", KERNEL(transcript),
                                            .cost = transcript_cost};
static const weft_task_kind sample_kind = {"sample", "mw", KERNEL(transcript),
                                           .cost = transcript_cost};
static const weft_task_kind grind_kind = {"grind", "rrw", KERNEL(grind), .cost = grind_cost};

const weft_channel *weft_channel_open(weft_graph *graph, const weft_transcript_config *config,
                                      weft_view initial)
{
    static const uint32_t empty[WEFT_TRANSCRIPT_WORDS];
    weft_channel *channel = weft_graph_allocate(graph, 1, sizeof *channel);
    const weft_hasher *hasher =
        weft_hasher_open(graph, config->field, config->hash, config->constants);
    if (!hasher) {
        return NULL;
    }
    channel->arguments = (transcript_arguments){weft_target(graph, config->field, 1), hasher,
                                                .overwrite = config->overwrite};
    channel->state = weft_buffer(graph, "transcript", WEFT_TRANSCRIPT_WORDS, 1);
    if (!initial.buffer) {
        initial = weft_constant(graph, "empty transcript", empty, WEFT_TRANSCRIPT_WORDS, 1);
    }
    weft_copy(graph, channel->state, initial);
    return channel;
}

weft_view weft_channel_state(const weft_channel *channel)
{
    return channel ? channel->state : NO_VIEW;
}

static weft_view step(weft_graph *graph, const weft_channel *channel, transcript_action action,
                      weft_view data, unsigned bits)
{
    if (!weft_require(graph, channel, "transcript", "it needs a channel")) {
        return NO_VIEW;
    }
    transcript_arguments arguments = channel->arguments;
    arguments.action = action;
    arguments.bits = bits;
    weft_add_task(graph, action == TRANSCRIPT_OBSERVE ? &observe_kind : &sample_kind,
                  (weft_view[]){channel->state, data}, 2, &arguments, sizeof arguments);
    return data;
}

void weft_observe(weft_graph *graph, const weft_channel *channel, weft_view values)
{
    step(graph, channel, TRANSCRIPT_OBSERVE, values, 0);
}

weft_view weft_sample(weft_graph *graph, const weft_channel *channel, size_t count, unsigned degree)
{
    return step(graph, channel, TRANSCRIPT_SAMPLE, weft_buffer(graph, "challenge", count, degree),
                0);
}

weft_view weft_sample_uniform_indices(weft_graph *graph, const weft_channel *channel, size_t count,
                                      unsigned bits)
{
    weft_require(
        graph,
        !channel || bits <= weft_field_describe(channel->arguments.target.field)->two_adicity,
        "transcript", "a uniform index has at most as many bits as the field's two-adicity");
    return step(graph, channel, TRANSCRIPT_SAMPLE_UNIFORM_BITS,
                weft_buffer(graph, "indices", count, 1), bits);
}

weft_view weft_sample_indices(weft_graph *graph, const weft_channel *channel, size_t count,
                              unsigned bits)
{
    weft_require(graph, bits <= 30, "transcript", "an index has at most 30 bits");
    return step(graph, channel, TRANSCRIPT_SAMPLE_BITS, weft_buffer(graph, "indices", count, 1),
                bits);
}

static weft_view record_wave(weft_graph *graph, const weft_channel *channel, weft_view earlier,
                             transcript_arguments *work, size_t tasks, uint32_t each)
{
    weft_view found = weft_buffer(graph, "witnesses", tasks, 1);
    for (size_t t = 0; t < tasks; t++) {
        work->first = work->end;
        work->end += each;
        weft_add_task(graph, &grind_kind,
                      (weft_view[]){channel->state, earlier, weft_rows(found, t, 1)}, 3, work,
                      sizeof *work);
    }
    return found;
}

weft_view weft_grind(weft_graph *graph, const weft_channel *channel, unsigned bits)
{
    static const uint32_t zero = 0;
    if (!weft_require(graph, channel && bits <= WEFT_MAX_GRINDING_BITS, "grind",
                      "it needs a channel, and at most WEFT_MAX_GRINDING_BITS bits")) {
        return NO_VIEW;
    }
    if (bits == 0) {
        weft_view witness = weft_buffer(graph, "witnesses", 1, 1);
        weft_copy(graph, witness, weft_constant(graph, "zero", &zero, 1, 1));
        return witness;
    }
    step(graph, channel, TRANSCRIPT_BEGIN_WORK, NO_VIEW, 0);
    transcript_arguments work = channel->arguments;
    work.target = work.hasher->target;
    work.bits = bits;
    const weft_machine *machine = weft_graph_machine(graph);
    size_t wave = two_to(bits - 1);
    size_t tasks = weft_task_count(graph, weft_hash_cost(work.hasher, 1) * (double)wave,
                                   size_min(wave, machine->gpus ? 1 : machine->cpus));
    weft_view found = NO_VIEW;
    for (int i = 0; tasks > 1 && i < WAVES; i++) {
        found = record_wave(graph, channel, found, &work, tasks, (uint32_t)(wave / tasks));
    }
    uint32_t rest = weft_field_describe(work.target.field)->modulus - work.end;
    found = record_wave(graph, channel, found, &work, 1, rest);
    weft_observe(graph, channel, found);
    weft_sample_indices(graph, channel, 1, bits);
    return found;
}

/* Stwo's channel on the host and as tasks, and the choice between it and Plonky3's transcripts. */
#include "tasks/multilinear.h"

#define QM31_WORDS 4
#define BLOCK_COST 1200.0

GKR_FUNCTIONS(blake2s)

static blake2s_arguments arguments_for(blake2s_action action)
{
    return (blake2s_arguments){{{WEFT_M31, WEFT_ISA_PORTABLE}, QM31_WORDS}, action};
}

static void on_host(weft_blake2s_channel *channel, blake2s_action action, weft_tile data)
{
    blake2s_arguments arguments = arguments_for(action);
    weft_tile tiles[] = {{.words = (uint32_t *)channel}, data};
    blake2s_cpu(&(weft_task){&arguments, tiles, .tile_count = 2});
}

void weft_blake2s_mix(weft_blake2s_channel *channel, const uint32_t *words, size_t count)
{
    on_host(channel, BLAKE2S_MIX, (weft_tile){(uint32_t *)words, 0, count, 1});
}

void weft_blake2s_draw(uint32_t *elements, weft_blake2s_channel *channel, size_t count)
{
    for (size_t first = 0; first < count; first += 2) {
        uint32_t words[2 * QM31_WORDS];
        on_host(channel, BLAKE2S_DRAW, (weft_tile){words, 2, 2, QM31_WORDS});
        for (size_t i = 0; i < size_min(count - first, 2) * QM31_WORDS; i++) {
            elements[first * QM31_WORDS + i] = words[i % QM31_WORDS * 2 + i / QM31_WORDS];
        }
    }
}

static const char *blake2s_check(const weft_task *task)
{
    return task->tiles[0].rows == WEFT_BLAKE2S_WORDS && task->tiles[0].columns == 1
               ? NULL
               : "the channel must be a view from weft_blake2s_open";
}

static weft_cost blake2s_cost(const weft_task *task)
{
    return (weft_cost){BLOCK_COST * (1 + tile_words(task->tiles[1]) / 16), 1, 0};
}

static const weft_task_kind mix_kind = {"mix", "mr", KERNEL(blake2s), .check = blake2s_check,
                                        .cost = blake2s_cost};
static const weft_task_kind draw_kind = {"draw", "mw", KERNEL(blake2s), .check = blake2s_check,
                                         .cost = blake2s_cost};

static weft_view in_graph(weft_graph *graph, weft_view channel, blake2s_action action,
                          weft_view data)
{
    blake2s_arguments arguments = arguments_for(action);
    weft_add_task(graph, action == BLAKE2S_DRAW ? &draw_kind : &mix_kind,
                  (weft_view[]){channel, data}, 2, &arguments, sizeof arguments);
    return data;
}

weft_view weft_blake2s_open(weft_graph *graph, weft_view initial)
{
    static const uint32_t fresh[WEFT_BLAKE2S_WORDS];
    weft_view channel = weft_buffer(graph, "channel", WEFT_BLAKE2S_WORDS, 1);
    if (!initial.buffer) {
        initial = weft_constant(graph, "fresh channel", fresh, WEFT_BLAKE2S_WORDS, 1);
    }
    weft_copy(graph, channel, initial);
    return channel;
}

void weft_mix(weft_graph *graph, weft_view channel, weft_view words)
{
    in_graph(graph, channel, BLAKE2S_MIX, words);
}

weft_view weft_draw(weft_graph *graph, weft_view channel, size_t count)
{
    return in_graph(graph, channel, BLAKE2S_DRAW,
                    weft_buffer(graph, "challenge", count, QM31_WORDS));
}

bool weft_require_challenger(weft_graph *graph, weft_field field, weft_challenger challenger,
                             const char *block)
{
    return field == WEFT_M31
               ? weft_require(graph, challenger.blake2s.buffer && !challenger.channel, block,
                              "M31 needs a Blake2s channel, and no other")
               : weft_require(graph, challenger.channel && !challenger.blake2s.buffer, block,
                              "this field needs a channel of weft_channel_open, and no other");
}

void weft_challenger_observe(weft_graph *graph, weft_challenger challenger, weft_view elements,
                             bool trimmed)
{
    if (challenger.channel) {
        weft_observe(graph, challenger.channel, elements);
    } else {
        in_graph(graph, challenger.blake2s, trimmed ? BLAKE2S_MIX_TRIMMED : BLAKE2S_MIX, elements);
    }
}

weft_view weft_challenger_sample(weft_graph *graph, weft_challenger challenger, size_t degree)
{
    return challenger.channel ? weft_sample(graph, challenger.channel, 1, (unsigned)degree)
                              : weft_draw(graph, challenger.blake2s, 1);
}

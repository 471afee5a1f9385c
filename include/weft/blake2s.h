/* Stwo's Blake2s channel, the transcript of M31: on the host, and as tasks of a graph. */
#ifndef WEFT_BLAKE2S_H
#define WEFT_BLAKE2S_H

#include "weft/graph.h"

/* All zeros is a fresh channel. In a graph it is a column of WEFT_BLAKE2S_WORDS words. */
typedef struct weft_blake2s_channel {
    uint32_t digest[8];
    uint32_t draws; /* since the last mixing */
} weft_blake2s_channel;

#define WEFT_BLAKE2S_WORDS (sizeof(weft_blake2s_channel) / sizeof(uint32_t))

/* Stwo's mix_u32s, which is also its mix_felts of the elements' canonical coefficients. */
WEFT_API void weft_blake2s_mix(weft_blake2s_channel *channel, const uint32_t *words, size_t count);

/* Stwo's draw_secure_felts: `count` elements of QM31, of four words each. */
WEFT_API void weft_blake2s_draw(uint32_t *elements, weft_blake2s_channel *channel, size_t count);

/* The live state of a channel that starts from `initial`, or fresh if that view is empty. Make it
 * an output to continue on the host. */
WEFT_API weft_view weft_blake2s_open(weft_graph *graph, weft_view initial);

/* The same steps as tasks. One mixing takes all of the view, row by row. */
WEFT_API void weft_mix(weft_graph *graph, weft_view channel, weft_view words);
WEFT_API weft_view weft_draw(weft_graph *graph, weft_view channel, size_t count);

#endif

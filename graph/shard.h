/* A graph rewritten for GPUs, whose memories are separate.
 *
 * Each task is given a place. Each buffer is cut into pieces, one for what a place writes of it,
 * and the pieces are the buffers of the new graph. A view that spans pieces, or is a small part of
 * a distant one, is first copied together by added tasks. So every view lies in one piece, and
 * moving whole pieces between devices moves no more than is read. */
#ifndef WEFT_GRAPH_SHARD_H
#define WEFT_GRAPH_SHARD_H

#include "graph/schedule.h"

typedef struct piece {
    weft_view area; /* in the recorded graph */
    unsigned place;
    bool copy;  /* of what other pieces hold */
    bool stale; /* a copy of what has been written since */
    bool kept;  /* of a small input: it keeps its place on a GPU, and each run refills it */
} piece;

typedef struct sharding {
    const weft_graph *recorded;
    weft_graph *graph;
    piece *pieces;       /* one for each buffer of `graph` */
    index_list *family;  /* for each recorded buffer its pieces, oldest first */
    bool crowded;        /* the GPUs have no room for all that is live at once */
    unsigned gpus;       /* that have a task */
    size_t largest_unit; /* bytes that must be on one GPU at once */
} sharding;

/* Failures stick to the new graph, which may be NULL. Release the sharding in either case. */
void weft_shard(sharding *self, const schedule *unsharded);
void weft_sharding_release(sharding *self);

/* Adds a task whose views lie in pieces, in the phase and round of `origin`. */
void weft_shard_add(sharding *self, const graph_task *origin, const graph_task *task,
                    unsigned place);

/* How many words of a view a place holds. */
size_t weft_words_at(const sharding *self, weft_view view, unsigned place);

/* A view's counterpart in a piece that is fit for this access, made if need be. */
weft_view weft_piece_for(sharding *self, const graph_task *task, weft_view view, char access,
                         unsigned place);

static inline size_t weft_buffer_bytes(const graph_buffer *buffer)
{
    return buffer->stride * buffer->columns * sizeof(uint32_t);
}

#endif

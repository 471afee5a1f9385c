/* What the function of a task is given. */
#ifndef WEFT_TASK_H
#define WEFT_TASK_H

#include <stddef.h>
#include <stdint.h>

/* A view in memory: the word at (row, column) is words[column * stride + row]. An empty view gives
 * a tile of zeros. */
typedef struct weft_tile {
    uint32_t *words;
    size_t stride;
    size_t rows, columns;
} weft_tile;

/* While recording, only shapes and arguments are set. */
typedef struct weft_task {
    const void *arguments;
    const weft_tile *tiles; /* one for each view, in order */
    size_t tile_count;
    void *scratch; /* aligned to 64 bytes */
    void *stream;  /* the cudaStream_t on which a CUDA function must queue all its work */
} weft_task;

#endif

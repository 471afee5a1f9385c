/* A transcript on the host, which a verifier may keep on its stack. */
#ifndef WEFT_TASKS_TRANSCRIPT_H
#define WEFT_TASKS_TRANSCRIPT_H

#include "kernels/arguments.h"
#include "weft/transcript.h"

struct weft_transcript {
    struct weft_hasher hasher;
    bool overwrite;
    weft_transcript_state state;
};

weft_status weft_transcript_start(weft_transcript *transcript, const weft_transcript_config *config,
                                  weft_error *error);

#endif

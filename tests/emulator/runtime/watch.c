/* Looking for a secret in device memory and pinned memory, also as they are given back. */
#include "runtime.h"

static uint64_t watched;
static uint64_t sightings;

void look_for_watched(span memory)
{
    sightings += watched && memmem(memory.bytes, memory.size, &watched, sizeof watched);
}

static cudaError_t watch(uint64_t word, uint64_t *found)
{
    finish_all_devices();
    look_through_devices();
    look_through_pinned();
    *found = sightings;
    sightings = 0;
    watched = word;
    return cudaSuccess;
}

uint64_t emulator_watch(uint64_t word)
{
    uint64_t found = 0;
    (void)LOCKED(watch(word, &found));
    return found;
}

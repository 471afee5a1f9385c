#include "tests/support/random.h"

static uint64_t state;

void random_seed(uint64_t seed)
{
    state = seed;
}

/* SplitMix64. */
uint32_t random_word(void)
{
    state += 0x9e3779b97f4a7c15;
    uint64_t mixed = (state ^ state >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return (uint32_t)(mixed >> 32);
}

unsigned random_between(size_t least, size_t most)
{
    return (unsigned)(least + random_word() % (most - least + 1));
}

bool random_one_in(unsigned chances)
{
    return random_between(1, chances) == 1;
}

size_t random_size(unsigned most_log)
{
    size_t power = (size_t)1 << random_between(0, most_log);
    return power > 1 && random_one_in(2) ? random_between(power - 1, power + 1)
                                         : random_between(power / 2 + 1, power);
}

/* A seeded generator, so that every test draws the same cases on every run. */
#ifndef WEFT_TESTS_SUPPORT_RANDOM_H
#define WEFT_TESTS_SUPPORT_RANDOM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define RANDOM_ITEM(array) ((array)[random_between(0, COUNT(array) - 1)])

void random_seed(uint64_t seed);
uint32_t random_word(void);

/* Both ends are included. */
unsigned random_between(size_t least, size_t most);
bool random_one_in(unsigned chances);

/* From 1 to about 2^most_log: often small, and often a power of two or next to one. */
size_t random_size(unsigned most_log);

#endif

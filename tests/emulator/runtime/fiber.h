/* Stacks on which a block's threads can wait. They are kept until their host thread ends. */
#ifndef WEFT_TESTS_FIBER_H
#define WEFT_TESTS_FIBER_H

typedef struct fiber {
    void *context[5]; /* of __builtin_setjmp */
    struct fiber *next_idle;
    char *stack;
} fiber;

/* An idle fiber. The first switch to a new one calls `entry`, which must not return. */
fiber *take_fiber(void (*entry)(void));
/* The fiber may be taken again once it has switched away. */
void release_fiber(fiber *idle);
void switch_fiber(fiber *from, fiber *to);

#endif

/* A butterfly is one long chain of steps. So a bundle takes each step for up to BUNDLE of them
 * before the next, which keeps a CPU's vector units busy. */
#ifndef WEFT_KERNELS_MATH_BUNDLE_H
#define WEFT_KERNELS_MATH_BUNDLE_H

#define BUNDLE 8
#define EACH_OF(i)                                                                                 \
    UNROLL                                                                                         \
    for (int i = 0; i < count; i++)

#endif

/* Getting a test its GPUs. Each test is a process of its own. */
#ifndef WEFT_TESTS_CUDA_DEVICES_H
#define WEFT_TESTS_CUDA_DEVICES_H

/* Emulates this many, or skips the test unless the host has them. */
void need_gpus(unsigned count);

#endif

/* What a CPU's variant has besides its kernels. */
#ifndef WEFT_KERNELS_VOTES_CPU_VARIANT_H
#define WEFT_KERNELS_VOTES_CPU_VARIANT_H

#include "kernels/votes/kernels.h"

size_t VARIANT(verify_scratch)(size_t signatures);
void VARIANT(base_comb)(uint32_t *comb);

#endif

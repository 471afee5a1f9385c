#include "kernels/votes/kernels.h"

DECLARE_VARIANTS(vote_kernels, weft_kernels_votes);

const vote_kernels *weft_vote_kernels(weft_isa isa)
{
    static const vote_kernels *const variants[WEFT_ISA_COUNT] =
        VARIANTS_WITH_IFMA(weft_kernels_votes);
    return variants[weft_resolve_isa(isa)];
}

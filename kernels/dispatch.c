/* Chooses a variant by ISA and field. This file is compiled without ISA flags. */
#include "kernels/kernels.h"

DECLARE_VARIANTS(cpu_variant, weft_variant_babybear);
DECLARE_VARIANTS(cpu_variant, weft_variant_koalabear);
DECLARE_VARIANTS(kernel_table, weft_kernels_goldilocks);

static const cpu_variant *const variants[WEFT_FIELD_COUNT][WEFT_ISA_COUNT] = {
    [WEFT_BABYBEAR] = VARIANTS(weft_variant_babybear),
    [WEFT_KOALABEAR] = VARIANTS(weft_variant_koalabear),
};

const cpu_variant *weft_cpu_variant(kernel_target target)
{
    return variants[target.field][weft_resolve_isa(target.isa)];
}

const kernel_table *weft_cpu_kernels(kernel_target target)
{
    static const kernel_table *const goldilocks[] = VARIANTS(weft_kernels_goldilocks);
    return target.field == FIELD_GOLDILOCKS ? goldilocks[weft_resolve_isa(target.isa)]
                                            : &weft_cpu_variant(target)->kernels;
}

#ifdef WEFT_HAS_CUDA
extern const kernel_table weft_kernels_babybear_cuda, weft_kernels_koalabear_cuda,
    weft_kernels_goldilocks_cuda;

const kernel_table *weft_cuda_kernels(weft_field field)
{
    if (field == FIELD_GOLDILOCKS) {
        return &weft_kernels_goldilocks_cuda;
    }
    return field == WEFT_BABYBEAR ? &weft_kernels_babybear_cuda : &weft_kernels_koalabear_cuda;
}
#endif

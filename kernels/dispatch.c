/* Chooses a variant by ISA and field. This file is compiled without ISA flags. */
#include "kernels/kernels.h"

DECLARE_VARIANTS(cpu_variant, weft_variant_babybear);
DECLARE_VARIANTS(cpu_variant, weft_variant_koalabear);

static const cpu_variant *const variants[WEFT_FIELD_COUNT][WEFT_ISA_COUNT] = {
    [WEFT_BABYBEAR] = VARIANTS(weft_variant_babybear),
    [WEFT_KOALABEAR] = VARIANTS(weft_variant_koalabear),
};

const cpu_variant *weft_cpu_variant(kernel_target target)
{
    return variants[target.field][weft_resolve_isa(target.isa)];
}

#ifdef WEFT_HAS_CUDA
extern const kernel_table weft_kernels_babybear_cuda, weft_kernels_koalabear_cuda;

const kernel_table *weft_cuda_kernels(weft_field field)
{
    return field == WEFT_BABYBEAR ? &weft_kernels_babybear_cuda : &weft_kernels_koalabear_cuda;
}
#endif

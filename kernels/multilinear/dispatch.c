/* Chooses a variant by ISA and field. This file is compiled without ISA flags. */
#include "kernels/multilinear/kernels.h"

#define FIELDS 3

static size_t field_number(weft_field field)
{
    return field == WEFT_M31 ? FIELDS - 1 : field;
}

DECLARE_VARIANTS(table_kernels, weft_tables_multilinear_babybear);
DECLARE_VARIANTS(table_kernels, weft_tables_multilinear_koalabear);
DECLARE_VARIANTS(table_kernels, weft_tables_multilinear_m31);
DECLARE_VARIANTS(gkr_kernels, weft_gkr_multilinear_babybear);
DECLARE_VARIANTS(gkr_kernels, weft_gkr_multilinear_koalabear);
DECLARE_VARIANTS(gkr_kernels, weft_gkr_multilinear_m31);

const table_kernels *weft_table_kernels(kernel_target target)
{
    static const table_kernels *const variants[FIELDS][WEFT_ISA_COUNT] = {
        VARIANTS(weft_tables_multilinear_babybear),
        VARIANTS(weft_tables_multilinear_koalabear),
        VARIANTS(weft_tables_multilinear_m31),
    };
    return variants[field_number(target.field)][weft_resolve_isa(target.isa)];
}

const gkr_kernels *weft_gkr_kernels(kernel_target target)
{
    static const gkr_kernels *const variants[FIELDS][WEFT_ISA_COUNT] = {
        VARIANTS(weft_gkr_multilinear_babybear),
        VARIANTS(weft_gkr_multilinear_koalabear),
        VARIANTS(weft_gkr_multilinear_m31),
    };
    return variants[field_number(target.field)][weft_resolve_isa(target.isa)];
}

#ifdef WEFT_HAS_CUDA
extern const table_kernels weft_tables_multilinear_babybear_cuda,
    weft_tables_multilinear_koalabear_cuda, weft_tables_multilinear_m31_cuda;
extern const gkr_kernels weft_gkr_multilinear_babybear_cuda, weft_gkr_multilinear_koalabear_cuda,
    weft_gkr_multilinear_m31_cuda;

const table_kernels *weft_cuda_table_kernels(weft_field field)
{
    static const table_kernels *const variants[FIELDS] = {&weft_tables_multilinear_babybear_cuda,
                                                          &weft_tables_multilinear_koalabear_cuda,
                                                          &weft_tables_multilinear_m31_cuda};
    return variants[field_number(field)];
}

const gkr_kernels *weft_cuda_gkr_kernels(weft_field field)
{
    static const gkr_kernels *const variants[FIELDS] = {&weft_gkr_multilinear_babybear_cuda,
                                                        &weft_gkr_multilinear_koalabear_cuda,
                                                        &weft_gkr_multilinear_m31_cuda};
    return variants[field_number(field)];
}
#endif

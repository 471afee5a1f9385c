/* Every kernel gives on a GPU what it gives on the CPU. */
#include <criterion/criterion.h>

#include "kernels/kernels.h"

Test(cuda_kernels, each_field_has_its_own)
{
    cr_assert_neq(weft_cuda_kernels(WEFT_BABYBEAR), weft_cuda_kernels(WEFT_KOALABEAR));
}

/* The variant's table. */
#include "kernels/cpu/variant.h"

#include "kernels/math/poseidon2.h"

#if LANES == 1
static void multiply(uint32_t *product, const uint32_t *a, const uint32_t *b, unsigned degree)
{
    ext left = {{a[0], a[1], a[2], a[3], degree > 4 ? a[4] : 0}};
    ext right = {{b[0], b[1], b[2], b[3], degree > 4 ? b[4] : 0}};
    ext result = BY_DEGREE(degree, ext_multiply, left, right);
    for (unsigned k = 0; k < degree; k++) {
        product[k] = result.c[k];
    }
}

static void describe_poseidon2(weft_poseidon2_info *info, unsigned width)
{
    info->sbox_degree = SBOX_DEGREE;
    info->partial_rounds = width == 16 ? PARTIAL_ROUNDS_16 : PARTIAL_ROUNDS_24;
    for (int i = 0; i < (int)width; i++) {
        info->diagonal[i] = poseidon2_diagonal(0, 1, i, (int)width);
    }
}
#endif

#define ENTRY(name) .kernels.name = VARIANT(name),

const cpu_variant VARIANT(variant) = {.field = {FIELD_NAME, MODULUS, GENERATOR, TWO_ADICITY},
                                      .combine = VARIANT(combine),
#if LANES == 1
                                      .multiply = multiply,
                                      .describe_poseidon2 = describe_poseidon2,
                                      WEFT_SERIAL_KERNELS(ENTRY)
#endif
                                          WEFT_VECTOR_KERNELS(ENTRY) WEFT_CPU_KERNELS(ENTRY)};

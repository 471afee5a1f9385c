#include "kernels/scalar.h"

#include "kernels/bits.h"
#include "kernels/kernels.h"

static const cpu_variant *portable(weft_field field)
{
    return weft_cpu_variant((kernel_target){field, WEFT_ISA_PORTABLE});
}

const weft_field_info *weft_field_describe(weft_field field)
{
    return (unsigned)field < WEFT_FIELD_COUNT ? &portable(field)->field : NULL;
}

uint32_t weft_to_montgomery(weft_field field, uint32_t canonical)
{
    if (field == WEFT_M31) {
        return canonical;
    }
    return (uint32_t)(((uint64_t)canonical << 32) % portable(field)->field.modulus);
}

uint32_t weft_from_montgomery(weft_field field, uint32_t montgomery)
{
    if (field == WEFT_M31) {
        return montgomery;
    }
    /* p - 2 is -1/p mod 2^32. */
    uint32_t p = portable(field)->field.modulus;
    return (uint32_t)((montgomery + (uint64_t)(montgomery * (p - 2)) * p) >> 32) % p;
}

uint32_t weft_scalar_multiply(weft_field field, uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b % portable(field)->field.modulus);
}

uint32_t weft_scalar_power(weft_field field, uint32_t base, uint64_t exponent)
{
    uint32_t power = 1;
    for (; exponent; exponent >>= 1) {
        power = exponent & 1 ? weft_scalar_multiply(field, power, base) : power;
        base = weft_scalar_multiply(field, base, base);
    }
    return power;
}

uint32_t weft_scalar_invert(weft_field field, uint32_t x)
{
    return weft_scalar_power(field, x, portable(field)->field.modulus - 2);
}

uint32_t weft_root_of_unity(weft_field field, unsigned log_order)
{
    const weft_field_info *info = weft_field_describe(field);
    if (!info || log_order > info->two_adicity) {
        return 0;
    }
    return weft_scalar_power(field, info->generator, (info->modulus - 1) >> log_order);
}

uint32_t weft_scalar_point(weft_field field, size_t row)
{
    unsigned bits = log2_of(row) + 1;
    return weft_scalar_power(field, weft_root_of_unity(field, bits), reverse_bits(row, bits));
}

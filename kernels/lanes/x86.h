/* Products on x86, which multiplies only the even words of two vectors into 64 bits. The including
 * header gives multiply_even, multiply_even_signed, odd_down and join_high. */
#ifndef WEFT_KERNELS_LANES_X86_H
#define WEFT_KERNELS_LANES_X86_H

typedef uint64_t doubled __attribute__((vector_size(sizeof(vec))));

typedef struct wide {
    vec even, odd;
} wide;

typedef wide split;

INLINE vec vec_all(uint32_t word)
{
    return (vec){0} + word;
}
/* The constant is hidden, or GCC would turn one multiplication into four shifts and additions. */
INLINE vec vec_times(vec x, uint32_t constant)
{
    __asm__("" : "+r"(constant));
    return x * constant;
}

INLINE void stream_fence(void)
{
    _mm_sfence();
}

INLINE wide wide_multiply(vec a, vec b)
{
    return (wide){multiply_even(a, b), multiply_even(odd_down(a), odd_down(b))};
}

INLINE wide wide_scale(vec a, vec b)
{
    return (wide){multiply_even(a, b), multiply_even(odd_down(a), b)};
}

INLINE wide wide_scale_signed(vec a, vec b)
{
    return (wide){multiply_even_signed(a, b), multiply_even_signed(odd_down(a), b)};
}

INLINE vec wide_high(wide x)
{
    return join_high(x.even, x.odd);
}

INLINE wide wide_add(wide a, wide b)
{
    return (wide){(vec)((doubled)a.even + (doubled)b.even), (vec)((doubled)a.odd + (doubled)b.odd)};
}

INLINE wide wide_trim(wide x, uint32_t p)
{
    vec high_p = (vec)((doubled){0} + ((uint64_t)p << 32));
    return (wide){vec_min(x.even, x.even - high_p), vec_min(x.odd, x.odd - high_p)};
}

/* The low words cancel, so a subtraction of words is one of pairs. */
INLINE vec wide_reduce(wide x, uint32_t p, uint32_t mu)
{
    return join_high(x.even - multiply_even(multiply_even(x.even, vec_all(mu)), vec_all(p)),
                     x.odd - multiply_even(multiply_even(x.odd, vec_all(mu)), vec_all(p)));
}

INLINE vec wide_excess(wide x, uint32_t p, uint32_t mu)
{
    return join_high(multiply_even(multiply_even(x.even, vec_all(mu)), vec_all(p)),
                     multiply_even(multiply_even(x.odd, vec_all(mu)), vec_all(p)));
}

INLINE split split_of(vec x)
{
    return (split){x, odd_down(x)};
}

INLINE vec signed_montgomery(vec a, vec b, uint32_t p, uint32_t mu)
{
    vec product = multiply_even_signed(a, b);
    return product - multiply_even_signed(multiply_even(product, vec_all(mu)), vec_all(p));
}

INLINE split split_multiply(split a, split b, uint32_t p, uint32_t mu)
{
    return (split){odd_down(signed_montgomery(a.even, b.even, p, mu)),
                   odd_down(signed_montgomery(a.odd, b.odd, p, mu))};
}

INLINE vec split_multiply_last(split a, split b, uint32_t p, uint32_t mu)
{
    return join_high(signed_montgomery(a.even, b.even, p, mu),
                     signed_montgomery(a.odd, b.odd, p, mu));
}

#endif

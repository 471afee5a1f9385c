#include "tests/support/reference/field.h"

ring ring_of(weft_field field, unsigned degree)
{
    if (field == WEFT_M31) {
        return (ring){field, degree, 1, (1U << 31) - 1, 7, 1};
    }
    ring made = field == WEFT_BABYBEAR ? (ring){field, degree, 27, (15U << 27) + 1, 31, 0}
                                       : (ring){field, degree, 24, (127U << 24) + 1, 3, 0};
    made.from_montgomery = mod_invert(&made, montgomery_of(&made, 1));
    return made;
}

uint32_t mod_add(const ring *in, uint32_t a, uint32_t b)
{
    return (a + b) % in->modulus;
}

uint32_t mod_subtract(const ring *in, uint32_t a, uint32_t b)
{
    return (a + in->modulus - b) % in->modulus;
}

uint32_t mod_multiply(const ring *in, uint32_t a, uint32_t b)
{
    return (uint32_t)((uint64_t)a * b % in->modulus);
}

uint32_t mod_power(const ring *in, uint32_t base, uint64_t exponent)
{
    uint32_t power = 1;
    for (; exponent; exponent /= 2, base = mod_multiply(in, base, base)) {
        power = exponent % 2 ? mod_multiply(in, power, base) : power;
    }
    return power;
}

uint32_t mod_invert(const ring *in, uint32_t x)
{
    return mod_power(in, x, in->modulus - 2);
}

uint32_t mod_root(const ring *in, size_t order)
{
    return mod_power(in, in->generator, (in->modulus - 1) / order);
}

uint32_t montgomery_of(const ring *in, uint32_t canonical)
{
    return (uint32_t)(((uint64_t)canonical << (in->field == WEFT_M31 ? 0 : 32)) % in->modulus);
}

uint32_t canonical_of(const ring *in, uint32_t montgomery)
{
    return mod_multiply(in, montgomery, in->from_montgomery);
}

number number_of(uint32_t base)
{
    return (number){{base}};
}

number number_add(const ring *in, number a, number b)
{
    for (unsigned k = 0; k < in->degree; k++) {
        a.c[k] = mod_add(in, a.c[k], b.c[k]);
    }
    return a;
}

number number_subtract(const ring *in, number a, number b)
{
    for (unsigned k = 0; k < in->degree; k++) {
        a.c[k] = mod_subtract(in, a.c[k], b.c[k]);
    }
    return a;
}

/* X^degree, by the extension's defining polynomial. */
static number overflow(const ring *in)
{
    if (in->field == WEFT_BABYBEAR) {
        return number_of(in->degree == 4 ? 11 : 2);
    }
    return in->degree == 4 ? number_of(3) : (number){{1, 0, in->modulus - 1}};
}

/* As polynomials in i and u, where i^2 = -1 and u^2 = 2 + i. */
static number tower_multiply(const ring *in, number a, number b)
{
    int64_t terms[3][4] = {{0}}; /* by the powers of u, and of i */
    for (unsigned j = 0; j < 4; j++) {
        for (unsigned k = 0; k < 4; k++) {
            terms[j / 2 + k / 2][j % 2 + k % 2] += mod_multiply(in, a.c[j], b.c[k]);
        }
    }
    for (unsigned i = 0; i < 3; i++) {
        terms[0][i] += 2 * terms[2][i];
        terms[0][i + 1] += terms[2][i];
    }
    number product = {{0}};
    int64_t p = in->modulus;
    for (unsigned k = 0; k < 4; k++) {
        product.c[k] = (uint32_t)((terms[k / 2][k % 2] - terms[k / 2][k % 2 + 2] + 16 * p) % p);
    }
    return product;
}

number number_multiply(const ring *in, number a, number b)
{
    if (in->field == WEFT_M31) {
        return tower_multiply(in, a, b);
    }
    uint64_t terms[2 * WEFT_MAX_EXTENSION] = {0};
    for (unsigned i = 0; i < in->degree; i++) {
        for (unsigned j = 0; j < in->degree; j++) {
            terms[i + j] += mod_multiply(in, a.c[i], b.c[j]);
        }
    }
    number wrap = overflow(in);
    number product = {{0}};
    for (unsigned k = 2 * in->degree - 1; k--;) {
        uint32_t term = (uint32_t)(terms[k] % in->modulus);
        if (k < in->degree) {
            product.c[k] = term;
        } else {
            terms[k - in->degree] += mod_multiply(in, term, wrap.c[0]);
            terms[k - in->degree + 2] += mod_multiply(in, term, wrap.c[2]);
        }
    }
    return product;
}

number number_horner(const ring *in, number a, number b, number c)
{
    return number_add(in, number_multiply(in, a, b), c);
}

static number conjugate(const ring *in, number x)
{
    number power = number_of(1);
    for (uint32_t exponent = in->modulus; exponent; exponent /= 2, x = number_multiply(in, x, x)) {
        power = exponent % 2 ? number_multiply(in, power, x) : power;
    }
    return power;
}

/* The product of x and its other conjugates x^p, x^(p^2), ... lies in the base field. */
number number_invert(const ring *in, number x)
{
    number others = number_of(1);
    number next = x;
    for (unsigned k = 1; k < in->degree; k++) {
        next = conjugate(in, next);
        others = number_multiply(in, others, next);
    }
    uint32_t norm = number_multiply(in, x, others).c[0];
    return number_multiply(in, others, number_of(mod_invert(in, norm)));
}

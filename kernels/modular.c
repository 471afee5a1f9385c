#include "kernels/modular.h"

#include <stddef.h>

/* As Miller-Rabin bases these decide every 64-bit number. */
static const uint64_t small_primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
#define SMALL_PRIMES (sizeof small_primes / sizeof *small_primes)

uint64_t weft_modular_multiply(uint64_t a, uint64_t b, uint64_t modulus)
{
    return (uint64_t)((__uint128_t)a * b % modulus);
}

uint64_t weft_modular_power(uint64_t base, uint64_t exponent, uint64_t modulus)
{
    uint64_t power = 1;
    for (; exponent; exponent >>= 1) {
        power = exponent & 1 ? weft_modular_multiply(power, base, modulus) : power;
        base = weft_modular_multiply(base, base, modulus);
    }
    return power;
}

uint64_t weft_modular_invert(uint64_t x, uint64_t prime)
{
    return weft_modular_power(x, prime - 2, prime);
}

static bool is_strong_probable_prime(uint64_t number, uint64_t base)
{
    int twos = __builtin_ctzll(number - 1);
    uint64_t power = weft_modular_power(base, (number - 1) >> twos, number);
    bool passes = power == 1;
    for (int i = 0; i < twos; i++) {
        passes |= power == number - 1;
        power = weft_modular_multiply(power, power, number);
    }
    return passes;
}

bool weft_is_prime(uint64_t number)
{
    for (size_t i = 0; number > 1 && i < SMALL_PRIMES && number != small_primes[i]; i++) {
        if (number % small_primes[i] == 0 || !is_strong_probable_prime(number, small_primes[i])) {
            return false;
        }
    }
    return number > 1;
}

static uint64_t greatest_divisor(uint64_t a, uint64_t b)
{
    return b ? greatest_divisor(b, a % b) : a;
}

/* Some prime factor, by Pollard's rho. */
static uint64_t prime_factor(uint64_t number)
{
    for (size_t i = 0; i < SMALL_PRIMES; i++) {
        if (number % small_primes[i] == 0) {
            return small_primes[i];
        }
    }
    for (uint64_t offset = 1; !weft_is_prime(number); offset++) {
        uint64_t slow = 2;
        uint64_t fast = 2;
        uint64_t divisor = 1;
        while (divisor == 1) {
            slow = weft_modular_multiply(slow, slow, number) + offset;
            fast = weft_modular_multiply(fast, fast, number) + offset;
            fast = weft_modular_multiply(fast, fast, number) + offset;
            divisor = greatest_divisor(number, slow > fast ? slow - fast : fast - slow);
        }
        number = divisor;
    }
    return number;
}

uint64_t weft_primitive_root(uint64_t prime, uint64_t least)
{
    uint64_t factors[64];
    size_t count = 0;
    for (uint64_t rest = prime - 1; rest > 1; rest /= factors[count++]) {
        factors[count] = prime_factor(rest);
    }
    for (uint64_t root = least;; root++) {
        bool generates = true;
        for (size_t i = 0; generates && i < count; i++) {
            generates = weft_modular_power(root, (prime - 1) / factors[i], prime) > 1;
        }
        if (generates) {
            return root;
        }
    }
}

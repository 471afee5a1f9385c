/* The part of "lanes64.h" for ISAs without logic of three operands. */
#ifndef WEFT_KERNELS_LANES_LOGIC64_H
#define WEFT_KERNELS_LANES_LOGIC64_H

INLINE vec64 vec64_xor3(vec64 a, vec64 b, vec64 c)
{
    return a ^ (b ^ c);
}
INLINE vec64 vec64_xor_and_not(vec64 a, vec64 b, vec64 c)
{
    return a ^ (~b & c);
}

#endif

/* The round constants of Boojum's Poseidon2, which are those of Plonky2's Poseidon. */
#ifndef WEFT_KERNELS_GOLDILOCKS_KEYS_H
#define WEFT_KERNELS_GOLDILOCKS_KEYS_H

#include <stdint.h>

#define SPONGE_WIDTH 12
#define FULL_ROUNDS 8
#define PARTIAL_ROUNDS 22

#ifdef __CUDACC__
#define KEY_TABLE static __constant__ const
#else
#define KEY_TABLE static const
#endif

KEY_TABLE uint64_t full_keys[FULL_ROUNDS][SPONGE_WIDTH] = {
    {0xb585f767417ee042, 0x7746a55f77c10331, 0xb2fb0d321d356f7a, 0x0f6760a486f1621f,
     0xe10d6666b36abcdf, 0x8cae14cb455cc50b, 0xd438539cf2cee334, 0xef781c7d4c1fd8b4,
     0xcdc4a23a0aca4b1f, 0x277fa208d07b52e3, 0xe17653a300493d38, 0xc54302f27c287dc1},
    {0x8628782231d47d10, 0x59cd1a8a690b49f2, 0xc3b919ad9efec0b0, 0xa484c4c637641d97,
     0x308bbd23f191398b, 0x6e4a40c1bf713cf1, 0x9a2eedb7510414fb, 0xe360c6e111c2c63b,
     0xd5c771901d4d89aa, 0xc35eae076e7d6b2f, 0x849c2656d0a09cad, 0xc0572c8c5cf1df2b},
    {0xe9fa634a883b8bf3, 0xf56f6d4900fb1fdd, 0xf7d713e872a72a1b, 0x8297132b6ba47612,
     0xad6805e12ee8af1c, 0xac51d9f6485c22b9, 0x502ad7dc3bd56bf8, 0x57a1550c3761c577,
     0x66bbd30e99d311da, 0x0da2abef5e948f87, 0xf0612750443f8e94, 0x28b8ec3afb937d8c},
    {0x92a756e6be54ca18, 0x70e741ec304e925d, 0x019d5ee2b037c59f, 0x6f6f2ed7a30707d1,
     0x7cf416d01e8c169c, 0x61df517bb17617df, 0x85dc499b4c67dbaa, 0x4b959b48dad27b23,
     0xe8be3e5e0dd779a0, 0xf5c0bc1e525ed8e6, 0x40b12cbf263cf853, 0xa637093f13e2ea3c},
    {0x475cd3207974793c, 0x18a42105cde34cfa, 0x023e7414b0618331, 0x151471081b52594b,
     0xe4a3dff23bdeb0f3, 0x01a8d1a588c232ef, 0x11b4c74ee221d621, 0xe587cc0dce129c8c,
     0x1ff7327025a65080, 0x594e29c44b8602b1, 0xf6f31db1f5a56fd3, 0xc02ac5e4c7258a5e},
    {0xe70201e9c5dc598f, 0x6f90ff3b9b3560b2, 0x42747a7262faf016, 0xd1f507e496927d26,
     0x1c86d265fdd24cd9, 0x3996ce73f6b5266e, 0x8e7fba02d68a061e, 0xba0dec71548b7546,
     0x9e9cbd785b8d8f40, 0xdae86459f6b3828c, 0xdebe08541314f71d, 0xa49229d29501358f},
    {0x7be5ba0010c4df7c, 0xa3c95eaf09ecc39c, 0x0230bca8f5d457cd, 0x4135c2bedc68cdf9,
     0x166fc0cc4d5b20cc, 0x3762b59aa3236e6e, 0xe8928a4ceed163d2, 0x2a440b51b71223d9,
     0x80cefd2bb5f48e46, 0xbb9879c738328b71, 0x6e7c8f1ab47cced0, 0x164bb2de257ffc0a},
    {0xf3c12fe5b800ea30, 0x40b9e92309e8c7e1, 0x551f5b0fe3b8d017, 0x25032aa7d4fc7aba,
     0xaaed340795de0a0a, 0x8ffd96bc38c8ba0f, 0x70fc91eb8aa58833, 0x7f795e2a97566d73,
     0x4543d9df72c4831d, 0xf172d73e69f20739, 0xdfd1c4ff1eb3d868, 0xbc8dfb62d26376f7},
};

KEY_TABLE uint64_t partial_keys[PARTIAL_ROUNDS] = {
    0x3cc3f89232e3b0c8, 0x7131aa455813380b, 0x99ad1aab4b4fe3e7, 0xeb84f60941611aec,
    0x7159cd30f5435b53, 0xdcef0798235f321a, 0xd0762cbce7da0a9f, 0x30a46805a86d7109,
    0x15a16a8a8c9972f5, 0x5a3f1bb1ecb63263, 0x7750059861a7da6a, 0xf9cc95c29895a152,
    0x0c49366bb7be8ce2, 0xdd611f10619bf1da, 0x02ff876fa73f6305, 0x3d06c8bd2fc7daac,
    0xe89cd8553b94bbd8, 0xece5a71e74a35593, 0x90004c13b0b8b50e, 0xde122bec4acb869f,
    0x4d61e56a7437f6b9, 0x1478d361e4b47c26};

#endif

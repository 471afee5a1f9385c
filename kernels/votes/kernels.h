/* The kernels of Ed25519 and of vote rounds. A key, a signature or a vote is a column of its view,
 * and bytes lie in words as on a little-endian host. The arguments start with a weft_isa. */
#ifndef WEFT_KERNELS_VOTES_KERNELS_H
#define WEFT_KERNELS_VOTES_KERNELS_H

#include "kernels/bits.h"
#include "kernels/family.h"
#include "weft/columns.h"

/* An entry is a point as three reduced numbers: y + x, y - x and 2dxy. */
#define ENTRY_WORDS 24

/* A comb multiplies a point by a scalar of signed digits, in passes with doublings between them.
 * Tooth t holds the entries of 0 to 2^(bits - 1) times 2^(bits * passes * t) times the point. */
typedef struct comb_shape {
    int bits, passes, teeth;
} comb_shape;

/* With a sign. */
#define SCALAR_BITS 254

#define COMB_TEETH(bits, passes) ((SCALAR_BITS - 1 + (bits) * (passes)) / ((bits) * (passes)))
#define COMB_WORDS(bits, passes) (COMB_TEETH(bits, passes) * ((1 << (bits) >> 1) + 1) * ENTRY_WORDS)
#define COMB_OF(bits, passes) {bits, passes, COMB_TEETH(bits, passes)}

/* Of the base point, of a prepared key, and the one made on the spot for a key that has none. */
#define BASE_COMB(X) X(8, 1)
#define KEY_COMB(X) X(6, 4)
#define SHORT_COMB(X) X(4, 64)

/* The rows of a prepared key. Its entry and comb are of minus its point. */
enum {
    KEY_BYTES = 0,
    KEY_IS_POINT = 8, /* 1 or 0; zeros follow */
    KEY_ENTRY = 24,
    KEY_WORDS = KEY_ENTRY + ENTRY_WORDS,
    KEY_WORDS_WITH_COMB = KEY_WORDS + KEY_COMB(COMB_WORDS)
};

/* prepare: reads keys, and writes them prepared, with combs if the view has the rows. */

/* verify */
enum {
    VERIFY_BASE, /* the comb of the base point */
    VERIFY_KEYS,
    VERIFY_SIGNERS,
    VERIFY_SIGNATURES,
    VERIFY_MESSAGES,
    VERIFY_COEFFICIENTS, /* may be absent; a GPU verifies singly */
    VERIFY_VERDICTS
};

/* The CPU takes signatures in batches of at most so many. */
#define VERIFY_BATCH 4096

/* Field multiplications for one signature: singly with its key's comb, and without; and in a batch,
 * where each key and the batch itself cost more. */
#define COMB_PRODUCTS 850
#define SINGLE_PRODUCTS 2750
#define BATCHED_PRODUCTS 410
#define BATCH_KEY_PRODUCTS 360
#define BATCH_PRODUCTS 100000

static inline size_t weft_single_products(weft_tile keys, size_t count)
{
    return count * (keys.rows < KEY_WORDS_WITH_COMB ? SINGLE_PRODUCTS : COMB_PRODUCTS);
}

static inline size_t weft_batch_products(weft_tile keys, size_t count)
{
    return BATCH_PRODUCTS + count * BATCHED_PRODUCTS +
           size_min(count, keys.columns) * BATCH_KEY_PRODUCTS;
}

/* sha256: reads a prefix or nothing, and records; writes messages of 32 bytes. */
typedef struct sha256_arguments {
    weft_isa isa;
    uint32_t record_size;
} sha256_arguments;

/* find: looks the live queries up in a directory. */
enum { FIND_SALT, FIND_SLOTS, FIND_KEYS, FIND_QUERIES, FIND_LIVE, FIND_FOUND };

/* group: its scratch is the slots of a directory. */
enum { GROUP_SALT, GROUP_KEYS, GROUP_LIVE, GROUP_LEADERS };

/* sum: its scratch is a running_sum for each vote. */
enum {
    SUM_WEIGHTS,
    SUM_SIGNERS,
    SUM_PREFERENCES,
    SUM_VOTE_LEADERS,
    SUM_BLOCK_LEADERS,
    SUM_COUNTED, /* may be absent */
    SUM_BEFORE,  /* may be absent */
    SUM_SUMS
};

typedef struct running_sum {
    unsigned long long halves[2][2]; /* of the weight and the preferring weight; low ones first */
    unsigned marks;
} running_sum;

/* reach: reads sums and the weight that is needed; writes a word for each sum. */

/* No more than half of a directory's slots are taken. */
static inline size_t weft_directory_slots(size_t keys)
{
    return two_to(log2_of(keys) + (is_power_of_two(keys) ? 1 : 2));
}

#define WEFT_VOTE_KERNELS(X)                                                                       \
    X(prepare)                                                                                     \
    X(verify)                                                                                      \
    X(sha256)                                                                                      \
    X(find)                                                                                        \
    X(group)                                                                                       \
    X(sum)                                                                                         \
    X(reach)

typedef struct vote_kernels {
#define WEFT_VOTE_KERNEL_MEMBER(name) kernel *name;
    WEFT_VOTE_KERNELS(WEFT_VOTE_KERNEL_MEMBER)
    size_t (*verify_scratch)(size_t signatures); /* in bytes; these two only for a CPU */
    void (*base_comb)(uint32_t *comb);
} vote_kernels;

const vote_kernels *weft_vote_kernels(weft_isa isa);
extern const vote_kernels weft_kernels_votes_cuda;

#ifdef WEFT_VARIANT
#define DECLARE_VOTE_KERNEL(name) kernel VARIANT(name);
WEFT_VOTE_KERNELS(DECLARE_VOTE_KERNEL)
#endif

#endif

/* Checking one opening of a Goldilocks tree. */
#include <string.h>

#include "kernels/bits.h"
#include "kernels/goldilocks/goldilocks.h"
#include "weft/goldilocks.h"

#define RATE 8
#define DIGEST_ELEMENTS (WEFT_DIGEST_WORDS / 2)

void weft_goldilocks_permute(uint64_t state[WEFT_GOLDILOCKS_SPONGE_WIDTH])
{
    weft_goldilocks_permute_one(state);
}

void weft_goldilocks_read_digests(weft_goldilocks_digest *digests, weft_tile tile)
{
    for (size_t row = 0; row < tile.rows; row++) {
        for (size_t i = 0; i < DIGEST_ELEMENTS; i++) {
            const uint32_t *low = tile.words + 2 * i * tile.stride + row;
            digests[row].elements[i] = (uint64_t)low[tile.stride] << 32 | *low;
        }
    }
}

/* Clears `canonical` if an element is not. */
static weft_goldilocks_digest hash(const uint64_t *elements, size_t count, bool *canonical)
{
    uint64_t state[WEFT_GOLDILOCKS_SPONGE_WIDTH] = {0};
    for (size_t first = 0; first < count; first += RATE) {
        for (size_t i = 0; i < RATE; i++) {
            state[i] = first + i < count ? elements[first + i] : 0;
            *canonical &= state[i] < WEFT_GOLDILOCKS_MODULUS;
        }
        weft_goldilocks_permute_one(state);
    }
    weft_goldilocks_digest digest;
    memcpy(digest.elements, state, sizeof digest);
    return digest;
}

static weft_status check_sizes(const weft_goldilocks_commitment *tree,
                               const weft_goldilocks_opening *opening, weft_error *error)
{
    if (!tree->cap || !is_power_of_two(tree->cap_size) || !is_power_of_two(tree->leaves) ||
        tree->leaves < tree->cap_size || !tree->leaf_elements) {
        return weft_fail(error, WEFT_INVALID,
                         "a commitment needs a cap and no fewer leaves, both powers of two, and "
                         "elements in a leaf");
    }
    size_t levels = log2_of(tree->leaves / tree->cap_size);
    if (opening->index >= tree->leaves) {
        return weft_fail(error, WEFT_REJECTED, "there is no leaf %zu among %zu", opening->index,
                         tree->leaves);
    }
    if (opening->leaf_elements != tree->leaf_elements) {
        return weft_fail(error, WEFT_REJECTED, "the leaf has %zu elements in place of %zu",
                         opening->leaf_elements, tree->leaf_elements);
    }
    if (opening->path_length != levels) {
        return weft_fail(error, WEFT_REJECTED, "the path has %zu digests in place of %zu",
                         opening->path_length, levels);
    }
    if (!opening->leaf || (levels && !opening->path)) {
        return weft_fail(error, WEFT_INVALID, "the leaf or the path is NULL");
    }
    return WEFT_OK;
}

weft_status weft_goldilocks_verify(const weft_goldilocks_commitment *commitment,
                                   const weft_goldilocks_opening *opening, weft_error *error)
{
    weft_status status = check_sizes(commitment, opening, error);
    if (status) {
        return status;
    }
    bool canonical = true;
    size_t index = opening->index;
    weft_goldilocks_digest node = hash(opening->leaf, opening->leaf_elements, &canonical);
    for (size_t level = 0; level < opening->path_length; level++, index /= 2) {
        uint64_t pair[2 * DIGEST_ELEMENTS];
        memcpy(pair + index % 2 * DIGEST_ELEMENTS, &node, sizeof node);
        memcpy(pair + (1 - index % 2) * DIGEST_ELEMENTS, &opening->path[level], sizeof node);
        node = hash(pair, 2 * DIGEST_ELEMENTS, &canonical);
    }
    if (!canonical) {
        return weft_fail(error, WEFT_REJECTED, "a value of the opening is not below the modulus");
    }
    if (memcmp(&node, &commitment->cap[index], sizeof node) != 0) {
        return weft_fail(error, WEFT_REJECTED, "the path of leaf %zu does not lead to the cap",
                         opening->index);
    }
    return WEFT_OK;
}

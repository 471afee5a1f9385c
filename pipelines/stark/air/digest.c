/* The digest of an AIR: a label, then its shape, nodes and constraints as little-endian words. */
#include <openssl/evp.h>

#include "pipelines/stark/air/internal.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(weft_node) == 12,
               "nodes are hashed as they lie in memory");

bool weft_air_compute_digest(weft_air *air)
{
    static const char label[] = "weft air 1";
    const weft_air_info *info = &air->info;
    const uint64_t shape[] = {info->field,          info->witness_public, info->columns,
                              info->public_values,  info->rows,           info->degree,
                              info->opens_next_row, info->nodes,          info->constraints};
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    bool hashed =
        context && EVP_DigestInit_ex(context, EVP_sha256(), NULL) &&
        EVP_DigestUpdate(context, label, sizeof label) &&
        EVP_DigestUpdate(context, shape, sizeof shape) &&
        EVP_DigestUpdate(context, air->nodes, info->nodes * sizeof *air->nodes) &&
        EVP_DigestUpdate(context, air->constraints, info->constraints * sizeof *air->constraints) &&
        EVP_DigestFinal_ex(context, air->digest, NULL);
    EVP_MD_CTX_free(context);
    return hashed;
}

/* The reference that the generator of masks is tested against is itself OpenSSL's ChaCha20. */
#include "tests/support/reference/chacha.h"

#include <criterion/criterion.h>
#include <openssl/evp.h>

#include "tests/support/random.h"

Test(chacha, the_reference_is_openssls)
{
    random_seed(1);
    for (int turn = 0; turn < 20; turn++) {
        uint32_t key[8];
        for (size_t i = 0; i < COUNT(key); i++) {
            key[i] = random_word();
        }
        uint32_t place[4] = {random_word(), random_word()};
        uint32_t ours[16];
        uint32_t theirs[16] = {0};
        int size = 0;
        plain_chacha(ours, key, place[0], place[1]);
        EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
        cr_assert(EVP_EncryptInit(cipher, EVP_chacha20(), (uint8_t *)key, (uint8_t *)place) &&
                  EVP_EncryptUpdate(cipher, (uint8_t *)theirs, &size, (uint8_t *)theirs, 64));
        EVP_CIPHER_CTX_free(cipher);
        cr_assert_arr_eq(ours, theirs, sizeof ours);
    }
}

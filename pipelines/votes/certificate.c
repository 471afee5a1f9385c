/* Quorum certificates. docs/votes.md has the format. */
#include <stdlib.h>
#include <string.h>

#include "pipelines/votes/tally.h"
#include "pipelines/votes/total.h"

#define MAGIC "WEFTQC"
#define FORMAT_VERSION 1

typedef struct certificate_head {
    char magic[6];
    uint16_t version;
    uint32_t validators, signers;
    uint8_t set_hash[32];
    uint8_t block[WEFT_ID_SIZE];
} certificate_head;

/* Where the parts after the head and the signers' bits start. */
typedef struct certificate_layout {
    size_t preferences, signatures, size;
} certificate_layout;

static certificate_layout layout_of(const certificate_head *head)
{
    certificate_layout at = {.preferences = sizeof *head + divide_up(head->validators, 8)};
    at.signatures = at.preferences + divide_up(head->signers, 8);
    at.size = at.signatures + (size_t)head->signers * WEFT_SIGNATURE_SIZE;
    return at;
}

static const member *member_of(const weft_validator_set *set, size_t signer)
{
    return record_at(&set->members, signer);
}

static bool is_for_winner(const weft_tally *tally, const counted_vote *vote)
{
    return memcmp(vote->vote.block, tally->info.winner.block, WEFT_ID_SIZE) == 0;
}

static uint64_t weight_at(const weft_tally *tally, const void *place)
{
    return member_of(tally->set, (*(const counted_vote *const *)place)->signer)->weight;
}

static int heaviest_first(const void *one, const void *other, void *tally)
{
    uint64_t a = weight_at(tally, one), b = weight_at(tally, other);
    return a == b ? weft_compare_signers(one, other, tally) : a > b ? -1 : 1;
}

static void write_votes(uint8_t *bytes, const certificate_head *head, const counted_vote **votes)
{
    certificate_layout at = layout_of(head);
    memcpy(bytes, head, sizeof *head);
    for (size_t i = 0; i < head->signers; i++) {
        bytes[sizeof *head + votes[i]->signer / 8] |= 1U << votes[i]->signer % 8;
        bytes[at.preferences + i / 8] |= votes[i]->vote.preference << i % 8;
        memcpy(bytes + at.signatures + i * WEFT_SIGNATURE_SIZE, votes[i]->vote.signature,
               WEFT_SIGNATURE_SIZE);
    }
}

weft_status weft_tally_certify(weft_certificate *certificate, const weft_tally *tally,
                               weft_error *error)
{
    *certificate = (weft_certificate){0};
    if (!tally->info.quorum) {
        return weft_fail(error, WEFT_REJECTED, "there is no quorum to certify");
    }
    certificate_head head = {.version = FORMAT_VERSION,
                             .validators = (uint32_t)tally->set->info.count};
    memcpy(head.magic, MAGIC, sizeof head.magic);
    memcpy(head.set_hash, tally->set->info.hash, sizeof head.set_hash);
    memcpy(head.block, tally->info.winner.block, sizeof head.block);
    size_t count;
    const counted_vote **votes = weft_tally_select(&count, tally, is_for_winner, heaviest_first);
    if (votes) {
        for (big_weight sum = 0; sum < big_of(tally->info.needed); head.signers++) {
            sum += weight_at(tally, (const void *)&votes[head.signers]);
        }
        qsort_r((void *)votes, head.signers, sizeof(void *), weft_compare_signers, NULL);
        certificate->bytes = calloc(layout_of(&head).size, 1);
    }
    if (certificate->bytes) {
        certificate->size = layout_of(&head).size;
        write_votes(certificate->bytes, &head, votes);
    }
    free((void *)votes);
    return certificate->bytes ? WEFT_OK
                              : weft_fail(error, WEFT_EXHAUSTED, "out of memory for a certificate");
}

void weft_certificate_free(weft_certificate *certificate)
{
    if (certificate) {
        free(certificate->bytes);
        *certificate = (weft_certificate){0};
    }
}

static bool bit_at(const uint8_t *bits, size_t index)
{
    return bits[index / 8] >> index % 8 & 1;
}

static size_t bits_set(const uint8_t *bits, size_t first, size_t end)
{
    size_t count = 0;
    for (size_t i = first; i < end; i++) {
        count += bit_at(bits, i);
    }
    return count;
}

static weft_status read_head(certificate_head *head, const weft_validator_set *set,
                             const uint8_t *bytes, size_t size, weft_error *error)
{
    if (size < sizeof *head || memcmp(bytes, MAGIC, sizeof head->magic) != 0) {
        return weft_fail(error, WEFT_INVALID, "this is not a quorum certificate");
    }
    memcpy(head, bytes, sizeof *head);
    if (head->version != FORMAT_VERSION) {
        return weft_fail(error, WEFT_INVALID,
                         "the certificate has format version %u, and this release reads version %d",
                         head->version, FORMAT_VERSION);
    }
    certificate_layout at = layout_of(head);
    if (size != at.size) {
        return weft_fail(error, WEFT_INVALID,
                         "the certificate has %zu bytes, where its header calls for %zu", size,
                         at.size);
    }
    if (head->validators != set->info.count ||
        memcmp(head->set_hash, set->info.hash, sizeof head->set_hash) != 0) {
        return weft_fail(error, WEFT_REJECTED, "the certificate is for another validator set");
    }
    const uint8_t *signers = bytes + sizeof *head, *preferences = bytes + at.preferences;
    if (bits_set(signers, 0, head->validators) != head->signers ||
        bits_set(signers, head->validators, 8 * (size_t)(preferences - signers)) ||
        bits_set(preferences, head->signers, 8 * (at.signatures - at.preferences))) {
        return weft_fail(error, WEFT_INVALID, "the certificate's bits do not match its signers");
    }
    return WEFT_OK;
}

static weft_status add_votes(weft_tally *tally, const certificate_head *head, const uint8_t *bytes,
                             const weft_observer *observer, weft_error *error)
{
    certificate_layout at = layout_of(head);
    weft_vote *votes = calloc((size_t)head->signers + 1, sizeof *votes);
    if (!votes) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for the certificate's votes");
    }
    size_t count = 0;
    for (size_t signer = 0; signer < head->validators; signer++) {
        if (bit_at(bytes + sizeof *head, signer)) {
            weft_vote *vote = &votes[count];
            memcpy(vote->voter, member_of(tally->set, signer)->id, sizeof vote->voter);
            memcpy(vote->block, head->block, sizeof vote->block);
            vote->preference = bit_at(bytes + at.preferences, count);
            memcpy(vote->signature, bytes + at.signatures + count++ * WEFT_SIGNATURE_SIZE,
                   WEFT_SIGNATURE_SIZE);
        }
    }
    weft_status status = weft_tally_add(NULL, tally, votes, count, observer, error);
    free(votes);
    return status;
}

static weft_status judge(weft_block_weight *block, const weft_tally *tally, size_t signers,
                         weft_error *error)
{
    const weft_tally_info *info = &tally->info;
    if (info->verdicts[WEFT_VOTE_COUNTED] != signers) {
        return weft_fail(error, WEFT_REJECTED,
                         "%zu of the certificate's %zu signatures are invalid %s",
                         signers - info->verdicts[WEFT_VOTE_COUNTED], signers,
                         tally->prefix.size ? "in this context" : "without a context");
    }
    if (!info->quorum) {
        weft_block_weight only = {.passes = false};
        weft_tally_blocks(&only, tally);
        return weft_fail(error, WEFT_REJECTED, "the certificate has weight %s, and %s is needed",
                         weft_total_decimal(only.weight).digits,
                         weft_total_decimal(info->needed).digits);
    }
    *block = info->winner;
    return WEFT_OK;
}

weft_status weft_certificate_check(weft_block_weight *block, weft_validator_set *set,
                                   const weft_round_rules *rules, const uint8_t *bytes, size_t size,
                                   const weft_observer *observer, weft_error *error)
{
    *block = (weft_block_weight){.passes = false};
    certificate_head head = {.version = 0};
    weft_tally *tally = NULL;
    weft_status status = weft_tally_create(&tally, set, rules, error);
    status = status ? status : read_head(&head, set, bytes, size, error);
    status = status ? status : add_votes(tally, &head, bytes, observer, error);
    status = status ? status : judge(block, tally, head.signers, error);
    weft_tally_destroy(tally);
    return status;
}

#include "cli/votes/text.h"

#include <ctype.h>
#include <errno.h>
#include <openssl/crypto.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define DIGITS "0123456789"

static size_t hex_prefix(const char *text)
{
    return text[0] == '0' && tolower((unsigned char)text[1]) == 'x' ? 2 : 0;
}

bool hex_up_to(uint8_t *bytes, size_t *size, const char *text)
{
    return OPENSSL_hexstr2buf_ex(bytes, *size, size, text + hex_prefix(text), '\0');
}

bool hex_exactly(uint8_t *bytes, size_t size, const char *text)
{
    size_t found = size;
    return hex_up_to(bytes, &found, text) && found == size;
}

hex_text upper_hex(const uint8_t *bytes, size_t size)
{
    hex_text text = {""};
    OPENSSL_buf2hexstr_ex(text.digits, sizeof text.digits, NULL, bytes, size, '\0');
    return text;
}

hex_text lower_hex(const uint8_t *bytes, size_t size)
{
    hex_text text = upper_hex(bytes, size);
    for (char *digit = text.digits; *digit; digit++) {
        *digit = (char)tolower((unsigned char)*digit);
    }
    return text;
}

/* Returns what follows the number, or NULL. */
static const char *take_number(uint64_t *value, const char *text, int base)
{
    char *end;
    errno = 0;
    *value = strtoull(text, &end, base);
    return isdigit((unsigned char)*text) && !errno ? end : NULL;
}

/* 1.000 might be a thousand, so three zeros are no fraction. */
bool whole_number(uint64_t *value, const char *text)
{
    const char *rest = take_number(value, text + (*text == '+'), hex_prefix(text) ? 16 : 10);
    return rest && (!*rest || strcmp(rest, ".0") == 0 || strcmp(rest, ".00") == 0);
}

bool exact_share(weft_threshold *share, const char *text)
{
    share->numerator = 0;
    share->denominator = 1;
    const char *rest = *text == '.' ? text : take_number(&share->numerator, text, 10);
    if (rest && *rest == '/') {
        rest = take_number(&share->denominator, rest + 1, 10);
        return rest && !*rest && share->denominator;
    }
    if (!rest || share->numerator > 100) {
        return false;
    }
    size_t places = *rest == '.' ? strspn(++rest, DIGITS) : 0;
    for (size_t i = 0; i < places && places <= 17; i++) {
        share->numerator = 10 * share->numerator + (uint64_t)(*rest++ - '0');
        share->denominator *= 10;
    }
    share->denominator *= *rest == '%' ? 100 : 1;
    return strpbrk(text, DIGITS) && !rest[*rest == '%'];
}

bool moment_of(weft_comet_time *time, const char *text)
{
    struct tm parts = {0}, zone = {0};
    const char *rest = strptime(text, "%Y-%m-%dT%H:%M:%S", &parts);
    if (!rest) {
        return false;
    }
    size_t places = *rest == '.' ? strspn(++rest, DIGITS) : 0;
    time->nanoseconds = 0;
    for (size_t i = 0; i < 9; i++) {
        time->nanoseconds = 10 * time->nanoseconds + (i < places ? rest[i] - '0' : 0);
    }
    rest = strptime(rest + places, "%z", &zone);
    /* timegm would make the first of March of the 29th of February. */
    struct tm given = parts;
    time->seconds = timegm(&parts) - zone.tm_gmtoff;
    return rest && !*rest && places <= 9 && parts.tm_mday == given.tm_mday &&
           parts.tm_sec == given.tm_sec;
}

bool duration_of(int64_t *seconds, const char *text)
{
    static const char units[] = "smhd";
    static const int64_t lengths[] = {1, 60, 3600, 86400};
    for (*seconds = 0; *text && *seconds < INT64_MAX / 2; text++) {
        uint64_t count;
        text = take_number(&count, text, 10);
        const char *unit = text && *text ? strchr(units, *text) : NULL;
        if (!unit || count > UINT32_MAX) {
            return false;
        }
        *seconds += (int64_t)count * lengths[unit - units];
    }
    return !*text && *seconds;
}

json_t *total_json(weft_total total)
{
    return json_string(weft_total_decimal(total).digits);
}

#include "cli/input/element.h"

#include <ctype.h>
#include <string.h>

quotation quote(const char *text, size_t length)
{
    quotation shown = {""};
    size_t room = sizeof shown.text - sizeof "...";
    for (size_t index = 0; index < length && index < room; index++) {
        shown.text[index] = (char)(isprint((unsigned char)text[index]) ? text[index] : '?');
    }
    if (length > room) {
        memcpy(shown.text + room, "...", sizeof "...");
    }
    return shown;
}

static unsigned digit_value(unsigned char character)
{
    if (isdigit(character)) {
        return character - '0';
    }
    return isxdigit(character) ? (unsigned)tolower(character) - 'a' + 10 : 16;
}

/* Appends digits to `number`, which stops growing at 2^32. Returns where they end. */
static const char *take_digits(uint64_t *number, const char *cursor, const char *end, unsigned base)
{
    for (unsigned digit; cursor < end && (digit = digit_value((unsigned char)*cursor)) < base;
         cursor++) {
        *number = *number <= UINT32_MAX ? *number * base + digit : *number;
    }
    return cursor;
}

/* Takes the rest of an integer that was written as a float, from its point on. 7.0 and 1.234e+03
 * will do; 7.000 may mean seven thousand, and 1.2e+03 may have lost digits. */
static bool take_fraction(uint64_t *magnitude, const char *point, const char *end)
{
    uint64_t ignored = 0;
    const char *digits = point + 1;
    const char *digits_end = take_digits(&ignored, digits, end, 10);
    uint64_t exponent = 0;
    bool scientific = end - digits_end > 2 && (digits_end[0] | ' ') == 'e' &&
                      digits_end[1] == '+' &&
                      take_digits(&exponent, digits_end + 2, end, 10) == end;
    size_t count = (size_t)(digits_end - digits);
    if (*point != '.' || (scientific ? exponent > count : digits_end < end || count > 2)) {
        return false;
    }
    uint64_t remainder = 0;
    take_digits(&remainder, take_digits(magnitude, digits, digits + exponent, 10), digits_end, 10);
    return remainder == 0;
}

weft_status element_from_text(uint32_t *element, const char *text, size_t length,
                              const weft_field_info *field, weft_error *error)
{
    const char *end = text + length;
    bool negative = length && text[0] == '-';
    const char *digits = text + (negative || (length && text[0] == '+'));
    bool hexadecimal = end - digits > 2 && digits[0] == '0' && (digits[1] | ' ') == 'x';
    digits += hexadecimal ? 2 : 0;
    uint64_t magnitude = 0;
    const char *rest = take_digits(&magnitude, digits, end, hexadecimal ? 16 : 10);
    if (rest == digits || (rest < end && (hexadecimal || !take_fraction(&magnitude, rest, end)))) {
        return weft_fail(error, WEFT_INVALID,
                         "`%s` is not a plain integer, such as 1234567, -1 or 0x1f",
                         quote(text, length).text);
    }
    if (!element_from_integer(element, negative, magnitude, field->modulus)) {
        return weft_fail(error, WEFT_INVALID, "%s is outside %s, whose modulus is %u",
                         quote(text, length).text, field->name, field->modulus);
    }
    return WEFT_OK;
}

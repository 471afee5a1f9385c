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

/* Data frames and spreadsheets write 7 as 7.0 or 7.00. But 7.000 may mean seven thousand. */
static bool is_zero_fraction(const char *text, size_t length)
{
    return (length == 2 || length == 3) && memcmp(text, ".00", length) == 0;
}

weft_status element_from_text(uint32_t *element, const char *text, size_t length,
                              const weft_field_info *field, weft_error *error)
{
    bool negative = length && text[0] == '-';
    size_t position = negative || (length && text[0] == '+');
    unsigned base = 10;
    if (length - position > 2 && text[position] == '0' && (text[position + 1] | ' ') == 'x') {
        base = 16;
        position += 2;
    }
    size_t first_digit = position;
    uint64_t magnitude = 0;
    for (unsigned digit;
         position < length && (digit = digit_value((unsigned char)text[position])) < base;
         position++) {
        magnitude = magnitude < field->modulus ? magnitude * base + digit : magnitude;
    }
    if (position == first_digit ||
        (position < length && !is_zero_fraction(text + position, length - position))) {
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

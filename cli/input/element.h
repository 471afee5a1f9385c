/* Field elements as users write them: canonical, or -k for p - k. Nothing is reduced. */
#ifndef WEFT_CLI_INPUT_ELEMENT_H
#define WEFT_CLI_INPUT_ELEMENT_H

#include "weft/field.h"

/* False unless the magnitude is below the modulus. */
static inline bool element_from_integer(uint32_t *element, bool negative, uint64_t magnitude,
                                        uint32_t modulus)
{
    *element = (uint32_t)(negative && magnitude ? modulus - magnitude : magnitude);
    return magnitude < modulus;
}

/* Reads a decimal or hexadecimal integer. The caller puts the place before the message. */
weft_status element_from_text(uint32_t *element, const char *text, size_t length,
                              const weft_field_info *field, weft_error *error);

/* A piece of a file, fit for a message: short, and with '?' for what is not printable ASCII. */
typedef struct quotation {
    char text[48];
} quotation;

quotation quote(const char *text, size_t length);

#endif

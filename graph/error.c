#include <stdarg.h>
#include <stdio.h>

#include "weft/status.h"

weft_status weft_fail(weft_error *error, weft_status status, const char *format, ...)
{
    if (error) {
        /* Through a copy, so that the old message may be one of the arguments. */
        weft_error fresh;
        va_list arguments;
        va_start(arguments, format);
        (void)vsnprintf(fresh.message, sizeof fresh.message, format, arguments);
        va_end(arguments);
        *error = fresh;
    }
    return status;
}

#include "cli/command.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

void say(const invocation *call, const char *format, ...)
{
    if (!call->line.json) {
        va_list arguments;
        va_start(arguments, format);
        vprintf(format, arguments);
        va_end(arguments);
    }
}

void answer(invocation *call, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    json_object_update_new(call->answer, json_vpack_ex(NULL, 0, format, arguments));
    va_end(arguments);
}

json_t *text_to_json(const char *text)
{
    json_t *string = json_string(text);
    char *ascii = string ? NULL : strdup(text);
    if (ascii) {
        for (char *byte = ascii; *byte; byte++) {
            *byte = (char)(*byte & 0x80 ? '?' : *byte);
        }
        string = json_string(ascii);
        free(ascii);
    }
    return string;
}

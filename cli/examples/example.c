#include "cli/examples/example.h"

#include <stdarg.h>

#include "cli/input/trace.h"

void write_air(const example_writer *writer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vfprintf(writer->air, format, arguments);
    va_end(arguments);
}

void write_example(const example_writer *writer, const example *chosen)
{
    write_air(writer, "%sfield %s\nwitness public\n", chosen->comment,
              weft_field_describe(writer->field)->name);
    chosen->write_air(writer);
    chosen->write_trace(writer);
}

void write_trace_header(const example_writer *writer)
{
    /* Version 1.0. Ten bytes and the dictionary make 128, which aligns the values. */
    char dictionary[118];
    (void)snprintf(dictionary, sizeof dictionary,
                   "{'descr': '<u4', 'fortran_order': False, 'shape': (%zu, %zu), }", writer->rows,
                   writer->columns);
    (void)fprintf(writer->trace, "%s%c%c%c%c%-*s\n", NPY_MAGIC, 1, 0, (int)sizeof dictionary, 0,
                  (int)sizeof dictionary - 1, dictionary);
}

bool write_row(const example_writer *writer, const uint32_t *values)
{
    return fwrite(values, sizeof *values, writer->columns, writer->trace) == writer->columns;
}

void write_public(const example_writer *writer, const uint32_t *values, size_t count, bool last)
{
    for (size_t index = 0; index < count; index++) {
        (void)fprintf(writer->public_values, "%u%c", values[index],
                      last && index + 1 == count ? '\n' : ',');
    }
}

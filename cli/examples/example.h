/* The AIRs that `weft example` writes, each with a generator of its trace. */
#ifndef WEFT_CLI_EXAMPLES_EXAMPLE_H
#define WEFT_CLI_EXAMPLES_EXAMPLE_H

#include <stdio.h>

#include "weft/field.h"

#define EXAMPLE_PARTS 6

typedef struct example_writer {
    weft_field field;
    size_t rows, columns;
    FILE *air, *trace, *public_values;
    FILE *parts[EXAMPLE_PARTS]; /* the first is `trace` */
} example_writer;

typedef struct example {
    const char *name;
    const char *comment; /* opens the AIR file */
    int default_log_rows;
    /* How the names of its files of values end, its traces first; by default "npy" alone. */
    const char *parts[EXAMPLE_PARTS];
    size_t (*columns)(weft_field field);
    void (*write_air)(const example_writer *writer);   /* from the columns on */
    void (*write_trace)(const example_writer *writer); /* and the public values */
} example;

extern const example fibonacci_example, poseidon2_example, keccak_example, vm_example;

/* The AIR, the public values, and the trace's rows without a header. */
void write_example(const example_writer *writer, const example *chosen);

/* Failures stay on the stream, and are reported when it is closed. */
void write_air(const example_writer *writer, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void write_trace_header(const example_writer *writer);

/* False if it is of no use to go on. */
bool write_row(const example_writer *writer, const uint32_t *values);

/* Appends to the one line of public values; the `last` call ends it. */
void write_public(const example_writer *writer, const uint32_t *values, size_t count, bool last);

#endif

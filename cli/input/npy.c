/* NumPy's .npy: a magic string, a version, a length, a Python dictionary, and then the array. */
#include <ctype.h>
#include <endian.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "cli/input/trace.h"

typedef struct npy_array {
    size_t item_size;
    bool is_signed, big_endian, fortran_order;
    size_t rows, columns;
    const char *data;
} npy_array;

/* What follows `'key':` in the dictionary, or "" if the key is absent. */
static const char *value_of(const char *dictionary, const char *key)
{
    const char *found = strstr(dictionary, key);
    if (!found) {
        return "";
    }
    found += strlen(key);
    return found + strspn(found, "'\": ");
}

static weft_status read_type(npy_array *array, const char *type, weft_error *error)
{
    size_t length = strcspn(type, "'\"");
    if (length != 3 || !strchr("<>|=", type[0]) || !strchr("iub", type[1]) ||
        !strchr("1248", type[2])) {
        return weft_fail(error, WEFT_INVALID,
                         "its type `%s` is not an integer one; convert it with astype(numpy.int64)",
                         quote(type, length).text);
    }
    array->big_endian = type[0] == '>';
    array->is_signed = type[1] == 'i';
    array->item_size = (size_t)(type[2] - '0');
    return WEFT_OK;
}

/* `shape` starts at its parenthesis. One dimension is one column. */
static weft_status read_shape(npy_array *array, const char *shape, weft_error *error)
{
    size_t extents[2] = {0, 1};
    size_t rank = 0;
    const char *cursor = shape + 1 + strspn(shape + 1, " ");
    while (rank < 2 && isdigit((unsigned char)*cursor)) {
        char *end;
        extents[rank++] = strtoull(cursor, &end, 10);
        cursor = end + strspn(end, "L, ");
    }
    if (rank == 0 || *cursor != ')') {
        return weft_fail(error, WEFT_INVALID, "its shape is %s), but a trace's is (rows, columns)",
                         quote(shape, strcspn(shape, ")")).text);
    }
    array->rows = extents[0];
    array->columns = extents[1];
    return WEFT_OK;
}

static weft_status read_dictionary(npy_array *array, const char *dictionary, weft_error *error)
{
    const char *type = value_of(dictionary, "descr");
    const char *order = value_of(dictionary, "fortran_order");
    const char *shape = value_of(dictionary, "shape");
    array->fortran_order = strncmp(order, "True", 4) == 0;
    if (!*type || *shape != '(' || (!array->fortran_order && strncmp(order, "False", 5) != 0)) {
        return weft_fail(error, WEFT_INVALID, "its .npy header is malformed");
    }
    weft_status status = read_type(array, type, error);
    return status == WEFT_OK ? read_shape(array, shape, error) : status;
}

static inline uint64_t load_unsigned(const char *bytes, size_t size, bool big_endian)
{
    uint64_t word = 0;
    memcpy(&word, bytes, size);
    return big_endian ? be64toh(word) >> (64 - 8 * size) : le64toh(word);
}

static weft_status read_header(npy_array *array, const input_file *file, weft_error *error)
{
    const size_t length_offset = 8;
    if (file->size < length_offset + 4) {
        return weft_fail(error, WEFT_INVALID, "it ends inside its .npy header");
    }
    unsigned version = (unsigned char)file->bytes[strlen(NPY_MAGIC)];
    if (version < 1 || version > 3) {
        return weft_fail(error, WEFT_INVALID, "version %u of .npy is not supported", version);
    }
    size_t length_size = version == 1 ? 2 : 4;
    size_t start = length_offset + length_size;
    size_t length = load_unsigned(file->bytes + length_offset, length_size, false);
    if (length > file->size - start) {
        return weft_fail(error, WEFT_INVALID, "it ends inside its .npy header");
    }
    array->data = file->bytes + start + length;
    char *dictionary = strndup(file->bytes + start, length);
    weft_status status = dictionary ? read_dictionary(array, dictionary, error)
                                    : weft_fail(error, WEFT_EXHAUSTED, "out of memory");
    free(dictionary);
    return status;
}

static weft_status check_size(const npy_array *array, const input_file *file, size_t columns,
                              weft_error *error)
{
    if (!columns && (array->columns == 0 || array->columns > MAX_FREE_COLUMNS)) {
        return weft_fail(error, WEFT_INVALID, "it has %zu columns, and must have from 1 to %d%s",
                         array->columns, MAX_FREE_COLUMNS,
                         array->rows < array->columns ? "; is it transposed?" : "");
    }
    if (columns && array->columns != columns) {
        return weft_fail(error, WEFT_INVALID, "it has %zu column%s, but the AIR has %zu%s",
                         array->columns, array->columns == 1 ? "" : "s", columns,
                         array->rows == columns ? "; is it transposed?" : "");
    }
    size_t size = (size_t)(file->bytes + file->size - array->data);
    size_t row_size = array->columns * array->item_size;
    if (size / row_size != array->rows || size % row_size) {
        return weft_fail(error, WEFT_INVALID,
                         "its header promises %zu rows of %zu bytes, but %zu bytes follow",
                         array->rows, row_size, size);
    }
    return WEFT_OK;
}

static bool usable_in_place(const npy_array *array)
{
    if (array->item_size != sizeof(uint32_t) || array->big_endian ||
        (uintptr_t)array->data % sizeof(uint32_t)) {
        return false;
    }
    const int32_t *values = (const void *)array->data;
    size_t count = array->is_signed ? array->rows * array->columns : 0;
    for (size_t index = 0; index < count; index++) {
        if (values[index] < 0) {
            return false;
        }
    }
    return true;
}

typedef struct integer {
    bool negative;
    uint64_t magnitude;
} integer;

static inline integer load_item(const npy_array *array, size_t index)
{
    /* A constant size for each case makes the copy one load. */
    const char *item = array->data + index * array->item_size;
    uint64_t word = (unsigned char)*item;
    if (array->item_size == 8) {
        word = load_unsigned(item, 8, array->big_endian);
    } else if (array->item_size == 4) {
        word = load_unsigned(item, 4, array->big_endian);
    } else if (array->item_size == 2) {
        word = load_unsigned(item, 2, array->big_endian);
    }
    uint64_t sign = (uint64_t)1 << (8 * array->item_size - 1);
    bool negative = array->is_signed && (word & sign);
    return (integer){negative, negative ? 2 * sign - word : word};
}

static weft_status convert(trace_file *read, const npy_array *array, column_set wanted,
                           weft_error *error)
{
    const weft_field_info *field = weft_field_describe(wanted.field);
    size_t count = array->rows * array->columns;
    read->converted = calloc(count + 1, sizeof *read->converted);
    if (!read->converted) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory for %zu values", count);
    }
    for (size_t index = 0; index < count; index++) {
        integer item = load_item(array, index);
        if (!element_from_integer(&read->converted[index], item.negative, item.magnitude,
                                  field->modulus)) {
            size_t row = array->fortran_order ? index % array->rows : index / array->columns;
            size_t column = array->fortran_order ? index / array->rows : index % array->columns;
            return weft_fail(error, WEFT_INVALID,
                             "row %zu, column %s: %s%" PRIu64 " is outside %s, whose modulus is %u",
                             row, column_label(read, wanted, column).text, item.negative ? "-" : "",
                             item.magnitude, field->name, field->modulus);
        }
    }
    return WEFT_OK;
}

weft_status npy_read(trace_file *read, column_set wanted, weft_error *error)
{
    npy_array array = {0};
    weft_status status = read_header(&array, &read->file, error);
    if (status == WEFT_OK) {
        status = check_size(&array, &read->file, wanted.count, error);
    }
    if (status == WEFT_OK) {
        read->trace =
            (weft_trace){NULL, array.rows, array.columns, {.column_major = array.fortran_order}};
        if (usable_in_place(&array)) {
            read->trace.values = (const void *)array.data;
        } else {
            status = convert(read, &array, wanted, error);
        }
    }
    return status == WEFT_OK ? status
                             : weft_fail(error, status, "%s: %s", read->file.path, error->message);
}

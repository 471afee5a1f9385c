/* A header is optional. It may name the columns in any order and among others, below any title. */
#include "cli/votes/sheets.h"

#include "cli/input/csv_lines.h"
#include "cli/input/element.h"
#include "cli/votes/text.h"

#define MAX_FIELDS 4
#define MAX_TITLE_LINES 100
#define NOWHERE SIZE_MAX

typedef struct sheet_field {
    const char *name;
    const char *spellings; /* each between spaces, in lower case, and letters only */
    size_t offset, size;   /* a size of 8 is a weight, and one of 4 a preference */
} sheet_field;

typedef struct sheet_format {
    const char *header;
    size_t row_size, most_rows, count;
    sheet_field fields[MAX_FIELDS];
} sheet_format;

#define MEMBER(type, member) offsetof(type, member), sizeof(((type *)0)->member)

static const sheet_format validator_format = {
    "id,public_key,weight",
    sizeof(weft_validator),
    WEFT_MAX_KEYS,
    3,
    {{"id", " id validatorid ", MEMBER(weft_validator, id)},
     {"public_key", " publickey pubkey key ", MEMBER(weft_validator, key)},
     {"weight", " weight ", MEMBER(weft_validator, weight)}}};

static const sheet_format vote_format = {
    "voter,block,preference,signature",
    sizeof(weft_vote),
    WEFT_MAX_VOTES,
    4,
    {{"voter", " voter voterid ", MEMBER(weft_vote, voter)},
     {"block", " block blockid ", MEMBER(weft_vote, block)},
     {"preference", " preference ", MEMBER(weft_vote, preference)},
     {"signature", " signature ", MEMBER(weft_vote, signature)}}};

typedef struct sheet_reader {
    csv_pass pass;
    const sheet_format *format;
    sheet *read;
    size_t position_of[MAX_FIELDS];
    size_t width; /* of the header, or of the format */
    size_t position;
    /* Of the row so far. Its cells are read as values until one shows that it is a header. */
    size_t named_at[MAX_FIELDS], names, values, filled;
    bool marked, spaced; /* it starts with #, and that stands apart */
    weft_error problem;
    weft_vote row;
} sheet_reader;

_Static_assert(sizeof(weft_vote) >= sizeof(weft_validator), "a reader's row holds either");

static bool is_spelling(const sheet_field *field, const char *cell, size_t length)
{
    char letters[40] = " ";
    size_t count = 1;
    for (size_t i = 0; i < length && length < sizeof letters - 2; i++) {
        letters[count] = (char)tolower((unsigned char)cell[i]);
        count += isalnum((unsigned char)cell[i]) != 0;
    }
    letters[count] = ' ';
    return strstr(field->spellings, letters);
}

/* Returns NULL, or else what the cell should have been. */
static const char *read_cell(void *to, size_t size, const char *cell)
{
    uint64_t number = strcasecmp(cell, "true") == 0;
    if (size == sizeof(uint32_t)) {
        bool read = number || strcasecmp(cell, "false") == 0 || whole_number(&number, cell);
        *(uint32_t *)to = (uint32_t)number;
        return read && number <= 1 ? NULL : "0 or 1";
    }
    if (size == sizeof number) {
        bool read = whole_number(&number, cell);
        memcpy(to, &number, size);
        return read ? NULL : "a whole number below 2^64, with all its digits and no separators";
    }
    return hex_exactly(to, size, cell) ? NULL : size == 32 ? "64 hex digits" : "128 hex digits";
}

static void note_problem(sheet_reader *reader, const char *name, const char *cell, size_t length,
                         const char *wanted)
{
    if (!reader->problem.message[0]) {
        weft_fail(&reader->problem, WEFT_INVALID, "%s `%s` (%zu characters) should be %s", name,
                  quote(cell, length).text, length, wanted);
    }
}

static void on_cell(void *bytes, size_t length, void *context)
{
    sheet_reader *reader = context;
    size_t position = reader->position++;
    char *cell = bytes;
    for (; length && isspace((unsigned char)cell[length - 1]); cell[--length] = '\0') {
    }
    for (; length && isspace((unsigned char)*cell); length--) {
        cell++;
    }
    reader->filled += length > 0;
    if (!position) {
        reader->marked = length && *cell == '#' && *reader->pass.cursor == '#';
        reader->spaced = reader->marked && (length == 1 || isspace((unsigned char)cell[1]));
    }
    for (size_t f = 0; length && f < reader->format->count; f++) {
        const sheet_field *field = &reader->format->fields[f];
        if (is_spelling(field, cell, length)) {
            reader->names += reader->named_at[f] == NOWHERE ? 1 : MAX_FIELDS + 1;
            reader->named_at[f] = position;
        }
        if (reader->position_of[f] == position) {
            const char *wanted =
                strlen(cell) < length
                    ? "text without zero bytes"
                    : read_cell((char *)&reader->row + field->offset, field->size, cell);
            reader->values |= 1U << f;
            if (wanted) {
                note_problem(reader, field->name, cell, length, wanted);
            }
        }
    }
    if (length && position >= reader->width) {
        note_problem(reader, "the extra cell", cell, length, "under a name in the header");
    }
}

static weft_status keep_row(sheet_reader *reader, weft_error *error)
{
    const sheet_format *format = reader->format;
    if (reader->marked) {
        return weft_fail(error, WEFT_INVALID,
                         "the line starts with # and has the cells of a row: correct its first "
                         "cell, or if it is a comment put a space after the #");
    }
    if (reader->problem.message[0]) {
        for (size_t f = 0; reader->names >= 2 && f < format->count; f++) {
            if (reader->named_at[f] == NOWHERE) {
                weft_fail(&reader->problem, WEFT_INVALID, "the header lacks %s",
                          format->fields[f].name);
            }
        }
        return weft_fail(error, WEFT_INVALID, "%s; the columns are %s", reader->problem.message,
                         format->header);
    }
    for (size_t f = 0; f < format->count; f++) {
        if (!(reader->values >> f & 1)) {
            return weft_fail(error, WEFT_INVALID, "the row has no %s", format->fields[f].name);
        }
    }
    if (reader->read->rows.count == format->most_rows) {
        return weft_fail(error, WEFT_INVALID, "the file passes the limit of %zu rows",
                         format->most_rows);
    }
    void *row = list_append(&reader->read->rows);
    size_t *line = list_append(&reader->read->lines);
    if (!row || !line) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory");
    }
    memcpy(row, &reader->row, format->row_size);
    *line = reader->pass.line;
    return WEFT_OK;
}

static void begin_row(sheet_reader *reader)
{
    reader->position = reader->names = reader->values = reader->filled = 0;
    reader->problem.message[0] = '\0';
    for (size_t f = 0; f < MAX_FIELDS; f++) {
        reader->named_at[f] = NOWHERE;
    }
}

/* A spreadsheet's #N/A is no comment: without that validator, less weight would make a quorum. */
static bool is_comment(const sheet_reader *reader)
{
    return reader->spaced || (reader->marked && reader->position < reader->format->count);
}

/* Files that were joined have a header each. */
static void on_row_end(int terminator, void *context)
{
    (void)terminator;
    sheet_reader *reader = context;
    if (reader->names == reader->format->count) {
        memcpy(reader->position_of, reader->named_at, sizeof reader->position_of);
        reader->width = reader->position;
    } else if (reader->filled && !reader->pass.status && !is_comment(reader)) {
        reader->pass.status = keep_row(reader, reader->pass.error);
    }
    begin_row(reader);
}

/* A row has two runs of hex digits that are as long as this, and a title at most one. */
static bool is_row(const char *line, const char *end)
{
    size_t runs = 0;
    for (size_t run = 0; line < end; line++) {
        run = isxdigit((unsigned char)*line) ? run + 1 : 0;
        runs += run == 32;
    }
    return runs >= 2;
}

/* Starts at the header, or if a row comes before any, at the first line that is neither blank nor a
 * comment. So without a header no line is passed over that might have been meant as a row. */
static void skip_title(sheet_reader *reader)
{
    csv_pass *pass = &reader->pass;
    const char *line = pass->cursor;
    for (size_t number = 1; line < pass->end && number <= MAX_TITLE_LINES; number++) {
        const char *next = csv_line_end(line, pass->end);
        pass->delimiter = csv_delimiter(line, next);
        if (is_row(line, next)) {
            return;
        }
        sheet_reader trial = *reader;
        trial.pass = (csv_pass){line,
                                next,
                                number,
                                pass->delimiter,
                                on_cell,
                                on_row_end,
                                .status = WEFT_INVALID,
                                .error = pass->error};
        trial.width = 0;
        (void)csv_run(&trial.pass, "");
        if (trial.width) {
            pass->cursor = line;
            pass->line = number;
            return;
        }
        line = next;
    }
}

static weft_status read_sheet(sheet *read, const sheet_format *format, const char *path,
                              weft_error *error)
{
    *read = (sheet){{.item_size = format->row_size}, {.item_size = sizeof(size_t)}};
    input_file file;
    weft_status status = file_open(&file, path, error);
    if (!status) {
        sheet_reader reader = {
            {file_text(&file), file.bytes + file.size, 1, ',', on_cell, on_row_end, .error = error},
            format,
            read,
            {0, 1, 2, 3},
            .width = format->count};
        begin_row(&reader);
        skip_title(&reader);
        status = csv_run(&reader.pass, path);
    }
    file_close(&file);
    return status;
}

weft_status sheet_read_validators(sheet *read, const char *path, weft_error *error)
{
    return read_sheet(read, &validator_format, path, error);
}

weft_status sheet_read_votes(sheet *read, const char *path, weft_error *error)
{
    return read_sheet(read, &vote_format, path, error);
}

static int by_id_and_place(const void *one, const void *other)
{
    const weft_validator *a = *(const weft_validator *const *)one;
    const weft_validator *b = *(const weft_validator *const *)other;
    int order = memcmp(a->id, b->id, sizeof a->id);
    return order ? order : (a > b) - (a < b);
}

void sheet_locate_refusal(const sheet *validators, const char *path, weft_error *error)
{
    const weft_validator *rows = validators->rows.items;
    const size_t *lines = validators->lines.items, count = validators->rows.count;
    const weft_validator **sorted = (const weft_validator **)calloc(count + 1, sizeof(void *));
    weft_fail(error, WEFT_INVALID, "%s: %s", path, error->message);
    if (!sorted) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        sorted[i] = &rows[i];
    }
    qsort((void *)sorted, count, sizeof(void *), by_id_and_place);
    for (size_t i = 1; i < count; i++) {
        if (memcmp(sorted[i - 1]->id, sorted[i]->id, WEFT_ID_SIZE) == 0) {
            weft_fail(error, WEFT_INVALID, "%s:%zu: duplicate ID: line %zu has it too", path,
                      lines[sorted[i] - rows], lines[sorted[i - 1] - rows]);
            break;
        }
    }
    free((void *)sorted);
}

void sheet_free(sheet *read)
{
    free(read->rows.items);
    free(read->lines.items);
    *read = (sheet){.rows.count = 0};
}

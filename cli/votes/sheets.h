/* The CSV files of validators and of votes. */
#ifndef WEFT_CLI_VOTES_SHEETS_H
#define WEFT_CLI_VOTES_SHEETS_H

#include "cli/votes/list.h"
#include "weft/votes.h"

typedef struct sheet {
    item_list rows;  /* weft_validator or weft_vote */
    item_list lines; /* the size_t line of each */
} sheet;

/* The caller frees the sheet, also after a failure. */
weft_status sheet_read_validators(sheet *read, const char *path, weft_error *error);
weft_status sheet_read_votes(sheet *read, const char *path, weft_error *error);
void sheet_free(sheet *read);

/* Adds the file to the reason why its validators make no set, and the lines if an ID repeats. */
void sheet_locate_refusal(const sheet *validators, const char *path, weft_error *error);

#endif

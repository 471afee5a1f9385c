/* Recording something that a graph must refuse. */
#ifndef WEFT_TESTS_SUPPORT_MISUSE_H
#define WEFT_TESTS_SUPPORT_MISUSE_H

#include "tests/support/runtime.h"

/* A fixture that keeps an empty graph here. */
extern weft_graph *misused;
void misuse_set_up(void);
void misuse_tear_down(void);

/* Requires that planning the graph fails with this in its message, and starts another. */
void expect_refused(weft_status status, const char *part);

#endif

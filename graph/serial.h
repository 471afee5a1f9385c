/* Running a graph without a runtime, for a verifier that must redo some of a prover's work. */
#ifndef WEFT_GRAPH_SERIAL_H
#define WEFT_GRAPH_SERIAL_H

#include "weft/graph.h"

/* Runs the tasks of a graph without inputs in their order, on the calling thread, and copies the
 * result to `words`, row after row. */
weft_status weft_graph_compute(uint32_t *words, const weft_graph *graph, weft_view result,
                               weft_error *error);

#endif

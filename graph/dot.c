/* A schedule in Graphviz's language. */
#include "graph/schedule.h"

static void write_escaped(FILE *stream, const char *text)
{
    for (; *text; text++) {
        if (*text == '"' || *text == '\\') {
            (void)fputc('\\', stream);
        }
        (void)fputc((unsigned char)*text < ' ' ? ' ' : *text, stream);
    }
}

static void write_phase(const schedule *plan, size_t phase, FILE *stream)
{
    (void)fprintf(stream, "  subgraph cluster_%zu {\n    label=\"", phase);
    write_escaped(stream, plan->graph->phases[phase]);
    (void)fputs("\";\n", stream);
    for (size_t u = 0; u < plan->unit_count; u++) {
        const schedule_unit *unit = &plan->units[u];
        if (plan->graph->tasks[unit->first_task].phase != phase) {
            continue;
        }
        (void)fprintf(stream, "    u%zu [label=\"", u);
        write_escaped(stream, weft_unit_name(plan, unit));
        if (unit->task_count > 1) {
            (void)fprintf(stream, "\\nround of %zu", unit->task_count);
        }
        (void)fputs("\"];\n", stream);
    }
    (void)fputs("  }\n", stream);
}

void weft_schedule_write_dot(const schedule *plan, FILE *stream)
{
    (void)fputs("digraph plan {\n  node [shape=box];\n", stream);
    for (size_t phase = 0; phase < plan->graph->phase_count; phase++) {
        write_phase(plan, phase, stream);
    }
    for (size_t u = 0; u < plan->unit_count; u++) {
        for (size_t i = 0; i < plan->units[u].after.count; i++) {
            (void)fprintf(stream, "  u%zu -> u%zu;\n", plan->units[u].after.items[i], u);
        }
    }
    (void)fputs("}\n", stream);
}

/* Checks every block on one ISA, without StarPU or Criterion, so that it can be cross-compiled. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/tasks/properties/properties.h"

/* The exit status when this CPU or build lacks the ISA. */
#define UNAVAILABLE 77

static const char *current;

void abandon_test(const char *message)
{
    (void)fprintf(stderr, "%s fails: %s\n", current, message);
    exit(EXIT_FAILURE);
}

static weft_isa isa_named(const char *name)
{
    weft_isa isa = WEFT_ISA_PORTABLE;
    while (isa < WEFT_ISA_COUNT && strcmp(name, weft_isa_name(isa)) != 0) {
        isa++;
    }
    return isa;
}

int main(int count, char **arguments)
{
#define LIST_PROPERTY(name, cycles) {#name, try_##name, cycles},
    static const struct {
        const char *name;
        property *record;
        unsigned cycles;
    } properties[] = {EACH_PROPERTY(LIST_PROPERTY)};

    unsigned percent = count == 3 ? (unsigned)strtoul(arguments[2], NULL, 10) : 0;
    if (!percent || isa_named(arguments[1]) == WEFT_ISA_COUNT) {
        (void)fputs("usage: weft_isa_checks ISA PERCENT-OF-THE-CASES\n", stderr);
        return EXIT_FAILURE;
    }
    weft_machine machine = {.isa = isa_named(arguments[1])};
    if (!weft_isa_available(machine.isa)) {
        return UNAVAILABLE;
    }
    unsigned total = 0;
    for (size_t i = 0; i < COUNT(properties); i++) {
        unsigned cases = (properties[i].cycles * TRIAL_CYCLE * percent + 99) / 100;
        current = properties[i].name;
        run_trials(properties[i].record, machine, 0, cases, execute_in_order, NULL);
        total += cases;
    }
    printf("%u cases of %zu blocks\n", total, COUNT(properties));
    return EXIT_SUCCESS;
}

/* Picks the command, runs it, and turns its status into output and an exit status. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli/command.h"
#include "cli/output.h"

typedef struct command {
    const char *name; /* one word or two */
    const char *synopsis;
    const char *summary;
    size_t operands; /* the least number, if the options have OPTIONS_MORE_OPERANDS */
    unsigned options;
    weft_status (*run)(invocation *call);
} command;

#define OPTIONS_ROUND                                                                              \
    (OPTIONS_VALIDATORS | OPTIONS_THRESHOLD | OPTIONS_CONTEXT | OPTIONS_MACHINE | OPTIONS_PLAN)

static const command commands[] = {
    {"example votes", " [--count N] [--context HEX] -o DIR",
     "Write validators.csv, and votes.csv with a signed vote from each.", 0,
     OPTIONS_OUTPUT | OPTIONS_VOTE_COUNT | OPTIONS_CONTEXT, run_example_votes},
    {"example", " NAME [--log-rows N] -o DIR",
     "Write NAME.air, its traces and NAME.public, for fibonacci, poseidon2, keccak or vm.", 1,
     OPTIONS_OUTPUT | OPTIONS_EXAMPLE, run_example},
    {"check", " AIR TRACE... [--public V,V,...]",
     "Check every constraint and lookup on a trace (.npy or CSV) for each table.", 2,
     OPTIONS_MORE_OPERANDS | OPTIONS_PUBLIC | OPTIONS_MACHINE | OPTIONS_PLAN, run_check},
    {"prove", " AIR TRACE... [--public V,V,...] [--hash NAME] [--security BITS] -o PROOF",
     "Prove that traces satisfy an AIR. Parameters not given follow from --security.", 2,
     OPTIONS_MORE_OPERANDS | OPTIONS_OUTPUT | OPTIONS_PUBLIC | OPTIONS_HASH | OPTIONS_PARAMETERS |
         OPTIONS_MACHINE | OPTIONS_PLAN,
     run_prove},
    {"verify", " AIR PROOF [--public V,V,...] [--security BITS] [--rows N]",
     "Verify a proof. Any parameter that is given must match the proof's.", 2,
     OPTIONS_PUBLIC | OPTIONS_ROWS | OPTIONS_PARAMETERS, run_verify},
    {"lookup commit", " VALUES",
     "Commit to the rows of a file (.npy or CSV). The commitment does not hide them.", 1,
     OPTIONS_FIELD | OPTIONS_HASH | OPTIONS_MACHINE | OPTIONS_PLAN, run_lookup_commit},
    {"lookup prove", " TABLE VALUES -o PROOF",
     "Prove that each row of the values is a row of the table. The proof does not hide them.", 2,
     OPTIONS_OUTPUT | OPTIONS_FIELD | OPTIONS_HASH | OPTIONS_SECURITY | OPTIONS_MACHINE |
         OPTIONS_PLAN,
     run_lookup_prove},
    {"lookup verify", " TABLE PROOF --commitment HEX",
     "Verify that the table has each row of the committed values.", 2,
     OPTIONS_FIELD | OPTIONS_SECURITY | OPTIONS_COMMITMENT, run_lookup_verify},
    {"votes tally",
     " --validators CSV VOTES_CSV [--more-than 2/3 | --at-least 0.67] [--context HEX] "
     "[--certificate FILE]",
     "Verify and count a round of votes.", 1, OPTIONS_ROUND | OPTIONS_CERTIFICATE, run_votes_tally},
    {"votes check",
     " --validators CSV CERTIFICATE [--more-than ... | --at-least ...] [--context HEX]",
     "Verify a quorum certificate.", 1, OPTIONS_ROUND, run_votes_check},
    {"votes commit",
     " --validators JSON [--validators JSON ...] COMMIT_JSON... [--chain-id ID] [--validators-hash "
     "HEX | --trusted COMMIT_JSON]",
     "Verify CometBFT commits, from replies of /validators and /commit.", 1,
     OPTIONS_VALIDATORS | OPTIONS_ANCHOR | OPTIONS_MORE_OPERANDS | OPTIONS_MACHINE | OPTIONS_PLAN,
     run_votes_commit},
    {"doctor", "", "Show the devices and memory that Weft would use.", 0, OPTIONS_MACHINE,
     run_doctor},
    {"bench", " [--shrink N]", "Time hashing, commitments and a proof on the CPUs and GPUs.", 0,
     OPTIONS_BENCH | OPTIONS_MACHINE, run_bench},
};

#define COMMAND_COUNT (sizeof commands / sizeof *commands)

static void print_overview(void)
{
    printf("Weft makes and verifies proofs, and tallies votes.\n\n");
    for (const command *each = commands; each < commands + COMMAND_COUNT; each++) {
        printf("  weft %s%s\n      %s\n", each->name, each->synopsis, each->summary);
    }
    printf("\n`weft COMMAND --help` lists a command's options, and `weft --version` the version.\n"
           "Exit status: 0 done or accepted; 1 proof rejected, constraint fails or no quorum;\n"
           "2 bad usage or input; 3 out of memory, disk or device.\n");
}

/* The command that the words start with. */
static const command *find_command(char *const *words, size_t count)
{
    for (const command *each = commands; count && each < commands + COMMAND_COUNT; each++) {
        size_t length = strcspn(each->name, " ");
        if (strlen(words[0]) == length && strncmp(words[0], each->name, length) == 0 &&
            (!each->name[length] ||
             (count > 1 && strcmp(words[1], each->name + length + 1) == 0))) {
            return each;
        }
    }
    return NULL;
}

/* Names the commands that start with this word, or else all of them. */
static weft_status refuse_command(const char *word, weft_error *error)
{
    char lists[2][256] = {"", ""};
    size_t length = strlen(word);
    for (const command *each = commands; each < commands + COMMAND_COUNT; each++) {
        bool starts = strncmp(each->name, word, length) == 0 && each->name[length] == ' ';
        for (int list = 0; list <= starts; list++) {
            size_t used = strlen(lists[list]);
            (void)snprintf(lists[list] + used, sizeof *lists - used, "%s, ", each->name);
        }
    }
    return weft_fail(error, WEFT_INVALID,
                     "`%s` is not a command: start with %sor see `weft --help`", word,
                     lists[*lists[1] != '\0']);
}

static weft_status print_help(invocation *call, const command *chosen)
{
    call->line.json = false;
    if (chosen) {
        printf("usage: weft %s%s\n\n%s\n\n", chosen->name, chosen->synopsis, chosen->summary);
        options_print_help(chosen->options);
    } else {
        print_overview();
    }
    return WEFT_OK;
}

static weft_status run_without_command(invocation *call, const char *word)
{
    if (strcmp(word, "help") == 0 || strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0) {
        return print_help(call, find_command(call->line.operands, call->line.operand_count));
    }
    if (strcmp(word, "--version") == 0) {
        say(call, "weft %s\n", WEFT_VERSION);
        answer(call, "{s:s}", "version", WEFT_VERSION);
        return WEFT_OK;
    }
    return call->line.help ? print_help(call, NULL) : refuse_command(word, call->error);
}

static weft_status dispatch(invocation *call, int count, char **arguments)
{
    if (count < 1) {
        return weft_fail(call->error, WEFT_INVALID, "no command is given; see `weft --help`");
    }
    const command *chosen = find_command(arguments, (size_t)count);
    if (chosen && strchr(chosen->name, ' ')) {
        count--;
        *++arguments = (char *)chosen->name;
    }
    const command_line *line = &call->line;
    weft_status status =
        options_read(&call->line, count, arguments, chosen ? chosen->options : 0, call->error);
    if (!chosen) {
        return run_without_command(call, arguments[0]);
    }
    if (line->help) {
        return print_help(call, chosen);
    }
    if (status != WEFT_OK) {
        return status;
    }
    const char *problem = NULL;
    if (line->operand_count < chosen->operands) {
        problem = "too few arguments";
    } else if (line->operand_count > chosen->operands &&
               !(chosen->options & OPTIONS_MORE_OPERANDS)) {
        problem = "too many arguments";
    } else if (chosen->options & OPTIONS_OUTPUT && !line->output && !line->dry_run) {
        problem = "-o is missing";
    }
    if (problem) {
        return weft_fail(call->error, WEFT_INVALID, "%s; usage: weft %s%s", problem, chosen->name,
                         chosen->synopsis);
    }
    return chosen->run(call);
}

/* So that no answer is printed with a member missing. */
static void *allocate_json(size_t size)
{
    void *block = malloc(size);
    if (!block) {
        (void)fputs("weft: out of memory\n", stderr);
        exit(WEFT_EXHAUSTED);
    }
    return block;
}

int main(int count, char **arguments)
{
    json_set_alloc_funcs(allocate_json, free);
    output_guard_process();
    weft_error error = {""};
    invocation call = {.answer = json_object(), .error = &error};
    weft_status status = dispatch(&call, count - 1, arguments + 1);

    answer(&call, "{s:b, s:i}", "ok", status == WEFT_OK, "status", (int)status);
    if (status != WEFT_OK) {
        answer(&call, "{s:o}", "error", text_to_json(error.message));
        (void)fflush(stdout);
        (void)fprintf(stderr, "weft: %s\n", error.message);
    }
    if (call.line.json) {
        json_dumpf(call.answer, stdout, JSON_REAL_PRECISION(6));
        putchar('\n');
    }
    json_decref(call.answer);
    free((void *)call.line.votes.validators);
    if ((fflush(stdout) != 0 || ferror(stdout)) && status == WEFT_OK) {
        (void)fprintf(stderr, "weft: standard output: %s\n", strerror(errno));
        return WEFT_EXHAUSTED;
    }
    return (int)status;
}

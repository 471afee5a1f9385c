#include "cli/options.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* Each stores an option's value. It returns NULL, or else what the value should have been. */
typedef const char *value_reader(void *target, const char *text);

static const char *read_flag(void *target, const char *text)
{
    (void)text;
    *(bool *)target = true;
    return NULL;
}

static const char *read_text(void *target, const char *text)
{
    *(const char **)target = text;
    return NULL;
}

static const char *read_path(void *target, const char *text)
{
    return *text ? read_text(target, text) : "a path";
}

/* The list has room for all the arguments. */
static const char *read_page(void *target, const char *text)
{
    vote_options *votes = target;
    return read_path((void *)&votes->validators[votes->validator_count++], text);
}

static const char *read_integer(void *target, const char *text)
{
    char *end;
    errno = 0;
    long value = strtol(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || value > INT_MAX) {
        return "a whole number below 2^31";
    }
    *(int *)target = (int)value;
    return NULL;
}

static const char *read_heights(void *target, const char *text)
{
    height_list *list = target;
    for (char *end = NULL; !end || *end; text = end + 1) {
        unsigned long rows = strtoul(text, &end, 10);
        if (!isdigit((unsigned char)*text) || (*end && *end != ',') || rows == 0 ||
            rows > INT_MAX || (rows & (rows - 1)) || list->count == WEFT_AIR_MAX_TABLES) {
            return "a number of rows that is a power of two for each table, such as 1024,256";
        }
        list->rows[list->count++] = rows;
    }
    return NULL;
}

static const char *read_size(void *target, const char *text)
{
    static const char units[] = "KMGT";
    char *end;
    double bytes = strtod(text, &end);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        bytes *= (double)((uint64_t)1024 << 10 * (unit - units));
        end += strcasecmp(end + 1, "iB") == 0 ? 2 : 1;
    }
    if ((*end && strcasecmp(end, "B") != 0) || !(bytes >= 1 && bytes < (double)(SIZE_MAX / 2))) {
        return "a size such as 512M or 1.5G";
    }
    *(size_t *)target = (size_t)bytes;
    return NULL;
}

static const char *read_field(void *target, const char *text)
{
    for (weft_field field = 0; field < WEFT_FIELD_COUNT; field++) {
        if (strcasecmp(text, weft_field_describe(field)->name) == 0) {
            *(weft_field *)target = field;
            return NULL;
        }
    }
    return "babybear or koalabear";
}

static const char *read_hash(void *target, const char *text)
{
    const char *name = strcasecmp(text, "poseidon2") ? text : weft_hash_name(WEFT_POSEIDON2_24);
    for (weft_hash hash = 0; hash < WEFT_HASH_COUNT; hash++) {
        if (strcasecmp(name, weft_hash_name(hash)) == 0) {
            *(weft_hash *)target = hash;
            return NULL;
        }
    }
    return "blake3, keccak, poseidon2, poseidon2-16 or poseidon2-24";
}

static const char *read_isa(void *target, const char *text)
{
    for (weft_isa isa = 0; isa < WEFT_ISA_COUNT; isa++) {
        if (strcasecmp(text, weft_isa_name(isa)) == 0) {
            *(weft_isa *)target = isa;
            return NULL;
        }
    }
    return "best, portable, neon, avx2, avx512 or ifma";
}

typedef struct option_kind {
    unsigned set;
    const char *name;
    const char *value; /* as the help calls it; NULL for a flag */
    value_reader *read;
    size_t offset;
    const char *help;
} option_kind;

#define AT(member) offsetof(command_line, member)

/* The first two also have their initial as a short form. */
enum { OUTPUT_OPTION, HELP_OPTION };

static const option_kind kinds[] = {
    {OPTIONS_OUTPUT, "output", "PATH", read_path, AT(output), "where to write"},
    {OPTIONS_COMMON, "help", NULL, read_flag, AT(help), "show this text"},
    {OPTIONS_COMMON, "json", NULL, read_flag, AT(json), "print one JSON object"},
    {OPTIONS_EXAMPLE | OPTIONS_VOTE_COUNT, "log-rows", "N", read_integer, AT(log_rows),
     "make 2^N rows"},
    {OPTIONS_EXAMPLE | OPTIONS_FIELD, "field", "NAME", read_field, AT(field),
     "babybear (default) or koalabear"},
    {OPTIONS_BENCH, "shrink", "N", read_integer, AT(shrink),
     "divide every height by 2^N (default: to suit the machine)"},
    {OPTIONS_PUBLIC, "public", "V,V,...", read_text, AT(public_values),
     "the public values, or @FILE to read them"},
    {OPTIONS_ROWS, "rows", "N,N,...", read_heights, AT(heights),
     "accept only these heights of the tables"},
    {OPTIONS_COMMITMENT, "commitment", "HEX", read_text, AT(commitment),
     "of the values, as `weft lookup commit` prints it"},
    {OPTIONS_HASH, "hash", "NAME", read_hash, AT(parameters.hash),
     "blake3 (default), keccak, poseidon2 or poseidon2-16"},
    {OPTIONS_PARAMETERS | OPTIONS_SECURITY, "security", "BITS", read_integer,
     AT(parameters.security), "the least conjectured security (default 100)"},
    {OPTIONS_PARAMETERS, "proven", NULL, read_flag, AT(parameters.proven),
     "apply --security to the proven bound instead"},
    {OPTIONS_PARAMETERS, "transcript", "NAME", read_hash, AT(parameters.transcript),
     "the transcript's hash, of the trees' family"},
    {OPTIONS_PARAMETERS, "extension-degree", "N", read_integer, AT(parameters.extension_degree),
     "of the field of challenges: 4 or 5"},
    {OPTIONS_PARAMETERS, "log-blowup", "N", read_integer, AT(parameters.log_blowup),
     "extend columns by 2^N"},
    {OPTIONS_PARAMETERS, "max-log-arity", "N", read_integer, AT(parameters.max_log_arity),
     "fold by up to 2^N in a round"},
    {OPTIONS_PARAMETERS, "log-final-length", "N", read_integer, AT(parameters.log_final_length),
     "stop folding at 2^N coefficients"},
    {OPTIONS_PARAMETERS, "cap-height", "N", read_integer, AT(parameters.cap_height),
     "commit to 2^N digests of each tree"},
    {OPTIONS_PARAMETERS, "queries", "N", read_integer, AT(parameters.queries),
     "the number of FRI queries"},
    {OPTIONS_PARAMETERS, "lookup-grinding", "BITS", read_integer, AT(parameters.lookup_grinding),
     "work before the lookups' challenges"},
    {OPTIONS_PARAMETERS, "ood-grinding", "BITS", read_integer, AT(parameters.ood_grinding),
     "work before the out-of-domain point"},
    {OPTIONS_PARAMETERS, "batch-grinding", "BITS", read_integer, AT(parameters.batch_grinding),
     "work before the columns are combined"},
    {OPTIONS_PARAMETERS, "commit-grinding", "BITS", read_integer, AT(parameters.commit_grinding),
     "work before each fold"},
    {OPTIONS_PARAMETERS, "query-grinding", "BITS", read_integer, AT(parameters.query_grinding),
     "work before the queries"},
    {OPTIONS_VOTE_COUNT, "count", "N", read_text, AT(votes.count),
     "make N validators (default 128)"},
    {OPTIONS_VALIDATORS, "validators", "FILE", read_page, AT(votes),
     "the validator set, or a page of one"},
    {OPTIONS_THRESHOLD, "more-than", "SHARE", read_text, AT(votes.more_than),
     "the share of the weight that a block must pass (default 2/3)"},
    {OPTIONS_THRESHOLD, "at-least", "SHARE", read_text, AT(votes.at_least),
     "or that it must reach, such as 0.67"},
    {OPTIONS_CONTEXT, "context", "HEX", read_text, AT(votes.context),
     "what the votes sign besides, such as the chain, height and round"},
    {OPTIONS_CERTIFICATE, "certificate", "FILE", read_path, AT(output),
     "write the quorum's certificate"},
    {OPTIONS_ANCHOR, "chain-id", "ID", read_text, AT(votes.chain_id), "accept only this chain"},
    {OPTIONS_ANCHOR, "validators-hash", "HEX", read_text, AT(votes.validators_hash),
     "accept only this validator set"},
    {OPTIONS_ANCHOR, "trusted", "FILE", read_path, AT(votes.trusted),
     "accept only what a light client would reach from this commit"},
    {OPTIONS_ANCHOR, "trusting-period", "TIME", read_text, AT(votes.trusting_period),
     "for how long a header is trusted (default 168h)"},
    {OPTIONS_ANCHOR, "trust-level", "SHARE", read_text, AT(votes.trust_level),
     "the share of the trusted power that a skip must pass (default 1/3)"},
    {OPTIONS_ANCHOR, "now", "TIME", read_text, AT(votes.now),
     "judge as of this time, such as 2024-05-31T12:00:00Z"},
    {OPTIONS_MACHINE, "cpus", "N", read_integer, AT(runtime.cpus), "CPU workers (default: all)"},
    {OPTIONS_MACHINE, "gpus", "N", read_integer, AT(runtime.gpus), "GPUs (default: all)"},
    {OPTIONS_MACHINE, "isa", "NAME", read_isa, AT(runtime.isa),
     "best (default), portable, neon, avx2, avx512 or ifma"},
    {OPTIONS_MACHINE, "memory", "SIZE", read_size, AT(runtime.memory),
     "the memory budget, such as 512M or 8G"},
    {OPTIONS_MACHINE, "gpu-memory", "SIZE", read_size, AT(runtime.gpu_memory),
     "the most to use on each GPU (default: nine tenths)"},
    {OPTIONS_PLAN, "dry-run", NULL, read_flag, AT(dry_run), "describe the plan, and do not run it"},
    {OPTIONS_PLAN, "dot", "FILE", read_path, AT(dot), "write the task graph for Graphviz"},
    {OPTIONS_PLAN, "timeline", "FILE", read_path, AT(timeline), "write the run as a Chrome trace"},
};

enum {
    KIND_COUNT = sizeof kinds / sizeof *kinds,
    OPERAND = 1,      /* what getopt returns for one, when its letters start with '-' */
    FIRST_KIND = 256, /* what it returns for kinds[0] */
};

static weft_status store(command_line *line, bool *given, size_t index, const char *command,
                         unsigned sets, weft_error *error)
{
    const option_kind *kind = &kinds[index];
    if (!(kind->set & sets)) {
        return weft_fail(error, WEFT_INVALID, "%s does not take --%s; see `weft %s --help`",
                         command, kind->name, command);
    }
    if (given[index] && kind->value && kind->read != read_page) {
        return weft_fail(error, WEFT_INVALID, "--%s is given twice", kind->name);
    }
    given[index] = true;
    const char *wanted = kind->read((char *)line + kind->offset, optarg);
    if (wanted) {
        return weft_fail(error, WEFT_INVALID, "--%s takes %s, not `%s`", kind->name, wanted,
                         optarg);
    }
    return WEFT_OK;
}

static weft_status refuse(int code, const char *argument, const char *command, weft_error *error)
{
    if (code == ':') {
        return weft_fail(error, WEFT_INVALID, "%s needs a value", argument);
    }
    if (optopt >= FIRST_KIND) {
        return weft_fail(error, WEFT_INVALID, "--%s takes no value",
                         kinds[optopt - FIRST_KIND].name);
    }
    return weft_fail(error, WEFT_INVALID, "unknown option %s; see `weft %s --help`", argument,
                     command);
}

weft_status options_read(command_line *line, int count, char **arguments, unsigned sets,
                         weft_error *error)
{
    *line = (command_line){.operands = arguments + 1,
                           .log_rows = WEFT_AUTO,
                           .shrink = WEFT_AUTO,
                           .runtime = weft_runtime_defaults(),
                           .parameters = weft_stark_defaults()};
    line->votes.validators = (const char **)calloc((size_t)count, sizeof(char *));
    if (!line->votes.validators) {
        return weft_fail(error, WEFT_EXHAUSTED, "out of memory");
    }
    struct option long_options[KIND_COUNT + 1] = {{0}};
    for (int index = 0; index < KIND_COUNT; index++) {
        long_options[index] =
            (struct option){kinds[index].name, kinds[index].value ? required_argument : no_argument,
                            NULL, FIRST_KIND + index};
    }
    bool given[KIND_COUNT] = {false};
    weft_status status = WEFT_OK;
    for (int code, position = 1;
         (code = getopt_long(count, arguments, "-:o:h", long_options, NULL)) != -1;
         position = optind) {
        weft_error *first_error = status == WEFT_OK ? error : NULL;
        weft_status outcome = WEFT_OK;
        if (code == 'o' || code == 'h') {
            code = FIRST_KIND + (code == 'o' ? OUTPUT_OPTION : HELP_OPTION);
        }
        if (code == OPERAND) {
            line->operands[line->operand_count++] = optarg;
        } else if (code >= FIRST_KIND) {
            outcome = store(line, given, (size_t)(code - FIRST_KIND), arguments[0],
                            sets | OPTIONS_COMMON, first_error);
        } else {
            outcome = refuse(code, arguments[position], arguments[0], first_error);
        }
        status = status == WEFT_OK ? outcome : status;
    }
    while (optind < count) {
        line->operands[line->operand_count++] = arguments[optind++];
    }
    if (status == WEFT_OK && line->dry_run && line->timeline) {
        return weft_fail(error, WEFT_INVALID, "--timeline records a run, and --dry-run makes none");
    }
    return status;
}

void options_print_help(unsigned sets)
{
    for (size_t index = 0; index < KIND_COUNT; index++) {
        const option_kind *kind = &kinds[index];
        if (kind->set & (sets | OPTIONS_COMMON)) {
            char short_form[] = {'-', kind->name[0], ',', '\0'};
            int width = printf("  %3s --%s %s", index <= HELP_OPTION ? short_form : "", kind->name,
                               kind->value ? kind->value : "");
            printf("%*s%s\n", 30 - width, "", kind->help);
        }
    }
}

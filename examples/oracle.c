/* Commits to a trace over Goldilocks as Boojum does, opens some leaves, and verifies them. It does
 * so with the whole tree kept and with only its upper layers, which give the same answers. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weft/weft.h>

#define LOG_ROWS 14
#define COLUMNS 5
#define LOG_BLOWUP 1
#define LOG_ROWS_PER_LEAF 1
#define CAP_HEIGHT 4
#define QUERIES 3

#define LOG_LEAVES (LOG_ROWS + LOG_BLOWUP - LOG_ROWS_PER_LEAF)
#define LEAF_ELEMENTS (COLUMNS << LOG_ROWS_PER_LEAF)
#define PATH_LENGTH (LOG_LEAVES - CAP_HEIGHT)

static uint64_t trace[COLUMNS][1 << LOG_ROWS];

/* A prover would draw these from its transcript, once that has seen the cap. */
static const uint32_t indices[QUERIES] = {0, 4711, (1 << LOG_LEAVES) - 1};

typedef struct proof {
    weft_goldilocks_digest cap[1 << CAP_HEIGHT];
    uint64_t leaves[QUERIES][LEAF_ELEMENTS];
    weft_goldilocks_digest paths[QUERIES][PATH_LENGTH];
} proof;

typedef struct oracle {
    int dropped_layers;
    weft_view trace, indices, cap;
    weft_answers answers;
} oracle;

static void record(weft_graph *graph, void *context)
{
    oracle *self = context;
    weft_source source = weft_goldilocks_source_open(graph, "trace", 1 << LOG_ROWS, COLUMNS);
    weft_domain *domain = weft_goldilocks_domain_open(graph, LOG_ROWS + LOG_BLOWUP);
    weft_view extension =
        weft_extend_source(graph, domain, source, LOG_BLOWUP, WEFT_GOLDILOCKS_GENERATOR).values;
    const weft_tree *tree = weft_commit_dropping(
        graph, weft_goldilocks_hasher_open(graph), &extension, 1,
        (weft_tree_shape){CAP_HEIGHT, LOG_ROWS_PER_LEAF}, self->dropped_layers);
    self->trace = source.input;
    self->indices = weft_input(graph, "indices", QUERIES, 1);
    self->cap = weft_output(graph, weft_tree_cap(tree));
    self->answers = weft_query(graph, tree, self->indices, 0);
    weft_output(graph, self->answers.values);
    weft_output(graph, self->answers.path);
}

static void collect(proof *made, const weft_run *run, const oracle *self)
{
    weft_tile leaves = weft_run_read(run, self->answers.values);
    weft_tile paths = weft_run_read(run, self->answers.path);
    weft_goldilocks_read_digests(made->cap, weft_run_read(run, self->cap));
    for (size_t query = 0; query < QUERIES; query++) {
        memcpy(made->leaves[query], leaves.words + query * leaves.stride, sizeof *made->leaves);
        memcpy(made->paths[query], paths.words + query * paths.stride, sizeof *made->paths);
    }
}

static bool prove(proof *made, weft_runtime *runtime, int dropped_layers, weft_error *error)
{
    oracle self = {.dropped_layers = dropped_layers};
    weft_plan *plan = NULL;
    weft_run *run = NULL;
    bool failed = weft_plan_record(&plan, runtime, record, &self, error) ||
                  weft_run_open(&run, plan, error) ||
                  weft_run_bind(run, self.trace, (const uint32_t *)trace, error) ||
                  weft_run_bind(run, self.indices, indices, error) ||
                  weft_run_execute(run, NULL, error);
    if (!failed) {
        collect(made, run, &self);
        printf("%d layers dropped: %zu KiB, and the cap begins %016" PRIx64 "\n", dropped_layers,
               weft_plan_describe(plan)->peak_bytes >> 10, made->cap[0].elements[0]);
    }
    weft_run_close(run);
    weft_plan_destroy(plan);
    return !failed;
}

static weft_status verify(const proof *given, weft_error *error)
{
    weft_goldilocks_commitment commitment = {given->cap, 1 << CAP_HEIGHT, 1 << LOG_LEAVES,
                                             LEAF_ELEMENTS};
    weft_status status = WEFT_OK;
    for (size_t query = 0; !status && query < QUERIES; query++) {
        weft_goldilocks_opening opening = {indices[query], given->leaves[query], LEAF_ELEMENTS,
                                           given->paths[query], PATH_LENGTH};
        status = weft_goldilocks_verify(&commitment, &opening, error);
    }
    return status;
}

int main(void)
{
    for (uint64_t row = 0; row < 1 << LOG_ROWS; row++) {
        for (uint64_t column = 0; column < COLUMNS; column++) {
            trace[column][row] = row * row + column;
        }
    }
    weft_error error;
    weft_runtime *runtime = NULL;
    proof whole;
    proof upper;
    bool proved = !weft_runtime_create(&runtime, NULL, &error) &&
                  prove(&whole, runtime, 0, &error) && prove(&upper, runtime, 6, &error);
    weft_runtime_destroy(runtime);
    if (!proved || verify(&upper, &error)) {
        (void)fprintf(stderr, "%s\n", error.message);
        return EXIT_FAILURE;
    }
    bool same = memcmp(&whole, &upper, sizeof whole) == 0;
    printf("%d openings verify, and the two proofs are %s\n", QUERIES,
           same ? "equal" : "different");

    upper.leaves[1][0] ^= 1;
    bool rejected = verify(&upper, &error) == WEFT_REJECTED;
    printf("with one bit changed: %s\n", rejected ? error.message : "accepted");
    return same && rejected ? EXIT_SUCCESS : EXIT_FAILURE;
}

#include "pipelines/stark/record.h"

#include "weft/fri.h"
#include "weft/quotient.h"

typedef struct recorder {
    weft_graph *graph;
    const stark_shape *shape;
    const weft_stark_parameters *parameters;
    stark_views *views;
    weft_domain *domain;
    const weft_hasher *hasher;
    const weft_channel *channel;
    const weft_tree *trees[MAX_TREES];
} recorder;

static void commit(recorder *self, size_t tree, weft_view matrix)
{
    weft_tree_shape shape = {(unsigned)self->parameters->cap_height,
                             self->shape->trees[tree].log_arity};
    self->trees[tree] = weft_commit(self->graph, self->hasher, &matrix, 1, shape);
    self->views->trees[tree].cap = weft_output(self->graph, weft_tree_cap(self->trees[tree]));
    weft_observe(self->graph, self->channel, self->views->trees[tree].cap);
}

static weft_view challenge(const recorder *self)
{
    return weft_output(self->graph,
                       weft_sample(self->graph, self->channel, 1, self->shape->degree));
}

static weft_view grind(const recorder *self, int bits)
{
    return weft_output(self->graph, weft_grind(self->graph, self->channel, (unsigned)bits));
}

static void separate(const recorder *self, separator words)
{
    weft_observe(self->graph, self->channel,
                 weft_constant(self->graph, "separator", words.words, words.count, 1));
}

/* The quotient's domain is a union of cosets, and its values on each make a chunk of its own. */
static weft_view extend_chunks(const recorder *self, weft_view quotient)
{
    const stark_shape *shape = self->shape;
    size_t rows = two_to(shape->log_rows);
    weft_view chunks = weft_buffer(self->graph, "quotient chunks", two_to(shape->log_height),
                                   shape->trees[TREE_QUOTIENT].leaf_words);
    for (size_t chunk = 0; chunk < two_to(shape->log_chunks); chunk++) {
        size_t coset = reverse_bits(chunk, shape->log_chunks);
        weft_extend_coset(self->graph, self->domain,
                          weft_columns(chunks, chunk * shape->degree, shape->degree),
                          weft_rows(quotient, coset * rows, rows), coset);
    }
    return chunks;
}

static void test_low_degree(recorder *self, weft_view codeword)
{
    weft_graph *graph = self->graph;
    const stark_shape *shape = self->shape;
    stark_views *views = self->views;
    weft_phase(graph, "fri");
    separate(self, weft_fri_separator(shape));
    for (size_t tree = TREE_FRI; tree < shape->tree_count; tree++) {
        commit(self, tree, codeword);
        views->trees[tree].witness = grind(self, self->parameters->commit_grinding);
        codeword =
            weft_fold(graph, self->domain, codeword, challenge(self), shape->trees[tree].log_arity);
    }
    codeword = weft_rows(codeword, 0, shape->final_length);
    views->final_polynomial = weft_output(graph, weft_inverse_ntt(graph, self->domain, codeword));
    weft_observe(graph, self->channel, views->final_polynomial);

    weft_phase(graph, "queries");
    views->query_witness = grind(self, self->parameters->query_grinding);
    views->indices = weft_output(
        graph, weft_sample_indices(graph, self->channel, shape->queries, shape->log_height));
    for (size_t tree = 0; tree < shape->tree_count; tree++) {
        weft_answers answers = weft_query(graph, self->trees[tree], views->indices,
                                          shape->log_height - shape->trees[tree].log_leaves);
        views->trees[tree].answers =
            (weft_answers){weft_output(graph, answers.values), weft_output(graph, answers.path)};
    }
}

static void prove(recorder *self, unsigned log_cosets)
{
    weft_graph *graph = self->graph;
    const stark_shape *shape = self->shape;
    stark_views *views = self->views;
    size_t rows = two_to(shape->log_rows);

    weft_loaded trace = weft_extend_source(graph, self->domain, views->trace, log_cosets,
                                           weft_field_describe(shape->field)->generator);
    views->largest = weft_output(graph, trace.largest);

    weft_phase(graph, "commit trace");
    commit(self, TREE_TRACE, weft_rows(trace.values, 0, two_to(shape->log_height)));
    weft_observe(graph, self->channel, views->public_values);
    views->alpha = challenge(self);

    weft_phase(graph, "quotient");
    weft_constraints constraints = {weft_air_circuit(shape->air), views->public_values,
                                    .alpha = views->alpha};
    weft_view quotient =
        weft_quotient(graph, self->domain, constraints,
                      weft_rows(trace.values, 0, rows << shape->log_chunks), shape->log_rows);

    weft_phase(graph, "commit quotient");
    weft_view chunks = extend_chunks(self, quotient);
    commit(self, TREE_QUOTIENT, chunks);
    views->ood_witness = grind(self, self->parameters->ood_grinding);
    views->zeta = challenge(self);

    weft_phase(graph, "open");
    weft_opened_matrix opened[] = {
        {weft_rows(trace.values, 0, rows), shape->info->opens_next_row ? 2 : 1},
        {weft_rows(chunks, 0, rows), 1},
    };
    separate(self, weft_opening_separator(shape));
    const weft_opening *opening = weft_open(graph, self->domain, opened, 2, views->zeta, 0);
    views->claims = weft_output(graph, weft_opening_claims(opening));
    weft_observe(graph, self->channel, views->claims);
    views->batch_witness = grind(self, self->parameters->batch_grinding);
    test_low_degree(self, weft_opening_reduce(graph, opening, challenge(self),
                                              (unsigned)self->parameters->log_blowup));
}

void weft_stark_record(stark_views *views, weft_graph *graph, const stark_shape *shape,
                       weft_layout layout)
{
    const weft_stark_parameters *parameters = &shape->parameters;
    weft_transcript start;
    weft_error error;
    weft_status status = weft_shape_start(&start, shape, &error);
    if (status) {
        weft_graph_fail(graph, status, "%s", error.message);
        return;
    }
    weft_transcript_config config = weft_shape_transcript(shape);
    /* Constraints of a degree above the blowup need more cosets than are committed. */
    unsigned log_cosets = (unsigned)size_max((size_t)parameters->log_blowup, shape->log_chunks);
    weft_phase(graph, "extend trace");
    recorder self = {graph, shape, parameters, .views = views};
    self.domain = weft_domain_open(graph, shape->field, shape->log_rows + log_cosets);
    self.hasher = weft_hasher_open(graph, shape->field, parameters->hash, parameters->constants);
    self.channel = weft_channel_open(
        graph, &config,
        weft_constant(graph, "seed", (uint32_t *)&start.state, WEFT_TRANSCRIPT_WORDS, 1));
    views->trace =
        weft_source_open(graph, "trace", two_to(shape->log_rows), shape->info->columns, layout);
    views->public_values = weft_input(graph, "public values", shape->info->public_values, 1);
    prove(&self, log_cosets);
}

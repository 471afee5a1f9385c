/* A quotient's chunks.
 *
 * With Y = X / g, coset j is where Y^n is y_j, the point of row j, and its chunk q_j is the
 * quotient modulo Y^n - y_j. So the quotient is the polynomial in Y^n that has the value q_j at
 * y_j. If its degree is below k n, then k chunks give the others by interpolation. Hiding adds u_j
 * (Y^n / y_j - 1) to each, which leaves the quotient as it is if the random u_j sum to zero. */
#include "kernels/scalar.h"
#include "pipelines/stark/record.h"

typedef struct chunker {
    const committer *base;
    weft_field field;
    uint32_t modulus;
    size_t known, masks; /* the parts are the coefficients of so many q_j, then u_j */
    weft_view parts;
    uint32_t *points, *norms, *weights;
} chunker;

static uint32_t gap(const chunker *self, size_t from, size_t to)
{
    return (self->points[from] + self->modulus - self->points[to]) % self->modulus;
}

/* The product of y_coset - y_i over the other known cosets i. */
static uint32_t product_of_gaps(const chunker *self, size_t coset)
{
    uint32_t product = 1;
    for (size_t i = 0; i < self->known; i++) {
        product =
            i == coset ? product : weft_scalar_multiply(self->field, product, gap(self, coset, i));
    }
    return product;
}

/* Has the weights give q_coset times 0 or 1, plus u_coset times a factor. */
static void choose_weights(const chunker *self, size_t coset, bool chunk, uint32_t factor)
{
    uint32_t product = chunk && coset >= self->known ? product_of_gaps(self, coset) : 0;
    for (size_t i = 0; i < self->known; i++) {
        self->weights[i] = chunk && i == coset;
        if (product) {
            uint32_t divisor =
                weft_scalar_multiply(self->field, self->norms[i], gap(self, coset, i));
            self->weights[i] = weft_scalar_multiply(self->field, product,
                                                    weft_scalar_invert(self->field, divisor));
        }
    }
    for (size_t i = 0; i < self->masks; i++) {
        self->weights[self->known + i] =
            coset == self->masks ? self->modulus - factor : (i == coset) * factor;
    }
}

static void extend_chunk(const chunker *self, weft_view extension, const matrix_shape *matrix,
                         size_t coset)
{
    const committer *base = self->base;
    size_t rows = self->parts.rows;
    weft_view coefficients = weft_values_of(base, matrix);
    for (size_t half = 0; half < coefficients.rows / rows; half++) {
        choose_weights(self, coset, !half,
                       half ? weft_scalar_invert(self->field, self->points[coset])
                            : self->modulus - 1);
        weft_mix_columns(base->graph, self->field,
                         weft_rows(weft_columns(coefficients, 0, matrix->own), half * rows, rows),
                         self->parts, self->weights, self->known + self->masks);
    }
    if (self->masks) {
        weft_randomise(base->graph, base->generator,
                       weft_columns(coefficients, matrix->own, matrix->columns - matrix->own));
    }
    weft_ntt_into(base->graph, base->domain, extension, coefficients);
}

static bool find_parts(chunker *self, weft_view quotient, size_t chunks)
{
    const committer *base = self->base;
    size_t rows = quotient.rows / self->known;
    size_t degree = quotient.columns;
    self->points = weft_graph_allocate(base->graph, 4 * chunks, sizeof *self->points);
    if (!self->points) {
        return false;
    }
    self->norms = self->points + chunks;
    self->weights = self->norms + chunks;
    for (size_t coset = 0; coset < chunks; coset++) {
        self->points[coset] = weft_scalar_point(self->field, coset);
    }
    self->parts = weft_buffer(base->graph, "chunks", rows, (self->known + self->masks) * degree);
    for (size_t coset = 0; coset < self->known; coset++) {
        self->norms[coset] = product_of_gaps(self, coset);
        weft_inverse_ntt_into(base->graph, base->domain,
                              weft_columns(self->parts, coset * degree, degree),
                              weft_rows(quotient, coset * rows, rows), coset);
    }
    if (self->masks) {
        weft_randomise(base->graph, base->generator,
                       weft_columns(self->parts, self->known * degree, self->masks * degree));
    }
    return true;
}

void weft_record_chunks(const recorder *self, size_t table, weft_view quotient)
{
    const stark_shape *shape = self->base.shape;
    const table_form *own = &shape->tables[table];
    size_t chunks = two_to(own->log_chunks);
    size_t rows = two_to(own->log_rows);
    chunker cutter = {&self->base, shape->field, weft_field_describe(shape->field)->modulus,
                      own->cosets, .masks = shape->hiding ? chunks - 1 : 0};
    bool direct = !shape->hiding && own->cosets == chunks;
    if (!direct && !find_parts(&cutter, quotient, chunks)) {
        return;
    }
    for (size_t chunk = 0; chunk < chunks; chunk++) {
        const matrix_shape *matrix = shape->matrices[table].in[TREE_QUOTIENT] + chunk;
        weft_view extension =
            weft_extension_of(&self->base, &self->committed[TREE_QUOTIENT], matrix);
        size_t coset = reverse_bits(chunk, own->log_chunks);
        if (direct) {
            weft_extend_coset(self->base.graph, self->base.domain, extension,
                              weft_rows(quotient, coset * rows, rows), coset);
        } else {
            extend_chunk(&cutter, extension, matrix, coset);
        }
    }
}

/* Plonky3's PcsProof as postcard serialises it. A round of Plonky3 holds a stage's commitment,
 * samples and sumcheck, with the queries of the stage before. */
#include "pipelines/whir/proof.h"

#define SOME 1

static void sumcheck(wire *self, const whir_shape *shape, whir_sumcheck *proof, unsigned rounds,
                     unsigned work)
{
    weft_wire_vector(self, &proof->sums, 0, rounds, 2 * (size_t)shape->degree,
                     "a sumcheck's rounds");
    weft_wire_vector(self, &proof->witnesses, 0, work ? rounds : 0, 1, "a sumcheck's work");
}

static void queries(wire *self, const whir_stage *stage, whir_stage_proof *proof)
{
    size_t width = two_to(stage->fold);
    weft_wire_witness(self, &proof->witness);
    weft_wire_fixed(self, stage->degree > 1, "the field of the queried leaves");
    weft_wire_fixed(self, stage->queries, "the queries");
    for (size_t query = 0; query < stage->queries; query++) {
        weft_wire_vector(self, &proof->leaves, query * width, width, stage->degree,
                         "a queried leaf");
    }
    weft_wire_number(self, &proof->sibling_count, "Merkle paths");
    weft_wire_digests(self, &proof->siblings, proof->sibling_count, "Merkle paths");
}

void weft_whir_transfer(wire *self, const whir_shape *shape, whir_proof *proof)
{
    size_t last = shape->stage_count - 1;
    for (size_t s = 0; s <= last; s++) {
        const whir_stage *stage = &shape->stages[s];
        whir_stage_proof *own = &proof->stages[s];
        if (s) {
            weft_wire_fixed(self, SOME, "a round's commitment");
            weft_wire_fixed(self, stage->cap, "a Merkle cap");
            weft_wire_digests(self, &own->cap, stage->cap, "a Merkle cap");
        }
        weft_wire_vector(self, &own->answers, 0, stage->samples, shape->degree,
                         "the values outside the domain");
        if (s) {
            queries(self, stage - 1, own - 1);
        }
        sumcheck(self, shape, &own->sumcheck, stage->fold, stage->fold_work);
        if (!s) {
            weft_wire_fixed(self, last, "WHIR's rounds");
        }
    }
    weft_wire_fixed(self, SOME, "the final polynomial");
    weft_wire_vector(self, &proof->final_table, 0, two_to(shape->final_variables), shape->degree,
                     "the final polynomial");
    queries(self, &shape->stages[last], &proof->stages[last]);
    weft_wire_fixed(self, shape->final_variables > 0, "the final sumcheck");
    if (shape->final_variables) {
        sumcheck(self, shape, &proof->final_sumcheck, shape->final_variables, shape->final_work);
    }
    weft_wire_fixed(self, shape->points, "the opened points");
    for (size_t point = 0; point < shape->points; point++) {
        weft_wire_vector(self, &proof->values, point, 1, shape->degree, "an opened value");
        weft_wire_fixed(self, 0, "values of the next row");
    }
}

/* The entries of a table of factors, for the fields whose tables are made by a task. */
#ifndef WEFT_KERNELS_ELEMENTS_TABLE_H
#define WEFT_KERNELS_ELEMENTS_TABLE_H

#include "kernels/elements/elements.h"

/* `start` times the step of each bit that is set in `index`. */
INLINE pack table_entry(const table_arguments *table, pack start, pack index)
{
    pack one = pack_all(ELEMENT_ONE);
    ROLLED
    for (unsigned bit = 0; bit < table->bits; bit++) {
        pack chosen = pack_all(0) - (index >> bit & 1);
        start = pack_multiply(start, one ^ ((pack_all(table->steps[bit]) ^ one) & chosen));
    }
    return start;
}

#endif

/* Ways to make the lookups' totals cancel although a bus is unbalanced. */
#include "tests/pipelines/stark_forger.h"

static void take_away(const ring *in, matrix sums, size_t row, size_t column, number excess)
{
    matrix own = {cell(sums, reversed_row(row, sums.rows), column * in->degree), 1, in->degree};
    number_put(own, 0, number_subtract(in, number_at(own, 0), excess));
}

void hide_imbalance(const ring *in, cheat how, matrix sums, number *total, number excess)
{
    if (how < CHEAT_TOTAL_AT_THE_END) {
        return;
    }
    *total = number_subtract(in, *total, excess);
    size_t first_moved = how == CHEAT_TOTAL_AT_THE_START ? 0
                         : how == CHEAT_TOTAL_AT_THE_END ? sums.rows
                                                         : 1;
    for (size_t row = first_moved; row < sums.rows; row++) {
        take_away(in, sums, row, 0, excess);
    }
    if (how == CHEAT_FRACTION) {
        take_away(in, sums, 0, 1, excess);
    }
}

#include "pipelines/votes/total.h"

#include <inttypes.h>

weft_total_text weft_total_decimal(weft_total total)
{
    weft_total_text text = {""};
    size_t length = 1;
    for (big_weight rest = big_of(total); rest >= 10; rest /= 10) {
        length++;
    }
    for (big_weight rest = big_of(total); length; rest /= 10) {
        text.digits[--length] = (char)('0' + rest % 10);
    }
    return text;
}

weft_status weft_threshold_weight(weft_total *needed, weft_threshold threshold, weft_total total,
                                  weft_error *error)
{
    if (!threshold.numerator && !threshold.denominator && !threshold.at_least) {
        threshold = (weft_threshold){2, 3, false};
    }
    uint64_t above = threshold.numerator, below = threshold.denominator;
    if (threshold.at_least ? !above || above > below : above >= below) {
        return weft_fail(error, WEFT_INVALID,
                         "%s %" PRIu64 "/%" PRIu64 " is no threshold: some of the weight must be "
                         "needed, and all of it must do",
                         threshold.at_least ? "at least" : "more than", above, below);
    }
    /* total * above itself might not fit. */
    big_weight rest = big_of(total) % below * above;
    big_weight rounded_down = big_of(total) / below * above + rest / below;
    *needed = total_of(rounded_down + (!threshold.at_least || rest % below));
    return WEFT_OK;
}

/* How a shared check fails under Criterion. */
#include <criterion/criterion.h>
#include <stdlib.h>

#include "tests/support/check.h"

void abandon_test(const char *message)
{
    cr_assert_fail("%s", message);
    abort();
}

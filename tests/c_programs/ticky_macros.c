/* SPDX-License-Identifier: BSD-3-Clause */
/* Every macro of ticky.h, as C99 and as C++. The status is how many arguments were evaluated. */
#include <rtsstats/ticky.h>

RTSS_TICKY_COUNTER(outer, "outer", 1, "I");

void tick(void)
{
    RTSS_TICK_ENTER(outer);
}

int main(void)
{
    RTSS_TICKY_COUNTER(inner, "inner", 0, "");
    int evaluated = 0;
    tick();
    RTSS_TICK_ALLOC(inner, ++evaluated);
    RTSS_TICK_ALLOCD(inner, ++evaluated);
    RTSS_TICK_ALLOC_TOP(++evaluated);
    RTSS_TICK("mine", ++evaluated);
    RTSS_TICK_HISTOGRAM("sizes", ++evaluated);
    return evaluated;
}

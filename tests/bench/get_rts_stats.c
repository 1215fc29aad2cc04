/* SPDX-License-Identifier: BSD-3-Clause */
/* GHC's own getRTSStats. GHC compiles this, to link its runtime. */
#include "timing.h"

void hs_init(int *argc, char ***argv);
void getRTSStats(void *stats);

static void get(int calls)
{
    _Alignas(8) char stats[1024];
    while (calls-- > 0)
        getRTSStats(stats);
}

int main(int argc, char **argv)
{
    hs_init(&argc, &argv);
    const subject subjects[] = {{"getRTSStats", get}};
    compare(subjects, sizeof subjects, 10000);
    return 0;
}

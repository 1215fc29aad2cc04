/* SPDX-License-Identifier: BSD-3-Clause */
/* A main for a Haskell program that has a gcDoneHook of its own. */
#include <Rts.h>

#include <stdio.h>

extern StgClosure ZCMain_main_closure;

static void on_gc(const GCDetails *gc)
{
    fprintf(stderr, "%llu\n", (unsigned long long)gc->live_bytes);
}

int main(int argc, char **argv)
{
    RtsConfig config = defaultRtsConfig;
    config.rts_opts_enabled = RtsOptsAll;
    config.gcDoneHook = on_gc;
    return hs_main(argc, argv, &ZCMain_main_closure, config);
}

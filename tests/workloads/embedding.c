/* SPDX-License-Identifier: BSD-3-Clause */
/* A C program that starts a shared GHC runtime, collects twice, and waits for its input to end. */
#include <stdio.h>

extern void hs_init(int *argc, char ***argv);
extern void hs_perform_gc(void);

int main(int argc, char **argv)
{
    if (argc > 1) { /* With an argument, it waits for a line first. */
        puts("waiting");
        fflush(stdout);
        getchar();
    }
    hs_init(&argc, &argv);
    hs_perform_gc();
    hs_perform_gc();
    puts("ready");
    fflush(stdout);
    return getchar() != EOF;
}

/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Print which processes `run` would report, with two made-up runtimes. The arguments are the names
 * of processes in the order in which they end. One that starts with "w" has the runtime that is
 * often a wrapper, and one that starts with "x" cannot be read.
 */
#include <stdio.h>

#include "../../capi/cli/run/results.h"

static const char *const helpers[] = {"link", NULL};
static const rtssi_runtime usual = {0};
static const rtssi_runtime wrapping = {
    .launch = {.is_often_a_wrapper = true, .build_helpers = helpers}};
const rtssi_runtime *const rtssi_runtimes[] = {&usual, &wrapping, NULL};

int main(int argc, char **argv)
{
    static const conditions none;
    results all = {.conditions = &none, .is_each = true};
    for (int i = 1; i < argc; i++) {
        result ended = {.runtime = argv[i][0] == 'w' ? &wrapping : &usual,
                        .command = argv[i],
                        .was_read = argv[i][0] != 'x'};
        (void)snprintf(ended.totals.name, sizeof ended.totals.name, "%s", argv[i]);
        results_add(&all, &ended);
    }
    results_settle(&all);
    printf("%s;", all.last.is_made ? all.last.chosen.command : "");
    for (size_t i = 0; i < all.kept_count; i++)
        printf(" %s", all.kept[i].command);
    results_free(&all);
    return 0;
}

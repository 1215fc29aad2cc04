/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Usage: names PID. For each address on its input, in hexadecimal, it prints the function, module
 * and package that the library finds there, and 1 for a guess. Link it with the static library.
 */
#include <stdio.h>
#include <stdlib.h>

#include "runtimes/ghc/read.h"
#include "source/source.h"

int main(int argc, char **argv)
{
    rtss_source *source;
    if (argc != 2 || rtss_open_pid((int)strtol(argv[1], NULL, 10), NULL, &source, NULL) != RTSS_OK)
        return 1;
    rtssi_ghc_remote *remote = source->state;
    if (rtssi_target_begin_search(source->target, (rtssi_log){0}, NULL) != RTSS_OK ||
        rtssi_ghc_names_begin(&remote->names, &remote->program, NULL, NULL) != RTSS_OK)
        return 1;
    for (char line[32]; fgets(line, sizeof line, stdin);) {
        rtssi_ghc_place place;
        rtssi_ghc_place_of(&remote->names, strtoull(line, NULL, 16), &place);
        printf("%s\t%s\t%s\t%d\n", place.function, place.module, place.package, place.is_guess);
    }
    rtss_close(source);
    return 0;
}

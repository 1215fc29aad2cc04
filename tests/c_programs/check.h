/* SPDX-License-Identifier: BSD-3-Clause */
/* For test programs: a failed check names itself and ends the program. */
#ifndef CHECK_H
#define CHECK_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) check((condition), #condition, __FILE__, __LINE__)

static inline void check(int holds, const char *condition, const char *file, int line)
{
    if (holds)
        return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, condition);
    exit(1);
}

typedef struct test_case {
    const char *name;
    void (*run)(void);
} test_case;

#define TEST_CASE(function)                                                                        \
    {                                                                                              \
#function, function                                                                        \
    }

/* Run the case that the first argument names. tests/support/cases.py finds them in the source. */
static inline int run_case(const test_case *cases, size_t size, int argc, char **argv)
{
    for (size_t i = 0; argc > 1 && i < size / sizeof *cases; i++) {
        if (strcmp(argv[1], cases[i].name) == 0) {
            cases[i].run();
            return 0;
        }
    }
    fprintf(stderr, "no such case\n");
    return 2;
}

#endif

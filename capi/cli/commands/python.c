/* SPDX-License-Identifier: BSD-3-Clause */
/* The commands that the Python package carries out. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "command.h"
#include "startup.h"

#define ADVICE                                                                                     \
    "needs the Python package: activate a virtual environment, and in a clone of rtsstats run "    \
    "`pip install '.[%s]'`"

/* Unlike `python -m`, this takes no module from the current folder. */
static const char starter[] = "import importlib.util, runpy, sys\n"
                              "sys.path[:] = filter(None, sys.path)\n"
                              "if not importlib.util.find_spec('rtsstats'):\n"
                              "    print(\"rtsstats: %s " ADVICE
                              "; %s lacks it\" % (sys.argv[1], sys.argv[1], sys.executable),\n"
                              "          file=sys.stderr)\n"
                              "    sys.exit(2)\n"
                              "runpy.run_module('rtsstats', run_name='__main__')\n";

/* pip puts this program beside the Python that it installed the package for. */
static bool find_neighbour(char *path, size_t capacity)
{
    static const char name[] = "python3";
    ssize_t length = readlink("/proc/self/exe", path, capacity - sizeof name);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    if (slash)
        memcpy(slash + 1, name, sizeof name);
    return slash && access(path, X_OK) == 0;
}

static int run_in_python(const command *cmd, int argc, char **argv)
{
    char neighbour[PATH_MAX];
    const char **words = calloc((size_t)argc + 4, sizeof *words);
    if (words) {
        words[0] = find_neighbour(neighbour, sizeof neighbour) ? neighbour : "python3";
        words[1] = "-c";
        words[2] = starter;
        memcpy(words + 3, argv, (size_t)argc * sizeof *argv);
        restore_process();
        execvp(words[0], (char **)words);
    }
    say("cannot start python3 (%s), and %s " ADVICE, strerror(errno), cmd->name, argv[0]);
    free(words);
    return EXIT_BAD_INPUT;
}

const command abi_command = {
    .name = "abi",
    .summary = "Check that a C library's headers stay compatible",
    .run = run_in_python,
};

const command compare_command = {
    .name = "compare",
    .summary = "Compare the results of run with a baseline",
    .run = run_in_python,
};

const command heap_diff_command = {
    .name = "heap diff",
    .run = run_in_python,
};

const command serve_command = {
    .name = "serve",
    .summary = "Serve processes' statistics to Prometheus",
    .run = run_in_python,
};

const command report_command = {
    .name = "report",
    .summary = "Say whether memory grows, where and how fast",
    .run = run_in_python,
};

const command migrate_command = {
    .name = "migrate",
    .summary = "Find and rewrite the uses of GHC's old getGCStats",
    .run = run_in_python,
};

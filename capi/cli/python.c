/* SPDX-License-Identifier: BSD-3-Clause */
#include "python.h"

#include <errno.h>
#include <limits.h>
#include <unistd.h>

#include "startup.h"

#define SCRIPT "rtsstats-python"

/* pip puts the package's script beside this program. One that meson installed looks on PATH. */
int run_in_python(const command *cmd, int argc, char **argv)
{
    (void)argc;
    char path[PATH_MAX];
    ssize_t length = readlink("/proc/self/exe", path, sizeof path - sizeof SCRIPT);
    char *slash = length > 0 ? memrchr(path, '/', (size_t)length) : NULL;
    char **words = argv - 1; /* The script takes the place of the word before the command. */
    words[0] = SCRIPT;
    restore_process();
    if (slash) {
        memcpy(slash + 1, SCRIPT, sizeof SCRIPT);
        execv(path, words);
    }
    execvp(SCRIPT, words);
    say("%s needs the Python package, as " SCRIPT " cannot be run (%s): activate a virtual "
        "environment, and in a clone of rtsstats run `pip install '.[all]'`",
        cmd->name, strerror(errno));
    return EXIT_BAD_INPUT;
}

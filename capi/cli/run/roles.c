/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/roles.h"

#include <ctype.h>

/* Whether it is one of `names`, perhaps with a version, as in ghc-9.6.2. */
static bool is_among(const char *name, const char *const *names)
{
    for (; names && *names; names++) {
        size_t length = strlen(*names);
        if (strncmp(name, *names, length) == 0 &&
            (name[length] == '\0' || name[length - 1] == '_' ||
             (name[length] == '-' && isdigit((unsigned char)name[length + 1]))))
            return true;
    }
    return false;
}

role role_by_name(const rtssi_runtime *runtime, const char *name)
{
    for (const rtssi_runtime *const *each = rtssi_runtimes; *each; each++) {
        const rtssi_launch *launch = &(*each)->launch;
        if (runtime && runtime != *each)
            continue;
        if (is_among(name, launch->builders))
            return BUILDER;
        if (is_among(name, launch->runners))
            return RUNNER;
        if (is_among(name, launch->build_helpers))
            return BUILD_HELPER;
    }
    return PROGRAM;
}

bool role_is_installed(const rtssi_runtime *runtime, const char *path)
{
    for (const rtssi_runtime *const *each = rtssi_runtimes; *each; each++) {
        const char *folder = (*each)->launch.helpers_folder;
        if ((!runtime || runtime == *each) && folder && strstr(path, folder))
            return true;
    }
    return false;
}

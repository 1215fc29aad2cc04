/* SPDX-License-Identifier: BSD-3-Clause */
/* Telling the programs that a user came to measure from the tools that build and start them. */
#ifndef CLI_ROLES_H
#define CLI_ROLES_H

#include "source/runtime.h"

typedef enum role {
    PROGRAM,
    BUILDER,
    RUNNER,
    BUILD_HELPER,
} role;

/*
 * What a program's name suggests. Only its own runtime is asked, or all if that is NULL. The name
 * alone proves nothing, as a benchmark may be called "stack".
 */
role role_by_name(const rtssi_runtime *runtime, const char *name);

/* Whether a program's file lies where this runtime's tools are installed. */
bool role_is_installed(const rtssi_runtime *runtime, const char *path);

#endif

/* SPDX-License-Identifier: BSD-3-Clause */
/* Handing a command to the Python package. */
#ifndef RTSSI_CAPI_CLI_PYTHON_H
#define RTSSI_CAPI_CLI_PYTHON_H

#include "command.h"

/* Replace this process. There must be room for a word before `argv`. Returns only if that fails. */
int run_in_python(const command *cmd, int argc, char **argv);

#endif

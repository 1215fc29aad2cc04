/* SPDX-License-Identifier: BSD-3-Clause */
#include "command.h"

#include <stdarg.h>
#include <stdio.h>

int usage_error(const command *cmd, const char *format, ...)
{
    char problem[400];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(problem, sizeof problem, format, values);
    va_end(values);
    say("%s; see `rtsstats %s%s--help`", problem, cmd ? cmd->name : "", cmd ? " " : "");
    return cmd && cmd->usage_status ? cmd->usage_status : EXIT_BAD_INPUT;
}

/* SPDX-License-Identifier: BSD-3-Clause */
#include "command.h"

#include <stdarg.h>
#include <stdio.h>

#include "linux/cgroup.h"

static int refusal_status(const command *cmd)
{
    return cmd && cmd->usage_status ? cmd->usage_status : EXIT_BAD_INPUT;
}

int start_command(const command *cmd, int argc, char **argv)
{
    uint64_t need = cmd->memory_mib ? (uint64_t)cmd->memory_mib << 20 : RTSSI_ROOM_TO_READ;
    rtssi_room_refusal refusal;
    if (rtssi_has_room(cmd->name, need, &refusal))
        return cmd->run(cmd, argc, argv);
    say("%s", refusal.text);
    return refusal_status(cmd);
}

int usage_error(const command *cmd, const char *format, ...)
{
    char problem[400];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(problem, sizeof problem, format, values);
    va_end(values);
    say("%s; see `rtsstats %s%s--help`", problem, cmd ? cmd->name : "", cmd ? " " : "");
    return refusal_status(cmd);
}

/* SPDX-License-Identifier: BSD-3-Clause */
#include "output.h"

#include <errno.h>

static int take_output(const command *cmd, const option *self, const char *value)
{
    output *out = self->target;
    out->path = strcmp(value, "-") == 0 ? NULL : value;
    if (!out->path && cmd->takes_a_command)
        return usage_error(cmd, "standard output is the command's own, so -o takes a file");
    return EXIT_DONE;
}

option output_option(output *target)
{
    return (option){.name = "output",
                    .letter = 'o',
                    .value_name = "FILE",
                    .help = "Write to FILE",
                    .take = take_output,
                    .target = target};
}

int output_open(output *out)
{
    if (!out->file)
        out->file = out->path ? fopen(out->path, "we") : stdout;
    return out->file ? EXIT_DONE : report_write_error(out->path);
}

int output_close(output *out, int status)
{
    if (!out->file)
        return status;
    bool failed = fflush(out->file) != 0 || ferror(out->file);
    failed |= out->path && fclose(out->file) != 0;
    out->file = NULL;
    return failed && errno != EPIPE && status == EXIT_DONE ? report_write_error(out->path) : status;
}

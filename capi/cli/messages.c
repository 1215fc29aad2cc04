/* SPDX-License-Identifier: BSD-3-Clause */
#include "messages.h"

#include <errno.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>

#include "core/characters.h"

void say(const char *format, ...)
{
    char line[1024];
    va_list values;
    va_start(values, format);
    (void)vsnprintf(line, sizeof line, format, values);
    va_end(values);
    rtssi_make_printable(line);
    (void)fprintf(stderr, "rtsstats: %s\n", line);
}

int report_error(const rtss_error *error)
{
    say("%s", error->message);
    switch (error->status) {
    case RTSS_ERR_NO_PROCESS:
        return EXIT_NO_PROCESS;
    case RTSS_ERR_PERMISSION:
        return EXIT_PERMISSION;
    case RTSS_ERR_NO_STATS:
    case RTSS_ERR_ABSENT:
        return EXIT_NO_STATS;
    default:
        return EXIT_BAD_INPUT;
    }
}

int report_out_of_memory(void)
{
    say("out of memory");
    return EXIT_BAD_INPUT;
}

int report_write_error(const char *path)
{
    say("cannot write to %s: %s", path ? path : "standard output", strerror(errno));
    return EXIT_BAD_INPUT;
}

int finish_stdout(void)
{
    bool failed = fflush(stdout) != 0 || ferror(stdout);
    return failed && errno != EPIPE ? report_write_error(NULL) : EXIT_DONE;
}

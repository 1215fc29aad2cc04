/* SPDX-License-Identifier: BSD-3-Clause */
#include "core/log.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/characters.h"

void rtssi_log_line(const rtssi_log *log, uint32_t level, const char *format, ...)
{
    if (!log->function || (level == RTSS_LOG_STEP && log->omits_steps))
        return;
    char line[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    rtssi_make_printable(line);
    log->function(log->context, level, line);
}

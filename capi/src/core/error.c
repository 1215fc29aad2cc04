/* SPDX-License-Identifier: BSD-3-Clause */
#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/characters.h"

void rtssi_set_error(rtss_error *error, rtss_status status, int os_error, const char *format, ...)
{
    const size_t head = offsetof(rtss_error, message);
    if (!error || error->size < head)
        return;
    error->status = status;
    error->os_error = os_error;
    size_t capacity = RTSSI_MIN(error->size - head, sizeof error->message);
    if (capacity == 0)
        return;

    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(error->message, capacity, format, arguments);
    va_end(arguments);
    rtssi_make_printable(error->message);
}

/* SPDX-License-Identifier: BSD-3-Clause */
/* Code that was compiled against glibc 2.38 or later calls these, which an older glibc lacks. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#define FORWARD(type, name)                                                                        \
    type __isoc23_##name(const char *text, char **end, int base)                                   \
    {                                                                                              \
        return name(text, end, base);                                                              \
    }

FORWARD(long, strtol)
FORWARD(long long, strtoll)
FORWARD(unsigned long, strtoul)
FORWARD(unsigned long long, strtoull)

int __isoc23_sscanf(const char *text, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    int count = vsscanf(text, format, values); /* NOLINT(cert-err34-c): the caller's choice */
    va_end(values);
    return count;
}

/* SPDX-License-Identifier: BSD-3-Clause */
/* The options that say which source to read, and opening it. */
#ifndef CLI_SOURCE_H
#define CLI_SOURCE_H

#include "options.h"
#include "output.h"

/* Prints the library's notes on standard error. */
rtss_log_function say_notes;

#define DEFAULT_SOURCE_OPTIONS                                                                     \
    {                                                                                              \
        .size = sizeof(rtss_options), .flags = RTSS_OPEN_OS_FIELDS, .log = say_notes               \
    }

option runtime_option(rtss_options *target);
option recorder_option(rtss_options *target);
option no_os_fields_option(rtss_options *target);
option ghc_layout_option(rtss_options *target);
option verbose_option(rtss_options *target);

/* All five, as rows of a table. */
#define SOURCE_OPTIONS(target)                                                                     \
    runtime_option(target), recorder_option(target), no_os_fields_option(target),                  \
        ghc_layout_option(target), verbose_option(target)

/* The operating system's fields cost the target something, so a command drops those it won't use.
 */
void drop_os_fields(rtss_options *options);

/* The pid that is a command's only operand. Returns an exit status. */
int parse_pid_operand(const command *cmd, operands given, int64_t *pid);

/* Open the process whose pid is the only operand. Returns an exit status. */
int open_process(const command *cmd, operands given, const rtss_options *options,
                 rtss_source **source);

/* Start it as zeros. */
typedef struct core_options {
    const char *path, *program;
} core_options;

#define CORE_OPTIONS(target)                                                                       \
    text_option("core", "FILE", "Read a core file in place of a process", &(target)->path),        \
        text_option("exe", "PROGRAM", "Where the core's executable is now", &(target)->program)

/* The same, or with --core that file, which `out` must not write over. */
int open_process_or_core(const command *cmd, operands given, const core_options *core,
                         const output *out, const rtss_options *options, rtss_source **source);

#endif

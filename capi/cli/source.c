/* SPDX-License-Identifier: BSD-3-Clause */
#include "source.h"

#include <stdio.h>
#include <strings.h>

void say_notes(void *context, uint32_t level, const char *line)
{
    (void)context;
    if (level == RTSS_LOG_NOTE)
        say("%s", line);
}

static void say_notes_and_steps(void *context, uint32_t level, const char *line)
{
    if (level == RTSS_LOG_STEP)
        say("search: %s", line);
    say_notes(context, level, line);
}

static int take_verbose(const command *cmd, const option *self, const char *value)
{
    (void)cmd;
    (void)value;
    ((rtss_options *)self->target)->log = say_notes_and_steps;
    return EXIT_DONE;
}

option verbose_option(rtss_options *target)
{
    return (option){.name = "verbose",
                    .help = "Say each step of the search for the runtime",
                    .take = take_verbose,
                    .target = target};
}

static int take_runtime(const command *cmd, const option *self, const char *value)
{
    const char *word;
    for (uint32_t code = 1; (word = rtss_code_word("runtime", code)); code++) {
        if (strcasecmp(word, value) == 0) {
            ((rtss_options *)self->target)->runtime = code;
            return EXIT_DONE;
        }
    }
    return usage_error(cmd, "there is no runtime '%s'", value);
}

option runtime_option(rtss_options *target)
{
    static char help[128] = "Where there are several:";
    const char *word;
    for (uint32_t code = 1; (word = rtss_code_word("runtime", code)); code++) {
        size_t length = strlen(help);
        (void)snprintf(help + length, sizeof help - length, "%s %s", code > 1 ? "," : "", word);
    }
    return (option){.name = "runtime",
                    .value_name = "WORD",
                    .help = help,
                    .take = take_runtime,
                    .target = target};
}

option recorder_option(rtss_options *target)
{
    return text_option("recorder", "NAME", "Read the recorder with this name", &target->recorder);
}

void drop_os_fields(rtss_options *options)
{
    options->flags &= ~(uint32_t)RTSS_OPEN_OS_FIELDS;
}

static int take_no_os_fields(const command *cmd, const option *self, const char *value)
{
    (void)cmd;
    (void)value;
    drop_os_fields(self->target);
    return EXIT_DONE;
}

option no_os_fields_option(rtss_options *target)
{
    return (option){.name = "no-os-fields",
                    .help = "Leave out RSS and the like, which can slow a large process",
                    .take = take_no_os_fields,
                    .target = target};
}

option ghc_layout_option(rtss_options *target)
{
    return text_option("ghc-layout", "NAME", "Assume this layout, such as 9.6, for an unknown GHC",
                       &target->ghc_layout);
}

int parse_pid_operand(const command *cmd, operands given, int64_t *pid)
{
    if (given.count != 1)
        return usage_error(cmd, "%s takes one pid, and got %d", cmd->name, given.count);
    return parse_pid(cmd, given.words[0], pid);
}

int open_process(const command *cmd, operands given, const rtss_options *options,
                 rtss_source **source)
{
    int64_t pid = 0;
    int status = parse_pid_operand(cmd, given, &pid);
    rtss_error error = RTSS_ERROR_INIT;
    if (status == EXIT_DONE && rtss_open_pid(pid, options, source, &error) != RTSS_OK)
        return report_error(&error);
    return status;
}

int open_process_or_core(const command *cmd, operands given, const core_options *core,
                         const output *out, const rtss_options *options, rtss_source **source)
{
    if (!core->path)
        return core->program ? usage_error(cmd, "--exe needs --core")
                             : open_process(cmd, given, options, source);
    if (given.count > 0)
        return usage_error(cmd, "give a pid or --core, not both; name the executable with --exe");
    if (output_check_spares(out, core->path) != EXIT_DONE ||
        (core->program && output_check_spares(out, core->program) != EXIT_DONE))
        return EXIT_BAD_INPUT;
    rtss_error error = RTSS_ERROR_INIT;
    if (rtss_open_core(core->path, core->program, options, source, &error) != RTSS_OK)
        return report_error(&error);
    return EXIT_DONE;
}

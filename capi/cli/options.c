/* SPDX-License-Identifier: BSD-3-Clause */
#include "options.h"

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "format/condition.h"
#include "format/text.h"

/* getopt_long(3) returns a row's index plus this, or else a letter. */
#define FIRST_ROW 256

static int print_help(const command *cmd, const option *table, size_t count)
{
    printf("%s\nOptions:\n", cmd->help);
    for (size_t i = 0; i < count; i++) {
        const option *row = &table[i];
        char letter[] = {'-', row->letter, ',', '\0'};
        char synopsis[40];
        (void)snprintf(synopsis, sizeof synopsis, "%3s --%s %s", row->letter ? letter : "",
                       row->name, row->value_name ? row->value_name : "");
        printf("  %-24s %s\n", synopsis, row->help);
    }
    printf("  %-24s %s\n", "-h, --help", "Show this");
    return finish_stdout();
}

static int take_option(const command *cmd, const option *table, size_t count, int code,
                       const char *as_typed)
{
    if (code == ':')
        return usage_error(cmd, "%s needs a value", as_typed);
    for (size_t i = 0; i < count; i++) {
        const option *row = &table[i];
        if (code != FIRST_ROW + (int)i && code != row->letter)
            continue;
        /* An abbreviation would break as soon as a second option began like it. */
        if (code != row->letter && strcspn(as_typed, "=") != strlen("--") + strlen(row->name))
            return usage_error(cmd, "spell %s out as --%s", as_typed, row->name);
        return row->take(cmd, row, optarg);
    }
    if (optopt > ' ' && optopt <= '~')
        return usage_error(cmd, "%s takes no -%c", cmd->name, optopt);
    return usage_error(cmd, "%s takes no %s", cmd->name, as_typed);
}

operands parse_options(const command *cmd, const option *table, size_t count, int argc, char **argv)
{
    struct option *names = calloc(count + 2, sizeof *names);
    if (!names)
        exit(report_out_of_memory());
    char buffer[128];
    rtssi_text letters = RTSSI_TEXT(buffer);
    rtssi_text_add(&letters, "%s:h", cmd->takes_a_command ? "+" : "");
    for (size_t i = 0; i < count; i++) {
        const option *row = &table[i];
        names[i] = (struct option){row->name, row->value_name != NULL, NULL, FIRST_ROW + (int)i};
        if (row->letter)
            rtssi_text_add(&letters, "%c%s", row->letter, row->value_name ? ":" : "");
    }
    names[count] = (struct option){"help", no_argument, NULL, 'h'};

    int code;
    int status = EXIT_DONE;
    while (status == EXIT_DONE && (code = getopt_long(argc, argv, buffer, names, NULL)) != -1 &&
           code != 'h') {
        bool value_is_apart = code >= FIRST_ROW && optarg == argv[optind - 1];
        status = take_option(cmd, table, count, code, argv[optind - 1 - value_is_apart]);
    }
    free(names);
    if (code == 'h')
        exit(print_help(cmd, table, count));
    if (status != EXIT_DONE)
        exit(status);
    return (operands){argv + optind, argc - optind};
}

static int take_flag(const command *cmd, const option *self, const char *value)
{
    (void)cmd;
    (void)value;
    *(bool *)self->target = true;
    return EXIT_DONE;
}

option flag_option(const char *name, const char *help, bool *target)
{
    return (option){.name = name, .help = help, .take = take_flag, .target = target};
}

static int take_text(const command *cmd, const option *self, const char *value)
{
    (void)cmd;
    *(const char **)self->target = value;
    return EXIT_DONE;
}

option text_option(const char *name, const char *value_name, const char *help, const char **target)
{
    return (option){
        .name = name, .value_name = value_name, .help = help, .take = take_text, .target = target};
}

static bool parse_positive(const char *text, int64_t *number)
{
    char *end;
    errno = 0;
    *number = strtoll(text, &end, 10);
    return errno == 0 && *end == '\0' && *number > 0;
}

static int take_count(const command *cmd, const option *self, const char *value)
{
    int64_t count;
    if (!parse_positive(value, &count))
        return usage_error(cmd, "--%s takes a whole number above 0, not '%s'", self->name, value);
    *(uint64_t *)self->target = (uint64_t)count;
    return EXIT_DONE;
}

option count_option(const char *name, const char *help, uint64_t *target)
{
    return (option){
        .name = name, .value_name = "N", .help = help, .take = take_count, .target = target};
}

static int take_seconds(const command *cmd, const option *self, const char *value)
{
    const char *allowed = rtssi_seconds_parse(value, self->target);
    return allowed ? usage_error(cmd, "--%s takes %s, not '%s'", self->name, allowed, value)
                   : EXIT_DONE;
}

option seconds_option(const char *name, const char *help, int64_t *target_ns)
{
    return (option){.name = name,
                    .value_name = "SECONDS",
                    .help = help,
                    .take = take_seconds,
                    .target = target_ns};
}

int parse_pid(const command *cmd, const char *text, int64_t *pid)
{
    if (!parse_positive(text, pid))
        return usage_error(cmd, "'%s' is not a pid (pidof finds one by name)", text);
    return EXIT_DONE;
}

static int take_pid(const command *cmd, const option *self, const char *value)
{
    return parse_pid(cmd, value, self->target);
}

option pid_option(const char *name, const char *help, int64_t *target)
{
    return (option){
        .name = name, .value_name = "PID", .help = help, .take = take_pid, .target = target};
}

static int take_word(const command *cmd, const option *self, const char *value)
{
    char buffer[256] = "";
    rtssi_text choices = RTSSI_TEXT(buffer);
    for (size_t i = 0; self->words[i]; i++) {
        if (strcasecmp(value, self->words[i]) == 0) {
            *(size_t *)self->target = i;
            return EXIT_DONE;
        }
        const char *separator = self->words[i + 1] ? ", " : " or ";
        rtssi_text_add(&choices, "%s%s", i == 0 ? "" : separator, self->words[i]);
    }
    return usage_error(cmd, "--%s takes %s, not '%s'", self->name, buffer, value);
}

option word_option(const char *name, const char *value_name, const char *help,
                   const char *const *words, size_t *target)
{
    return (option){.name = name,
                    .value_name = value_name,
                    .help = help,
                    .take = take_word,
                    .target = target,
                    .words = words};
}

option format_option(const char *const *formats, size_t *target)
{
    return word_option("format", "FORMAT", "One of the formats above", formats, target);
}

/* SPDX-License-Identifier: BSD-3-Clause */

/*
 * probe PID [FIELD...]: hold one source open, and read it when told to.
 *
 * It prints the fields' names, by default all. For each number N on its input it takes N samples
 * at full speed, prints each run of equal ones as "LENGTH VALUE..." ("-" is absent), then "end".
 * A failure prints "error STATUS MESSAGE" in place of the names or of "end".
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

#include <rtsstats/rtsstats.h>

enum {
    MAX_FIELDS = 256
};

struct row {
    uint64_t values[MAX_FIELDS];
    bool present[MAX_FIELDS];
};

static const rtss_field *fields[MAX_FIELDS];
static size_t field_count;

static void choose_fields(char **names)
{
    for (; field_count < MAX_FIELDS; field_count++) {
        const rtss_field *field =
            *names ? rtss_field_find(names[field_count]) : rtss_field_at(field_count);
        if (!field)
            break;
        fields[field_count] = field;
        printf("%s ", field->name);
    }
    puts("");
}

static void print_error(const rtss_error *error)
{
    printf("error %s %s\n", rtss_code_word("status", (uint64_t)error->status), error->message);
}

static void print_run(long length, const struct row *row)
{
    if (length == 0)
        return;
    printf("%ld", length);
    for (size_t i = 0; i < field_count; i++) {
        if (!row->present[i])
            printf(" -");
        else if (fields[i]->codes)
            printf(" %s", rtss_code_word(fields[i]->codes, row->values[i]));
        else if (fields[i]->type == RTSS_TYPE_INT64)
            printf(" %" PRId64, (int64_t)row->values[i]);
        else
            printf(" %" PRIu64, row->values[i]);
    }
    puts("");
}

static bool differs(const struct row *row, const rtss_stats *stats)
{
    for (size_t i = 0; i < field_count; i++) {
        uint64_t value;
        bool present = rtss_peek(stats, sizeof *stats, fields[i], &value) == RTSS_OK;
        if (present != row->present[i] || value != row->values[i])
            return true;
    }
    return false;
}

static void take_samples(rtss_source *source, long count)
{
    rtss_error error = RTSS_ERROR_INIT;
    rtss_stats stats = RTSS_STATS_INIT;
    struct row row = {0};
    long length = 0;
    for (; count > 0 && rtss_read(source, &stats, &error) == RTSS_OK; count--, length++) {
        if (!differs(&row, &stats))
            continue;
        print_run(length, &row);
        length = 0;
        for (size_t i = 0; i < field_count; i++)
            row.present[i] = rtss_peek(&stats, sizeof stats, fields[i], &row.values[i]) == RTSS_OK;
    }
    print_run(length, &row);
    if (count > 0)
        print_error(&error);
    else
        puts("end");
}

int main(int argc, char **argv)
{
    if (argc < 2)
        return 2;
    rtss_source *source;
    rtss_error error = RTSS_ERROR_INIT;
    if (rtss_open_pid(strtol(argv[1], NULL, 10), NULL, &source, &error) != RTSS_OK) {
        print_error(&error);
        return 0;
    }
    choose_fields(argv + 2);
    char line[32];
    while (fflush(stdout) == 0 && fgets(line, sizeof line, stdin))
        take_samples(source, strtol(line, NULL, 10));
    rtss_close(source);
    return 0;
}

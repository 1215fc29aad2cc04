/* SPDX-License-Identifier: BSD-3-Clause */
#include "report/capture.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/pace.h"
#include "format/tables.h"
#include "linux/listing.h"
#include "linux/procfs.h"
#include "source/source.h"
#include "table/table.h"
#include "ticker.h"

#define LEAST_INTERVAL_NS (100 * RTSSI_MS)
#define SAMPLES 600
/* Marks pause the process for a thirtieth of the time at most, and censuses take a tenth of a core.
 */
#define REST_PER_PAUSE 30
#define REST_PER_WORK 10
#define MARKS 60
#define SURVEYS 24
#define WAIT_NS (2 * RTSSI_SECOND)
#define PROFILE_NS (3 * RTSSI_SECOND)
#define JUDGE_EVERY_NS (3 * RTSSI_SECOND)
/* The rows that are kept of a table. The censuses between the ends are mainly for the chart. */
#define ROWS 200
#define FEW_ROWS 40
/* So many descriptors come and go in any service. */
#define DESCRIPTOR_SWING 100

static int64_t now_ns(void)
{
    return rtssi_clock(CLOCK_MONOTONIC);
}

static void warn(capture *c, const char *what, const char *cause)
{
    size_t count = 0;
    while (c->warnings[count])
        count++;
    if (count == MOST_WARNINGS)
        return;
    (void)snprintf(c->warning_texts[count], sizeof c->warning_texts[count], "%s%s", what, cause);
    c->warnings[count] = c->warning_texts[count];
}

static bool count_entry(int number, void *count)
{
    (void)number;
    ++*(unsigned long long *)count;
    return false;
}

/* 0 if they cannot be counted. */
static unsigned long long count_descriptors(int pid)
{
    char path[40];
    unsigned long long count = 0;
    (void)snprintf(path, sizeof path, "/proc/%d/fd", pid);
    int directory = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) {
        rtssi_any_numbered_entry(directory, count_entry, &count);
        close(directory);
    }
    return count;
}

/* Descriptors take next to no memory, so a service can die of them while its memory is level. */
static void warn_of_descriptors(capture *c, int pid)
{
    char text[120];
    (void)snprintf(text, sizeof text, "/proc/%d/limits", pid);
    unsigned long long limit = rtssi_read_number(text, "Max open files", 10);
    unsigned long long count = count_descriptors(pid);
    (void)snprintf(text, sizeof text,
                   "%llu at first and %llu now, of at most %llu. See `ls -l /proc/%d/fd`",
                   c->first_descriptors, count, limit, pid);
    if (limit > 0 && c->first_descriptors > 0 &&
        (count >= limit - limit / 10 || count > c->first_descriptors + DESCRIPTOR_SWING))
        warn(c, "the process may run out of file descriptors: it had ", text);
}

static void save_sample(const capture *c, const rtss_stats *stats)
{
    /* Only the program is named, since its arguments may hold secrets. */
    char *program = c->recording.count == 1 ? rtssi_read_command((int)stats->pid) : NULL;
    if (program)
        program[strcspn(program, " ")] = '\0';
    rtssi_labels labels = {.command = program};
    rtssi_sample sample = {.stats = stats,
                           .runtime_version = c->recording.runtime_version,
                           .labels = program ? &labels : NULL};
    static char buffer[RTSSI_TEXT_CAPACITY];
    rtssi_text text = RTSSI_TEXT(buffer);
    rtssi_format_json(&text, &sample);
    fputs(buffer, c->saved);
    (void)fflush(c->saved); /* A failure shows when the file is closed. */
    free(program);
}

static int take_sample(capture *c)
{
    rtssi_recording *r = &c->recording;
    rtss_stats stats = RTSS_STATS_INIT;
    rtss_error error = RTSS_ERROR_INIT;
    if (rtss_read(c->source, &stats, &error) != RTSS_OK) {
        r->has_ended = error.status == RTSS_ERR_NO_PROCESS;
        return r->has_ended && r->count > 0 ? EXIT_DONE : report_error(&error);
    }
    if (r->count == MOST_SAMPLES)
        return EXIT_DONE;
    const rtss_field *field;
    for (size_t i = 0; (field = rtss_field_at(i)); i++) {
        uint64_t value;
        double **column = &c->columns[field->offset / 8];
        if (rtss_peek(&stats, sizeof stats, field, &value) != RTSS_OK)
            continue;
        if (!*column) {
            if (!(*column = malloc(MOST_SAMPLES * sizeof **column)))
                return report_out_of_memory();
            for (size_t sample = 0; sample < MOST_SAMPLES; sample++)
                (*column)[sample] = NAN;
            r->columns[field->offset / 8] = *column;
        }
        (*column)[r->count] =
            field->type == RTSS_TYPE_INT64 ? (double)(int64_t)value : (double)value;
    }
    if (r->count++ == 0) {
        c->first_unix_ns = stats.sampled_unix_ns;
        c->first_descriptors = count_descriptors((int)stats.pid);
    }
    if (c->saved)
        save_sample(c, &stats);
    return EXIT_DONE;
}

/* How each kind of table is asked for. Only one that the user counts on has a `failure`. */
static const struct request {
    const char *name, *failure;
    uint32_t flags;
} requests[] = {
    [RTSSI_CENSUS] = {"heap", NULL, 0},
    [RTSSI_MARK] = {"heap", "live data was not marked: ", RTSS_TABLE_LIVE},
    [RTSSI_RETAINERS] = {"retainers", "the retainers were not found: ", 0},
    [RTSSI_THREADS] = {"threads", NULL, 0},
    [RTSSI_STACKS] = {"stacks", NULL, 0},
    [RTSSI_CPU_PROFILE] = {"cpu_profile", "the running code was not sampled: ", 0},
    [RTSSI_ALLOCATION_PROFILE] = {"allocation_profile", "the allocating code was not sampled: ", 0},
};

/* Returns for how long the process was paused, or -1 if there is no table. */
static int64_t take_table(capture *c, rtssi_table_kind kind, uint32_t flags, size_t rows)
{
    rtssi_recording *r = &c->recording;
    if (c->refused >> kind & 1 || r->has_ended || r->table_count == MOST_TABLES)
        return -1;
    const struct request *request = &requests[kind];
    rtss_table_options options = RTSS_TABLE_OPTIONS_INIT;
    options.flags = request->flags | flags;
    options.wait_ns = WAIT_NS;
    options.max_pause_ns = c->max_pause_ns;
    options.span_ns = kind >= RTSSI_CPU_PROFILE ? PROFILE_NS : 0;
    options.symbols = kind == RTSSI_THREADS ? NULL : c->symbols;
    rtss_table *table;
    rtss_error error = RTSS_ERROR_INIT;
    rtss_status status = rtss_read_table(c->source, request->name, &options, &table, &error);
    if (status != RTSS_OK) {
        /* The collector may be out of the way next time. */
        c->refused |= (unsigned)(status != RTSS_ERR_ABSENT) << kind;
        bool is_about_symbols = c->symbols && kind == RTSSI_CENSUS && status != RTSS_ERR_ABSENT;
        if ((request->failure || is_about_symbols) && status != RTSS_ERR_NO_PROCESS &&
            (status != RTSS_ERR_ABSENT || r->count == 1))
            warn(c, request->failure ? request->failure : "there is no census: ", error.message);
        return -1;
    }
    rtssi_table_keep_rows(table, rows);
    int64_t since_ns = (int64_t)rtssi_number_in(table, "sampled_unix_ns", 0) - c->first_unix_ns;
    c->tables[r->table_count++] = (rtssi_timed_table){table, (double)since_ns / 1e9};
    if (c->saved)
        rtssi_print_table_json(c->saved, table, rows);
    return (int64_t)rtssi_number_in(table, "paused_ns", 0);
}

/* The tables that need no pause. Returns when to take them next. */
static int64_t survey(capture *c, int64_t span_ns, size_t rows)
{
    int64_t start_ns = now_ns();
    take_table(c, RTSSI_THREADS, 0, ROWS);
    take_table(c, RTSSI_STACKS, 0, FEW_ROWS);
    take_table(c, RTSSI_CENSUS, 0, rows);
    return start_ns + RTSSI_MAX(span_ns / SURVEYS, REST_PER_WORK * (now_ns() - start_ns));
}

/* Returns when to mark next. The gaps are uneven, so that no rhythm of the program can hide. */
static int64_t mark(capture *c, int64_t span_ns, bool is_at_an_end)
{
    if (!c->max_pause_ns)
        return INT64_MAX;
    int64_t start_ns = now_ns();
    int64_t paused_ns = is_at_an_end ? take_table(c, RTSSI_MARK, 0, ROWS) : -1;
    if (c->refused >> RTSSI_MARK & 1)
        return INT64_MAX;
    paused_ns = RTSSI_MAX(paused_ns, take_table(c, RTSSI_RETAINERS, 0, ROWS / 2));
    /* Finding retainers takes more memory than a mark alone. */
    if (c->refused >> RTSSI_RETAINERS & 1 && !is_at_an_end)
        paused_ns = take_table(c, RTSSI_MARK, 0, FEW_ROWS);
    int64_t gap_ns = RTSSI_MAX(span_ns / MARKS,
                               RTSSI_MAX(REST_PER_PAUSE * paused_ns, 2 * (now_ns() - start_ns)));
    return now_ns() + rtssi_pace_gap(gap_ns);
}

static bool has(const capture *c, const char *id)
{
    return rtssi_finding_named(&c->findings, id) != NULL;
}

/* What has levelled off may take another step, so it is watched for as long as may be. */
static bool has_answer(capture *c)
{
    if (!rtssi_judge(&c->recording, &c->findings))
        return false;
    return has(c, "stalled") || has(c, "deadlock") ||
           (rtssi_span(&c->recording) >= LEAST_SECONDS && has(c, "cpu_bound") &&
            RTSSI_RISE(&c->recording, gcs) == 0) ||
           (rtssi_span(&c->recording) >= LEAST_SECONDS && !has(c, "unknown") &&
            !has(c, "old_growth") && !has(c, "levelled"));
}

static void take_last_tables(capture *c, int64_t span_ns)
{
    mark(c, span_ns, true);
    survey(c, span_ns, ROWS);
}

static int take_samples(capture *c, int64_t span_ns)
{
    ticker ticks;
    ticker_start(&ticks, RTSSI_MAX(span_ns / SAMPLES, LEAST_INTERVAL_NS));
    int64_t start_ns = now_ns();
    int64_t judge_ns = c->span_ns ? INT64_MAX : start_ns + JUDGE_EVERY_NS;
    ticker_observe(&ticks, c->source, RTSSI_DEFAULT_SAMPLE_HZ);
    int status = take_sample(c);
    if (status != EXIT_DONE)
        return status;
    /* A short recording has its tables at the same pace as one of the least length. */
    int64_t pace_ns = c->span_ns ? RTSSI_MAX(span_ns, 10 * RTSSI_SECOND) : span_ns;
    int64_t mark_ns = mark(c, pace_ns, true);
    int64_t survey_ns = survey(c, pace_ns, ROWS);
    while (ticker_wait(&ticks, NULL)) {
        ticker_observe(&ticks, c->source, RTSSI_DEFAULT_SAMPLE_HZ);
        status = take_sample(c);
        if (status != EXIT_DONE || c->recording.has_ended || now_ns() - start_ns >= span_ns)
            break;
        if (now_ns() >= judge_ns) {
            if (has_answer(c)) {
                take_last_tables(c, pace_ns);
                if (has_answer(c))
                    return EXIT_DONE;
            }
            judge_ns = now_ns() + JUDGE_EVERY_NS;
        }
        if (now_ns() >= mark_ns)
            mark_ns = mark(c, pace_ns, false);
        else if (now_ns() >= survey_ns)
            survey_ns = survey(c, pace_ns, FEW_ROWS);
    }
    if (status == EXIT_DONE)
        take_last_tables(c, pace_ns);
    return status;
}

/* Take the tables that name the code of what has been found. */
static void follow_up(capture *c)
{
    if (!rtssi_model_for(&c->recording)->has_marks || ticker_is_interrupted())
        return;
    if (c->max_pause_ns && (has(c, "stalled") || has(c, "deep_stack")))
        take_table(c, RTSSI_STACKS, RTSS_TABLE_RUNNING, FEW_ROWS);
    if (c->max_pause_ns && has(c, "cpu_bound"))
        take_table(c, RTSSI_CPU_PROFILE, 0, ROWS);
    if (has(c, "gc_heavy"))
        take_table(c, RTSSI_ALLOCATION_PROFILE, 0, ROWS);
}

int capture_run(capture *c)
{
    rtssi_recording *r = &c->recording;
    r->tables = c->tables;
    r->runtime_version = rtss_runtime_version(c->source);
    int status = take_samples(c, c->span_ns ? c->span_ns : MOST_SECONDS * RTSSI_SECOND);
    if (status != EXIT_DONE)
        return status;
    if (r->has_ended)
        warn(c, "the process ended after ", RTSSI_DURATION(rtssi_span(r)));
    else
        warn_of_descriptors(c, (int)RTSSI_LATEST(r, pid));
    if (rtssi_judge(r, &c->findings))
        follow_up(c);
    return rtssi_judge(r, &c->findings) ? EXIT_DONE : report_out_of_memory();
}

void capture_release(capture *c)
{
    for (size_t i = 0; i < RTSSI_COUNT(c->columns); i++)
        free(c->columns[i]);
    for (size_t i = 0; i < c->recording.table_count; i++)
        rtss_table_free(c->tables[i].table);
}

/* SPDX-License-Identifier: BSD-3-Clause */
/* Asking a source's runtime for a table. */
#include <inttypes.h>

#include "source/pauses.h"
#include "source/source.h"
#include "table/table.h"

#define DEFAULT_WAIT_NS (30 * RTSSI_SECOND)
#define DEFAULT_MAX_PAUSE_NS (5 * RTSSI_SECOND)
#define POLL_NS RTSSI_MS

static const rtssi_table_maker *find_maker(const rtssi_table_maker *makers, const char *name)
{
    for (; makers && makers->name; makers++)
        if (strcmp(makers->name, name) == 0)
            return makers;
    return NULL;
}

static rtss_status choose_maker(const rtss_source *source, const char *name,
                                const rtssi_table_maker **maker, rtss_error *error)
{
    if (strcmp(name, rtssi_pauses_maker.name) == 0) {
        *maker = &rtssi_pauses_maker;
        return RTSS_OK;
    }
    const rtssi_runtime *runtime = source->runtime;
    *maker = find_maker(runtime->tables, name);
    const char *other_tool = runtime->hints.other_tool;
    if (!*maker)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS, "the %s runtime has no table '%s': %s",
                          rtss_code_word("runtime", runtime->code), name,
                          other_tool ? other_tool : "take samples instead");
    if (source->reader != runtime->process_reader)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "the table '%s' is made only of another process: give its pid", name);
    return RTSS_OK;
}

static rtss_status take_options(const rtss_table_options *theirs, const rtssi_table_maker *maker,
                                rtss_table_options *ours, rtss_error *error)
{
    rtss_status status =
        rtssi_import_sized("rtss_table_options", theirs, ours, sizeof *ours, error);
    if (status != RTSS_OK)
        return status;
    if (ours->flags & ~maker->flags)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the table '%s' does not take the flags 0x%" PRIx32 ": clear them",
                          maker->name, ours->flags & ~maker->flags);
    const char *unwanted = ours->of && !maker->takes_of              ? "of"
                           : ours->span_ns && !maker->takes_span     ? "span_ns"
                           : ours->thread_id && !maker->takes_thread ? "thread_id"
                                                                     : NULL;
    if (unwanted)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the table '%s' does not take the option %s: clear it", maker->name,
                          unwanted);
    if (ours->wait_ns < 0 || ours->max_pause_ns < 0 || ours->span_ns < 0)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the options of a table have a negative time: use 0 for the default");
    ours->max_pause_ns = ours->max_pause_ns ? ours->max_pause_ns : DEFAULT_MAX_PAUSE_NS;
    return RTSS_OK;
}

/* `*stats` is the sample to count from, and then the first with more major GCs. */
static rtss_status await_major_gc(rtss_source *source, const rtss_table_options *options,
                                  rtss_stats *stats, rtss_error *error)
{
    if (!source->identity.is_running)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "a core file will have no next major GC: take the census as it is");
    uint64_t before = stats->major_gcs;
    int64_t start = rtssi_clock(CLOCK_MONOTONIC);
    rtss_status status = RTSS_OK;
    while (status == RTSS_OK && stats->major_gcs == before) {
        if (rtssi_is_cancelled(options))
            return rtssi_fail_cancelled(error);
        if (options->wait_ns > 0 && rtssi_clock(CLOCK_MONOTONIC) - start >= options->wait_ns)
            return RTSSI_FAIL(error, RTSS_ERR_ABSENT,
                              "process %d had no major GC in the time allowed: wait longer, or "
                              "count only live data (--live)",
                              source->identity.pid);
        rtssi_nap(POLL_NS);
        rtssi_stats_reset(stats);
        status = source->reader->read(source->state, stats, error);
    }
    return status;
}

static void describe_source(rtss_table *table, const rtss_source *source, const rtss_stats *stats)
{
    const char *const fields[] = {"pid", "process_start_ns", "sampled_unix_ns"};
    for (size_t i = 0; i < RTSSI_COUNT(fields); i++) {
        uint64_t value;
        if (rtss_peek(stats, sizeof *stats, rtss_field_find(fields[i]), &value) == RTSS_OK)
            rtssi_table_set(table, fields[i], value);
    }
    rtssi_table_set_text(table, "runtime", rtss_code_word("runtime", source->runtime->code));
    rtssi_table_set_text(table, "runtime_version", source->version);
}

static rtss_status fill(rtss_source *source, const char *name, const rtss_table_options *options,
                        rtss_table *table, rtss_error *error)
{
    const rtssi_table_maker *maker;
    rtss_table_options ours;
    rtss_stats stats = RTSS_STATS_INIT;
    rtss_status status = choose_maker(source, name, &maker, error);
    if (status == RTSS_OK)
        status = take_options(options, maker, &ours, error);
    if (status == RTSS_OK)
        status = rtss_read(source, &stats, error);
    if (status != RTSS_OK)
        return status;
    if (ours.flags & RTSS_TABLE_AFTER_MAJOR_GC) {
        status = await_major_gc(source, &ours, &stats, error);
        if (status == RTSS_OK)
            status = rtss_read(source, &stats, error);
        if (status != RTSS_OK)
            return status;
    }
    ours.wait_ns = ours.wait_ns ? ours.wait_ns : DEFAULT_WAIT_NS;
    describe_source(table, source, &stats);
    status = maker->make(source, &ours, table, error);
    if (status == RTSS_OK)
        return rtssi_table_finish(table, error);
    /* A process that ends meanwhile can make any step fail, and that is then the cause to give. */
    rtss_error end = RTSS_ERROR_INIT;
    return rtss_read(source, &stats, &end) == RTSS_ERR_NO_PROCESS
               ? RTSSI_FAIL_AS(error, RTSS_ERR_NO_PROCESS, &end)
               : status;
}

rtss_status rtss_read_table(rtss_source *source, const char *name,
                            const rtss_table_options *options, rtss_table **table,
                            rtss_error *error)
{
    if (table)
        *table = NULL;
    if (!source || !name || !table)
        return RTSSI_FAIL(error, RTSS_ERR_INVALID,
                          "the source, the name or the place for the table is NULL: pass all");
    rtss_table *made;
    rtss_status status = rtssi_table_new(name, &made, error);
    if (status != RTSS_OK)
        return status;
    /* An attempt that fails must not mark the caller's error if a later one succeeds. */
    rtss_error cause = RTSS_ERROR_INIT;
    status = fill(source, name, options, made, &cause);
    if (status != RTSS_OK) {
        rtss_table_free(made);
        return RTSSI_FAIL_AS(error, status, &cause);
    }
    *table = made;
    return RTSS_OK;
}

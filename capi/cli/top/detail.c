/* SPDX-License-Identifier: BSD-3-Clause */
#include "top/detail.h"

#include <inttypes.h>
#include <stdio.h>

#include "format/tables.h"
#include "top/screen.h"

/* We rest for this many times as long as a table took, so that each costs 2% of a core at most. */
#define REST 49
#define WAIT_NS (50 * RTSSI_MS)
#define CHART_LABEL 22
#define THREAD_LINES 6

/* Returns the table that has been replaced, or NULL. */
static rtss_table *refresh(kept_table *kept, rtss_source *source, const char *name)
{
    int64_t start_ns = rtssi_clock(CLOCK_MONOTONIC);
    if (start_ns < kept->due_ns)
        return NULL;
    rtss_table_options options = RTSS_TABLE_OPTIONS_INIT;
    options.wait_ns = WAIT_NS;
    rtss_table *made;
    kept->error = (rtss_error)RTSS_ERROR_INIT;
    rtss_status status = rtss_read_table(source, name, &options, &made, &kept->error);
    int64_t end_ns = rtssi_clock(CLOCK_MONOTONIC);
    kept->due_ns = end_ns + REST * (end_ns - start_ns);
    if (status != RTSS_OK)
        return NULL;
    rtss_table *replaced = kept->table;
    kept->table = made;
    return replaced;
}

void detail_refresh(detail_view *view)
{
    rtss_table *replaced = refresh(&view->census, view->process->source, "heap");
    if (view->first_census)
        rtss_table_free(replaced);
    else
        view->first_census = replaced;
    rtss_table_free(refresh(&view->threads, view->process->source, "stacks"));
}

static void draw_summary(screen *s, const watched *w)
{
    char buffer[2000];
    rtssi_text text = RTSSI_TEXT(buffer);
    rtssi_format_summary(
        &text,
        &(rtssi_sample){.stats = &w->stats, .runtime_version = rtss_runtime_version(w->source)});
    /* The last line is about the time in GC, for which this screen has a chart. */
    for (const char *line = buffer, *end; (end = strchr(line, '\n')) && end[1]; line = end + 1)
        screen_line(s, PLAIN, "%.*s", (int)(end - line), line);
}

static void draw_charts(screen *s, const watched *w, int64_t interval_ns)
{
    static const struct {
        figure which;
        const char *title;
    } charts[] = {{HEAP, "Heap"},
                  {LIVE, "Live"},
                  {ALLOCATION, "Alloc/s"},
                  {GC_SHARE, "GC%"},
                  {PAUSE, "Pause"}};
    size_t count = RTSSI_MIN(RTSSI_MAX(s->columns, CHART_LABEL + 1) - CHART_LABEL, HISTORY);
    screen_line(s, HEADING, "%-*sThe last %s", CHART_LABEL, "History",
                rtssi_cell_time((double)count * (double)interval_ns).text);
    for (size_t i = 0; i < RTSSI_COUNT(charts); i++) {
        double values[HISTORY];
        char buffer[4 * HISTORY] = "";
        rtssi_text chart = RTSSI_TEXT(buffer);
        watched_history(w, charts[i].which, values, count);
        screen_add_sparkline(s, &chart, values, count);
        screen_line(s, PLAIN, "%-9s%11s  %s", charts[i].title, w->cells[charts[i].which].text,
                    buffer);
    }
}

/* Blank where the change is within the errors of the two samples. */
static rtssi_cell growth_of(const rtss_table *first, const rtss_table *now, size_t row)
{
    double growth = (double)rtssi_number_in(now, "bytes", row);
    double error = (double)rtssi_number_in(now, "error_bytes", row);
    for (size_t i = 0; i < rtss_table_row_count(first); i++) {
        if (strcmp(rtssi_text_in(first, "name", i), rtssi_text_in(now, "name", row)) == 0 &&
            strcmp(rtssi_text_in(first, "applies", i), rtssi_text_in(now, "applies", row)) == 0 &&
            strcmp(rtssi_text_in(first, "space", i), rtssi_text_in(now, "space", row)) == 0) {
            growth -= (double)rtssi_number_in(first, "bytes", i);
            error += (double)rtssi_number_in(first, "error_bytes", i);
            break;
        }
    }
    rtssi_cell cell = {""};
    double size = growth < 0 ? -growth : growth;
    if (first && size > error)
        (void)snprintf(cell.text, sizeof cell.text, "%c%.20s", growth < 0 ? '-' : '+',
                       rtssi_cell_bytes(size).text);
    return cell;
}

/* Returns whether there is a table to draw. One that a GC kept from being renewed is still good. */
static bool explain_failure(screen *s, const kept_table *kept)
{
    if (kept->table && (kept->error.status == RTSS_OK || kept->error.status == RTSS_ERR_ABSENT ||
                        kept->error.status == RTSS_ERR_NO_PROCESS))
        return true;
    screen_line(s, PLAIN, "%s", kept->error.message);
    return false;
}

static void draw_census(screen *s, const detail_view *view, size_t lines_to_leave)
{
    const rtss_table *census = view->census.table;
    if (!explain_failure(s, &view->census))
        return;
    bool is_sampled = strcmp(rtssi_text_in(census, "method", 0), "sampled") == 0;
    screen_line(s, HEADING,
                "%9s %10s  In the heap, garbage included%s; growth is since you opened it", "BYTES",
                "GROWTH", is_sampled ? " (estimates)" : "");
    for (size_t row = 0; row < rtss_table_row_count(census) && screen_room(s) > lines_to_leave;
         row++) {

        rtssi_cell growth = growth_of(view->first_census, census, row);
        screen_line(s, growth.text[0] == '+' ? ALARMING : PLAIN, "%9s %10s  %s%s%s",
                    rtssi_cell_bytes((double)rtssi_number_in(census, "bytes", row)).text,
                    growth.text, rtssi_text_in(census, "description", row),
                    *rtssi_text_in(census, "space", row) ? ", " : "",
                    rtssi_text_in(census, "space", row));
    }
}

static void draw_threads(screen *s, const kept_table *kept)
{
    const rtss_table *threads = kept->table;
    if (!explain_failure(s, kept))
        return;
    screen_line(s, HEADING,
                "%9s %10s  Threads, by what they wait for and where; %" PRIu64 " in all", "THREADS",
                "STACKS", rtssi_number_in(threads, "total", 0));
    for (size_t row = 0; row < rtss_table_row_count(threads); row++) {
        const char *alarm = rtssi_number_in(threads, "deadlocked", row)    ? "DEADLOCK "
                            : rtssi_number_in(threads, "holds_up_gc", row) ? "HOLDS UP A GC "
                                                                           : "";
        const char *label = rtssi_text_in(threads, "label", row);
        screen_line(s, *alarm ? ALARMING : PLAIN, "%9" PRIu64 " %10s  %s%s%s%s  %s",
                    rtssi_number_in(threads, "count", row),
                    rtssi_cell_bytes((double)rtssi_number_in(threads, "stack_bytes", row)).text,
                    alarm, rtssi_text_in(threads, "state", row), *label ? " " : "", label,
                    rtssi_text_in(threads, "frames", row));
    }
}

void detail_draw(const detail_view *view, int64_t interval_ns, bool can_go_back)
{
    const watched *w = view->process;
    screen s = screen_begin();
    screen_line(&s, SELECTED, "%d %s", w->pid, w->command);
    if (w->error.status != RTSS_OK)
        screen_line(&s, ALARMING, "These are its last figures, as %s", w->error.message);
    draw_summary(&s, w);
    draw_charts(&s, w, interval_ns);
    size_t thread_rows = rtss_table_row_count(view->threads.table);
    draw_census(&s, view, 1 + RTSSI_MIN(thread_rows, THREAD_LINES - 1));
    draw_threads(&s, &view->threads);
    screen_end(&s, can_go_back ? "q quit  Esc back" : "q quit");
}

void detail_release(detail_view *view)
{
    rtss_table_free(view->census.table);
    rtss_table_free(view->threads.table);
    rtss_table_free(view->first_census);
    *view = (detail_view){0};
}

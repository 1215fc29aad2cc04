/* SPDX-License-Identifier: BSD-3-Clause */
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "linux/listing.h"
#include "linux/pids.h"
#include "source.h"
#include "top/detail.h"
#include "top/list.h"
#include "top/terminal.h"

#define SHORTEST_INTERVAL_NS (50 * RTSSI_MS)

typedef struct session {
    fleet processes;
    list_view list;
    detail_view detail; /* It is shown if it has a process. */
    bool has_list;
    int64_t interval_ns;
} session;

static void draw(session *s)
{
    if (s->detail.process)
        detail_draw(&s->detail, s->interval_ns, s->has_list);
    else
        list_draw(&s->list, &s->processes, s->interval_ns);
}

static void refresh(session *s)
{
    fleet_sample(&s->processes, s->detail.process);
    if (s->has_list)
        fleet_search(&s->processes);
    if (s->detail.process)
        detail_refresh(&s->detail);
}

static void take_key(session *s, int key)
{
    if (!s->detail.process) {
        s->detail.process = list_take_key(&s->list, &s->processes, key);
        if (s->detail.process)
            detail_refresh(&s->detail);
    } else if (key == KEY_BACK && s->has_list) {
        detail_release(&s->detail);
    }
}

static void show_until_told(session *s)
{
    int64_t next_refresh_ns = 0;
    int64_t next_look_ns = 0;
    for (int key = KEY_NONE; key != 'q' && key != KEY_GONE;
         key = terminal_wait(RTSSI_MIN(next_refresh_ns, next_look_ns))) {
        int64_t now_ns = rtssi_clock(CLOCK_MONOTONIC);
        bool is_due = now_ns >= next_refresh_ns;
        if (key != KEY_NONE)
            take_key(s, key);
        if (is_due) {
            refresh(s);
            next_refresh_ns = now_ns + s->interval_ns;
        }
        if (is_due || key != KEY_NONE)
            draw(s);
        if (is_due || now_ns >= next_look_ns)
            next_look_ns = rtssi_clock(CLOCK_MONOTONIC) + fleet_look(&s->processes);
    }
}

static int open_one(const command *cmd, operands given, session *s)
{
    rtss_source *source;
    int status = open_process(cmd, given, &s->processes.options, &source);
    if (status != EXIT_DONE)
        return status;
    char *line = rtssi_read_command(source->identity.pid);
    bool is_added = fleet_add(&s->processes, source, line ? line : "");
    free(line);
    s->detail.process = is_added ? s->processes.members[0] : NULL;
    return is_added ? EXIT_DONE : report_out_of_memory();
}

/* Each process takes a few descriptors. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
}

static int top(const command *cmd, int argc, char **argv)
{
    session s = {.processes = {.options = DEFAULT_SOURCE_OPTIONS},
                 .list = LIST_VIEW_INIT,
                 .interval_ns = RTSSI_SECOND};
    s.processes.options.log = NULL; /* A note would be written over the screen. */
    const option table[] = {
        seconds_option("interval", "The time between screens", &s.interval_ns),
        ghc_layout_option(&s.processes.options),
    };
    operands given = parse_options(cmd, table, RTSSI_COUNT(table), argc, argv);
    s.interval_ns = RTSSI_MAX(s.interval_ns, SHORTEST_INTERVAL_NS);
    s.has_list = given.count == 0;
    if (!terminal_is_usable()) {
        say("top needs a terminal: for a pipe or a file, use `rtsstats watch PID` or `rtsstats ps "
            "--stats`");
        return EXIT_BAD_INPUT;
    }
    rtss_error error = RTSS_ERROR_INIT;
    if (rtssi_check_proc(&error) != RTSS_OK)
        return report_error(&error);
    int status = s.has_list ? EXIT_DONE : open_one(cmd, given, &s);
    if (status == EXIT_DONE) {
        static char
            frame[1 << 16]; /* A screen is sent in one piece, so that it does not flicker. */
        (void)setvbuf(stdout, frame, _IOFBF, sizeof frame);
        allow_many_files();
        terminal_take();
        show_until_told(&s);
        terminal_give_back();
    }
    detail_release(&s.detail);
    fleet_release(&s.processes);
    return status;
}

const command top_command = {
    .name = "top",
    .summary = "Show every readable process on a full screen",
    .help = "Usage: rtsstats top [PID] [OPTION...]\n"
            "\n"
            "Show every process that can be read, or one with its history, heap and threads.\n"
            "No process is paused. The screen is renewed each second, and its last line lists the\n"
            "keys. ~ marks an estimate, and <= or < a bound. LIMIT is live data as a share of the\n"
            "heap's limit, or resident memory as a share of the cgroup's, whichever is more.\n"
            "\n"
            "Examples:\n"
            "  rtsstats top\n"
            "  rtsstats top 4242 --interval 5\n",
    .run = top,
};

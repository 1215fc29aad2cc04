/* SPDX-License-Identifier: BSD-3-Clause */
#include "launch.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "linux/procfs.h"
#include "run/roles.h"
#include "run/signals.h"
#include "source/open.h"
#include "startup.h"
#include "target/live.h"

#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
/* The looks start this close, and grow rarer as a build or a script goes on. */
#define FIRST_GAP_NS RTSSI_MS
#define LONGEST_GAP_NS (50 * RTSSI_MS)
/* A runtime that has not collected by this age has started all the same. */
#define STARTED_NS (100 * RTSSI_MS)
#define MAX_GENERATIONS 32

volatile int launch_is_interrupted;
static volatile sig_atomic_t child;

static void pass_on(int number, siginfo_t *why, void *context)
{
    (void)context;
    launch_is_interrupted = 1;
    if (child > 0 && why->si_code != SI_KERNEL) /* A terminal has sent it to both of us. */
        kill(child, number);
}

int launch_start(char **argv)
{
    void (*inherited)(int) = signal(SIGCHLD, SIG_DFL);
    child = fork();
    if (child < 0) {
        say("cannot start %s: %s", argv[0], strerror(errno));
        return EXIT_CANNOT_RUN;
    }
    if (child == 0) {
        (void)signal(SIGCHLD, inherited);
        restore_process();
        execvp(argv[0], argv);
        int cause = errno;
        say("cannot run %s: %s", argv[0], strerror(cause));
        _exit(cause == ENOENT ? EXIT_NOT_FOUND : EXIT_CANNOT_RUN);
    }
    const int numbers[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    struct sigaction action = {.sa_sigaction = pass_on, .sa_flags = SA_SIGINFO | SA_RESTART};
    for (size_t i = 0; i < RTSSI_COUNT(numbers); i++)
        if (signal(numbers[i], SIG_IGN) != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    return EXIT_DONE;
}

typedef struct search {
    const char *table;
    const rtss_options *options;
    rtss_source *found;
    rtss_error error; /* Why the last program with a runtime could not be opened. */
    int generation, tasks;
} search;

/* A compiler is profiled only if it is the command itself. */
static bool is_tool(int pid)
{
    char name[32];
    char program[PATH_MAX] = "";
    (void)snprintf(name, sizeof name, "/proc/%d/exe", pid);
    if (readlink(name, program, sizeof program - 1) < 0)
        return false;
    role its = role_by_name(NULL, rtssi_file_name(program));
    return its != PROGRAM && role_is_installed(NULL, program) &&
           (its != BUILD_HELPER || pid != child);
}

static bool is_ready(rtss_source *source, const char *table)
{
    const rtssi_table_maker *maker = source->runtime->tables;
    while (maker && maker->name && strcmp(maker->name, table) != 0)
        maker++;
    rtss_stats stats = RTSS_STATS_INIT;
    return maker && maker->name && rtss_read(source, &stats, NULL) == RTSS_OK &&
           (stats.gcs > 0 || rtssi_target_age_ns(source->target) > STARTED_NS);
}

static bool try_process(search *s, int pid)
{
    rtss_error error = RTSS_ERROR_INIT;
    rtss_status status =
        is_tool(pid) ? RTSSI_NOT_HERE
                     : rtssi_open_pid_for(RTSSI_FOR_WATCHING, pid, s->options, &s->found, &error);
    if (status == RTSS_OK && is_ready(s->found, s->table))
        return true;
    if (status != RTSS_OK && status != RTSSI_NOT_HERE && status != RTSS_ERR_NO_PROCESS)
        s->error = error;
    rtss_close(s->found);
    s->found = NULL;
    return false;
}

static bool try_family(search *s, int pid);

static bool try_children(int thread, void *context)
{
    search *s = context;
    char path[32];
    char list[4096];
    (void)snprintf(path, sizeof path, "%d/children", thread);
    char *rest = rtssi_read_text(s->tasks, path, list, sizeof list) ? list : NULL;
    for (long pid; rest && (pid = strtol(rest, &rest, 10)) > 0 && *rest == ' ';)
        if (try_family(s, (int)pid))
            return true;
    return false;
}

static bool try_family(search *s, int pid)
{
    if (try_process(s, pid) || s->generation == MAX_GENERATIONS)
        return s->found != NULL;
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/%d/task", pid);
    int parents = s->tasks;
    s->tasks = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    s->generation++;
    if (s->tasks >= 0) {
        rtssi_any_numbered_entry(s->tasks, try_children, s);
        close(s->tasks);
    }
    s->generation--;
    s->tasks = parents;
    return s->found != NULL;
}

static bool has_ended(void)
{
    siginfo_t end = {0};
    return waitid(P_PID, (id_t)child, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

int launch_find(const char *table, const rtss_options *options, rtss_source **source)
{
    search s = {.table = table, .options = options, .error = RTSS_ERROR_INIT};
    for (int64_t gap_ns = FIRST_GAP_NS; !has_ended() && !try_family(&s, child);
         gap_ns = RTSSI_MIN(gap_ns + gap_ns / 16, LONGEST_GAP_NS))
        rtssi_nap(gap_ns);
    *source = s.found;
    if (s.found)
        return EXIT_DONE;
    if (s.error.status != RTSS_OK)
        return report_error(&s.error);
    say("the command ran no program that can be profiled, or none for long enough: give it more "
        "work");
    return EXIT_NO_STATS;
}

int launch_finish(int status)
{
    siginfo_t end;
    pid_t pid = child;
    waitid(P_PID, (id_t)pid, &end, WEXITED | WNOWAIT);
    child = 0; /* Once it is collected, its pid may be a stranger's. */
    int ended = 0;
    waitpid(pid, &ended, 0);
    return ended == 0 ? status : signals_end_like_command(ended);
}

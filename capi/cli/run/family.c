/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/family.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "linux/pids.h"
#include "source/open.h"

#define EARLY_TRIES 64

struct member {
    pid_t pid;
    rtss_source *source;
    unsigned threads_started;
    bool has_reading, has_exited, has_failed;
    reading last;
};

/* Whether it is one of `names`, perhaps with a version, as in ghc-9.6.2. */
static bool is_among(const char *name, const char *const *names)
{
    for (; names && *names; names++) {
        size_t length = strlen(*names);
        if (strncmp(name, *names, length) == 0 &&
            (name[length] == '\0' || name[length - 1] == '_' ||
             (name[length] == '-' && name[length + 1] <= '9')))
            return true;
    }
    return false;
}

typedef enum role {
    PROGRAM,
    BUILDER,
    RUNNER,
    BUILD_HELPER,
} role;

static role role_of(const char *name)
{
    for (const rtssi_runtime *const *runtime = rtssi_runtimes; *runtime; runtime++) {
        const rtssi_launch *launch = &(*runtime)->launch;
        if (is_among(name, launch->builders))
            return BUILDER;
        if (is_among(name, launch->runners))
            return RUNNER;
        if (is_among(name, launch->build_helpers))
            return BUILD_HELPER;
    }
    return PROGRAM;
}

/* These have a runtime themselves, but are never what the user means if there is another. */
static bool is_wrapper(const char *name)
{
    return role_of(name) == BUILDER || role_of(name) == RUNNER;
}

static bool is_build_tool(const char *name)
{
    return role_of(name) == BUILDER || role_of(name) == BUILD_HELPER;
}

static struct member *find(const family *f, pid_t pid)
{
    for (size_t i = 0; i < f->count; i++)
        if (f->members[i].pid == pid)
            return &f->members[i];
    return NULL;
}

/* A program ends after those that it starts, and after those that build it. So the last counts. */
static void retire(family *f, struct member *member)
{
    if (member->has_reading) {
        f->runtimes++;
        if (!f->has_choice || !is_wrapper(member->last.name) || is_wrapper(f->choice.name))
            f->choice = member->last;
        f->has_choice = true;
    }
    /* The program was never built, and the compiler's totals must not pass for the program's. */
    if (member->has_failed && !f->wanted_name && role_of(member->last.name) == BUILDER &&
        f->has_choice && is_build_tool(f->choice.name)) {
        f->has_choice = false;
        f->has_failed_build = true;
    }
    rtss_close(member->source);
    f->count--;
    memmove(member, member + 1, (size_t)(f->members + f->count - member) * sizeof *member);
}

/* The last part of its first argument. The kernel's own name for it is cut to 15 bytes. */
static void take_name(struct member *member)
{
    char first[4096];
    rtssi_pid_arguments(member->pid, first, sizeof first);
    const char *slash = strrchr(first, '/');
    (void)snprintf(member->last.name, sizeof member->last.name, "%.255s",
                   slash ? slash + 1 : first);
}

void family_exec(family *f, pid_t pid)
{
    struct member *former = find(f, pid);
    if (former)
        retire(f, former);
    struct member *grown = realloc(f->members, (f->count + 1) * sizeof *grown);
    if (!grown)
        return;
    f->members = grown;
    struct member *member = &grown[f->count];
    *member = (struct member){.pid = pid};
    take_name(member);
    if (!f->wanted_name || strcmp(member->last.name, f->wanted_name) == 0)
        f->count++;
}

static bool take_reading(family *f, struct member *member, rtssi_purpose purpose)
{
    rtss_error error = RTSS_ERROR_INIT;
    rtss_stats stats = RTSS_STATS_INIT;
    if (member->source ||
        rtssi_open_pid_for(purpose, member->pid, f->options, &member->source, &error) == RTSS_OK)
        rtss_read(member->source, &stats, &error);
    if (error.status != RTSS_OK) {
        if (error.status != RTSSI_NOT_HERE && error.status != RTSS_ERR_NO_PROCESS)
            f->refusal = error;
        return false;
    }
    const char *version = rtss_runtime_version(member->source);
    (void)snprintf(member->last.version, sizeof member->last.version, "%s", version ? version : "");
    member->last.stats = stats;
    member->has_reading = true;
    return true;
}

/* A runtime whose statistics are gone at its exit must be opened while it runs. */
void family_thread(family *f, pid_t pid)
{
    struct member *member = find(f, pid);
    if (!member || member->threads_started++ >= EARLY_TRIES)
        return;
    for (const rtssi_runtime *const *each = rtssi_runtimes; *each && !member->source; each++) {
        rtss_options options = *f->options;
        bool is_allowed = options.runtime == 0 || options.runtime == (*each)->code;
        options.runtime = (*each)->code;
        if (is_allowed && (*each)->launch.is_opened_early)
            rtssi_open_pid_for(RTSSI_FOR_LISTING, pid, &options, &member->source, NULL);
    }
}

void family_exiting(family *f, pid_t pid, bool is_leader, int status)
{
    /* Usually the leader is the last to go. If it is not, any later thread may be. */
    struct member *member = find(f, pid);
    if (!member || (!is_leader && !member->has_exited))
        return;
    if (!member->has_exited && member->source &&
        member->source->runtime->launch.is_reopened_at_exit) {
        rtss_close(member->source);
        member->source = NULL;
    }
    member->has_exited = true;
    member->has_failed = status != 0;
    if (take_reading(f, member, RTSSI_FOR_LAST_STATE))
        member->last.is_final = rtssi_source_has_shut_down(member->source, WIFEXITED(status));
    if (member->last.is_final || (is_leader && !rtssi_pid_has_several_threads(pid)))
        retire(f, member);
}

bool family_sample(family *f, reading *sample)
{
    for (size_t i = 0; i < f->count; i++) {
        struct member *member = &f->members[i];
        if (!member->has_exited && !is_wrapper(member->last.name) &&
            take_reading(f, member, RTSSI_FOR_WATCHING)) {
            *sample = member->last;
            return true;
        }
    }
    return false;
}

void family_finish(family *f)
{
    /* One that is still running counts only if no other does. */
    while (f->count > 0) {
        struct member *member = &f->members[f->count - 1];
        member->has_reading &= member->has_exited || !f->has_choice;
        retire(f, member);
    }
    free(f->members);
    f->members = NULL;
}

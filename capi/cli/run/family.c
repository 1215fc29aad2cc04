/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/family.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "core/array.h"
#include "core/stats.h"
#include "source/foresee.h"
#include "source/open.h"

#define EARLY_TRIES 64
#define MAX_COMMAND 4096
#define FORK_MARK " (forked)"

struct member {
    pid_t pid;
    rtss_source *source;
    unsigned threads_started;
    bool has_exited;
    bool is_installed;  /* Its file lies among a runtime's tools. */
    bool is_own_copy;   /* It is a fork, and had `first_gcs` collections when it was made. */
    bool shares_memory; /* It is a fork, and its figures are its parent's. */
    uint64_t first_gcs;
    result so_far;
};

static struct member *find(const family *f, pid_t pid)
{
    for (size_t i = 0; i < f->count; i++)
        if (f->members[i].pid == pid)
            return &f->members[i];
    return NULL;
}

/* Any program may forbid us to look into it, and a forced layout is tried on any. */
static bool is_sign_of_a_runtime(const family *f, const rtss_error *refusal)
{
    return refusal->status != RTSS_OK && refusal->status != RTSS_ERR_PERMISSION &&
           !f->options->ghc_layout;
}

/* A tool's name counts only if the process has acted as that tool, or is installed as one. */
static role role_of(const family *f, const struct member *member)
{
    const result *process = &member->so_far;
    role named = role_by_name(process->runtime, process->totals.name);
    bool is_proved = process->has_started_others || (named == BUILD_HELPER && member->is_installed);
    return is_proved && !f->results->wanted_name ? named : PROGRAM;
}

/* Most forks only prepare an exec, and hold nothing but a copy of their parent's figures. */
static bool is_idle_fork(const struct member *member)
{
    const result *fork = &member->so_far;
    if (!fork->is_fork || fork->ending == LEFT_RUNNING)
        return false;
    if (member->shares_memory)
        return true;
    return member->is_own_copy ? fork->totals.stats.gcs <= member->first_gcs
                               : !fork->totals.is_final;
}

static void hand_over(family *f, struct member *member)
{
    result *ended = &member->so_far;
    if (is_idle_fork(member))
        return;
    ended->has_started_others |= ended->ending == REPLACED;
    ended->role = role_of(f, member);
    if (ended->runtime || is_sign_of_a_runtime(f, &ended->refusal))
        results_add(f->results, ended);
    else if (ended->ending == LEFT_RUNNING || ended->refusal.status == RTSS_ERR_PERMISSION)
        results_add_unseen(f->results, ended->totals.name);
}

static void retire(family *f, struct member *member, ending how)
{
    member->so_far.ending = member->has_exited ? EXITED : how;
    hand_over(f, member);
    rtss_close(member->source);
    free(member->so_far.command);
    f->count--;
    memmove(member, member + 1, (size_t)(f->members + f->count - member) * sizeof *member);
}

/* The name is the last part of the first argument. The kernel's own is cut to 15 bytes. */
static void take_name_and_command(struct member *member)
{
    char words[MAX_COMMAND + sizeof FORK_MARK];
    size_t length = rtssi_pid_arguments(member->pid, words, MAX_COMMAND);
    const char *slash = strrchr(words, '/');
    (void)snprintf(member->so_far.totals.name, sizeof member->so_far.totals.name, "%.255s",
                   slash ? slash + 1 : words);
    for (size_t i = 0; i < length; i++)
        if (words[i] == '\0')
            words[i] = ' ';
    if (member->so_far.is_fork)
        memcpy(words + length, FORK_MARK, sizeof FORK_MARK);
    member->so_far.command = strdup(words);
}

/* NULL if the process is of no interest. */
static struct member *admit(family *f, pid_t pid, bool is_fork)
{
    struct member member = {.pid = pid, .so_far.is_fork = is_fork};
    member.so_far.totals.serial = ++f->admitted;
    rtssi_stats_reset(&member.so_far.totals.stats);
    RTSSI_SET(&member.so_far.totals.stats, pid, (uint64_t)pid);
    take_name_and_command(&member);
    const char *wanted = f->results->wanted_name;
    if (!wanted || strcmp(member.so_far.totals.name, wanted) == 0) {
        if (member.so_far.command && RTSSI_RESERVE(f->members, f->capacity, f->count + 1)) {
            f->members[f->count] = member;
            return &f->members[f->count++];
        }
        f->results->lacked_memory = true;
    }
    free(member.so_far.command);
    return NULL;
}

static void tell_ancestors(const family *f, pid_t pid)
{
    while (pid != f->root && (pid = rtssi_pid_parent(pid)) > 1) {
        struct member *ancestor = find(f, pid);
        if (ancestor)
            ancestor->so_far.has_started_others = true;
    }
}

static void note_runtime(const family *f, struct member *member, const rtssi_runtime *runtime)
{
    if (!runtime || runtime == member->so_far.runtime)
        return;
    member->so_far.runtime = runtime;
    RTSSI_SET(&member->so_far.totals.stats, runtime, runtime->code);
    if (!member->so_far.is_fork)
        tell_ancestors(f, member->pid);
}

static void note_folder(struct member *member)
{
    if (role_by_name(member->so_far.runtime, member->so_far.totals.name) == PROGRAM)
        return;
    char path[PATH_MAX];
    rtssi_pid_program_path(member->pid, path, sizeof path);
    member->is_installed = role_is_installed(member->so_far.runtime, path);
}

static const rtssi_runtime *runtime_in_program(family *f, pid_t pid)
{
    rtssi_program_id id;
    if (!rtssi_pid_program(pid, &id))
        return NULL;
    for (size_t i = 0; i < RTSSI_MIN(f->searches, KNOWN_PROGRAMS); i++)
        if (memcmp(&f->known[i].id, &id, sizeof id) == 0)
            return f->known[i].runtime;
    const rtssi_runtime *runtime = rtssi_runtime_in_program(pid, f->options);
    f->known[f->searches++ % KNOWN_PROGRAMS] = (struct known_program){id, runtime};
    return runtime;
}

void family_exec(family *f, pid_t pid)
{
    struct member *former = find(f, pid);
    if (former)
        retire(f, former, REPLACED);
    struct member *member = admit(f, pid, false);
    if (!member)
        return;
    /* If it calls exec in its turn, we hear of that only when its memory has gone. */
    if (f->results->judges_each)
        note_runtime(f, member, runtime_in_program(f, pid));
    note_folder(member);
}

static void close_source(struct member *member)
{
    rtss_close(member->source);
    member->source = NULL;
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
            f->results->refusal = member->so_far.refusal = error;
        return false;
    }
    reading *last = &member->so_far.totals;
    const char *version = rtss_runtime_version(member->source);
    (void)snprintf(last->version, sizeof last->version, "%s", version ? version : "");
    last->stats = stats;
    note_runtime(f, member, member->source->runtime);
    member->so_far.was_read = true;
    return true;
}

void family_fork(family *f, pid_t pid)
{
    struct member *member = find(f, pid) ? NULL : admit(f, pid, true);
    const struct member *parent = member ? find(f, rtssi_pid_parent(pid)) : NULL;
    if (!parent)
        return;
    /* A fork of a tool is that tool. */
    member->so_far.has_started_others = role_of(f, parent) != PROGRAM;
    if (!parent->so_far.runtime || member->so_far.has_started_others)
        return;
    member->is_own_copy = take_reading(f, member, RTSSI_FOR_WATCHING);
    member->first_gcs = member->so_far.totals.stats.gcs;
    /* A recorder moves to memory of its own as soon as the child runs. */
    close_source(member);
}

void family_vfork(family *f, pid_t pid)
{
    struct member *member = find(f, pid);
    if (!member && rtssi_pid_is_open_to_us(pid)) /* It has not ended already. */
        member = admit(f, pid, true);
    if (member)
        member->shares_memory = true;
}

static void open_as(const family *f, struct member *member, const rtssi_runtime *runtime)
{
    rtss_options options = *f->options;
    if (member->source || (options.runtime != 0 && options.runtime != runtime->code))
        return;
    options.runtime = runtime->code;
    if (rtssi_open_pid_for(RTSSI_FOR_LISTING, member->pid, &options, &member->source, NULL) ==
        RTSS_OK)
        note_runtime(f, member, member->source->runtime);
}

/* A runtime whose statistics are gone at its exit must be opened while it runs. */
void family_thread(family *f, pid_t pid)
{
    struct member *member = find(f, pid);
    if (!member || member->threads_started++ >= EARLY_TRIES)
        return;
    for (const rtssi_runtime *const *each = rtssi_runtimes; *each; each++)
        if ((*each)->launch.is_opened_early)
            open_as(f, member, *each);
}

void family_survey(family *f)
{
    for (size_t i = 0; i < f->count; i++) {
        struct member *member = &f->members[i];
        if (member->is_own_copy && !member->has_exited)
            take_reading(f, member, RTSSI_FOR_WATCHING);
        for (const rtssi_runtime *const *each = rtssi_runtimes; *each; each++)
            if (!member->so_far.runtime && !member->so_far.is_fork &&
                !(*each)->launch.is_in_program)
                open_as(f, member, *each);
    }
}

void family_exiting(family *f, pid_t pid, bool is_leader, int status)
{
    /* Usually the leader is the last to go. If it is not, any later thread may be. */
    struct member *member = find(f, pid);
    if (!member || (!is_leader && !member->has_exited))
        return;
    if (!member->has_exited && member->source &&
        member->source->runtime->launch.is_reopened_at_exit)
        close_source(member);
    member->has_exited = true;
    member->so_far.status = status;
    reading *totals = &member->so_far.totals;
    if (take_reading(f, member, RTSSI_FOR_LAST_STATE))
        totals->is_final = rtssi_source_has_shut_down(member->source, WIFEXITED(status));
    if (totals->is_final || (is_leader && !rtssi_pid_has_several_threads(pid)))
        retire(f, member, EXITED);
}

/* A process may export a recorder after it has been opened, and that is then the one to read. */
static void seek_preferred_runtime(const family *f, struct member *member)
{
    rtss_source *former = member->source;
    if (!former || !former->runtime->launch.is_often_a_wrapper)
        return;
    member->source = NULL;
    for (const rtssi_runtime *const *each = rtssi_runtimes; *each != former->runtime; each++)
        if (!(*each)->launch.is_in_program)
            open_as(f, member, *each);
    if (member->source)
        rtss_close(former);
    else
        member->source = former;
}

/* A tool has not proved itself when it starts, so for the samples its folder is enough. */
static bool is_worth_recording(const family *f, const struct member *member)
{
    const result *so_far = &member->so_far;
    role named = role_by_name(so_far->runtime, so_far->totals.name);
    if (so_far->is_fork)
        return false;
    if (named == PROGRAM || f->results->wanted_name)
        return true;
    if (named == BUILD_HELPER && member->pid == f->root)
        return true;
    return !member->is_installed && !so_far->has_started_others;
}

bool family_sample(family *f, reading *sample)
{
    bool has_sample = false;
    for (size_t i = 0; i < f->count; i++) {
        struct member *member = &f->members[i];
        const result *so_far = &member->so_far;
        if (!is_worth_recording(f, member))
            continue;
        if (!member->has_exited)
            seek_preferred_runtime(f, member);
        if (member->has_exited || !take_reading(f, member, RTSSI_FOR_WATCHING)) {
            /* One failed read must not hand the recording to a younger process. */
            if (so_far->was_read)
                break;
            continue;
        }
        bool may_be_wrapper = so_far->runtime->launch.is_often_a_wrapper;
        if (may_be_wrapper && (has_sample || f->results->has_other_than_wrappers))
            continue;
        *sample = so_far->totals;
        has_sample = true;
        if (!may_be_wrapper)
            break;
    }
    return has_sample;
}

void family_finish(family *f, bool was_traced)
{
    while (f->count > 0) {
        struct member *member = &f->members[f->count - 1];
        if (was_traced && f->results->judges_each && !member->has_exited)
            take_reading(f, member, RTSSI_FOR_LAST_STATE);
        retire(f, member, was_traced ? LEFT_RUNNING : UNTRACED);
    }
    free(f->members);
    f->members = NULL;
    results_settle(f->results);
}

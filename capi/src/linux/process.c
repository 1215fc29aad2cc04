/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "linux/permission.h"
#include "linux/pids.h"

/* Columns of /proc/PID/stat, numbered as in proc(5). */
enum {
    STAT_STATE = 3,
    STAT_FLAGS = 9,
    STAT_START_TIME = 22,
    STAT_START_CODE = 26,
    STAT_START_STACK = 28,
    STAT_ARG_START = 48,
};
#define STAT_SIZE 1280
#define PF_KTHREAD 0x00200000 /* From linux/sched.h. */

rtssi_proc_path rtssi_process_path(const rtssi_process *process, const char *name)
{
    rtssi_proc_path path;
    if (process->thread == process->pid)
        (void)snprintf(path.text, sizeof path.text, "%s", name);
    else
        (void)snprintf(path.text, sizeof path.text, "task/%d/%s", process->thread, name);
    return path;
}

bool rtssi_process_text(const rtssi_process *process, const char *name, char *text, size_t capacity)
{
    rtssi_proc_path path = rtssi_process_path(process, name);
    return rtssi_read_text(process->directory, path.text, text, capacity);
}

rtssi_proc_value rtssi_process_value(const rtssi_process *process, const char *name,
                                     const char *key)
{
    rtssi_proc_path path = rtssi_process_path(process, name);
    return rtssi_read_value(process->directory, path.text, key);
}

static rtss_status fail_for_permission(const rtssi_process *process, int cause, rtss_error *error)
{
    rtssi_proc_path status = rtssi_process_path(process, "status");
    rtssi_proc_path maps = rtssi_process_path(process, "maps");
    /* process_vm_readv fails with EPERM, and opening a file with EACCES. */
    return RTSSI_FAIL(
        error, RTSS_ERR_PERMISSION, "permission denied for process %d; %s", process->pid,
        rtssi_explain_refusal(process->directory, status.text, maps.text, cause == EPERM));
}

rtss_status rtssi_process_fail(const rtssi_process *process, int cause, const char *action,
                               rtss_error *error)
{
    if (cause == ESRCH || cause == ENOENT)
        return RTSSI_FAIL(error, RTSS_ERR_NO_PROCESS,
                          "process %d has ended or now runs another program: look up its pid again",
                          process->pid);
    if (cause == EACCES || cause == EPERM)
        return fail_for_permission(process, cause, error);
    return RTSSI_FAIL_OS(error, RTSS_ERR_SYSTEM, cause, "cannot %s of process %d: %s", action,
                         process->pid, strerror(cause));
}

/* The name in column 2 may hold spaces and parentheses, so count from its end. */
static const char *stat_column(const char *stat, int column)
{
    return rtssi_skip_words(strrchr(stat, ')'), column - 2);
}

static uint64_t stat_number(const char *stat, int column)
{
    uint64_t number;
    return rtssi_parse_number(stat_column(stat, column), 10, &number) ? number : 0;
}

static bool stat_is_zombie(const char *stat)
{
    const char *state = stat_column(stat, STAT_STATE);
    return state && (*state == 'Z' || *state == 'X');
}

/* To a reader without permission, the kernel gives 1 for the code and 0 for the stack. */
static bool stat_hides_addresses(const char *stat)
{
    return stat_number(stat, STAT_START_CODE) == 1;
}

static int open_maps(const rtssi_process *process)
{
    rtssi_proc_path path = rtssi_process_path(process, "maps");
    return openat(process->directory, path.text, O_RDONLY | O_CLOEXEC);
}

/* Maps come out empty once the address space that they were opened on has been replaced or freed.
 */
static bool maps_are_live(int maps)
{
    char byte;
    ssize_t got = pread(maps, &byte, 1, 0);
    if (got == 0)
        errno = ESRCH;
    return got == 1;
}

/* An exec almost always moves the stack. */
static bool has_same_stack(const rtssi_process *process)
{
    char stat[STAT_SIZE];
    return rtssi_process_text(process, "stat", stat, sizeof stat) &&
           (stat_hides_addresses(stat) ||
            stat_number(stat, STAT_START_STACK) == process->stack_start);
}

static bool try_thread(int thread, void *context)
{
    rtssi_process *process = context;
    if (thread == process->pid || thread == process->thread)
        return false;
    rtssi_process other = *process;
    other.thread = thread;
    other.maps = open_maps(&other);
    if (other.maps < 0)
        return false;
    bool is_being_opened = process->maps < 0;
    bool usable = maps_are_live(other.maps) && (is_being_opened || has_same_stack(&other));
    int spare = usable ? process->maps : other.maps;
    if (spare >= 0)
        close(spare);
    if (usable)
        *process = other;
    return usable;
}

bool rtssi_process_change_thread(rtssi_process *process)
{
    /* An exec makes its caller the leader, so under a living leader no other thread will do. */
    char stat[STAT_SIZE];
    if (!rtssi_read_text(process->directory, "stat", stat, sizeof stat) || !stat_is_zombie(stat))
        return false;
    int tasks = openat(process->directory, "task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (tasks < 0)
        return false;
    bool changed = rtssi_any_numbered_entry(tasks, try_thread, process);
    close(tasks);
    return changed;
}

rtss_status rtssi_process_check(rtssi_process *process, rtss_error *error)
{
    if (maps_are_live(process->maps))
        return RTSS_OK;
    int cause = errno;
    if (process->thread != process->pid && rtssi_process_change_thread(process))
        return RTSS_OK;
    return rtssi_process_fail(process, cause, "read the maps", error);
}

rtss_status rtssi_process_check_closely(rtssi_process *process, rtss_error *error)
{
    if (!has_same_stack(process))
        return rtssi_process_change_thread(process)
                   ? RTSS_OK
                   : rtssi_process_fail(process, ESRCH, "read the status", error);
    return rtssi_process_check(process, error);
}

bool rtssi_process_is_asleep(const rtssi_process *process)
{
    char stat[STAT_SIZE] = "";
    rtssi_read_text(process->directory, "stat", stat, sizeof stat);
    const char *state = stat_column(stat, STAT_STATE);
    return state && *state == 'S';
}

uint64_t rtssi_process_inner_pid(const rtssi_process *process)
{
    uint64_t pid = (uint64_t)process->pid;
    rtssi_proc_value pids = rtssi_process_value(process, "status", "NStgid:");
    for (const char *word = pids.text; word; word = rtssi_skip_words(word, 1)) {
        uint64_t inner;
        if (rtssi_parse_number(word, 10, &inner))
            pid = inner;
    }
    return pid;
}

static rtss_status open_directory(rtssi_process *process, pid_t pid, rtss_error *error)
{
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/%d", pid);
    process->pid = process->thread = pid;
    process->directory = open(path, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (process->directory >= 0)
        return RTSS_OK;
    if (errno != ENOENT && errno != ESRCH)
        return rtssi_process_fail(process, errno, "open the /proc entry", error);
    if (getsid(pid) >= 0 && access(path, F_OK) != 0)
        return RTSSI_FAIL(error, RTSS_ERR_PERMISSION,
                          "/proc hides process %d (hidepid): run as its user, or with sudo", pid);
    return RTSSI_FAIL(error, RTSS_ERR_NO_PROCESS,
                      "there is no process %d: check the pid, which differs inside a container",
                      pid);
}

static rtss_status open_leader(rtssi_process *process, pid_t pid, rtss_error *error)
{
    rtss_status status = open_directory(process, pid, error);
    if (status != RTSS_OK)
        return status;
    uint64_t leader;
    rtssi_proc_value group = rtssi_process_value(process, "status", "Tgid:");
    if (!rtssi_parse_number(group.text, 10, &leader) || (pid_t)leader == pid)
        return RTSS_OK;
    close(process->directory);
    return open_directory(process, (pid_t)leader, error);
}

static void take_name(rtssi_process *process, const char *stat)
{
    const char *name = strchr(stat, '(');
    const char *end = strrchr(stat, ')');
    for (size_t i = 0; name && end && ++name < end && i + 1 < sizeof process->name; i++)
        process->name[i] = (char)(*name >= ' ' && *name <= '~' ? *name : '?');
}

static rtss_status open_address_space(rtssi_process *process, rtss_error *error)
{
    char stat[STAT_SIZE];
    if (!rtssi_process_text(process, "stat", stat, sizeof stat))
        return rtssi_process_fail(process, errno, "read the status", error);
    take_name(process, stat);
    process->start_ns =
        (int64_t)stat_number(stat, STAT_START_TIME) * (RTSSI_SECOND / sysconf(_SC_CLK_TCK));
    if (stat_number(stat, STAT_FLAGS) & PF_KTHREAD)
        return RTSSI_FAIL(error, RTSS_ERR_NO_STATS,
                          "process %d (%s) is a kernel thread and has no runtime: check the pid",
                          process->pid, process->name);

    if (!stat_is_zombie(stat))
        process->maps = open_maps(process);
    else if (!rtssi_process_change_thread(process))
        return RTSSI_FAIL(error, RTSS_ERR_NO_PROCESS,
                          "process %d (%s) has ended and is a zombie: read it while it runs",
                          process->pid, process->name);

    /* Read again, so that the addresses are no older than the address space. */
    if (process->maps < 0 || !rtssi_process_text(process, "stat", stat, sizeof stat))
        return rtssi_process_fail(process, errno, "read the maps", error);
    process->stack_start = stat_number(stat, STAT_START_STACK);
    process->arguments_start = stat_number(stat, STAT_ARG_START);
    return rtssi_process_check(process, error);
}

rtss_status rtssi_process_open(rtssi_process *process, pid_t pid, rtss_error *error)
{
    *process = RTSSI_PROCESS_NONE;
    rtss_status status = rtssi_check_proc(error);
    if (status == RTSS_OK)
        status = open_leader(process, pid, error);
    if (status == RTSS_OK)
        status = open_address_space(process, error);
    if (status != RTSS_OK)
        rtssi_process_close(process);
    return status;
}

void rtssi_process_close(rtssi_process *process)
{
    if (process->maps >= 0)
        close(process->maps);
    if (process->directory >= 0)
        close(process->directory);
    process->maps = process->directory = -1;
}

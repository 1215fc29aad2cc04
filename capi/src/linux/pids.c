/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/pids.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "linux/procfs.h"

/* System calls take pids from our namespace, and /proc from that of whoever mounted it. */
rtss_status rtssi_check_proc(rtss_error *error)
{
    char link[16] = "";
    uint64_t pid;
    if (readlink("/proc/self", link, sizeof link - 1) > 0 && rtssi_parse_number(link, 10, &pid) &&
        pid == (uint64_t)getpid())
        return RTSS_OK;
    return RTSSI_FAIL(error, RTSS_ERR_SYSTEM,
                      "/proc is missing or belongs to another pid namespace: "
                      "mount it with `mount -t proc proc /proc`");
}

static rtssi_proc_path path_of(pid_t pid, const char *name)
{
    rtssi_proc_path path;
    (void)snprintf(path.text, sizeof path.text, "/proc/%d/%s", pid, name);
    return path;
}

size_t rtssi_pid_arguments(pid_t pid, char *text, size_t capacity)
{
    rtssi_proc_path path = path_of(pid, "cmdline");
    memset(text, 0, capacity);
    rtssi_read_text(AT_FDCWD, path.text, text, capacity);
    size_t length = capacity;
    while (length > 0 && text[length - 1] == '\0')
        length--;
    return length;
}

bool rtssi_pid_is_open_to_us(pid_t pid)
{
    char link[1];
    rtssi_proc_path path = path_of(pid, "exe");
    return readlink(path.text, link, sizeof link) > 0;
}

bool rtssi_pid_program(pid_t pid, rtssi_program_id *id)
{
    struct stat file;
    rtssi_proc_path path = path_of(pid, "exe");
    if (stat(path.text, &file) != 0)
        return false;
    *id = (rtssi_program_id){file.st_dev, file.st_ino,
                             file.st_ctim.tv_sec * RTSSI_SECOND + file.st_ctim.tv_nsec};
    return true;
}

void rtssi_pid_program_path(pid_t pid, char *path, size_t capacity)
{
    rtssi_proc_path link = path_of(pid, "exe");
    ssize_t length = readlink(link.text, path, capacity - 1);
    path[RTSSI_MAX(length, 0)] = '\0';
}

/* 0 if the process has gone. */
static uint64_t status_number(pid_t pid, const char *key)
{
    rtssi_proc_path path = path_of(pid, "status");
    return rtssi_read_number(path.text, key, 10);
}

pid_t rtssi_pid_parent(pid_t pid)
{
    return (pid_t)status_number(pid, "PPid:");
}

bool rtssi_pid_has_several_threads(pid_t pid)
{
    return status_number(pid, "Threads:") > 1;
}

bool rtssi_pid_is_stopped(pid_t pid)
{
    char text[512] = "";
    rtssi_proc_path path = path_of(pid, "stat");
    rtssi_read_text(AT_FDCWD, path.text, text, sizeof text);
    const char *after_name = strrchr(text, ')');
    return after_name && after_name[1] && (after_name[2] == 'T' || after_name[2] == 't');
}

bool rtssi_pid_has_pending(pid_t pid, int signal_number)
{
    rtssi_proc_path path = path_of(pid, "status");
    return rtssi_read_number(path.text, "ShdPnd:", 16) >> (signal_number - 1) & 1;
}

pid_t rtssi_pid_of_thread(pid_t thread)
{
    pid_t pid = (pid_t)status_number(thread, "Tgid:");
    return pid != 0 ? pid : thread;
}

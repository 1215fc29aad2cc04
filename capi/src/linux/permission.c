/* SPDX-License-Identifier: BSD-3-Clause */
/* The rules are those of "Ptrace access mode checking" in ptrace(2). */
#include "linux/permission.h"

#include <fcntl.h>
#include <unistd.h>

#include "linux/procfs.h"

#define STATUS_SIZE 4096
#define CAP_SYS_PTRACE_BIT (UINT64_C(1) << 19)
#define SECCOMP_FILTERED 2
#define YAMA_FORBIDS_ALL 3

static uint64_t status_number(const char *status, const char *key, int base)
{
    uint64_t number;
    return rtssi_parse_number(rtssi_text_after(status, key), base, &number) ? number : 0;
}

/* Whether the real, effective and saved ids on a line all equal ours. */
static bool ids_match(const char *status, const char *key, uint64_t ours)
{
    for (int i = 0; i < 3; i++) {
        uint64_t id;
        if (rtssi_parse_number(rtssi_skip_words(rtssi_text_after(status, key), i), 10, &id) &&
            id != ours)
            return false;
    }
    return true;
}

static uint64_t yama_scope(void)
{
    char text[16];
    if (!rtssi_read_text(AT_FDCWD, "/proc/sys/kernel/yama/ptrace_scope", text, sizeof text))
        return 0;
    return status_number(text, "", 10);
}

static const char *find_cause(const rtssi_process *process)
{
    char ours[STATUS_SIZE] = "";
    char theirs[STATUS_SIZE] = "";
    rtssi_read_text(AT_FDCWD, "/proc/self/status", ours, sizeof ours);
    rtssi_process_text(process, "status", theirs, sizeof theirs);
    bool capable = status_number(ours, "CapEff:", 16) & CAP_SYS_PTRACE_BIT;
    char byte[2];
    bool may_see_maps = rtssi_process_text(process, "maps", byte, sizeof byte);
    uint64_t yama = yama_scope();

    if (!capable && !may_see_maps) {
        if (geteuid() == 0)
            return "root lacks CAP_SYS_PTRACE here, as in a container: run as the process's "
                   "user, or start the container with --cap-add SYS_PTRACE";
        if (!ids_match(theirs, "Uid:", getuid()) || !ids_match(theirs, "Gid:", getgid()))
            return "it belongs to another user or group: run as that user, or with sudo";
        return "it is not dumpable, or has capabilities that you lack: run with sudo";
    }
    if (may_see_maps && yama >= YAMA_FORBIDS_ALL)
        return "Yama forbids reading any process's memory until the next boot: "
               "lower kernel.yama.ptrace_scope and reboot";
    if (may_see_maps && yama > 0 && !capable)
        return "Yama limits which processes you may read: run with sudo (in a container, with "
               "--cap-add SYS_PTRACE), or set kernel.yama.ptrace_scope to 0";
    if (may_see_maps && status_number(ours, "Seccomp:", 10) == SECCOMP_FILTERED)
        return "a seccomp filter blocks process_vm_readv, as in a container: "
               "start the container with --cap-add SYS_PTRACE";
    return "a security module or a user namespace protects it: "
           "run with sudo on the host, and see the audit log";
}

rtss_status rtssi_explain_refusal(const rtssi_process *process, rtss_error *error)
{
    return RTSSI_FAIL(error, RTSS_ERR_PERMISSION, "permission denied for process %d; %s",
                      process->pid, find_cause(process));
}

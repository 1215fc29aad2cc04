/* SPDX-License-Identifier: BSD-3-Clause */
/* The rules are those of "Ptrace access mode checking" in ptrace(2). */
#include "linux/permission.h"

#include <errno.h>
#include <unistd.h>

#define OWN_STATUS "/proc/self/status"
#define CAP_SYS_PTRACE_BIT (UINT64_C(1) << 19)
#define SECCOMP_FILTERED 2
#define YAMA_FORBIDS_ALL 3

/* Whether its real, effective and saved ids all equal ours. */
static bool ids_match(const rtssi_process *process, const char *key, uint64_t ours)
{
    rtssi_proc_value ids = rtssi_process_value(process, "status", key);
    for (int i = 0; i < 3; i++) {
        uint64_t id;
        if (rtssi_parse_number(rtssi_skip_words(ids.text, i), 10, &id) && id != ours)
            return false;
    }
    return true;
}

static const char *find_cause(const rtssi_process *process, bool is_of_memory)
{
    bool capable = rtssi_read_number(OWN_STATUS, "CapEff:", 16) & CAP_SYS_PTRACE_BIT;
    char byte[2];
    bool may_see_maps = rtssi_process_text(process, "maps", byte, sizeof byte);
    uint64_t yama = rtssi_read_number("/proc/sys/kernel/yama/ptrace_scope", "", 10);

    if (!capable && !may_see_maps) {
        if (geteuid() == 0)
            return "root lacks CAP_SYS_PTRACE here, as in a container: run as the process's "
                   "user, or start the container with --cap-add SYS_PTRACE";
        if (!ids_match(process, "Uid:", getuid()) || !ids_match(process, "Gid:", getgid()))
            return "it belongs to another user or group: run as that user, or with sudo";
        return "it is not dumpable, or has capabilities that you lack: run with sudo";
    }
    /* Only its owner may list /proc/PID/fd, whoever may trace it. */
    if (may_see_maps && capable && !is_of_memory && !ids_match(process, "Uid:", geteuid()))
        return "CAP_SYS_PTRACE does not open another user's files: run as that user, or with sudo";
    bool only_memory_is_shut = may_see_maps && is_of_memory;
    if (only_memory_is_shut && yama >= YAMA_FORBIDS_ALL)
        return "Yama forbids reading any process's memory until the next boot: "
               "lower kernel.yama.ptrace_scope and reboot";
    if (only_memory_is_shut && yama > 0 && !capable)
        return "Yama limits which processes you may read: run with sudo (in a container, with "
               "--cap-add SYS_PTRACE), or set kernel.yama.ptrace_scope to 0";
    if (only_memory_is_shut && rtssi_read_number(OWN_STATUS, "Seccomp:", 10) == SECCOMP_FILTERED)
        return "a seccomp filter blocks process_vm_readv, as in a container: "
               "start the container with --cap-add SYS_PTRACE";
    return "a security module or a user namespace protects it: "
           "run with sudo on the host, and see the audit log";
}

rtss_status rtssi_explain_refusal(const rtssi_process *process, int cause, rtss_error *error)
{
    /* process_vm_readv fails with EPERM, and opening a file with EACCES. */
    return RTSSI_FAIL(error, RTSS_ERR_PERMISSION, "permission denied for process %d; %s",
                      process->pid, find_cause(process, cause == EPERM));
}

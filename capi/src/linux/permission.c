/* SPDX-License-Identifier: BSD-3-Clause */
/* The rules are those of "Ptrace access mode checking" in ptrace(2). */
#include "linux/permission.h"

#include <unistd.h>

#include "linux/procfs.h"

#define OWN_STATUS "/proc/self/status"
#define CAP_SYS_PTRACE_BIT (UINT64_C(1) << 19)
#define SECCOMP_FILTERED 2
#define YAMA_FORBIDS_ALL 3

/* Whether its real, effective and saved ids all equal ours. */
static bool ids_match(int directory, const char *status, const char *key, uint64_t ours)
{
    rtssi_proc_value ids = rtssi_read_value(directory, status, key);
    for (int i = 0; i < 3; i++) {
        uint64_t id;
        if (rtssi_parse_number(rtssi_skip_words(ids.text, i), 10, &id) && id != ours)
            return false;
    }
    return true;
}

const char *rtssi_explain_refusal(int directory, const char *status, const char *maps,
                                  bool is_of_memory)
{
    bool capable = rtssi_read_number(OWN_STATUS, "CapEff:", 16) & CAP_SYS_PTRACE_BIT;
    char byte[2];
    bool may_see_maps = rtssi_read_text(directory, maps, byte, sizeof byte);
    uint64_t yama = rtssi_read_number("/proc/sys/kernel/yama/ptrace_scope", "", 10);

    if (!capable && !may_see_maps) {
        if (geteuid() == 0)
            return "root lacks CAP_SYS_PTRACE here, as in a container: run as the process's "
                   "user, or start the container with --cap-add SYS_PTRACE";
        if (!ids_match(directory, status, "Uid:", getuid()) ||
            !ids_match(directory, status, "Gid:", getgid()))
            return "it belongs to another user or group: run as that user, or with sudo";
        return "it is not dumpable, or has capabilities that you lack: run with sudo";
    }
    /* Only its owner may list /proc/PID/fd, whoever may trace it. */
    if (may_see_maps && capable && !is_of_memory &&
        !ids_match(directory, status, "Uid:", geteuid()))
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

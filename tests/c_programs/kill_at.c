/* SPDX-License-Identifier: BSD-3-Clause */

/*
 * kill_at N PID COMMAND...: run the command, and hold it before its Nth system call until the
 * process PID has been killed. Exits with the command's status, or 125 if it had none.
 */
#include <poll.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FAILED = 125
};

static bool kill_and_wait(pid_t pid)
{
    struct pollfd ended = {.fd = (int)syscall(SYS_pidfd_open, pid, 0), .events = POLLIN};
    return ended.fd >= 0 && kill(pid, SIGKILL) == 0 && poll(&ended, 1, -1) == 1;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return FAILED;
    /* One stop follows the exec; then each call stops on its way in and on its way out. */
    long stops = 2 * strtol(argv[1], NULL, 10);
    pid_t victim = (pid_t)strtol(argv[2], NULL, 10);
    pid_t command = fork();
    if (command == 0) {
        if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) == 0)
            execv(argv[3], argv + 3);
        _exit(FAILED);
    }
    int status = -1;
    while (waitpid(command, &status, 0) == command && WIFSTOPPED(status)) {
        if (WSTOPSIG(status) != SIGTRAP || (--stops == 0 && !kill_and_wait(victim)))
            return FAILED;
        ptrace(PTRACE_SYSCALL, command, NULL, NULL);
    }
    return WIFEXITED(status) ? WEXITSTATUS(status) : FAILED;
}

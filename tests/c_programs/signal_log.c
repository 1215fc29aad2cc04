/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Print its pid, and then the number and value of each signal that it gets. With the argument
 * "handler" it catches them, and otherwise takes them with sigwaitinfo, which a tracer cannot see.
 * With "leader" it first makes itself the leader of a process group, as `timeout` does.
 */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static siginfo_t caught;

static void catch_signal(int number, siginfo_t *info, void *context)
{
    (void)number;
    (void)context;
    caught = *info;
}

int main(int argc, char **argv)
{
    const char *way = argc > 1 ? argv[1] : "";
    if (strcmp(way, "leader") == 0)
        setpgid(0, 0);
    sigset_t none;
    sigemptyset(&none);
    struct sigaction action = {.sa_sigaction = catch_signal, .sa_flags = SA_SIGINFO};
    sigfillset(&action.sa_mask);
    sigprocmask(SIG_BLOCK, &action.sa_mask, NULL);
    for (int number = 1; number <= SIGRTMAX; number++)
        sigaction(number, &action, NULL);

    printf("%d\n", getpid());
    while (fflush(stdout) == 0) {
        if (strcmp(way, "handler") == 0)
            sigsuspend(&none);
        else if (sigwaitinfo(&action.sa_mask, &caught) < 0)
            continue;
        printf("%d %d\n", caught.si_signo, caught.si_code == SI_QUEUE ? caught.si_int : 0);
    }
    return 1;
}

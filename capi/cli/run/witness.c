/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/witness.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "linux/pids.h"

#define POLL_MS 20
/* A request is a signal's number, or this. */
#define WATCH_COMMAND 0
/* An answer is the sender's pid, or this. */
#define NOT_RECEIVED (-1)

/* A signal to every process that is named like `run` would look like one to the group. */
static void take_another_name(char **arguments)
{
    static const char name[] = "signal-witness";
    while (arguments[1])
        arguments++;
    char *start = program_invocation_name;
    size_t size = (size_t)(arguments[0] - start) + strlen(arguments[0]);
    memset(start, 0, size);
    (void)snprintf(start, size, "%s", name);
    prctl(PR_SET_NAME, name);
}

static pid_t take_pending(int signal_number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal_number);
    siginfo_t info;
    return sigtimedwait(&one, &info, &(struct timespec){0}) > 0 ? info.si_pid : NOT_RECEIVED;
}

/* A traced process cannot act on either signal until its tracer runs. */
static bool wants_to_go_on(pid_t command)
{
    return !rtssi_pid_is_stopped(command) || rtssi_pid_has_pending(command, SIGCONT) ||
           rtssi_pid_has_pending(command, SIGKILL);
}

static void serve(int socket, pid_t parent, pid_t command)
{
    struct pollfd asker = {.fd = socket, .events = POLLIN};
    int request;
    while (recv(socket, &request, sizeof request, 0) > 0) {
        if (request != WATCH_COMMAND) {
            pid_t sender = take_pending(request);
            send(socket, &sender, sizeof sender, MSG_NOSIGNAL);
        }
        while (request == WATCH_COMMAND && poll(&asker, 1, POLL_MS) == 0)
            if (wants_to_go_on(command))
                kill(parent, SIGCONT);
    }
}

bool witness_start(witness *w, pid_t command, char **arguments)
{
    int ends[2];
    pid_t parent = getpid();
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0 || (w->pid = fork()) < 0)
        return false;
    if (w->pid == 0) {
        close(ends[0]);
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        take_another_name(arguments);
        serve(ends[1], parent, command);
        _exit(0);
    }
    close(ends[1]);
    w->socket = ends[0];
    return true;
}

void witness_end(witness *w)
{
    if (waitpid(w->pid, NULL, WNOHANG) == 0 && kill(w->pid, SIGKILL) == 0)
        waitpid(w->pid, NULL, 0);
    close(w->socket);
}

bool witness_also_got(const witness *w, const siginfo_t *received)
{
    if (send(w->socket, &received->si_signo, sizeof received->si_signo, MSG_NOSIGNAL) < 0)
        return false;
    /* SIGSTOP to the group, and then SIGCONT to `run` alone, leaves the witness stopped. */
    struct pollfd answer = {.fd = w->socket, .events = POLLIN};
    while (poll(&answer, 1, POLL_MS) == 0)
        if (rtssi_pid_is_stopped(w->pid))
            kill(w->pid, SIGCONT);
    pid_t sender;
    if (recv(w->socket, &sender, sizeof sender, 0) <= 0 || sender == NOT_RECEIVED)
        return false;
    /* Real-time signals queue, so only their number matters, and not which of them is which. */
    return sender == received->si_pid || received->si_signo >= SIGRTMIN;
}

void witness_watch_command(const witness *w)
{
    send(w->socket, &(int){WATCH_COMMAND}, sizeof(int), MSG_NOSIGNAL);
}

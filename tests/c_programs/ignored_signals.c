/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Wait in the call that the first argument names, while a child sends signals without end. They are
 * ignored, unless there is a second argument. Print how the call ended.
 */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#define TIMEOUT_MS 200L

static void handle(int signal_number)
{
    (void)signal_number;
}

static long wait_in(const char *call)
{
    if (strcmp(call, "epoll_wait") == 0)
        return epoll_wait(epoll_create1(0), &(struct epoll_event){0}, 1, TIMEOUT_MS);
    if (strcmp(call, "sigtimedwait") == 0)
        return sigtimedwait(&(sigset_t){0}, NULL, &(struct timespec){0, TIMEOUT_MS * 1000000});
    int ends[2];
    struct timeval timeout = {0, TIMEOUT_MS * 1000};
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    setsockopt(ends[0], SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    return recv(ends[0], &(char){0}, 1, 0);
}

int main(int argc, char **argv)
{
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = argc > 2 ? handle : SIG_IGN}, NULL);
    pid_t parent = getpid();
    if (fork() == 0) {
        while (kill(parent, SIGCHLD) == 0 && kill(parent, SIGUSR1) == 0 && getppid() == parent)
            usleep(10000);
        return 0;
    }
    long result = wait_in(argv[1]);
    const char *end = result < 0 && errno == EINTR ? "interrupted" : "timed out";
    sigset_t mask;
    sigprocmask(SIG_BLOCK, NULL, &mask);
    printf("%s, %s\n", end, sigisemptyset(&mask) ? "none blocked" : "some blocked");
    return 0;
}

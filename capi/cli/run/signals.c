/* SPDX-License-Identifier: BSD-3-Clause */
#include "run/signals.h"

#include <limits.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/util.h"

static const struct timespec no_wait = {0};

static sigset_t set_of(int signal_number)
{
    sigset_t one;
    sigemptyset(&one);
    sigaddset(&one, signal_number);
    return one;
}

void signals_block(signal_relay *relay)
{
    sigfillset(&relay->awaited);
    pthread_sigmask(SIG_BLOCK, &relay->awaited, &relay->inherited_mask);
    relay->inherited_ignoring_children = signal(SIGCHLD, SIG_DFL) == SIG_IGN;
}

void signals_restore(const signal_relay *relay)
{
    if (relay->inherited_ignoring_children)
        (void)signal(SIGCHLD, SIG_IGN);
    pthread_sigmask(SIG_SETMASK, &relay->inherited_mask, NULL);
}

bool signals_start(signal_relay *relay, pid_t command, char **arguments)
{
    relay->command = command;
    return witness_start(&relay->witness, command, arguments);
}

void signals_end(signal_relay *relay)
{
    relay->command = 0;
    signals_flush(relay);
    witness_end(&relay->witness);
    relay->awaited = set_of(SIGCHLD);
}

void signals_unblock(const signal_relay *relay)
{
    sigset_t mask = relay->inherited_mask;
    sigaddset(&mask, SIGCHLD);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
}

/*
 * Linux signals a group's members one by one, while it holds the lock of the list of tasks. This
 * call takes that lock, only to find that there is no such process. Once it returns, a signal that
 * was on its way has reached every member.
 */
static void wait_for_group_signals(void)
{
    (void)setpgid(INT_MAX, 0);
}

static bool was_sent_to_group(const signal_relay *relay, const siginfo_t *received)
{
    wait_for_group_signals();
    if (!witness_also_got(&relay->witness, received))
        return false;
    /* A quick repeat may have merged with the first in the witness. So merge the two here too. */
    sigset_t same = set_of(received->si_signo);
    siginfo_t repeat;
    wait_for_group_signals();
    while (received->si_signo < SIGRTMIN && sigtimedwait(&same, &repeat, &no_wait) > 0) {
        witness_also_got(&relay->witness, &repeat);
        wait_for_group_signals();
    }
    return true;
}

static void pass_on(signal_relay *relay, const siginfo_t *received)
{
    int number = received->si_signo;
    if (number == SIGHUP || number == SIGINT || number == SIGQUIT || number == SIGTERM)
        relay->was_asked_to_end = true;
    bool is_about_our_child = number == SIGCHLD && received->si_code > 0;
    if (is_about_our_child || !relay->command)
        return;

    if (was_sent_to_group(relay, received)) {
        /* In our place as the group's leader, the command could not have left the group. */
        if (getpgrp() == getpid() && getpgid(relay->command) == relay->command)
            killpg(relay->command, number);
    } else if (received->si_pid == relay->command) {
        /* It meant its parent, as a server does that says it is ready. */
        if (getppid() > 1)
            kill(getppid(), number);
    } else if (received->si_code == SI_QUEUE) {
        sigqueue(relay->command, number, received->si_value);
    } else if (received->si_pid != relay->witness.pid) {
        kill(relay->command, number);
    }
}

void signals_await(signal_relay *relay, int64_t deadline_ns)
{
    int64_t rest = deadline_ns - rtssi_clock(CLOCK_MONOTONIC);
    struct timespec timeout = rtssi_timespec(RTSSI_MAX(rest, 0));
    siginfo_t received;
    if (sigtimedwait(&relay->awaited, &received, deadline_ns ? &timeout : NULL) > 0)
        pass_on(relay, &received);
}

void signals_flush(signal_relay *relay)
{
    wait_for_group_signals();
    siginfo_t received;
    while (sigtimedwait(&relay->awaited, &received, &no_wait) > 0)
        pass_on(relay, &received);
}

static void take_default_action(int signal_number)
{
    sigset_t one = set_of(signal_number);
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
    pthread_sigmask(SIG_UNBLOCK, &one, NULL);
    pthread_sigmask(SIG_BLOCK, &one, NULL);
}

void signals_stop_with_command(signal_relay *relay, int signal_number)
{
    witness_watch_command(&relay->witness);
    take_default_action(signal_number);
    signals_flush(relay);
}

int signals_end_like_command(int status)
{
    if (WIFEXITED(status))
        return WEXITSTATUS(status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    take_default_action(WTERMSIG(status));
    return 128 + WTERMSIG(status);
}

/* SPDX-License-Identifier: BSD-3-Clause */
#include "top/terminal.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "core/util.h"

/* The alternate screen, with no cursor and no wrapping of long lines; and back. */
#define TAKE "\033[?1049h\033[?25l\033[?7l"
#define GIVE_BACK "\033[m\033[?7h\033[?25h\033[?1049l"

static struct termios usual_mode;
static volatile sig_atomic_t is_taken, must_stop, must_redraw;
static sigset_t waiting_mask;

static void send(const char *text)
{
    ssize_t written = write(STDOUT_FILENO, text, strlen(text));
    (void)written; /* A terminal that has gone needs nothing more. */
}

bool terminal_is_usable(void)
{
    const char *kind = getenv("TERM");
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
}

void terminal_give_back(void)
{
    if (!is_taken)
        return;
    is_taken = 0;
    send(GIVE_BACK);
    tcsetattr(STDIN_FILENO, TCSANOW, &usual_mode);
}

static void enter_mode(void)
{
    /* In the background this stops us until the shell has left its own mode and brought us forward.
     */
    tcdrain(STDIN_FILENO);
    if (!is_taken)
        tcgetattr(STDIN_FILENO, &usual_mode);
    struct termios mode = usual_mode;
    mode.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    mode.c_cc[VMIN] = 1;
    mode.c_cc[VTIME] = 0;
    tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    is_taken = 1;
    send(TAKE);
}

/* The signal's usual action has been restored, and takes place when this returns. */
static void end_by(int signal_number)
{
    terminal_give_back();
    (void)raise(signal_number);
}

static void take_note(int signal_number)
{
    must_stop |= signal_number == SIGTSTP;
    must_redraw = 1;
}

static void handle(int signal_number, void (*handler)(int), int flags)
{
    struct sigaction before;
    if (sigaction(signal_number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(signal_number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags},
                  NULL);
}

void terminal_take(void)
{
    const int ending[] = {SIGHUP,  SIGINT, SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2,
                          SIGABRT, SIGBUS, SIGFPE,  SIGILL,  SIGSEGV, SIGXCPU};
    for (size_t i = 0; i < RTSSI_COUNT(ending); i++)
        handle(ending[i], end_by, (int)SA_RESETHAND);
    /* These come in only while we wait, so that no screen is left half drawn. */
    const int noted[] = {SIGTSTP, SIGCONT, SIGWINCH};
    sigset_t blocked;
    sigemptyset(&blocked);
    for (size_t i = 0; i < RTSSI_COUNT(noted); i++) {
        handle(noted[i], take_note, 0);
        sigaddset(&blocked, noted[i]);
    }
    sigprocmask(SIG_BLOCK, &blocked, &waiting_mask);
    enter_mode();
}

static void stop_until_continued(void)
{
    sigset_t blocked;
    must_stop = 0;
    terminal_give_back();
    handle(SIGTSTP, SIG_DFL, 0);
    (void)raise(SIGTSTP);
    sigprocmask(SIG_SETMASK, &waiting_mask, &blocked);
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    handle(SIGTSTP, take_note, 0);
    enter_mode();
}

void terminal_size(size_t *columns, size_t *lines)
{
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    *columns = size.ws_col ? size.ws_col : 80;
    *lines = size.ws_row ? size.ws_row : 24;
}

/* What has been typed and not yet taken. A terminal sends each key's sequence in one piece. */
static char typed[256];
static size_t typed_count;

static size_t sequence_length(void)
{
    if (typed[0] != '\033' || typed_count < 3 || (typed[1] != '[' && typed[1] != 'O'))
        return 1;
    size_t length = 2;
    while (length + 1 < typed_count && typed[length] < '@')
        length++;
    return length + 1;
}

static int take_key(void)
{
    static const struct {
        const char *sequence;
        int key;
    } keys[] = {{"\033[A", KEY_UP},       {"\033OA", KEY_UP},         {"k", KEY_UP},
                {"\033[B", KEY_DOWN},     {"\033OB", KEY_DOWN},       {"j", KEY_DOWN},
                {"\033[5~", KEY_PAGE_UP}, {"\033[6~", KEY_PAGE_DOWN}, {"\n", KEY_ENTER},
                {"\r", KEY_ENTER},        {"\033", KEY_BACK},         {"\177", KEY_BACK}};
    size_t length = sequence_length();
    int key = length == 1 ? (unsigned char)typed[0] : KEY_REDRAW;
    for (size_t i = 0; i < RTSSI_COUNT(keys); i++)
        if (strlen(keys[i].sequence) == length && memcmp(keys[i].sequence, typed, length) == 0)
            key = keys[i].key;
    typed_count -= length;
    memmove(typed, typed + length, typed_count);
    return key;
}

int terminal_wait(int64_t until_ns)
{
    if (typed_count > 0)
        return take_key();
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    int64_t left_ns = until_ns - rtssi_clock(CLOCK_MONOTONIC);
    struct timespec rest = rtssi_timespec(RTSSI_MAX(left_ns, 0));
    if (ppoll(&input, 1, &rest, &waiting_mask) > 0) {
        ssize_t count = read(STDIN_FILENO, typed, sizeof typed);
        typed_count = count > 0 ? (size_t)count : 0;
        return count > 0 ? take_key() : KEY_GONE;
    }
    if (!must_redraw)
        return KEY_NONE;
    if (must_stop)
        stop_until_continued();
    else /* After SIGSTOP, a shell will have put the terminal in its own mode. */
        enter_mode();
    must_redraw = 0;
    return KEY_REDRAW;
}

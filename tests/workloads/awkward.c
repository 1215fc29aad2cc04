/* SPDX-License-Identifier: BSD-3-Clause */
/* The foreign calls of Awkward.hs. Each returns an errno, or 0. */
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

/* The child waits to open the FIFO, and until then this thread waits in vfork(). */
int spawn_reading(const char *fifo)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, fifo, O_RDONLY, 0);
    pid_t child;
    int result =
        posix_spawnp(&child, "true", &actions, NULL, (char *[]){"true", NULL}, (char *[]){NULL});
    return result ? result : waitpid(child, NULL, 0) < 0 ? errno : 0;
}

int write_and_sync(const char *path)
{
    static char megabyte[1 << 20];
    int file = open(path, O_WRONLY | O_CREAT, 0600);
    int result = 0;
    for (int i = 0; i < 64 && result == 0; i++)
        result = write(file, megabyte, sizeof megabyte) == sizeof megabyte ? 0 : EIO;
    result = fsync(file) == 0 ? result : errno;
    close(file);
    return result;
}

int receive(void)
{
    int pair[2];
    char byte;
    socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
    setsockopt(pair[0], SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){1000, 0},
               sizeof(struct timeval));
    return recv(pair[0], &byte, 1, 0) < 0 ? errno : 0;
}

int poll_for(int milliseconds)
{
    struct epoll_event event;
    int poller = epoll_create1(0);
    int result = epoll_wait(poller, &event, 1, milliseconds) < 0 ? errno : 0;
    close(poller);
    return result;
}

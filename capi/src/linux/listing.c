/* SPDX-License-Identifier: BSD-3-Clause */
#include "linux/listing.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "linux/procfs.h"

#define PIDS_PER_GROWTH 1024

/* True, which ends the visit, if memory ran out. */
static bool add_pid(int pid, void *context)
{
    rtssi_listing *listing = context;
    if (listing->count % PIDS_PER_GROWTH == 0) {
        int *grown = realloc(listing->pids, (listing->count + PIDS_PER_GROWTH) * sizeof *grown);
        if (!grown)
            return true;
        listing->pids = grown;
    }
    listing->pids[listing->count++] = pid;
    return false;
}

static bool take_pids(rtssi_listing *listing)
{
    int proc = open("/proc", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (proc < 0)
        return false;
    bool failed = rtssi_any_numbered_entry(proc, add_pid, listing);
    close(proc);
    errno = ENOMEM;
    return !failed;
}

char *rtssi_read_command(int pid)
{
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/%d/cmdline", pid);
    size_t length;
    char *text = rtssi_read_whole(AT_FDCWD, path, &length);
    while (text && length > 0 && text[length - 1] == '\0')
        length--;
    for (size_t i = 0; text && i < length; i++)
        if (text[i] == '\0')
            text[i] = ' ';
    return text;
}

int rtssi_listing_next(rtssi_listing *listing)
{
    if (!listing->pids && !take_pids(listing))
        return -1;
    while (listing->next < listing->count) {
        listing->pid = listing->pids[listing->next++];
        free(listing->command);
        listing->command = rtssi_read_command(listing->pid);
        if (!listing->command && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
            return -1;
        if (listing->command && listing->command[0] && listing->pid != getpid())
            return 1;
    }
    return 0;
}

void rtssi_listing_close(rtssi_listing *listing)
{
    free(listing->command);
    free(listing->pids);
    *listing = (rtssi_listing){0};
}

/* SPDX-License-Identifier: BSD-3-Clause */
/* All the processes that can be read, as they come and go. */
#ifndef TOP_FLEET_H
#define TOP_FLEET_H

#include "top/watched.h"

/* A process that could not be opened. A wrapper may yet become a program that can. */
typedef struct stranger {
    int pid;
    uint64_t command_key;
    int64_t retry_ns, wait_ns;
    bool is_unreadable; /* It has a runtime, or we may not look. */
} stranger;

/* Start it as zeros, with `options` set. */
typedef struct fleet {
    rtss_options options;
    watched **members;
    size_t count, capacity;
    stranger *strangers; /* In order of pid. */
    size_t stranger_count;
    int64_t next_search_ns;
} fleet;

/* False if memory ran out. The fleet takes over the source. */
bool fleet_add(fleet *f, rtss_source *source, const char *command);

/* Sample each member, and drop those that have ended, but for `kept`, which may be NULL. */
void fleet_sample(fleet *f, const watched *kept);

/* Look for new processes, if that is due. It takes a moment at most, and goes on at the next call.
 */
void fleet_search(fleet *f);

/* Look at the collectors that are due, and return the time until the next look. */
int64_t fleet_look(fleet *f);

size_t fleet_count_unreadable(const fleet *f);

void fleet_release(fleet *f);

#endif

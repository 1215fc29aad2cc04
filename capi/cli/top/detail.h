/* SPDX-License-Identifier: BSD-3-Clause */
/* The screen for one process: its flags, its history, its heap and its threads. */
#ifndef TOP_DETAIL_H
#define TOP_DETAIL_H

#include "top/watched.h"

/* A table that is made again now and then. */
typedef struct kept_table {
    rtss_table *table; /* NULL until one has been made. */
    rtss_error error;  /* Why the last try failed. */
    int64_t due_ns;
} kept_table;

/* Start it as zeros, with `process` set. */
typedef struct detail_view {
    watched *process;
    kept_table census, threads;
    rtss_table *first_census; /* Growth is counted from it. NULL while that is the only one. */
} detail_view;

/* Make the tables that are due. */
void detail_refresh(detail_view *view);

void detail_draw(const detail_view *view, int64_t interval_ns, bool can_go_back);

void detail_release(detail_view *view);

#endif

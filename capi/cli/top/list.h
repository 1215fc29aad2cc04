/* SPDX-License-Identifier: BSD-3-Clause */
/* The screen that lists every process. */
#ifndef TOP_LIST_H
#define TOP_LIST_H

#include "top/fleet.h"

/* Start it with LIST_VIEW_INIT. */
typedef struct list_view {
    figure order; /* FIGURE_COUNT for the order of pids. */
    int selected; /* A pid; 0 for the first line, whichever process is on it. */
    size_t first_shown, page;
} list_view;

#define LIST_VIEW_INIT                                                                             \
    {                                                                                              \
        .order = HEAP                                                                              \
    }

/* This sorts the fleet. */
void list_draw(list_view *view, fleet *f, int64_t interval_ns);

/* Returns the process that the key opens, or NULL. */
watched *list_take_key(list_view *view, const fleet *f, int key);

#endif

/* SPDX-License-Identifier: BSD-3-Clause */
/* Which path of retainers grows, from the tables of several marks. */
#ifndef RTSSI_REPORT_HOLDERS_H
#define RTSSI_REPORT_HOLDERS_H

#include "report/trend.h"

/*
 * The growth of live data, as far as single paths show it. `total` is that of all measurements.
 * `*holder` becomes the path that grows most surely, or else most, or NULL.
 */
rtssi_trend rtssi_trend_of_paths(const rtssi_recording *r, rtssi_trend total, const char **holder);

/* The row that has the first `length` characters of this path, or the count of rows. */
size_t rtssi_row_of_path(const rtss_table *retainers, const char *path, size_t length);

#endif

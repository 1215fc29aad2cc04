/* SPDX-License-Identifier: BSD-3-Clause */
/* Building a table. The manifest gives its columns, which are named here as they are there. */
#ifndef RTSSI_TABLE_H
#define RTSSI_TABLE_H

#include <stdbool.h>

#include <rtsstats/table.h>

#include "core/error.h"

/* RTSS_ERR_INVALID if the manifest has no table with this name. */
rtss_status rtssi_table_new(const char *name, rtss_table **table, rtss_error *error);

/* A failure in any of these is remembered, so that a maker need not check each step. */

/* Add a row whose values are all absent. */
void rtssi_table_add_row(rtss_table *table);

/* Set a summary value, or a column of the last row. Text is copied and made safe to print. */
void rtssi_table_set(rtss_table *table, const char *name, uint64_t value);
void rtssi_table_set_real(rtss_table *table, const char *name, double value);
/* NULL and "" leave the value absent. */
void rtssi_table_set_text(rtss_table *table, const char *name, const char *text);

/* Add a sentence to the summary value `note`. */
RTSSI_PRINTF(2) void rtssi_table_note(rtss_table *table, const char *format, ...);

/* Put the rows in order of an unsigned column, largest first. Ties keep their order. */
void rtssi_table_sort(rtss_table *table, const char *name);

/* Drop all rows after these. */
void rtssi_table_keep_rows(rtss_table *table, size_t count);

/* Whether the caller wants the table no longer, and the result to give then. */
static inline bool rtssi_is_cancelled(const rtss_table_options *options)
{
    return options->cancel && __atomic_load_n(options->cancel, __ATOMIC_RELAXED);
}

static inline rtss_status rtssi_fail_cancelled(rtss_error *error)
{
    return RTSSI_FAIL_OS(error, RTSS_ERR_ABSENT, ECANCELED, "the table was cancelled");
}

/* RTSS_OK unless one of the calls that set a value has failed. */
rtss_status rtssi_table_finish(const rtss_table *table, rtss_error *error);

#endif

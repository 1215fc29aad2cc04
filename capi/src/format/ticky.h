/* SPDX-License-Identifier: BSD-3-Clause */
/* Choosing, comparing and printing ticky counters. These use only the library's public functions.
 */
#ifndef RTSSI_FORMAT_TICKY_H
#define RTSSI_FORMAT_TICKY_H

#include <stdbool.h>
#include <stdio.h>

#include <rtsstats/ticky.h>

typedef enum rtssi_ticky_order {
    RTSSI_BY_ALLOC,
    RTSSI_BY_ENTRIES,
    RTSSI_BY_ALLOCD,
} rtssi_ticky_order;

typedef struct rtssi_ticky_query {
    rtssi_ticky_order order;
    const char *filter; /* Keep the names that have this in them; NULL for all. */
    bool by_module;
    size_t top; /* How many rows a table has in each part. */
} rtssi_ticky_query;

/* ticky/names.c. Each writes no more than the name's size, or two bytes. */

/* The name without the uniques, which change with every build. */
void rtssi_ticky_key(const char *name, char *key);
/* Its Haskell module, or "-". */
void rtssi_ticky_module(const char *name, char *module);

/* ticky/groups.c */

typedef struct rtssi_ticky_groups {
    rtss_ticky_counter *rows; /* In order of name. */
    size_t count;
    char *names;
} rtssi_ticky_groups;

/* Add up the counters that `rename` gives the same name. False if memory ran out. */
bool rtssi_ticky_group(const rtss_ticky *ticky, const char *filter,
                       void (*rename)(const char *name, char *renamed), rtssi_ticky_groups *groups);
void rtssi_ticky_groups_free(rtssi_ticky_groups *groups);
void rtssi_ticky_add_figures(rtss_ticky_counter *sum, const rtss_ticky_counter *counter);
rtss_ticky_counter rtssi_ticky_total(const rtss_ticky *ticky);

/* ticky/show.c and ticky/diff.c. `format` is "table", "json" or "csv". False if memory ran out. */

bool rtssi_ticky_show(FILE *out, const char *format, const rtss_ticky *ticky,
                      const rtssi_ticky_query *query);
bool rtssi_ticky_diff(FILE *out, const char *format, const rtss_ticky *before,
                      const rtss_ticky *after, const rtssi_ticky_query *query);

/* Whether anything was counted, in a row or in ALLOC_HEAP_tot. */
bool rtssi_ticky_has_counts(const rtss_ticky *ticky);

/* The growth in percent of the rows' allocation or of ALLOC_HEAP_tot, whichever is greater. */
double rtssi_ticky_growth(const rtss_ticky *before, const rtss_ticky *after);

#endif

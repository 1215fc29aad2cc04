/* SPDX-License-Identifier: BSD-3-Clause */

/**
 * @file
 * Tables hold what does not fit in one struct, such as a census of the heap. A table has rows with
 * named, typed columns, and a few summary values. docs/fields.md lists the tables.
 *
 *     rtss_table *table;
 *     if (rtss_read_table(source, "heap", NULL, &table, &error) != RTSS_OK)
 *         return fail(error.message);
 *     for (size_t row = 0; row < rtss_table_row_count(table); row++) {
 *         rtss_value name, bytes;
 *         if (rtss_table_get(table, "name", row, &name) == RTSS_OK &&
 *             rtss_table_get(table, "bytes", row, &bytes) == RTSS_OK)
 *             use(name.text, bytes.integer);
 *     }
 *     rtss_table_free(table);
 *
 * Later releases may add tables, columns and summary values, so find them by name.
 */
#ifndef RTSS_TABLE_H
#define RTSS_TABLE_H

#include <rtsstats/rtsstats.h>

#ifdef __cplusplus
extern "C" {
#endif

/** A table. It never changes, and it does not depend on its source. @since 1.1 */
typedef struct rtss_table rtss_table;

/**
 * How to make a table. Zero is the default for every member, and NULL may stand for the whole. A
 * flag or a member that the library does not know is refused. @since 1.1
 */
typedef struct rtss_table_options {
    uint32_t size;  /**< The size of the caller's struct. */
    uint32_t flags; /**< Those of the RTSS_TABLE_ flags that the table takes, or 0. */
    /**
     * For how long to keep trying while the target's collector is in the way. The default is 30
     * seconds, and with RTSS_TABLE_AFTER_MAJOR_GC no limit.
     */
    int64_t wait_ns;
    /** For a table that pauses the target: give up rather than take longer. The default is 5 s. */
    int64_t max_pause_ns;
    /**
     * For "pauses" and the profiles: for how long to watch. The default is 10 s. The table covers
     * less if the target ends, if it is cancelled, or if this thread handles SIGINT, SIGTERM,
     * SIGHUP or SIGQUIT.
     */
    int64_t span_ns;
    /** For "retainers": only the paths to the constructor or closure type with this name. */
    const char *of;
    /** Gets notes, progress and the steps of the search. It is never called during a pause. */
    rtss_log_function *log;
    void *log_context;  /**< The first argument of `log`. */
    uint64_t thread_id; /**< For "stacks": only the thread with this id. @since 1.2 */
    /**
     * Another thread or a signal handler may set this int to 1, and the call then soon returns. A
     * table that covers a span of time has what was seen until then. Any other gives
     * RTSS_ERR_ABSENT, with the `os_error` ECANCELED. @since 1.2
     */
    const volatile int *cancel;
    /**
     * For a table that names code: the path of an unstripped copy of the program or of one of its
     * libraries, or of the debug file of that. One of another build is refused. @since 1.2
     */
    const char *symbols;

} rtss_table_options;

/** The initialiser for an rtss_table_options. @since 1.1 */
#define RTSS_TABLE_OPTIONS_INIT RTSS_SIZED_(rtss_table_options)

/**
 * Make the table with this name. Unlike rtss_read(), this allocates, and may take seconds.
 *
 * A table pauses the target only if docs/fields.md says so, as of "retainers" and RTSS_TABLE_LIVE.
 * For those the library starts threads and a small process, which end before the call does. That
 * process traces the target, and lets it go in time even if the caller is stopped or killed.
 *
 * Where Yama lets the caller trace only its own descendants, the thread traces instead. Then no
 * other thread may waitpid() for the target during the call, since it would be told of the stop.
 *
 * Thread safety: one thread at a time for each source.
 *
 * @param[out] table To be released with rtss_table_free(); NULL after a failure.
 * @return RTSS_OK; RTSS_ERR_NO_STATS if this runtime, release or build has no such table, or if a
 *         pause would not fit its limits; RTSS_ERR_ABSENT if `wait_ns` ran out; or as rtss_read().
 * @since 1.1
 */
RTSS_API_ rtss_status rtss_read_table(rtss_source *source, const char *name,
                                      const rtss_table_options *options, rtss_table **table,
                                      rtss_error *error);

/**
 * Describes a column or a summary value. It lasts as long as its table, and may get more members.
 * @since 1.1
 */
typedef struct rtss_column {
    uint32_t size;    /**< The size of the library's struct. */
    uint32_t flags;   /**< Any of the RTSS_COLUMN_ flags. Expect new ones. */
    uint32_t type;    /**< An RTSS_TYPE_ code. Pass over a column whose type you do not know. */
    uint32_t unit;    /**< An RTSS_UNIT_ code. */
    const char *name; /**< No other column or summary value of the table has it. */
    const char *doc;  /**< What it means, for people. */
} rtss_column;

/**
 * The table's summary values and then its columns, from index 0; NULL past the last.
 *
 * Thread safety: safe. @since 1.1
 */
RTSS_API_ const rtss_column *rtss_table_column_at(const rtss_table *table, size_t index);

/**
 * How many rows the table has; 0 for NULL.
 *
 * Thread safety: safe. @since 1.1
 */
RTSS_API_ size_t rtss_table_row_count(const rtss_table *table);

/** One value. The members that its type does not use are zero. It never grows. @since 1.1 */
typedef struct rtss_value {
    uint32_t type; /**< Its column's RTSS_TYPE_ code. */
    uint32_t reserved;
    uint64_t integer; /**< For RTSS_TYPE_UINT64, and to be cast for RTSS_TYPE_INT64. */
    double real;      /**< For RTSS_TYPE_DOUBLE. It is finite. */
    /** For RTSS_TYPE_TEXT: UTF-8 with no control characters. It lives as long as the table. */
    const char *text;
} rtss_value;

/**
 * The value of a column in a row, from row 0. For a summary value, `row` is ignored.
 *
 * Thread safety: safe.
 *
 * @param[out] value All zero unless the result is RTSS_OK.
 * @return RTSS_OK; RTSS_ERR_ABSENT if there is no value, or no column with this name, as in an
 * older library (rtss_table_column_at() tells which); RTSS_ERR_INVALID for a row past the last, or
 * a NULL argument.
 * @since 1.1
 */
RTSS_API_ rtss_status rtss_table_get(const rtss_table *table, const char *name, size_t row,
                                     rtss_value *value);

/**
 * Release a table. NULL is allowed.
 *
 * Thread safety: no other thread may be using the table. @since 1.1
 */
RTSS_API_ void rtss_table_free(rtss_table *table);

#ifdef __cplusplus
}
#endif

#endif

/* SPDX-License-Identifier: BSD-3-Clause */

/**
 * @file
 * Read the GC statistics of a language runtime.
 *
 *     rtss_source *source;
 *     rtss_error error = RTSS_ERROR_INIT;
 *     if (rtss_open_pid(pid, NULL, &source, &error) != RTSS_OK)
 *         return fail(error.message);
 *     rtss_stats stats = RTSS_STATS_INIT;
 *     if (rtss_read(source, &stats, &error) == RTSS_OK && RTSS_HAS(&stats, gc.live_bytes))
 *         use(stats.gc.live_bytes);
 *     rtss_close(source);
 *
 * A struct that may grow opens with its size, which its _INIT macro sets. The library touches no
 * byte past that size, so a program and a library of different ages work together.
 *
 * The library never prints, exits, installs a signal handler or starts a thread.
 */
#ifndef RTSS_RTSSTATS_H
#define RTSS_RTSSTATS_H

#include <rtsstats/types.h>

#if defined(__GNUC__)
#define RTSS_API_ __attribute__((visibility("default")))
#else
#define RTSS_API_
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Errors */

/** RTSS_OK or an RTSS_ERR_ code. Later releases may add codes. @since 1.0 */
typedef int32_t rtss_status;

/**
 * Why a call failed. The caller owns it, and may pass NULL in its place. A call that succeeds
 * leaves it alone. @since 1.0
 */
typedef struct rtss_error {
    uint32_t size;      /**< The caller's capacity. */
    rtss_status status; /**< What the call returned. */
    int32_t os_error;   /**< The errno value of the system call at fault, or 0. */
    char message[500];  /**< One line for a person, with the cause and the remedy. */
} rtss_error;

/** The initialiser for an rtss_error. @since 1.0 */
#define RTSS_ERROR_INIT RTSS_SIZED_(rtss_error)

/**
 * Takes one line for a person. It is called only during the call that it was passed to, and on the
 * same thread. The wording may change between releases.
 *
 * @param level An RTSS_LOG_ code.
 * @param line  Safe to print, without a newline. It lasts until the function returns.
 * @since 1.1
 */
typedef void rtss_log_function(void *context, uint32_t level, const char *line);

/* Sources */

/** Something that yields samples. It serves one thread at a time. @since 1.0 */
typedef struct rtss_source rtss_source;

/**
 * How to open a source. Zero is the default for every member, and NULL may stand for the whole.
 * A flag or a non-zero member that the library does not know is refused. @since 1.0
 */
typedef struct rtss_options {
    uint32_t size;  /**< The size of the caller's struct. */
    uint32_t flags; /**< Any of the RTSS_OPEN_ flags, or 0. */
    /** The RTSS_RUNTIME_ to read where a process has several. 0 takes the first in their order. */
    uint32_t runtime;
    uint32_t reserved; /**< Zero. */
    /** A layout ("9.6"), or a release that has it, for a GHC whose version is not known. */
    const char *ghc_layout;
    /** The name of the recorder to read, which implies RTSS_RUNTIME_NATIVE. NULL is the first. */
    const char *recorder;
    /** Gets the steps of the search, and notes for the user. May be NULL. @since 1.1 */
    rtss_log_function *log;
    void *log_context; /**< The first argument of `log`. @since 1.1 */
} rtss_options;

/** The initialiser for an rtss_options. @since 1.0 */
#define RTSS_OPTIONS_INIT RTSS_SIZED_(rtss_options)

/**
 * Open the runtime in another process. All searching happens here. A process that has only just
 * started is given up to half a second to load its runtime.
 *
 * Thread safety: safe.
 *
 * @param[out] source To be closed with rtss_close(); NULL after a failure.
 * @return RTSS_OK, RTSS_ERR_NO_PROCESS, RTSS_ERR_PERMISSION, RTSS_ERR_NO_STATS, RTSS_ERR_BAD_DATA,
 *         RTSS_ERR_INVALID or RTSS_ERR_SYSTEM.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_open_pid(int64_t pid, const rtss_options *options, rtss_source **source,
                                    rtss_error *error);

/**
 * Open the runtime in this process: GHC's, through its own getRTSStats(), or else a recorder,
 * exported or not. After fork(), the child's copy of the source reads the child.
 *
 * A threaded GHC deadlocks if it is read from inside its gcDoneHook.
 *
 * Thread safety: safe.
 *
 * @param[out] source To be closed with rtss_close(); NULL after a failure.
 * @return RTSS_OK, RTSS_ERR_NO_STATS, RTSS_ERR_INVALID or RTSS_ERR_SYSTEM.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_open_self(const rtss_options *options, rtss_source **source,
                                     rtss_error *error);

/**
 * Open a saved copy of Poly/ML's statistics file or a JVM's hsperfdata file. It is read now and
 * reported as it stands. Its samples do not say which process they are from, or when.
 *
 * Thread safety: safe.
 *
 * @param[out] source To be closed with rtss_close(); NULL after a failure.
 * @return RTSS_OK, RTSS_ERR_BAD_DATA with the byte offset in the message, RTSS_ERR_PERMISSION,
 *         RTSS_ERR_NO_STATS, RTSS_ERR_INVALID or RTSS_ERR_SYSTEM.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_open_file(const char *path, const rtss_options *options,
                                     rtss_source **source, rtss_error *error);

/**
 * Open the core file of a GHC program, from the kernel or from gcore. It gives the samples and the
 * tables of the moment at which it was taken, without the time and the operating system's fields.
 *
 * Thread safety: safe.
 *
 * @param program The executable, or NULL if that is still where the process had it.
 * @param[out] source To be closed with rtss_close(); NULL after a failure.
 * @return RTSS_OK; RTSS_ERR_BAD_DATA for a core that is cut off, or of another executable;
 *         RTSS_ERR_PERMISSION, RTSS_ERR_NO_STATS, RTSS_ERR_INVALID or RTSS_ERR_SYSTEM.
 * @since 1.1
 */
RTSS_API_ rtss_status rtss_open_core(const char *path, const char *program,
                                     const rtss_options *options, rtss_source **source,
                                     rtss_error *error);

/**
 * Take a sample. This never stops or writes to the target. It allocates nothing, unless it has to
 * search another process whose runtime has started since it was opened. It waits only for a bounded
 * time (25 ms at present) for a runtime that is in mid-update. No counter falls between two samples
 * of one source.
 *
 * Thread safety: one thread at a time for each source.
 *
 * @param[in,out] stats Its size says how much to write. A failed read leaves every field absent.
 * @return RTSS_OK; RTSS_ERR_NO_PROCESS once the process has ended, runs another program or has
 *         destroyed its recorder; RTSS_ERR_PERMISSION, RTSS_ERR_BAD_DATA, RTSS_ERR_INVALID or
 *         RTSS_ERR_SYSTEM.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_read(rtss_source *source, rtss_stats *stats, rtss_error *error);

/**
 * The oldest collection that the runtime still holds and that this source has not yet given. A
 * recorder holds at least its last 1,024, and GHC only its last. This does not wait for the next
 * one.
 *
 * Thread safety: one thread at a time for each source.
 *
 * @param[out] missed How many came between this one and the one given before, or the runtime's
 *                    start; may be NULL.
 * @return RTSS_OK; RTSS_ERR_ABSENT if there is no new one yet;
 *         RTSS_ERR_NO_PROCESS once the last that a process left has been given;
 *         RTSS_ERR_NO_STATS if the runtime describes no single collection; or as rtss_read().
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_read_gc(rtss_source *source, rtss_gc_details *gc, uint64_t *missed,
                                   rtss_error *error);

/**
 * Wait, and meanwhile look at the collectors of some sources at random moments. Their samples then
 * have the observed_ fields, which give the time in GC even where the runtime keeps no times. Call
 * this in place of sleeping between samples. A gap of over 2 seconds between looks may be left out.
 *
 * This allocates nothing, and never stops or writes to a target. A source that has ended or cannot
 * be observed is passed over. A signal handler that runs on this thread ends the wait early.
 *
 * Thread safety: one thread at a time for each source.
 *
 * @param duration_ns For how long to wait. 0 only looks once, for a caller with its own timer.
 * @param sample_hz   Looks a second at each source, up to 10,000. 100 suits most, and 0 only waits.
 *                    Several sources share a budget, at present 2,000 looks a second.
 * @return RTSS_OK or RTSS_ERR_INVALID.
 * @since 1.1
 */
RTSS_API_ rtss_status rtss_observe(rtss_source *const *sources, size_t count, int64_t duration_ns,
                                   uint32_t sample_hz, rtss_error *error);

/**
 * Whether the runtime keeps times, as GHC does with +RTS -T.
 *
 * Thread safety: one thread at a time for each source.
 *
 * @param[out] enabled 1 or 0.
 * @return RTSS_OK; RTSS_ERR_ABSENT for GHC in another process before its first GC, when that
 *         cannot be told; or as rtss_read().
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_timing_enabled(rtss_source *source, int *enabled, rtss_error *error);

/**
 * The runtime's version, such as "9.6.4", or NULL where it is not known. For a recorder it is the
 * name, and after one space the version if it has one: "cpython 3.12.1". Neither holds a space.
 * It lives as long as the source.
 *
 * Thread safety: safe while the source is open. @since 1.0
 */
RTSS_API_ const char *rtss_runtime_version(const rtss_source *source);

/**
 * Release a source. NULL is allowed.
 *
 * Thread safety: no other thread may be using the source. @since 1.0
 */
RTSS_API_ void rtss_close(rtss_source *source);

/* Descriptors: the layout at run time, for callers that never saw this header */

/** Describes one field. The library owns it for ever, and may append members. @since 1.0 */
typedef struct rtss_field {
    uint32_t size;         /**< The size of the library's struct. */
    uint32_t offset;       /**< From the start of rtss_stats, for the fields of gc too. */
    uint32_t type;         /**< An RTSS_TYPE_ code. */
    uint32_t unit;         /**< An RTSS_UNIT_ code. */
    uint32_t kind;         /**< An RTSS_KIND_ code. */
    uint32_t since;        /**< The RTSS_ABI_VERSION that added it. */
    const char *name;      /**< "gcs", "gc.live_bytes". */
    const char *flat_name; /**< The name without a dot: "gcs", "last_gc_live_bytes". */
    const char *codes;     /**< For RTSS_KIND_CODE, its set for rtss_code_word(); else NULL. */
    const char *group;     /**< A heading for people. */
    const char *updated;   /**< When its value changes, for people. */
    const char *doc;       /**< What it means, for people. */
} rtss_field;

/**
 * The library's size for a public struct, such as "rtss_stats", or 0 for an unknown name. Since 1.2
 * the name may also be that of a member, such as "rtss_error.message".
 *
 * Thread safety: safe. @since 1.0
 */
RTSS_API_ size_t rtss_sizeof(const char *name);

/**
 * The offset of any member of a public struct, such as "rtss_error.message". A field of rtss_stats,
 * and its member "gc", need not have the struct's name in front.
 *
 * Thread safety: safe.
 *
 * @return RTSS_OK, or RTSS_ERR_INVALID for an unknown name, such as a member of a later release.
 * @since 1.2
 */
RTSS_API_ rtss_status rtss_offsetof(const char *name, size_t *offset);

/**
 * The fields in order of offset, from index 0; NULL past the last. A field's index may differ
 * between releases, but its name and offset never do.
 *
 * Thread safety: safe. @since 1.0
 */
RTSS_API_ const rtss_field *rtss_field_at(size_t index);

/**
 * The field with this name or flat name, or NULL.
 *
 * Thread safety: safe. @since 1.0
 */
RTSS_API_ const rtss_field *rtss_field_find(const char *name);

/**
 * Read a field from `length` bytes that hold an rtss_stats, at any alignment.
 *
 * Thread safety: safe.
 *
 * @param[out] value The field's bits, to be cast if its type is RTSS_TYPE_INT64; 0 if absent.
 * @return RTSS_OK; RTSS_ERR_ABSENT if the field has no value or lies past `length` or the struct's
 *         size; RTSS_ERR_INVALID for a NULL argument or a buffer too short for the struct's head.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_peek(const void *buffer, size_t length, const rtss_field *field,
                                uint64_t *value);

/**
 * A field's address in `length` bytes that hold an rtss_stats, whether or not it has a value.
 * NULL if it lies past `length`, or for a NULL argument.
 *
 * Thread safety: safe. @since 1.0
 */
RTSS_API_ const void *rtss_ptr(const void *buffer, size_t length, const rtss_field *field);

/**
 * The value of a constant or code of types.h, such as "RTSS_TIME_RESOLUTION".
 *
 * Thread safety: safe.
 *
 * @return RTSS_OK, or RTSS_ERR_INVALID for an unknown name.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_constant(const char *name, int64_t *value);

/**
 * The word for a code, or NULL if it is unknown: rtss_code_word("runtime", RTSS_RUNTIME_GHC) is
 * "ghc". The sets are those that fields name, and "status", "type", "unit" and "kind".
 *
 * Thread safety: safe. @since 1.0
 */
RTSS_API_ const char *rtss_code_word(const char *set, uint64_t code);

/* Deltas */

/**
 * What happened between two samples of one process. Each counter of `delta` holds its rise, so
 * sampled_ns holds the interval. A counter is absent if either sample lacks it or if it fell.
 * Every other field is that of `after`, except that process_start_ns is absent: that tells a delta
 * from a sample. Take both samples from one source, since an exec keeps the pid and start time.
 *
 * Thread safety: safe.
 *
 * @param[in,out] delta Its size says how much to write. It may be `before` or `after`.
 * @return RTSS_OK, or RTSS_ERR_INVALID if the samples are in the wrong order or are not known to
 *         be of one runtime or recorder in one process.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_delta(const rtss_stats *before, const rtss_stats *after,
                                 rtss_stats *delta, rtss_error *error);

/**
 * A counter's rise per second of a delta's interval, in the counter's own unit.
 *
 * Thread safety: safe.
 *
 * @return RTSS_OK; RTSS_ERR_ABSENT if the counter is absent or the interval is 0;
 *         RTSS_ERR_INVALID if the field is not a counter, or `delta` is a sample.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_rate(const rtss_stats *delta, const rtss_field *field,
                                double *per_second);

#ifdef __cplusplus
}
#endif

#endif

/* SPDX-License-Identifier: BSD-3-Clause */

/**
 * @file
 * Publish a runtime's GC statistics, so that everything that reads GHC can read it too.
 *
 *     rtss_recorder *recorder;
 *     rtss_recorder_options options = RTSS_RECORDER_OPTIONS_INIT;
 *     options.flags = RTSS_RECORDER_TIMING;
 *     if (rtss_recorder_create("mylang", &options, &recorder, NULL) != RTSS_OK) ...
 *
 *     rtss_record_gc_start(recorder);
 *     collect();
 *     rtss_gc_details gc = {0};
 *     RTSS_GC_SET(&gc, major, 1);
 *     RTSS_GC_SET(&gc, live_bytes, live);
 *     rtss_record_gc_end(recorder, &gc);
 *
 * The rtss_record_ functions never allocate, take a lock or wait, so they may be called with the
 * world stopped. Those marked "collector" must not run at the same time as each other on one
 * recorder, and none at the same time as that recorder's rtss_recorder_export() or
 * rtss_recorder_destroy(). A call that fails changes nothing, and a NULL recorder is
 * RTSS_ERR_INVALID.
 *
 * After fork(), the child's recorders carry on from the parent's totals in memory of their own,
 * and are exported if the parent's were.
 */
#ifndef RTSS_RECORD_H
#define RTSS_RECORD_H

#include <rtsstats/rtsstats.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The statistics of one runtime. A process may have several. @since 1.0 */
typedef struct rtss_recorder rtss_recorder;

/**
 * Told of each GC once it is recorded. It may read statistics, but not record a GC. `gc` lasts only
 * for the call. @since 1.0
 */
typedef void rtss_gc_callback(const rtss_gc_details *gc, void *context);

/** How to create a recorder. The rules are those of rtss_options. @since 1.0 */
typedef struct rtss_recorder_options {
    uint32_t size;  /**< The size of the caller's struct. */
    uint32_t flags; /**< RTSS_RECORDER_TIMING, or 0. */
    /** Collections that ran before the recorder existed. Only the two counts include them. */
    uint64_t prior_gcs;
    uint64_t prior_major_gcs;   /**< How many of those were major. */
    const char *version;        /**< The runtime's version, spelt like a name; or NULL. */
    rtss_gc_callback *callback; /**< Runs on the thread that recorded the GC; or NULL. */
    void *context;              /**< For the callback. */
    void *reserved;             /**< NULL. */
} rtss_recorder_options;

/** The initialiser for an rtss_recorder_options. @since 1.0 */
#define RTSS_RECORDER_OPTIONS_INIT RTSS_SIZED_(rtss_recorder_options)

/**
 * Create a recorder. Its times count from this call, so make it early. With RTSSTATS_EXPORT=1 in
 * the environment it is also exported. If that fails it is created all the same, and
 * rtss_recorder_export() tells why.
 *
 * Thread safety: safe.
 *
 * @param name 1 to 31 letters, digits and "._+-", starting with a letter or digit. No other
 *             recorder of the process may have it.
 * @param[out] recorder NULL after a failure.
 * @return RTSS_OK, RTSS_ERR_INVALID or RTSS_ERR_SYSTEM.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_recorder_create(const char *name, const rtss_recorder_options *options,
                                           rtss_recorder **recorder, rtss_error *error);

/**
 * Let other processes read the recorder by pid. This keeps one file descriptor open. If it fails,
 * recording goes on in private memory. A second call does nothing.
 *
 * Thread safety: other threads may read the recorder meanwhile, but not record.
 *
 * @return RTSS_OK, RTSS_ERR_INVALID or RTSS_ERR_SYSTEM.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_recorder_export(rtss_recorder *recorder, rtss_error *error);

/**
 * The RTSS_RECORDER_ flags in effect: RTSS_RECORDER_TIMING and RTSS_RECORDER_EXPORTED. 0 for NULL.
 *
 * Thread safety: safe. @since 1.0
 */
RTSS_API_ uint32_t rtss_recorder_flags(const rtss_recorder *recorder);

/**
 * End a recorder. NULL is allowed. Its sources stay safe to use, and give RTSS_ERR_NO_PROCESS.
 *
 * Thread safety: no other thread may be recording. @since 1.0
 */
RTSS_API_ void rtss_recorder_destroy(rtss_recorder *recorder);

/* Collections */

/** Give a field a value, and mark it present. `gc` is evaluated twice. @since 1.0 */
#define RTSS_GC_SET(gc, field, value)                                                              \
    ((gc)->field = (value),                                                                        \
     (void)((gc)->present |= (uint64_t)1 << offsetof(rtss_gc_details, field) / 8))

/**
 * Say that the runtime's start-up is over. Without this it counts as mutator time.
 *
 * Thread safety: collector.
 *
 * @param cpu_ns, elapsed_ns How long it took, or -1 to take that from the clocks.
 * @return RTSS_OK, or RTSS_ERR_INVALID after a GC, an update or an earlier call.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_record_init_done(rtss_recorder *recorder, int64_t cpu_ns,
                                            int64_t elapsed_ns);

/**
 * Record a finished GC with the caller's times, reading no clock. The recorder numbers it, adds it
 * to the totals and maxima, and calls the callback. A total is absent from the first GC that lacks
 * what it needs. Live data counts only in a `major` GC, and parallel sums only with `threads` > 1.
 *
 * Thread safety: collector.
 *
 * @return RTSS_OK, or RTSS_ERR_INVALID for a negative time, a `major` above 1, or between
 *         rtss_record_gc_start() and rtss_record_gc_end().
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_record_gc(rtss_recorder *recorder, const rtss_gc_details *gc);

/**
 * A GC begins: call this before stopping the other threads.
 *
 * Thread safety: collector.
 *
 * @return RTSS_OK, or RTSS_ERR_INVALID if one has begun already.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_record_gc_start(rtss_recorder *recorder);

/**
 * The other threads have stopped. The time since the start becomes sync_elapsed_ns, and the GC's
 * own times count from here. A runtime with nothing to stop leaves this out.
 *
 * Thread safety: collector.
 *
 * @return RTSS_OK, or RTSS_ERR_INVALID without a start or for a second call.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_record_gc_synced(rtss_recorder *recorder);

/**
 * The GC is over. This is rtss_record_gc(), with times from the clocks where `gc` has none.
 *
 * Thread safety: collector.
 *
 * @return RTSS_OK, or RTSS_ERR_INVALID without a start or for what rtss_record_gc() refuses.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_record_gc_end(rtss_recorder *recorder, const rtss_gc_details *gc);

/* Between collections */

/** Names a field for the functions below: RTSS_OFFSET(threads_total). @since 1.0 */
#define RTSS_OFFSET(field) offsetof(rtss_stats, field)

static inline size_t rtss_user_counter_(size_t index)
{
    return index < RTSS_USER_COUNTERS ? RTSS_OFFSET(user_counter_0) + 8 * index : 0;
}

/** Names a user counter. An index outside 0 to 7 makes the call fail. @since 1.0 */
#define RTSS_USER_COUNTER(index) rtss_user_counter_((size_t)(index))

/**
 * Set a field that the runtime keeps itself: the thread counts, the sizes, the collector's state,
 * the user counters and the others that the field reference marks as settable. A time is ignored
 * without RTSS_RECORDER_TIMING.
 *
 * Thread safety: safe, also in a signal handler.
 *
 * @return RTSS_OK, or RTSS_ERR_INVALID for another field, a value outside the field's range, or a
 *         counter or maximum that would fall. Only the user counters may be negative.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_record_set(rtss_recorder *recorder, size_t offset, int64_t value);

/**
 * Raise or lower such a field atomically. One that is absent starts from 0.
 *
 * Thread safety: safe, also in a signal handler.
 *
 * @return As rtss_record_set().
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_record_add(rtss_recorder *recorder, size_t offset, int64_t amount);

/**
 * The value that the two functions above have given a field.
 *
 * Thread safety: safe, also in a signal handler.
 *
 * @return RTSS_OK, RTSS_ERR_ABSENT (with 0) if they have not, or RTSS_ERR_INVALID.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_record_get(const rtss_recorder *recorder, size_t offset, int64_t *value);

/**
 * Bring the mutator's times up to date, which otherwise move only at a GC. Call it now and then.
 * mutator_user_ns and mutator_system_ns are kept if the runtime sets gc_user_ns and gc_system_ns.
 *
 * Thread safety: safe, but not in a signal handler.
 *
 * @param nursery_free_bytes The free space in the nursery, or -1 if it is not known.
 * @return RTSS_OK or RTSS_ERR_INVALID.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_record_update(rtss_recorder *recorder, int64_t nursery_free_bytes);

#ifdef __cplusplus
}
#endif

#endif

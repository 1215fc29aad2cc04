/* SPDX-License-Identifier: BSD-3-Clause */
/**
 * @file
 * Ticky-ticky counters, which say what function allocated: counting them in your own runtime, and
 * reading and writing them in GHC's formats.
 *
 *     RTSS_TICKY_COUNTER(cons, "List.cons", 2, "..");
 *     RTSS_TICK_ENTER(cons);
 *     RTSS_TICK_ALLOC(cons, sizeof(cell));
 *     RTSS_TICK("ALLOC_CON_ctr", 1);
 *
 * The macros are nothing, and evaluate nothing, unless RTSS_TICKY is defined. Then they count with
 * plain additions, of which threads may lose some; or atomically, if RTSS_TICKY_ATOMIC is defined
 * too. A counter registers itself on first use, from any thread, and that takes a lock.
 */
#ifndef RTSS_TICKY_H
#define RTSS_TICKY_H

#include <rtsstats/rtsstats.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Counting */

/**
 * The word of a global counter. RTSS_TICK() calls this.
 *
 * A name may have 4,095 bytes, and all counters together 64 MiB. Later releases may allow more.
 *
 * Thread safety: safe.
 *
 * @param name A C identifier, which is copied. The same name gives the same word.
 * @return Never NULL. If the counter cannot be kept, its word counts for nothing and later readings
 *         may fail, as they would be incomplete.
 * @since 1.0
 */
RTSS_API_ uint64_t *rtss_ticky_register_global(const char *name);

/**
 * The nine bins of a histogram, which are read as the globals NAME_0 to NAME_8.
 * RTSS_TICK_HISTOGRAM() calls this. Otherwise it is as rtss_ticky_register_global().
 *
 * Thread safety: safe. @since 1.0
 */
RTSS_API_ uint64_t *rtss_ticky_register_histogram(const char *name);

/**
 * The three words of a function's counter: entries, bytes allocated by it, and bytes allocated
 * for it. The macros call this, and so can a runtime that learns its functions as it runs.
 *
 * Thread safety: safe.
 *
 * @param name, arg_kinds Copied. Together with the arity they identify the counter.
 * @return As rtss_ticky_register_global().
 * @since 1.0
 */
RTSS_API_ uint64_t *rtss_ticky_register(const char *name, uint32_t arity, const char *arg_kinds);

#ifdef RTSS_TICKY

#ifndef __GNUC__
#error "counting needs the atomic builtins of GCC or Clang"
#endif
#ifdef RTSS_TICKY_ATOMIC
#define RTSS_BUMP_(word, amount) __atomic_fetch_add(&(word), (uint64_t)(amount), __ATOMIC_RELAXED)
#else
#define RTSS_BUMP_(word, amount) ((word) += (uint64_t)(amount))
#endif

#define RTSS_TICK_(handle, registration, index, amount)                                            \
    do {                                                                                           \
        uint64_t *rtss_words_ = __atomic_load_n(&(handle), __ATOMIC_ACQUIRE);                      \
        if (__builtin_expect(!rtss_words_, 0))                                                     \
            __atomic_store_n(&(handle), rtss_words_ = (registration), __ATOMIC_RELEASE);           \
        RTSS_BUMP_(rtss_words_[index], amount);                                                    \
    } while (0)
#define RTSS_TICK_HERE_(registration, index, amount)                                               \
    do {                                                                                           \
        static uint64_t *rtss_handle_;                                                             \
        RTSS_TICK_(rtss_handle_, registration, index, amount);                                     \
    } while (0)
#define RTSS_TICK_COUNTER_(counter, index, amount)                                                 \
    RTSS_TICK_(counter##_handle_,                                                                  \
               rtss_ticky_register(counter##_name_, counter##_arity_, counter##_kinds_), index,    \
               amount)
#define RTSS_DEFINE_COUNTER_(counter, name, arity, arg_kinds)                                      \
    static const char counter##_name_[] = "" name, counter##_kinds_[] = "" arg_kinds;              \
    static const uint32_t counter##_arity_ = (arity);                                              \
    static uint64_t *counter##_handle_

static inline uint64_t rtss_bin_(uint64_t value)
{
    return value < 8 ? value : 8;
}

#else

#define RTSS_TICK_HERE_(registration, index, amount) ((void)0)
#define RTSS_TICK_COUNTER_(counter, index, amount) ((void)0)
#define RTSS_DEFINE_COUNTER_(counter, name, arity, arg_kinds) struct counter##_unused_

#endif

/** Add to the global counter that a string literal names: one of GHC's, or a new one. @since 1.0 */
#define RTSS_TICK(name, amount) RTSS_TICK_HERE_(rtss_ticky_register_global("" name), 0, amount)

/** Count a value in a histogram such as "RET_NEW_hst". Its last bin is for 8 and up. @since 1.0 */
#define RTSS_TICK_HISTOGRAM(name, value)                                                           \
    RTSS_TICK_HERE_(rtss_ticky_register_histogram("" name), rtss_bin_((uint64_t)(value)), 1)

/** Define a function's counter, in a file or a block. The strings are literals. @since 1.0 */
#define RTSS_TICKY_COUNTER(counter, name, arity, arg_kinds)                                        \
    RTSS_DEFINE_COUNTER_(counter, name, arity, arg_kinds)

/** The function was entered. @since 1.0 */
#define RTSS_TICK_ENTER(counter) RTSS_TICK_COUNTER_(counter, 0, 1)

/** The function allocated so many bytes. @since 1.0 */
#define RTSS_TICK_ALLOC(counter, bytes) RTSS_TICK_COUNTER_(counter, 1, bytes)

/** So many bytes were allocated for the function, as for a closure of it. @since 1.0 */
#define RTSS_TICK_ALLOCD(counter, bytes) RTSS_TICK_COUNTER_(counter, 2, bytes)

/** Bytes were allocated that belong to no function. They go to the counter TOP. @since 1.0 */
#define RTSS_TICK_ALLOC_TOP(bytes) RTSS_TICK_HERE_(rtss_ticky_register("TOP", 0, ""), 1, bytes)

/* Reading */

/** All counters at one moment. It never changes, so any thread may look at it. @since 1.0 */
typedef struct rtss_ticky rtss_ticky;

/** One function's figures. The library may append members. Text is UTF-8. @since 1.0 */
typedef struct rtss_ticky_counter {
    uint32_t size; /**< The size of the library's struct. */
    uint32_t arity;
    uint64_t entries;
    uint64_t alloc;  /**< Bytes allocated by it. */
    uint64_t allocd; /**< Bytes allocated for it. */
    const char *name;
    const char *arg_kinds; /**< A character for each argument. A report may have cut it short. */
} rtss_ticky_counter;

/** One global counter, or one bin of a histogram. The library may append members. @since 1.0 */
typedef struct rtss_ticky_global {
    uint32_t size;    /**< The size of the library's struct. */
    uint32_t present; /**< 0 if the value is not valid, as for three of GHC's without +RTS -Z. */
    uint64_t value;
    const char *name;     /**< Such as "ALLOC_HEAP_tot" or "RET_NEW_hst_3". */
    const void *reserved; /**< NULL. It spares 32-bit targets any padding. */
} rtss_ticky_global;

/**
 * Read a ticky report, rows from one, or an eventlog. The file may be a pipe.
 *
 * Thread safety: safe.
 *
 * @param[out] ticky To be released with rtss_ticky_free(); NULL after a failure.
 * @return RTSS_OK, RTSS_ERR_BAD_DATA with the line or offset in the message, RTSS_ERR_PERMISSION,
 *         RTSS_ERR_INVALID or RTSS_ERR_SYSTEM.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_ticky_read_file(const char *path, rtss_ticky **ticky, rtss_error *error);

/**
 * Read a running process: a GHC program that was built with -ticky and not stripped, or one that
 * counts with this header and has exported a recorder. It is not stopped, so the counters are not
 * all from the same instant.
 *
 * Thread safety: safe.
 *
 * @param options Only `runtime` and `ghc_layout` matter: counters belong to no one recorder.
 * @return As rtss_open_pid().
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_ticky_read_pid(int64_t pid, const rtss_options *options,
                                          rtss_ticky **ticky, rtss_error *error);

/**
 * Read what this process has counted with this header. Reading never resets a counter.
 *
 * Thread safety: safe.
 *
 * @return RTSS_OK, RTSS_ERR_BAD_DATA if a counter could not be kept, RTSS_ERR_INVALID or
 *         RTSS_ERR_SYSTEM.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_ticky_read_self(rtss_ticky **ticky, rtss_error *error);

/**
 * The functions' counters in their source's order, from index 0; NULL past the last.
 *
 * Thread safety: safe. @since 1.0
 */
RTSS_API_ const rtss_ticky_counter *rtss_ticky_counter_at(const rtss_ticky *ticky, size_t index);

/**
 * The global counters, from index 0; NULL past the last. An eventlog and bare rows have none.
 *
 * Thread safety: safe. @since 1.0
 */
RTSS_API_ const rtss_ticky_global *rtss_ticky_global_at(const rtss_ticky *ticky, size_t index);

/**
 * Release a reading, and all that it has handed out. NULL is allowed.
 *
 * Thread safety: no other thread may be using it. @since 1.0
 */
RTSS_API_ void rtss_ticky_free(rtss_ticky *ticky);

/* Writing */

/**
 * Write GHC's report: the summary, the table and the global counters. If there are no global
 * counters, it is only the table.
 *
 * Thread safety: safe.
 *
 * @return RTSS_OK, RTSS_ERR_INVALID or RTSS_ERR_SYSTEM.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_ticky_write_report(const rtss_ticky *ticky, int fd, rtss_error *error);

/**
 * Add to a GHC eventlog the definitions and the sample that lead from `previous` to `ticky`. With
 * no `previous` this starts the log, and with no `ticky` it ends it. Where both are given, they
 * must be readings of one process that counts with this header.
 *
 * Thread safety: safe.
 *
 * @return RTSS_OK, RTSS_ERR_INVALID or RTSS_ERR_SYSTEM.
 * @since 1.0
 */
RTSS_API_ rtss_status rtss_ticky_write_eventlog(const rtss_ticky *previous, const rtss_ticky *ticky,
                                                int fd, rtss_error *error);

#ifdef __cplusplus
}
#endif

#endif

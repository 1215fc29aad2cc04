/* SPDX-License-Identifier: BSD-3-Clause */
/* Generated from abi/ by `make generate`. Do not edit. */

/**
 * @file
 * The frozen structs. This header stands alone and needs no library.
 *
 * Each value is a 64-bit word at the offset in the margin, on every target.
 * Absent is not zero: ask RTSS_HAS() before you believe a field.
 */
#ifndef RTSS_TYPES_H
#define RTSS_TYPES_H

#include <stddef.h>
#include <stdint.h>

/* A constant or code that names no release has been there since 1.0. */

#define RTSS_ABI_VERSION             65538      /**< ABI 1.2: major << 16 | minor. */
#define RTSS_GC_OFFSET               360        /**< The offset of gc in rtss_stats. */
#define RTSS_TIME_RESOLUTION         1000000000 /**< Time units in a second. */
#define RTSS_OPEN_OS_FIELDS          256        /**< A flag of rtss_options: also fill the operating system's fields. They can delay the target's mmap(). */
#define RTSS_RECORDER_TIMING         1          /**< A flag of a recorder: keep times, as GHC does with +RTS -T. Without it no clock is read. */
#define RTSS_RECORDER_EXPORTED       2          /**< A flag that rtss_recorder_flags() reports: other processes can read the recorder. */
#define RTSS_USER_COUNTERS           8          /**< How many user counters there are, in every release. */
#define RTSS_OPEN_EVERY_GC           512        /**< A flag of rtss_options: open only a source whose rtss_read_gc() holds many collections. For GHC that is the recorder of its hook. Since 1.1. */
#define RTSS_TABLE_EXACT             65536      /**< A flag of rtss_table_options, for heap: walk all of a large heap, and not a sample. Since 1.1. */
#define RTSS_TABLE_LIVE              131072     /**< A flag of rtss_table_options, for heap: count only reachable data. This pauses the target. Since 1.1. */
#define RTSS_TABLE_AFTER_MAJOR_GC    262144     /**< A flag of rtss_table_options, for heap: first wait for the end of the next major GC. Since 1.1. */
#define RTSS_TABLE_RUNNING           524288     /**< A flag of rtss_table_options, for stacks: take the running threads too. This pauses the target. Since 1.2. */
#define RTSS_TABLE_RUNTIME_FRAMES    1048576    /**< A flag of rtss_table_options, for stacks: show the runtime's own frames too. Since 1.2. */
#define RTSS_TABLE_VALUES            2097152    /**< A flag of rtss_table_options, for retainers: show a few of the strings under each path. They may be secrets. Since 1.2. */
#define RTSS_COLUMN_SUMMARY          1          /**< A flag of rtss_column: it is one value for the whole table. Since 1.1. */
#define RTSS_COLUMN_DETAIL           2          /**< A flag of rtss_column: it is for programs, and a display for people may leave it out. Since 1.1. */

/* What a function returns. Expect new ones, and treat them as failures. */
#define RTSS_OK                      0          /**< Success. */
#define RTSS_ERR_INVALID             1          /**< An argument is wrong, or the call is out of order. */
#define RTSS_ERR_NO_PROCESS          2          /**< The process does not exist, has ended or now runs another program. */
#define RTSS_ERR_PERMISSION          3          /**< The system refused access. */
#define RTSS_ERR_NO_STATS            4          /**< No statistics there: another runtime, an unknown version, or not exported. */
#define RTSS_ERR_BAD_DATA            5          /**< A file or the target's memory is damaged or of a foreign format. */
#define RTSS_ERR_SYSTEM              6          /**< A system call failed, or memory ran out. */
#define RTSS_ERR_ABSENT              7          /**< There is no such value, or none yet. */

/* Values of the field runtime. */
#define RTSS_RUNTIME_GHC             1          /**< A Haskell program built with GHC. */
#define RTSS_RUNTIME_POLYML          2          /**< A Poly/ML process. */
#define RTSS_RUNTIME_NATIVE          3          /**< A runtime that links the recorder. */
#define RTSS_RUNTIME_JVM             4          /**< A HotSpot JVM. Since 1.1. */
#define RTSS_RUNTIME_GO              5          /**< A Go program. Since 1.1. */

/* Values of the field consistency. */
#define RTSS_CONSISTENCY_EXACT       1          /**< All GC fields come from one collection. */
#define RTSS_CONSISTENCY_BEST_EFFORT 2          /**< The fields may come from two neighbouring collections. */

/* Values of the field times_at. */
#define RTSS_TIMES_AT_LAST_GC        1          /**< The end of the last GC. */
#define RTSS_TIMES_AT_SAMPLE         2          /**< The sample, or the runtime's last periodic update. */

/* Values of the field gc_state. */
#define RTSS_GC_STATE_MUTATOR        0          /**< The program is running. */
#define RTSS_GC_STATE_MINOR          1          /**< A minor GC. */
#define RTSS_GC_STATE_MAJOR          2          /**< A major GC. */
#define RTSS_GC_STATE_SHARING        3          /**< A sharing pass. */
#define RTSS_GC_STATE_OTHER          4          /**< Other work of the collector. */
#define RTSS_GC_STATE_STOPPING       5          /**< A GC has been asked for, and waits for threads to stop. Since 1.2. */

/* Values of the field collector. Since 1.1. Expect new ones. */
#define RTSS_COLLECTOR_COPYING       1          /**< Live data is copied, which needs room for it twice. */
#define RTSS_COLLECTOR_COMPACTING    2          /**< Live data is compacted in place, which is slower. */
#define RTSS_COLLECTOR_NONMOVING     3          /**< Old data is marked and swept where it lies. */
#define RTSS_COLLECTOR_G1            4          /**< The JVM's G1: old data is marked beside the program, and copied region by region. */
#define RTSS_COLLECTOR_ZGC           5          /**< The JVM's ZGC: data is marked and moved beside the program. */
#define RTSS_COLLECTOR_SHENANDOAH    6          /**< The JVM's Shenandoah: data is marked and moved beside the program. */
#define RTSS_COLLECTOR_CONCURRENT    7          /**< The whole heap is marked and swept beside the program, as in Go. */

/* A field's C type. */
#define RTSS_TYPE_UINT64             1          /**< uint64_t */
#define RTSS_TYPE_INT64              2          /**< int64_t */
#define RTSS_TYPE_DOUBLE             3          /**< double, in tables only. Since 1.1. */
#define RTSS_TYPE_TEXT               4          /**< A string, in tables only. Since 1.1. */

/* A field's unit. */
#define RTSS_UNIT_NONE               0          /**< An identifier, a code or a number of the program's own. */
#define RTSS_UNIT_COUNT              1          /**< A number of things or events. */
#define RTSS_UNIT_BYTES              2          /**< Bytes. */
#define RTSS_UNIT_NS                 3          /**< Nanoseconds. */
#define RTSS_UNIT_PERCENT            4          /**< From 0 to 100. */
#define RTSS_UNIT_SHARE              5          /**< From 0 to 1. Since 1.1. */

/* How a field behaves over time. */
#define RTSS_KIND_COUNTER            1          /**< Never falls. A delta holds its rise. */
#define RTSS_KIND_GAUGE              2          /**< Rises and falls. */
#define RTSS_KIND_MAXIMUM            3          /**< The greatest value so far. */
#define RTSS_KIND_CODE               4          /**< One of a set of named values. */

/* The levels of a line for an rtss_log_function. Since 1.1. Expect new ones, and ignore them. */
#define RTSS_LOG_NOTE                1          /**< Something that the user should be told. */
#define RTSS_LOG_STEP                2          /**< A step of a search, for a bug report. */
#define RTSS_LOG_PROGRESS            3          /**< How far a long job has come. It replaces the line before. */

/** One collection. Its size never changes: new fields take reserved words. @since 1.0 */
typedef struct rtss_gc_details {
    /*    0 */ uint64_t present; /**< Bit N is set if the field at offset 8 * N has a value. */
    /*    8 */ uint64_t number;                                /**< Its place among all GCs, from 1. @since 1.0 */
    /*   16 */ uint64_t major;                                 /**< 1 if it collected the whole heap, else 0. The generation alone does not tell. @since 1.0 */
    /*   24 */ uint64_t gen;                                   /**< The oldest generation that it collected, from 0. @since 1.0 */
    /*   32 */ uint64_t threads;                               /**< Threads that took part in it. @since 1.0 */
    /*   40 */ uint64_t allocated_bytes;                       /**< Memory allocated since the GC before it. @since 1.0 */
    /*   48 */ uint64_t live_bytes;                            /**< Live data after it. An upper bound, or from a concurrent collector an estimate, unless it equals major_live_bytes. @since 1.0 */
    /*   56 */ uint64_t large_objects_bytes;                   /**< The part of live_bytes in large objects. @since 1.0 */
    /*   64 */ uint64_t compact_bytes;                         /**< The part of live_bytes in compact regions. @since 1.0 */
    /*   72 */ uint64_t slop_bytes;                            /**< Unusable space in heap blocks after it. @since 1.0 */
    /*   80 */ uint64_t mem_in_use_bytes;                      /**< Memory that the runtime held for its heap after it. @since 1.0 */
    /*   88 */ uint64_t copied_bytes;                          /**< Data that it copied. @since 1.0 */
    /*   96 */ uint64_t block_fragmentation_bytes;             /**< Free blocks that the runtime could not give back after it. @since 1.0 */
    /*  104 */ uint64_t par_max_copied_bytes;                  /**< Data that its busiest thread copied. @since 1.0 */
    /*  112 */ uint64_t par_balanced_copied_bytes;             /**< Data whose copying its threads shared evenly. @since 1.0 */
    /*  120 */ int64_t  sync_elapsed_ns;                       /**< Wall-clock time spent waiting for threads to stop before it. @since 1.0 */
    /*  128 */ int64_t  cpu_ns;                                /**< Its CPU time, over all its threads. @since 1.0 */
    /*  136 */ int64_t  elapsed_ns;                            /**< Its wall-clock time. @since 1.0 */
    /*  144 */ int64_t  end_ns;                                /**< When it ended, in wall-clock time since the runtime started. @since 1.0 */
    /*  152 */ int64_t  nonmoving_gc_sync_cpu_ns;              /**< CPU time of the last pause that ended concurrent marking. @since 1.0 */
    /*  160 */ int64_t  nonmoving_gc_sync_elapsed_ns;          /**< Wall-clock time of the last pause that ended concurrent marking. @since 1.0 */
    /*  168 */ int64_t  nonmoving_gc_cpu_ns;                   /**< CPU time of the concurrent collector's last cycle. @since 1.0 */
    /*  176 */ int64_t  nonmoving_gc_elapsed_ns;               /**< Wall-clock time of the concurrent collector's last cycle. @since 1.0 */
    /*  184 */ uint64_t reserved[25];
} rtss_gc_details;

/** One sample. It grows at its end. Start it with RTSS_STATS_INIT. @since 1.0 */
typedef struct rtss_stats {
    /*    0 */ uint32_t size;        /**< The caller's capacity: a multiple of 8 from 40 to 2048. */
    /*    4 */ uint32_t abi_version; /**< RTSS_ABI_VERSION of the library that filled it. */
    /*    8 */ uint64_t present[4];  /**< Bit N is set if the field at offset 8 * N has a value. */

    /* Sample */
    /*   40 */ uint64_t pid;                                   /**< The process, as numbered in the reader's pid namespace. @since 1.0 */
    /*   48 */ uint64_t runtime;                               /**< The kind of runtime that was read. @since 1.0 */
    /*   56 */ uint64_t consistency;                           /**< Whether all GC fields provably come from one collection. @since 1.0 */
    /*   64 */ uint64_t times_at;                              /**< The moment that cpu_ns, elapsed_ns and the mutator's times date from. @since 1.0 */
    /*   72 */ int64_t  sampled_ns;                            /**< When the sample was taken, on the reader's monotonic clock. @since 1.0 */
    /*   80 */ int64_t  sampled_unix_ns;                       /**< When the sample was taken, since the Unix epoch. @since 1.0 */
    /*   88 */ int64_t  process_start_ns;                      /**< When the process started, since boot. With pid, it identifies the process. @since 1.0 */
    /*   96 */ uint64_t recorder_serial;                       /**< Which of the process's recorders it is from. A later one has a higher number. @since 1.0 */

    /* Totals */
    /*  104 */ uint64_t gcs;                                   /**< Collections, minor and major. @since 1.0 */
    /*  112 */ uint64_t major_gcs;                             /**< Collections of the whole heap. @since 1.0 */
    /*  120 */ uint64_t allocated_bytes;                       /**< Memory allocated up to the last GC. Go also counts it between GCs. @since 1.0 */
    /*  128 */ uint64_t copied_bytes;                          /**< Data copied by all GCs. @since 1.0 */
    /*  136 */ uint64_t cumulative_live_bytes;                 /**< Live data summed over the major GCs. Divide by major_gcs for the average. @since 1.0 */
    /*  144 */ uint64_t par_copied_bytes;                      /**< Data copied by GCs that used more than one thread. @since 1.0 */
    /*  152 */ uint64_t cumulative_par_max_copied_bytes;       /**< Data copied by the busiest thread, summed over the parallel GCs. @since 1.0 */
    /*  160 */ uint64_t cumulative_par_balanced_copied_bytes;  /**< Data whose copying was evenly shared, summed over the parallel GCs. @since 1.0 */

    /* Maxima */
    /*  168 */ uint64_t max_live_bytes;                        /**< The most live data after a major GC. @since 1.0 */
    /*  176 */ uint64_t max_large_objects_bytes;               /**< The most data in large objects after a major GC. @since 1.0 */
    /*  184 */ uint64_t max_compact_bytes;                     /**< The most data in compact regions after a major GC. @since 1.0 */
    /*  192 */ uint64_t max_slop_bytes;                        /**< The most unusable space in heap blocks after a major GC. @since 1.0 */
    /*  200 */ uint64_t max_mem_in_use_bytes;                  /**< The most memory that the runtime has held for its heap. @since 1.0 */

    /* Times */
    /*  208 */ int64_t  init_cpu_ns;                           /**< CPU time of the runtime's start-up. @since 1.0 */
    /*  216 */ int64_t  init_elapsed_ns;                       /**< Wall-clock time of the runtime's start-up. @since 1.0 */
    /*  224 */ int64_t  mutator_cpu_ns;                        /**< CPU time outside start-up, GC and the concurrent collector. Start-up is included where init_cpu_ns is absent. @since 1.0 */
    /*  232 */ int64_t  mutator_elapsed_ns;                    /**< Wall-clock time outside start-up and GC. Start-up is included where init_elapsed_ns is absent. @since 1.0 */
    /*  240 */ int64_t  gc_cpu_ns;                             /**< CPU time of all GCs, over all their threads. @since 1.0 */
    /*  248 */ int64_t  gc_elapsed_ns;                         /**< Wall-clock time of all GCs. @since 1.0 */
    /*  256 */ int64_t  cpu_ns;                                /**< CPU time since the runtime started, start-up included. @since 1.0 */
    /*  264 */ int64_t  elapsed_ns;                            /**< Wall-clock time since the runtime started, start-up included. @since 1.0 */
    /*  272 */ int64_t  gc_sync_elapsed_ns;                    /**< Wall-clock time spent waiting for threads to stop before GCs. @since 1.0 */
    /*  280 */ int64_t  nonmoving_gc_sync_cpu_ns;              /**< CPU time of the pauses that end concurrent marking. @since 1.0 */
    /*  288 */ int64_t  nonmoving_gc_sync_elapsed_ns;          /**< Wall-clock time of the pauses that end concurrent marking. @since 1.0 */
    /*  296 */ int64_t  nonmoving_gc_sync_max_elapsed_ns;      /**< The longest pause that ended concurrent marking. @since 1.0 */
    /*  304 */ int64_t  nonmoving_gc_cpu_ns;                   /**< CPU time of the concurrent collector. @since 1.0 */
    /*  312 */ int64_t  nonmoving_gc_elapsed_ns;               /**< Wall-clock time of the concurrent collector. @since 1.0 */
    /*  320 */ int64_t  nonmoving_gc_max_elapsed_ns;           /**< The longest cycle of the concurrent collector. @since 1.0 */
    /*  328 */ int64_t  mutator_user_ns;                       /**< CPU time outside GC, in user mode. @since 1.0 */
    /*  336 */ int64_t  mutator_system_ns;                     /**< CPU time outside GC, in the kernel. @since 1.0 */
    /*  344 */ int64_t  gc_user_ns;                            /**< CPU time of all GCs, in user mode. @since 1.0 */
    /*  352 */ int64_t  gc_system_ns;                          /**< CPU time of all GCs, in the kernel. @since 1.0 */

    /*  360 */ rtss_gc_details gc; /**< The last collection, with its own presence mask. */

    /* Heap */
    /*  744 */ uint64_t major_live_bytes;                      /**< Live data after the last major GC: the figure that shows a heap leak. @since 1.0 */
    /*  752 */ uint64_t heap_bytes;                            /**< Memory that the runtime holds for its heap, used or not. @since 1.0 */
    /*  760 */ uint64_t heap_free_last_gc_bytes;               /**< Free space in the heap after the last GC. @since 1.0 */
    /*  768 */ uint64_t heap_free_last_major_gc_bytes;         /**< Free space in the heap after the last major GC. @since 1.0 */
    /*  776 */ uint64_t nursery_bytes;                         /**< Size of the area that new objects are allocated in. @since 1.0 */
    /*  784 */ uint64_t nursery_free_bytes;                    /**< Free space in the nursery. @since 1.0 */
    /*  792 */ uint64_t code_bytes;                            /**< Memory that holds code compiled at run time. @since 1.0 */
    /*  800 */ uint64_t stack_bytes;                           /**< Memory that holds the stacks of the runtime's threads. @since 1.0 */

    /* Collector */
    /*  808 */ uint64_t share_passes;                          /**< Passes that merged equal immutable objects. @since 1.0 */
    /*  816 */ uint64_t gc_state;                              /**< What the collector is doing now. @since 1.0 */
    /*  824 */ uint64_t gc_percent;                            /**< How far the running GC has come, from 0 to 100. @since 1.0 */

    /* Threads */
    /*  832 */ uint64_t threads_total;                         /**< The runtime's threads. @since 1.0 */
    /*  840 */ uint64_t threads_running;                       /**< Threads that are running the program's code. @since 1.0 */
    /*  848 */ uint64_t threads_wait_io;                       /**< Threads that wait for input or output. @since 1.0 */
    /*  856 */ uint64_t threads_wait_mutex;                    /**< Threads that wait for a mutex. @since 1.0 */
    /*  864 */ uint64_t threads_wait_condvar;                  /**< Threads that wait on a condition variable. @since 1.0 */
    /*  872 */ uint64_t threads_wait_signal;                   /**< Threads that wait for a signal. @since 1.0 */

    /* Application */
    /*  880 */ int64_t  user_counter_0;                        /**< The program's own counter 0. @since 1.0 */
    /*  888 */ int64_t  user_counter_1;                        /**< The program's own counter 1. @since 1.0 */
    /*  896 */ int64_t  user_counter_2;                        /**< The program's own counter 2. @since 1.0 */
    /*  904 */ int64_t  user_counter_3;                        /**< The program's own counter 3. @since 1.0 */
    /*  912 */ int64_t  user_counter_4;                        /**< The program's own counter 4. @since 1.0 */
    /*  920 */ int64_t  user_counter_5;                        /**< The program's own counter 5. @since 1.0 */
    /*  928 */ int64_t  user_counter_6;                        /**< The program's own counter 6. @since 1.0 */
    /*  936 */ int64_t  user_counter_7;                        /**< The program's own counter 7. @since 1.0 */

    /* Operating system */
    /*  944 */ uint64_t process_rss_bytes;                     /**< Resident memory of the whole process. @since 1.0 */
    /*  952 */ int64_t  process_cpu_ns;                        /**< CPU time of the whole process, by the kernel's count. @since 1.0 */
    /*  960 */ uint64_t process_lazy_free_bytes;               /**< Resident memory that the process gave back and the kernel has not yet taken. @since 1.0 */
    /*  968 */ uint64_t process_memory_limit_bytes;            /**< The tightest memory limit on the process's cgroup, which may be `memory.high`. Absent where there is none. @since 1.0 */

    /* Settings */
    /*  976 */ uint64_t heap_limit_bytes;                      /**< The runtime's own limit on its heap, such as GHC's -M. Absent where there is none. @since 1.1 */
    /*  984 */ uint64_t collector;                             /**< How the oldest generation is collected now. @since 1.1 */
    /*  992 */ uint64_t generations;                           /**< How many generations the heap has. @since 1.1 */
    /* 1000 */ uint64_t processors;                            /**< How many threads may run the program's code at once now, such as GHC's capabilities. @since 1.1 */

    /* Old generation */
    /* 1008 */ uint64_t old_bytes;                             /**< Size of the oldest generation, with its garbage and the unused ends of its blocks. @since 1.1 */
    /* 1016 */ uint64_t next_major_gc_bytes;                   /**< The size of the oldest generation at which it will be collected. @since 1.1 */
    /* 1024 */ uint64_t major_live_estimate_bytes;             /**< An estimate of live data after the last major GC. Absent where it is known to be poor. @since 1.1 */

    /* Observed */
    /* 1032 */ int64_t  observed_ns;                           /**< For how long this source has sampled the collector's state. @since 1.1 */
    /* 1040 */ int64_t  observed_gc_ns;                        /**< An estimate of how much of the observed time was spent in GC. Absent while GCs come too often to be sampled. @since 1.1 */
    /* 1048 */ int64_t  observed_max_pause_ns;                 /**< The longest pause seen in the observed time, with its wait for threads to stop. An estimate, unless the runtime timed it. @since 1.1 */

    /* Operating system */
    /* 1056 */ uint64_t process_peak_rss_bytes;                /**< The most resident memory that the process has had, by the kernel's count. @since 1.1 */

    /* Limits */
    /* 1064 */ uint64_t headroom_bytes;                        /**< An estimate of how much more live data, of today's kind, fits before the nearest of the sample's limits can end the process. Old garbage counts as live until a major GC has removed it. Absent where there is no such limit. @since 1.2 */
    /* 1072 */ uint64_t metadata_bytes;                        /**< Memory outside the heap that describes loaded classes: the JVM's Metaspace. @since 1.2 */
    /* 1080 */ uint64_t metadata_limit_bytes;                  /**< The limit on metadata_bytes: the JVM's -XX:MaxMetaspaceSize. Absent where there is none. @since 1.2 */
} rtss_stats;

/* Names that end in an underscore serve the macros here and are not for callers. */

#ifdef __cplusplus
extern "C++" {
template <typename T> inline T rtss_sized_()
{
    T value = T();
    value.size = sizeof value;
    return value;
}
}
#define RTSS_SIZED_(type) rtss_sized_<type>()
#else
#define RTSS_SIZED_(type) {.size = sizeof(type)}
#endif

/** The initialiser for an rtss_stats: its size, and every field absent. @since 1.0 */
#define RTSS_STATS_INIT RTSS_SIZED_(rtss_stats)

static inline int rtss_has_(const rtss_stats *stats, size_t offset)
{
    if (offset + 8 > stats->size)
        return 0;
    if (offset >= RTSS_GC_OFFSET && offset < RTSS_GC_OFFSET + sizeof(rtss_gc_details))
        return (stats->gc.present >> (offset - RTSS_GC_OFFSET) / 8 & 1) != 0;
    return (stats->present[offset / 512] >> offset / 8 % 64 & 1) != 0;
}

/** Whether a field has a value: RTSS_HAS(&s, gcs), RTSS_HAS(&s, gc.live_bytes). @since 1.0 */
#define RTSS_HAS(stats, field) rtss_has_((stats), offsetof(rtss_stats, field))

/** The same for an rtss_gc_details of its own: RTSS_GC_HAS(&gc, live_bytes). @since 1.0 */
#define RTSS_GC_HAS(gc, field) (((gc)->present >> offsetof(rtss_gc_details, field) / 8 & 1) != 0)

#if defined(__cplusplus) && __cplusplus >= 201103L
#define RTSS_ASSERT_(claim) static_assert(claim, #claim)
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#define RTSS_ASSERT_(claim) _Static_assert(claim, #claim)
#else
#define RTSS_PASTE_(a, b) a##b
#define RTSS_CLAIM_(line) RTSS_PASTE_(rtss_claim_, line)
#define RTSS_ASSERT_(claim) typedef char RTSS_CLAIM_(__LINE__)[(claim) ? 1 : -1]
#endif

RTSS_ASSERT_(sizeof(rtss_gc_details) == 384);
RTSS_ASSERT_(sizeof(rtss_stats) == 1088);
RTSS_ASSERT_(offsetof(rtss_stats, gc) == RTSS_GC_OFFSET);
RTSS_ASSERT_(offsetof(rtss_stats, pid) == 40);
RTSS_ASSERT_(offsetof(rtss_stats, runtime) == 48);
RTSS_ASSERT_(offsetof(rtss_stats, consistency) == 56);
RTSS_ASSERT_(offsetof(rtss_stats, times_at) == 64);
RTSS_ASSERT_(offsetof(rtss_stats, sampled_ns) == 72);
RTSS_ASSERT_(offsetof(rtss_stats, sampled_unix_ns) == 80);
RTSS_ASSERT_(offsetof(rtss_stats, process_start_ns) == 88);
RTSS_ASSERT_(offsetof(rtss_stats, recorder_serial) == 96);
RTSS_ASSERT_(offsetof(rtss_stats, gcs) == 104);
RTSS_ASSERT_(offsetof(rtss_stats, major_gcs) == 112);
RTSS_ASSERT_(offsetof(rtss_stats, allocated_bytes) == 120);
RTSS_ASSERT_(offsetof(rtss_stats, copied_bytes) == 128);
RTSS_ASSERT_(offsetof(rtss_stats, cumulative_live_bytes) == 136);
RTSS_ASSERT_(offsetof(rtss_stats, par_copied_bytes) == 144);
RTSS_ASSERT_(offsetof(rtss_stats, cumulative_par_max_copied_bytes) == 152);
RTSS_ASSERT_(offsetof(rtss_stats, cumulative_par_balanced_copied_bytes) == 160);
RTSS_ASSERT_(offsetof(rtss_stats, max_live_bytes) == 168);
RTSS_ASSERT_(offsetof(rtss_stats, max_large_objects_bytes) == 176);
RTSS_ASSERT_(offsetof(rtss_stats, max_compact_bytes) == 184);
RTSS_ASSERT_(offsetof(rtss_stats, max_slop_bytes) == 192);
RTSS_ASSERT_(offsetof(rtss_stats, max_mem_in_use_bytes) == 200);
RTSS_ASSERT_(offsetof(rtss_stats, init_cpu_ns) == 208);
RTSS_ASSERT_(offsetof(rtss_stats, init_elapsed_ns) == 216);
RTSS_ASSERT_(offsetof(rtss_stats, mutator_cpu_ns) == 224);
RTSS_ASSERT_(offsetof(rtss_stats, mutator_elapsed_ns) == 232);
RTSS_ASSERT_(offsetof(rtss_stats, gc_cpu_ns) == 240);
RTSS_ASSERT_(offsetof(rtss_stats, gc_elapsed_ns) == 248);
RTSS_ASSERT_(offsetof(rtss_stats, cpu_ns) == 256);
RTSS_ASSERT_(offsetof(rtss_stats, elapsed_ns) == 264);
RTSS_ASSERT_(offsetof(rtss_stats, gc_sync_elapsed_ns) == 272);
RTSS_ASSERT_(offsetof(rtss_stats, nonmoving_gc_sync_cpu_ns) == 280);
RTSS_ASSERT_(offsetof(rtss_stats, nonmoving_gc_sync_elapsed_ns) == 288);
RTSS_ASSERT_(offsetof(rtss_stats, nonmoving_gc_sync_max_elapsed_ns) == 296);
RTSS_ASSERT_(offsetof(rtss_stats, nonmoving_gc_cpu_ns) == 304);
RTSS_ASSERT_(offsetof(rtss_stats, nonmoving_gc_elapsed_ns) == 312);
RTSS_ASSERT_(offsetof(rtss_stats, nonmoving_gc_max_elapsed_ns) == 320);
RTSS_ASSERT_(offsetof(rtss_stats, mutator_user_ns) == 328);
RTSS_ASSERT_(offsetof(rtss_stats, mutator_system_ns) == 336);
RTSS_ASSERT_(offsetof(rtss_stats, gc_user_ns) == 344);
RTSS_ASSERT_(offsetof(rtss_stats, gc_system_ns) == 352);
RTSS_ASSERT_(offsetof(rtss_stats, gc.number) == 368);
RTSS_ASSERT_(offsetof(rtss_stats, gc.major) == 376);
RTSS_ASSERT_(offsetof(rtss_stats, gc.gen) == 384);
RTSS_ASSERT_(offsetof(rtss_stats, gc.threads) == 392);
RTSS_ASSERT_(offsetof(rtss_stats, gc.allocated_bytes) == 400);
RTSS_ASSERT_(offsetof(rtss_stats, gc.live_bytes) == 408);
RTSS_ASSERT_(offsetof(rtss_stats, gc.large_objects_bytes) == 416);
RTSS_ASSERT_(offsetof(rtss_stats, gc.compact_bytes) == 424);
RTSS_ASSERT_(offsetof(rtss_stats, gc.slop_bytes) == 432);
RTSS_ASSERT_(offsetof(rtss_stats, gc.mem_in_use_bytes) == 440);
RTSS_ASSERT_(offsetof(rtss_stats, gc.copied_bytes) == 448);
RTSS_ASSERT_(offsetof(rtss_stats, gc.block_fragmentation_bytes) == 456);
RTSS_ASSERT_(offsetof(rtss_stats, gc.par_max_copied_bytes) == 464);
RTSS_ASSERT_(offsetof(rtss_stats, gc.par_balanced_copied_bytes) == 472);
RTSS_ASSERT_(offsetof(rtss_stats, gc.sync_elapsed_ns) == 480);
RTSS_ASSERT_(offsetof(rtss_stats, gc.cpu_ns) == 488);
RTSS_ASSERT_(offsetof(rtss_stats, gc.elapsed_ns) == 496);
RTSS_ASSERT_(offsetof(rtss_stats, gc.end_ns) == 504);
RTSS_ASSERT_(offsetof(rtss_stats, gc.nonmoving_gc_sync_cpu_ns) == 512);
RTSS_ASSERT_(offsetof(rtss_stats, gc.nonmoving_gc_sync_elapsed_ns) == 520);
RTSS_ASSERT_(offsetof(rtss_stats, gc.nonmoving_gc_cpu_ns) == 528);
RTSS_ASSERT_(offsetof(rtss_stats, gc.nonmoving_gc_elapsed_ns) == 536);
RTSS_ASSERT_(offsetof(rtss_stats, major_live_bytes) == 744);
RTSS_ASSERT_(offsetof(rtss_stats, heap_bytes) == 752);
RTSS_ASSERT_(offsetof(rtss_stats, heap_free_last_gc_bytes) == 760);
RTSS_ASSERT_(offsetof(rtss_stats, heap_free_last_major_gc_bytes) == 768);
RTSS_ASSERT_(offsetof(rtss_stats, nursery_bytes) == 776);
RTSS_ASSERT_(offsetof(rtss_stats, nursery_free_bytes) == 784);
RTSS_ASSERT_(offsetof(rtss_stats, code_bytes) == 792);
RTSS_ASSERT_(offsetof(rtss_stats, stack_bytes) == 800);
RTSS_ASSERT_(offsetof(rtss_stats, share_passes) == 808);
RTSS_ASSERT_(offsetof(rtss_stats, gc_state) == 816);
RTSS_ASSERT_(offsetof(rtss_stats, gc_percent) == 824);
RTSS_ASSERT_(offsetof(rtss_stats, threads_total) == 832);
RTSS_ASSERT_(offsetof(rtss_stats, threads_running) == 840);
RTSS_ASSERT_(offsetof(rtss_stats, threads_wait_io) == 848);
RTSS_ASSERT_(offsetof(rtss_stats, threads_wait_mutex) == 856);
RTSS_ASSERT_(offsetof(rtss_stats, threads_wait_condvar) == 864);
RTSS_ASSERT_(offsetof(rtss_stats, threads_wait_signal) == 872);
RTSS_ASSERT_(offsetof(rtss_stats, user_counter_0) == 880);
RTSS_ASSERT_(offsetof(rtss_stats, user_counter_1) == 888);
RTSS_ASSERT_(offsetof(rtss_stats, user_counter_2) == 896);
RTSS_ASSERT_(offsetof(rtss_stats, user_counter_3) == 904);
RTSS_ASSERT_(offsetof(rtss_stats, user_counter_4) == 912);
RTSS_ASSERT_(offsetof(rtss_stats, user_counter_5) == 920);
RTSS_ASSERT_(offsetof(rtss_stats, user_counter_6) == 928);
RTSS_ASSERT_(offsetof(rtss_stats, user_counter_7) == 936);
RTSS_ASSERT_(offsetof(rtss_stats, process_rss_bytes) == 944);
RTSS_ASSERT_(offsetof(rtss_stats, process_cpu_ns) == 952);
RTSS_ASSERT_(offsetof(rtss_stats, process_lazy_free_bytes) == 960);
RTSS_ASSERT_(offsetof(rtss_stats, process_memory_limit_bytes) == 968);
RTSS_ASSERT_(offsetof(rtss_stats, heap_limit_bytes) == 976);
RTSS_ASSERT_(offsetof(rtss_stats, collector) == 984);
RTSS_ASSERT_(offsetof(rtss_stats, generations) == 992);
RTSS_ASSERT_(offsetof(rtss_stats, processors) == 1000);
RTSS_ASSERT_(offsetof(rtss_stats, old_bytes) == 1008);
RTSS_ASSERT_(offsetof(rtss_stats, next_major_gc_bytes) == 1016);
RTSS_ASSERT_(offsetof(rtss_stats, major_live_estimate_bytes) == 1024);
RTSS_ASSERT_(offsetof(rtss_stats, observed_ns) == 1032);
RTSS_ASSERT_(offsetof(rtss_stats, observed_gc_ns) == 1040);
RTSS_ASSERT_(offsetof(rtss_stats, observed_max_pause_ns) == 1048);
RTSS_ASSERT_(offsetof(rtss_stats, process_peak_rss_bytes) == 1056);
RTSS_ASSERT_(offsetof(rtss_stats, headroom_bytes) == 1064);
RTSS_ASSERT_(offsetof(rtss_stats, metadata_bytes) == 1072);
RTSS_ASSERT_(offsetof(rtss_stats, metadata_limit_bytes) == 1080);

#endif

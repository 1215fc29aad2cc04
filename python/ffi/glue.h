/* SPDX-License-Identifier: BSD-3-Clause */

/*
 * A source that any thread may read or close. A Python lock, an allocation and an out-parameter
 * would each cost about as much as the call itself, so one call does the work of all three.
 */
#ifndef RTSSPY_GLUE_H
#define RTSSPY_GLUE_H

#include <stdbool.h>

#include <rtsstats/table.h>

typedef struct rtsspy_reader rtsspy_reader;

/* Take a source over. If memory runs out, close it and return NULL. */
rtsspy_reader *rtsspy_adopt(rtss_source *source);

/* rtss_read() into the rtss_stats at `address`. After a failure rtsspy_error() says why. */
rtss_status rtsspy_read(rtsspy_reader *reader, uintptr_t address);

/* The same for rtss_read_gc() and rtss_timing_enabled(). */
rtss_status rtsspy_read_gc(rtsspy_reader *reader, rtss_gc_details *gc, uint64_t *missed);
rtss_status rtsspy_timing_enabled(rtsspy_reader *reader, int *enabled);

/* The same for rtss_read_table(). */
rtss_status rtsspy_read_table(rtsspy_reader *reader, const char *name,
                              const rtss_table_options *options, rtss_table **table);

/*
 * rtss_observe(), but a reader is locked only for each look, so that reads and fork() never wait
 * long. It ends early once all the readers are closed. The rate is above 0.
 */
void rtsspy_observe(rtsspy_reader *const *observed, size_t count, int64_t duration_ns,
                    uint32_t sample_hz);

/* Close the source once no read is under way. Later reads fail; later closes do nothing. */
void rtsspy_close(rtsspy_reader *reader);

/* Close and release a reader that no thread can reach any more. */
void rtsspy_free(rtsspy_reader *reader);

/* The calling thread's error, to pass to the library and to read after a failure. */
rtss_error *rtsspy_error(void);

/*
 * An rtss_log_function that keeps the lines for Python to pass on after the call, so that no Python
 * code runs inside the library. Each line is the level as a digit, the text and a newline.
 */
typedef struct rtsspy_lines {
    bool keeps_steps;
    char text[32768];
} rtsspy_lines;
rtss_log_function rtsspy_keep_line;

/* Add atomically to a word of a ticky counter. */
void rtsspy_bump(uint64_t *word, uint64_t amount);

#endif

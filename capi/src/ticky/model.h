/* SPDX-License-Identifier: BSD-3-Clause */
/* Building an rtss_ticky. */
#ifndef RTSSI_TICKY_MODEL_H
#define RTSSI_TICKY_MODEL_H

#include <stdbool.h>
#include <stdio.h>

#include <rtsstats/ticky.h>

#include "core/error.h"

#define RTSSI_TICKY_MAX_COUNTERS 20000000
#define RTSSI_TICKY_MAX_GLOBALS 10000
#define RTSSI_TICKY_MAX_TEXT (1024 * RTSSI_MIB)

struct rtss_ticky {
    rtss_ticky_counter *counters;
    size_t counter_count, counter_capacity;
    rtss_ticky_global *globals;
    size_t global_count;
    uint16_t by_name[RTSSI_TICKY_MAX_GLOBALS]; /* The globals' indices, sorted by name. */
    char *file;                                /* A report's text, which most names point into. */
    struct rtssi_ticky_text *copies;           /* The other names. */
    size_t copied_bytes;
    int64_t taken_ns; /* On the monotonic clock. */
    /* What went wrong in building it, so that the builders need not check each step. */
    const char *fault;
};

rtss_ticky *rtssi_ticky_new(void);

/* Text for a name: itself if it is UTF-8, else a copy that takes it as Latin-1, as old GHCs write.
 */
const char *rtssi_ticky_adopt(rtss_ticky *ticky, const char *text);
/* The same, but always a copy. */
const char *rtssi_ticky_copy(rtss_ticky *ticky, const char *text, size_t length);

/* These return NULL after a fault. The text must come from the two functions above. */
rtss_ticky_counter *rtssi_ticky_add(rtss_ticky *ticky, rtss_ticky_counter counter);
/* The global with this name, which starts as 0 if it is new. The name is copied. */
rtss_ticky_global *rtssi_ticky_global(rtss_ticky *ticky, const char *name);

/* Note as its fault that a builder ran out of memory. */
void rtssi_ticky_lacks_memory(rtss_ticky *ticky);

/* A global's figure, valid or not; 0 if there is none. */
uint64_t rtssi_ticky_value(const rtss_ticky *ticky, const char *name);

/* Hand `ticky` to the caller if `status` and the building allow it, and else free it. */
rtss_status rtssi_ticky_finish(rtss_ticky *ticky, rtss_status status, rtss_ticky **out,
                               rtss_error *error);

/* The global counters that GHC reports, in its order, ending in NULL. */
extern const char *const rtssi_ghc_globals[];
#define RTSSI_LAST_GHC_GLOBAL "GC_FAILED_PROMOTION_ctr"

/* The ways in. `label` names the input in messages. The first cuts up and points into `text`. */
rtss_status rtssi_ticky_parse_report(rtss_ticky *ticky, char *text, const char *label,
                                     rtss_error *error);
/* `stream` is past RTSSI_EVENTLOG_MAGIC. */
#define RTSSI_EVENTLOG_MAGIC "hdrb"
rtss_status rtssi_ticky_parse_eventlog(rtss_ticky *ticky, FILE *stream, const char *label,
                                       rtss_error *error);
rtss_status rtssi_ticky_parse_ticks(rtss_ticky *ticky, const void *memory, size_t size,
                                    rtss_error *error);

/* A stream on a copy of `fd`, and its end, which says whether all was written. */
FILE *rtssi_ticky_open_output(int fd);
rtss_status rtssi_ticky_close_output(FILE *stream, rtss_error *error);

/* Whether this many more bytes leave room for showing them, and for the programs around us. */
bool rtssi_ticky_has_room(uint64_t bytes);

#endif

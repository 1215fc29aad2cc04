/* SPDX-License-Identifier: BSD-3-Clause */

/*
 * record.h for callers that may do anything from any thread. Each function takes the place where
 * the recorder is kept, which holds NULL once it is destroyed, so that later calls fail.
 */
#ifndef RTSSPY_RECORDER_H
#define RTSSPY_RECORDER_H

#include <rtsstats/record.h>

/* The callback of the options is taken over. */
rtss_status rtsspy_create(rtss_recorder **place, const char *name, rtss_recorder_options *options,
                          rtss_error *error);
rtss_status rtsspy_export(rtss_recorder **place, rtss_error *error);
uint32_t rtsspy_flags(rtss_recorder **place);
void rtsspy_destroy(rtss_recorder **place);

rtss_status rtsspy_init_done(rtss_recorder **place, int64_t cpu_ns, int64_t elapsed_ns);
rtss_status rtsspy_gc_start(rtss_recorder **place);
rtss_status rtsspy_gc_synced(rtss_recorder **place);

/* These two replace `gc` with what was recorded, which has the number and the times. */
rtss_status rtsspy_gc(rtss_recorder **place, rtss_gc_details *gc);
rtss_status rtsspy_gc_end(rtss_recorder **place, rtss_gc_details *gc);

rtss_status rtsspy_set(rtss_recorder **place, size_t field, int64_t value);
rtss_status rtsspy_add(rtss_recorder **place, size_t field, int64_t change);
rtss_status rtsspy_get(rtss_recorder **place, size_t field, int64_t *value);
rtss_status rtsspy_update(rtss_recorder **place, int64_t nursery_free_bytes);

#endif

/* SPDX-License-Identifier: BSD-3-Clause */
/* What the ways of opening a source share. */
#ifndef RTSSI_OPEN_H
#define RTSSI_OPEN_H

#include "source/source.h"

/* rtss_open_pid() with no waiting. RTSSI_NOT_HERE, in the error too, if it has no runtime (yet). */
rtss_status rtssi_open_pid_for(rtssi_purpose purpose, int64_t pid, const rtss_options *options,
                               rtss_source **source, rtss_error *error);

/* Check a caller's options, which may be NULL or of another age, and put them in a request. */
rtss_status rtssi_take_options(const rtss_options *options, rtssi_request *request,
                               rtss_error *error);

/* Make a blank source readable. `subject` is the opener's own. It is closed after a failure. */
typedef rtss_status rtssi_opener(rtss_source *source, rtssi_request *request, const void *subject,
                                 rtss_error *error);

/* Check a public function's arguments, and return the source that `opener` has opened. */
rtss_status rtssi_open(rtssi_opener *opener, const void *subject, rtssi_purpose purpose,
                       const rtss_options *options, rtss_source **source, rtss_error *error);

/* Open one reader for the source, in the place of any that it has. A failure leaves it none. */
rtss_status rtssi_open_reader(rtss_source *source, const rtssi_runtime *runtime,
                              const rtssi_reader *reader, rtssi_opening opening, rtss_error *error);

/* Search the source's target for one runtime. */
typedef rtss_status rtssi_runtime_opener(rtss_source *source, const rtssi_runtime *runtime,
                                         const rtssi_request *request, rtss_error *error);

/* Open the first runtime that the request allows; or return the first refusal from one that is
 * there. */
rtss_status rtssi_try_runtimes(rtss_source *source, const rtssi_request *request,
                               rtssi_runtime_opener *opener, rtss_error *error);

#endif

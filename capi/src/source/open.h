/* SPDX-License-Identifier: BSD-3-Clause */
/* What the ways of opening a source share. */
#ifndef RTSSI_OPEN_H
#define RTSSI_OPEN_H

#include "source/source.h"

/* Make a blank source readable. It is closed after a failure. */
typedef rtss_status rtssi_attacher(rtss_source *source, rtssi_request *request, rtss_error *error);

/* rtss_open_pid() with no waiting. RTSSI_NOT_HERE, in the error too, if it has no runtime (yet). */
rtss_status rtssi_open_pid_for(rtssi_purpose purpose, int64_t pid, const rtss_options *options,
                               rtss_source **source, rtss_error *error);

/* For request->pid. */
rtssi_attacher rtssi_attach_pid;

/* Check a public function's arguments, and return the source that `attach` has opened. */
rtss_status rtssi_open(rtssi_attacher *attach, rtssi_request request, const rtss_options *options,
                       rtss_source **source, rtss_error *error);

/* The first of the readers to open; or else the first refusal from one that is there. */
rtss_status rtssi_try_readers(rtss_source *source, const rtssi_request *request, rtss_error *error);

/* Close what a reader has opened, and forget it. */
void rtssi_drop_reader(rtss_source *source);

#endif

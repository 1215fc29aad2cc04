/* SPDX-License-Identifier: BSD-3-Clause */
/* The back end for a core file, from the kernel or from gcore. */
#ifndef RTSSI_CORE_H
#define RTSSI_CORE_H

#include "target/target.h"

/*
 * A core has no code, so that is read from the files that it names. `program` is NULL, or where the
 * executable is now. `*target` is NULL after a failure.
 */
rtss_status rtssi_target_open_core(const char *path, const char *program, rtssi_log log,
                                   rtssi_target **target, rtss_error *error);

#endif

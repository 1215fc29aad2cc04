/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef RTSSI_PERMISSION_H
#define RTSSI_PERMISSION_H

#include "linux/process.h"

/* Work out why the kernel refused us a process. Returns RTSS_ERR_PERMISSION. */
rtss_status rtssi_explain_refusal(const rtssi_process *process, int cause, rtss_error *error);

#endif

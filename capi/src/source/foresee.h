/* SPDX-License-Identifier: BSD-3-Clause */
/* Telling which runtime a process will have, while it is held before its first instruction. */
#ifndef RTSSI_FORESEE_H
#define RTSSI_FORESEE_H

#include "source/runtime.h"

/* NULL if its program shows none of the runtimes that the options allow. */
const rtssi_runtime *rtssi_runtime_in_program(int64_t pid, const rtss_options *options);

#endif

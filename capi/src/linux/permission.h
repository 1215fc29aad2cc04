/* SPDX-License-Identifier: BSD-3-Clause */
/* Why the kernel refused us a process. */
#ifndef RTSSI_PERMISSION_H
#define RTSSI_PERMISSION_H

#include <stdbool.h>

/*
 * The cause and the remedy, as text. `status` and `maps` are the paths of those two files of the
 * process, relative to `directory`. `is_of_memory` is false if one of its files was refused.
 */
const char *rtssi_explain_refusal(int directory, const char *status, const char *maps,
                                  bool is_of_memory);

#endif

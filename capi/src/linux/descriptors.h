/* SPDX-License-Identifier: BSD-3-Clause */
/* What a process's file descriptors lead to. */
#ifndef RTSSI_DESCRIPTORS_H
#define RTSSI_DESCRIPTORS_H

#include "linux/process.h"

/* For people: a path, "a pipe", "TCP 127.0.0.1:80 to 10.0.0.7:4711"; or "" if it is not known. */
void rtssi_describe_descriptor(const rtssi_process *process, int descriptor, char *text,
                               size_t capacity);

#endif

/* SPDX-License-Identifier: BSD-3-Clause */
/* The file that -o names, for the native commands and for those in Python. */
#ifndef RTSSI_DESTINATION_H
#define RTSSI_DESTINATION_H

#include <stdbool.h>

/*
 * The descriptor that we were given for this file, or -1. Opening the file again would empty it,
 * and would write over what others write through that descriptor.
 */
int rtssi_destination_descriptor(const char *path);

/* If not, errno says why. The file is not opened, which a FIFO's reader would take for its end. */
bool rtssi_destination_is_writable(const char *path);

#endif

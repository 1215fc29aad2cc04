/* SPDX-License-Identifier: BSD-3-Clause */
/* A second file that has the symbols which were stripped from an image. */
#ifndef RTSSI_DEBUG_FILE_H
#define RTSSI_DEBUG_FILE_H

#include "target/image.h"

/*
 * Both functions give a descriptor, which is good for the functions of symbols.h in place of the
 * image's own.
 */

/* Look where a debugger would, by the build-id and the debuglink. -1 if there is none. */
int rtssi_find_debug_file(const rtssi_image *image, const rtssi_module *module);

/* The file that the user has named. RTSSI_NOT_HERE if it is of another build. */
rtss_status rtssi_open_debug_file(const rtssi_image *image, const char *path, int *file,
                                  rtss_error *error);

#endif

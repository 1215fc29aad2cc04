/* SPDX-License-Identifier: BSD-3-Clause */
/* The readers of Poly/ML's statistics. */
#ifndef RTSSI_POLYML_READERS_H
#define RTSSI_POLYML_READERS_H

#include "source/reader.h"

extern const rtssi_reader rtssi_polyml_process_reader, rtssi_polyml_file_reader;

#endif

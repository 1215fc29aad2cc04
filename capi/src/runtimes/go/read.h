/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef RTSSI_GO_READ_H
#define RTSSI_GO_READ_H

#include "source/reader.h"

extern const rtssi_reader rtssi_go_process_reader;

#endif

/* SPDX-License-Identifier: BSD-3-Clause */
#ifndef RTSSI_JVM_READERS_H
#define RTSSI_JVM_READERS_H

#include "source/reader.h"

extern const rtssi_reader rtssi_jvm_process_reader, rtssi_jvm_file_reader;

#endif

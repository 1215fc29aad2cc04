/* SPDX-License-Identifier: BSD-3-Clause */
/* The regions of a running process, from /proc/PID/maps. */
#ifndef RTSSI_LIVE_MAP_H
#define RTSSI_LIVE_MAP_H

#include "linux/process.h"
#include "target/map.h"

rtss_status rtssi_load_live_map(const rtssi_process *process, rtssi_map *map, rtss_error *error);

#endif

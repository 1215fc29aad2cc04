/* SPDX-License-Identifier: BSD-3-Clause */
/* Reading much memory in a pause, with the cores that the stopped program leaves idle. */
#ifndef RTSSI_BULK_H
#define RTSSI_BULK_H

#include "target/target.h"

/* The deadline is checked between a few ranges, so none should be longer than this. */
#define RTSSI_BULK_PIECE ((size_t)256 * 1024)

/*
 * Read ranges in any order. RTSS_ERR_ABSENT once `*cancel`, which may be NULL, is set; or as
 * rtssi_stop_check() and rtssi_target_read().
 */
rtss_status rtssi_read_bulk(rtssi_target *target, const rtssi_range *ranges, size_t count,
                            const rtssi_stop *stop, const volatile int *cancel, rtss_error *error);

#endif

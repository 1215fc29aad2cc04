/* SPDX-License-Identifier: BSD-3-Clause */
/* Doing something at regular times, until the user or the reader has had enough. */
#ifndef CLI_TICKER_H
#define CLI_TICKER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct ticker {
    int64_t interval_ns, next_ns;
} ticker;

/* From here on, SIGINT and SIGTERM end the ticks instead of the process. */
void ticker_start(ticker *ticks, int64_t interval_ns);
bool ticker_is_interrupted(void);
/* Wait for the next tick. False after such a signal, or once nobody reads `file`. */
bool ticker_wait(ticker *ticks, FILE *file);

#endif

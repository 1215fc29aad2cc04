/* SPDX-License-Identifier: BSD-3-Clause */
/* Doing something at regular times, until the user or the reader has had enough. */
#ifndef CLI_TICKER_H
#define CLI_TICKER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include <rtsstats/rtsstats.h>

typedef struct ticker {
    int64_t interval_ns, next_ns;
    rtss_source *observed; /* NULL if the waits are idle. */
    uint32_t sample_hz;
    int64_t next_look_ns;
} ticker;

/* From here on, SIGINT and SIGTERM end a wait instead of the process. The result is for `cancel`.
 */
const volatile int *ticker_catch_interrupts(void);
/* So that a look is not milliseconds late where the processors are busy. */
void ticker_wake_promptly(void);
/* Both of those, and start the ticks. */
void ticker_start(ticker *ticks, int64_t interval_ns);
/* Look at a source's collector now and, if that works, during the waits. A rate of 0 does not. */
void ticker_observe(ticker *ticks, rtss_source *source, uint32_t sample_hz);
bool ticker_is_interrupted(void);
/* Wait for the next tick. False after such a signal, or once nobody reads `file`. */
bool ticker_wait(ticker *ticks, FILE *file);

#endif

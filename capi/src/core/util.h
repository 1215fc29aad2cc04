/* SPDX-License-Identifier: BSD-3-Clause */
/* Small things that every part uses. Private names start with rtssi_. */
#ifndef RTSSI_UTIL_H
#define RTSSI_UTIL_H

#include <stdint.h>
#include <string.h>
#include <time.h>

#define RTSSI_COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define RTSSI_MIN(a, b) ((a) < (b) ? (a) : (b))
#define RTSSI_MAX(a, b) ((a) > (b) ? (a) : (b))
#define RTSSI_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define RTSSI_US INT64_C(1000)
#define RTSSI_MS INT64_C(1000000)
#define RTSSI_SECOND INT64_C(1000000000)
#define RTSSI_MIB (UINT64_C(1) << 20)

static inline uint32_t rtssi_load32(const void *bytes)
{
    uint32_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

static inline uint64_t rtssi_load64(const void *bytes)
{
    uint64_t value;
    memcpy(&value, bytes, sizeof value);
    return value;
}

/* A clock's reading in nanoseconds, or -1 if it cannot be read. */
static inline int64_t rtssi_clock(clockid_t clock)
{
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? now.tv_sec * RTSSI_SECOND + now.tv_nsec : -1;
}

static inline struct timespec rtssi_timespec(int64_t ns)
{
    return (struct timespec){(time_t)(ns / RTSSI_SECOND), (long)(ns % RTSSI_SECOND)};
}

/* A signal may cut this short. */
static inline void rtssi_nap(int64_t ns)
{
    struct timespec length = rtssi_timespec(ns);
    nanosleep(&length, NULL);
}

#endif

/* SPDX-License-Identifier: BSD-3-Clause */
/* The reader of a saved hsperfdata file. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtimes/jvm/readers.h"
#include "runtimes/jvm/sample.h"

static rtss_status file_read(void *state, rtss_stats *stats, rtss_error *error)
{
    (void)error;
    *stats = *(const rtss_stats *)state;
    return RTSS_OK;
}

static bool file_timing(void *state)
{
    return RTSS_HAS((const rtss_stats *)state, gc_elapsed_ns);
}

static rtss_status decode_file(rtssi_opening *opening, unsigned char *bytes, rtss_error *error)
{
    ssize_t length = pread(opening->file, bytes, RTSSI_JVM_MAX_SIZE + 1, 0);
    if (length < 0)
        return RTSSI_FAIL_OS(error, RTSS_ERR_SYSTEM, errno, "cannot read %.200s: %s", opening->path,
                             strerror(errno));
    rtssi_jvm_index index;
    rtssi_jvm_fault fault = rtssi_jvm_make_index(bytes, (size_t)length, &index);
    if (fault.what)
        return RTSSI_FAIL(error, RTSS_ERR_BAD_DATA,
                          "%.200s cannot be read at byte %zu, as %s: give a whole copy of a JVM's "
                          "hsperfdata file",
                          opening->path, fault.offset, fault.what);
    rtssi_jvm_counters counters;
    rtssi_jvm_take_counters(bytes, &index, &counters);
    rtssi_jvm_sample(&counters, &(rtssi_jvm_history){0}, opening->state);
    (void)snprintf(opening->version, sizeof opening->version, "%s", counters.version);
    return RTSS_OK;
}

static rtss_status file_open(rtssi_opening *opening, rtss_error *error)
{
    opening->state = malloc(sizeof(rtss_stats));
    unsigned char *bytes = malloc(RTSSI_JVM_MAX_SIZE + 1);
    rtss_status status =
        opening->state && bytes ? decode_file(opening, bytes, error) : RTSSI_FAIL_MEMORY(error);
    free(bytes);
    return status;
}

const rtssi_reader rtssi_jvm_file_reader = {
    .describes_gcs = true,
    .open = file_open,
    .read = file_read,
    .timing = file_timing,
    .close = free,
};

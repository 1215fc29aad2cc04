/* SPDX-License-Identifier: BSD-3-Clause */
/* A second runtime inside a program, with one collection that allocated 7 bytes. */
#include <rtsstats/record.h>

__attribute__((constructor)) static void start_guest(void)
{
    rtss_recorder *recorder;
    rtss_gc_details gc = {0};
    RTSS_GC_SET(&gc, allocated_bytes, 7);
    if (rtss_recorder_create("lua", NULL, &recorder, NULL) == RTSS_OK &&
        rtss_recorder_export(recorder, NULL) == RTSS_OK)
        rtss_record_gc(recorder, &gc);
}

/* SPDX-License-Identifier: BSD-3-Clause */
/*
 * Publish the statistics of the Boehm collector.
 *
 *     cc boehm.c $(pkg-config --cflags --libs rtsstats bdw-gc) -o boehm
 *
 * It makes garbage each time you press Enter. Meanwhile, run `rtsstats watch PID --each-gc`.
 */
#include <stdio.h>

#define GC_THREADS
#include <gc.h>
#include <rtsstats/record.h>

static rtss_recorder *recorder;

/* Boehm holds its lock in a callback, so only its getters that take none may be called. */
static void record_end(void)
{
    static GC_word allocated_before;
    struct GC_prof_stats_s boehm;
    GC_get_prof_stats_unsafe(&boehm, sizeof boehm);

    /* Sweeping is lazy, so the live data is not known yet. It stays absent. */
    rtss_gc_details gc = {0};
    RTSS_GC_SET(&gc, major, 1);
    RTSS_GC_SET(&gc, allocated_bytes, boehm.allocd_bytes_before_gc - allocated_before);
    RTSS_GC_SET(&gc, mem_in_use_bytes, boehm.heapsize_full - boehm.unmapped_bytes);
    allocated_before = boehm.allocd_bytes_before_gc;
    rtss_record_gc_end(recorder, &gc);
}

static void on_event(GC_EventType event)
{
    if (event == GC_EVENT_START)
        rtss_record_gc_start(recorder);
    else if (event == GC_EVENT_POST_STOP_WORLD)
        rtss_record_gc_synced(recorder);
    else if (event == GC_EVENT_END)
        record_end();
}

int main(void)
{
    rtss_recorder_options options = RTSS_RECORDER_OPTIONS_INIT;
    options.flags = RTSS_RECORDER_TIMING;
    rtss_error error = RTSS_ERROR_INIT;
    if (rtss_recorder_create("boehm", &options, &recorder, &error) != RTSS_OK ||
        rtss_recorder_export(recorder, &error) != RTSS_OK) {
        fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    GC_set_on_collection_event(on_event); /* First, because starting up collects once. */
    GC_INIT();

    do {
        for (int i = 0; i < 100000; i++)
            GC_MALLOC(100);
        GC_gcollect();
        printf("Boehm counts %lu GCs, %zu bytes allocated and %zu in its heap\n",
               (unsigned long)GC_get_gc_no(), GC_get_total_bytes(), GC_get_heap_size());
        fflush(stdout);
    } while (getchar() != EOF);

    GC_set_on_collection_event(NULL);
    rtss_recorder_destroy(recorder);
    return 0;
}

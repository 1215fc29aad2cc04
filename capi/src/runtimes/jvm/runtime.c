/* SPDX-License-Identifier: BSD-3-Clause */
/* The descriptor of the HotSpot JVM. */
#include "source/runtime.h"

#include "runtimes/jvm/counters.h"
#include "runtimes/jvm/find.h"
#include "runtimes/jvm/readers.h"

const rtssi_runtime rtssi_jvm_runtime = {
    .code = RTSS_RUNTIME_JVM,
    .title = "a JVM",
    .process_reader = &rtssi_jvm_process_reader,
    .file_reader = &rtssi_jvm_file_reader,
    .file_magic = RTSSI_JVM_MAGIC,
    .hints =
        {
            .misses_gcs = "the JVM holds only its last collection, so some may be missed: start it "
                          "with -Xlog:gc to see all",
            .other_tool = "use jcmd PID GC.class_histogram, GC.heap_dump or Thread.print",
            .beside_pauses = "With G1, work that runs beside the program is left out, and each "
                             "pause of that work counts as a GC here.",
            .has_no_pauses = "only the JVM's Serial, Parallel and G1 collectors count their pauses "
                             "by the GC: start it with -Xlog:gc*",
        },
    .launch =
        {
            .how = "java",
            .is_often_a_wrapper = true,
            .is_in_program = rtssi_jvm_is_in_program,
            /* It may have exported a recorder since it was opened, and that comes first. */
            .is_reopened_at_exit = true,
        },
};

/* SPDX-License-Identifier: BSD-3-Clause */
/* The descriptor of Go. */
#include "source/runtime.h"

#include "runtimes/go/find.h"
#include "runtimes/go/read.h"

static const char *const builders[] = {"go", NULL};
static const char *const build_helpers[] = {"asm",       "buildid", "cgo",  "compile",
                                            "covdata",   "cover",   "link", "pack",
                                            "test2json", "vet",     NULL};

const rtssi_runtime rtssi_go_runtime = {
    .code = RTSS_RUNTIME_GO,
    .title = "a Go program",
    .process_reader = &rtssi_go_process_reader,
    .hints =
        {
            .other_tool =
                "use go tool pprof on its heap or goroutine profile, which net/http/pprof "
                "serves",
            .beside_pauses = "A GC's two pauses count as one. Go marks and sweeps beside the "
                             "program, and that work is left out.",
        },
    .launch =
        {
            .how = "a Go program",
            .builders = builders,
            .build_helpers = build_helpers,
            .helpers_folder = "/pkg/tool/",
            .is_often_a_wrapper = true,
            .is_in_program = rtssi_go_is_in_program,
            /* It may have exported a recorder since it was opened, and that comes first. */
            .is_reopened_at_exit = true,
        },
};

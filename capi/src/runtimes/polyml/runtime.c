/* SPDX-License-Identifier: BSD-3-Clause */
/* The descriptor of Poly/ML. */
#include "source/runtime.h"

#include "runtimes/polyml/readers.h"

const rtssi_runtime rtssi_polyml_runtime = {
    .code = RTSS_RUNTIME_POLYML,
    .title = "Poly/ML",
    .process_reader = &rtssi_polyml_process_reader,
    .file_reader = &rtssi_polyml_file_reader,
    /* It closes and removes its file before it exits. */
    .launch = {.how = "poly --exportstats", .is_opened_early = true},
};

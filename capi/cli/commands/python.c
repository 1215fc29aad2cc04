/* SPDX-License-Identifier: BSD-3-Clause */
/* The commands that the Python package carries out. */
#include "python.h"

const command abi_command = {
    .name = "abi",
    .summary = "Check that a C library's headers stay compatible",
    .run = run_in_python,
    .memory_mib = 48,
};

const command compare_command = {
    .name = "compare",
    .summary = "Compare the results of run with a baseline",
    .run = run_in_python,
    .memory_mib = 16,
};

const command heap_diff_command = {
    .name = "heap diff",
    .run = run_in_python,
    .memory_mib = 16,
};

const command serve_command = {
    .name = "serve",
    .summary = "Serve processes' statistics to Prometheus",
    .run = run_in_python,
    .memory_mib = 24,
};

const command migrate_command = {
    .name = "migrate",
    .summary = "Find and rewrite the uses of GHC's old getGCStats",
    .run = run_in_python,
    .memory_mib = 24,
};

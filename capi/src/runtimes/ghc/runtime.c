/* SPDX-License-Identifier: BSD-3-Clause */
/* The descriptor of GHC. */
#include "source/runtime.h"

#include "runtimes/ghc/find.h"
#include "runtimes/ghc/read.h"
#include "runtimes/ghc/table_makers.h"

static rtss_status check_options(const rtss_options *options, rtss_error *error)
{
    if (options->ghc_layout && !rtssi_ghc_layout_named(options->ghc_layout))
        return RTSSI_FAIL(error, RTSS_ERR_INVALID, "there is no GHC layout '%.40s': use one of %s",
                          options->ghc_layout, rtssi_ghc_layout_names);
    return RTSS_OK;
}

static const char *const builders[] = {"cabal", "stack", NULL};
static const char *const runners[] = {"runghc", "runhaskell", NULL};
static const char *const build_helpers[] = {"ghc",
                                            "ghc-pkg",
                                            "ghc-iserv",
                                            "hsc2hs",
                                            "haddock",
                                            "alex",
                                            "happy",
                                            "c2hs",
                                            "cpphs",
                                            "hpack",
                                            "hspec-discover",
                                            "setup",
                                            "Setup",
                                            "Cabal-simple_",
                                            "ghc-iserv-dyn",
                                            "ghc-iserv-prof",
                                            "hsc2hs-ghc",
                                            "haddock-ghc",
                                            "ghcup",
                                            "hpc",
                                            "tasty-discover",
                                            NULL};

const rtssi_runtime rtssi_ghc_runtime = {
    .code = RTSS_RUNTIME_GHC,
    .title = "a GHC program",
    .process_reader = &rtssi_ghc_process_reader,
    .reads_cores = true,
    .recorder_name = "ghc", /* That of capi/hook/ghc-hook.c. */
    .check_options = check_options,
    .tables = rtssi_ghc_tables,
    .hints =
        {
            .before_first_gc =
                "the program has not collected yet, and GHC updates its statistics only at a GC",
            .timing_is_off = "times are absent because GHC's timing is off: start the program with "
                             "GHCRTS=-T or +RTS -T",
            .misses_gcs = "GHC holds only its last collection, so some may be missed: link the "
                          "hook to see all",
            .misses_peak = "if you have not already, run the program with +RTS -F1.02, which "
                           "samples it at every 2% of growth",
        },
    .launch =
        {
            .how = "a GHC program",
            .timing_variable = "GHCRTS",
            .timing_flag = "-T",
            .timing_was_ignored = "the program ignores GHCRTS: link it with -with-rtsopts=-T",
            .builders = builders,
            .runners = runners,
            .build_helpers = build_helpers,
            .helpers_folder = "/bin/",
            .is_in_program = rtssi_ghc_is_in_program,
        },
};

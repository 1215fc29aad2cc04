#!/bin/sh
# Usage: tests/demo.sh RTSSTATS
#
# Watch the system's ShellCheck, an unmodified Haskell program, as it works through a long script.
set -eu
rtsstats=$1

long_script() {
    awk 'BEGIN { for (i = 0; i < 50000; i++) print "for f in *." i "; do echo \"$f\" | wc; done" }'
}

watch_shellcheck() {
    echo
    echo "\$ ${*:+$* }shellcheck long.sh &"
    long_script | env "$@" shellcheck --shell=sh - >/dev/null &
    pid=$!
    # A shell's background jobs ignore Ctrl-C.
    trap 'kill "$pid" 2>/dev/null' EXIT
    trap 'exit 130' INT TERM
    echo "\$ rtsstats watch $pid --count 6"
    "$rtsstats" watch "$pid" --count 6
    kill "$pid"
    trap - EXIT
}

watch_shellcheck
watch_shellcheck GHCRTS=-T

#!/bin/sh
# Usage: tests/demo.sh RTSSTATS PYTHON
#
# Watch the system's ShellCheck, an unmodified Haskell program, as it works through a long script.
# Where there is none, watch the collector of a Python that has the package.
set -eu
rtsstats=$1
python=$2

# Watch the latest background job, which would ignore Ctrl-C, and end it.
watch_job() {
    pid=$!
    trap 'kill "$pid" 2>/dev/null' EXIT
    trap 'exit 130' INT TERM
    echo "\$ rtsstats watch $pid --count 6"
    "$rtsstats" watch "$pid" --count 6
    kill "$pid"
    trap - EXIT
}

long_script() {
    awk 'BEGIN { for (i = 0; i < 50000; i++) print "for f in *." i "; do echo \"$f\" | wc; done" }'
}

watch_shellcheck() {
    echo
    echo "\$ ${*:+$* }shellcheck long.sh &"
    long_script | env "$@" shellcheck --shell=sh - >/dev/null &
    watch_job
}

watch_python() {
    program='
import rtsstats
rtsstats.cpython.enable()
print("Recording.", flush=True)
while True:
    lists = [[] for _ in range(500_000)]
'
    echo
    echo "\$ python -c '$program' &"
    folder=$(mktemp -d)
    mkfifo "$folder/output"
    "$python" -c "$program" >"$folder/output" &
    head -n 1 "$folder/output"
    rm -r "$folder"
    watch_job
}

if command -v shellcheck >/dev/null; then
    watch_shellcheck
    watch_shellcheck GHCRTS=-T
else
    echo "ShellCheck, a Haskell program, is not installed, so this shows CPython's collector."
    watch_python
fi

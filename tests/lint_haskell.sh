#!/bin/sh
# Usage: tests/lint_haskell.sh FOLDER
#
# Run hlint on the Haskell package and its driver. It cannot read .hsc files, so hsc2hs writes its
# output to FOLDER first. The tests compile the same code with -Wall -Werror.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
rm -rf "$1" && mkdir -p "$1"
for source in "$root"/bindings/haskell/src/Rtsstats/*.hsc; do
    hsc2hs -I"$root/capi/include" "$source" -o "$1/$(basename "$source" c)"
done
hlint "$root/bindings/haskell" "$root/tests/bindings/drivers/Driver.hs"
# hsc2hs puts brackets and lambdas around whatever it writes.
hlint --ignore='Redundant bracket' --ignore='Avoid lambda' --ignore="Avoid lambda using \`infix\`" \
    --ignore='Redundant lambda' "$1"

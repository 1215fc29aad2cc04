#!/bin/sh
# Usage: tests/demo.sh RTSSTATS FOLDER [SECONDS]
#
# Find the leak in docs/examples/Shop.hs while it runs, as docs/on-call.md does.
set -eu
rtsstats=$1
folder=$2
seconds=${3:-10}
source=$(dirname "$0")/../docs/examples/Shop.hs

if ! command -v ghc >/dev/null; then
    echo "The demo builds a Haskell program, so it needs ghc: install it and try again." >&2
    exit 1
fi
# From GHC 9.6 on, this flag lets rtsstats name the line of code.
case $(ghc --numeric-version) in
8.* | 9.[024].*) set -- ;;
*) set -- -finfo-table-map ;;
esac
mkdir -p "$folder"
ghc -v0 -O -rtsopts "$@" "$source" -outputdir "$folder" -o "$folder/shop"

echo "\$ shop +RTS -M1g &"
"$folder/shop" +RTS -M1g >/dev/null &
pid=$!
# A background job would ignore Ctrl-C.
trap 'kill "$pid" 2>/dev/null' EXIT
trap 'exit 130' INT TERM

show() {
    printf '\n$ rtsstats %s\n' "$*"
    "$rtsstats" "$@"
}
show watch "$pid" --count 4
show report --pid "$pid" --for "$seconds" --live -o "$folder/shop.html"
script="import rtsstats; print(rtsstats.attach($pid).read().gcs, 'GCs so far')"
printf '\n$ python -c "%s"\n' "$script"
"$(dirname "$rtsstats")/python" -c "$script"
printf '\nThe charts are in %s/shop.html, and the program is docs/examples/Shop.hs.\n' "$folder"

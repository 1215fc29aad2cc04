#!/bin/sh
# Usage: tests/setup.sh TASK...
#
# Install what packages.txt lists for these tasks and is not there yet. A system package or a
# program that cannot be had is only a warning, since the tests that need it skip. In CI it is fatal.
set -eu

here=$(cd "$(dirname "$0")" && pwd)
venv=${RTSSTATS_BUILD:-$here/../build}/venv
cache=${XDG_CACHE_HOME:-$HOME/.cache}/rtsstats-tests
tasks=$*

say() {
    echo "setup: $*" >&2
}

go_without() {
    say "$*"
    [ "${CI:-}" != true ] || exit 1
}

have() {
    command -v "$1" >/dev/null
}

packages_from() {
    awk -v tasks=" $tasks " -v from="$1" \
        'index(tasks, " " $1 " ") && $2 == from && !seen[$3]++ { print $3 }' "$here/packages.txt"
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else have sudo && sudo "$@"; fi
}

install_apt() {
    if ! have apt-get; then
        go_without "no apt-get here; install the equivalents of: $(packages_from apt | xargs)"
        return
    fi
    set --
    for package in $(packages_from apt); do
        dpkg-query -W -f '${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' ||
            set -- "$@" "$package"
    done
    [ $# -gt 0 ] || return 0
    say "installing with apt-get: $*"
    as_root apt-get update -qq || say "could not update the package lists"
    # The tests start their own Prometheus, so systemd is not asked to start the system's now.
    as_root env DEBIAN_FRONTEND=noninteractive SYSTEMD_OFFLINE=1 \
        apt-get install -qq --no-install-recommends --no-remove "$@" >/dev/null ||
        go_without "could not install them; as root, run: apt-get install $*"
}

install_pip() {
    set --
    for package in $(packages_from pip); do
        grep -qsxF "$package" "$venv/installed.txt" || set -- "$@" "$package"
    done
    [ $# -gt 0 ] || return 0
    say "installing into $venv: $*"
    if [ ! -x "$venv/bin/pip" ]; then
        have python3 || { say "cannot go on without python3" && exit 1; }
        python3 -m venv "$venv"
        # Older ones keep only the last --config-settings of a name.
        "$venv/bin/pip" install --quiet 'pip>=23.1'
    fi
    "$venv/bin/pip" install --quiet --disable-pip-version-check "$@"
    printf '%s\n' "$@" >>"$venv/installed.txt"
}

# conda-forge's GHC names the tools of the machine that built it, and needs an old libtinfo.
repair_ghc() {
    sed -i -E -e 's/("(C compiler|Haskell CPP) command", *)"[^"]*"/\1"gcc"/' \
        -e 's/("ld command", *)"[^"]*"/\1"ld"/' "$1"/lib/ghc-*/settings &&
        ln -sf "$(gcc -print-file-name=libtinfo.so.6)" "$1/lib/libtinfo.so.5" &&
        "$1/bin/ghc-pkg" recache
}

install_program() {
    "$conda" create --quiet --yes --no-deps --prefix "$2" --channel conda-forge "$1" >/dev/null &&
        case $1 in ghc=*) repair_ghc "$2" ;; esac
}

install_conda() {
    conda=$(command -v micromamba || command -v mamba || command -v conda || true)
    for spec in $(packages_from conda); do
        prefix=$cache/$(echo "$spec" | cut -d= -f1,2 | tr '=' '-')
        [ ! -x "$prefix/bin/${spec%%=*}" ] || continue
        if [ -z "$conda" ]; then
            go_without "$spec needs micromamba, mamba or conda on PATH; its tests will skip"
            continue
        fi
        say "installing from conda-forge into $prefix: $spec"
        if ! install_program "$spec" "$prefix"; then
            rm -rf "$prefix"
            go_without "could not install $spec; its tests will skip"
        fi
    done
}

install_apt
install_pip
install_conda
